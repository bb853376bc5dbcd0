"""The grammar of a question: what kind of answer it wants, and about which quantities."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from clairfin.finance.figures import numbers_in
from clairfin.reasoners.local.expressions import Reading, calc, joined
from clairfin.reasoners.local.grammar import GUESS, PERCENT, SPLIT, Grammar
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.marking import Scope, metric_in
from clairfin.state.claims import Form


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])", re.IGNORECASE)


_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|will|would)"
_RISE = (
    r"ris(?:e|en|ing)|rose|increas(?:e|ed|ing)|gr[oe]w(?:n|ing)?|(?:go(?:ne|ing)?|went) up|expand(?:ed|ing)?"
    r"|widen(?:ed|ing)?|climb(?:ed)?|jump(?:ed)?|accelerated?|strengthen(?:ed)?|raised?"
)
_FALL = (
    r"f[ae]ll(?:en|ing)?|decreas(?:e|ed|ing)|declin(?:e|ed|ing)|drop(?:ped)?|(?:go(?:ne|ing)?|went|come) down"
    r"|shr[iau]nk|narrow(?:ed|ing)?|slow(?:ed)?|contract(?:ed)?(?= (?:in|between|from|by)\b)|eased?|weaken(?:ed)?|reduced?|cut"
)
_BETTER, _WORSE = r"improv(?:e|ed|ing|ement)", r"worsen(?:ed|ing)?|deteriorat(?:e|ed|ing)"
_MOVE = r"chang(?:e|ed)|mov(?:e|ed)|evolved?|trend(?:ed)?|develop(?:ed)?|var(?:y|ied)"
_MOVEMENT = _words(rf"(?P<rise>{_RISE})|(?P<fall>{_FALL})|(?P<better>{_BETTER})|(?P<worse>{_WORSE})|{_MOVE}")
_ANY_WAY = rf"(?:{_RISE}|{_FALL}|{_BETTER}|{_WORSE}|up|down|higher|lower)"
_EITHER_WAY = _words(
    rf"{_ANY_WAY},? or {_ANY_WAY}|{_ANY_WAY}, {_ANY_WAY},? or (?:stay|remain|hold)\w* (?:the )?\w+"
)
_MORE = r"more|higher|larger|greater|bigger|faster|stronger|longer|wider|better"
_LESS = r"less|fewer|lower|smaller|slower|weaker|shorter|cheaper|narrower|worse"
_MOST = r"most|highest|largest|greatest|biggest|fastest|strongest|longest|widest|best|top|maximum|peak(?:ed)?"
_LEAST = r"least|fewest|lowest|smallest|slowest|weakest|shortest|cheapest|worst|minimum"
_EXTREME = _words(rf"(?:the |an? )?(?:(?P<high>{_MORE}|{_MOST})|(?P<low>{_LESS}|{_LEAST}))(?! than)")
_DEGREE = _words(rf"(?P<high>{_MORE})|(?P<low>{_LESS})")
_THAN = _words(
    r"than|(?:as )?compared (?:to|with)|versus|(?P<high>exceed(?:s|ed)?|surpass(?:ed)?|outpaced?|above)"
    r"|(?P<low>f[ae]ll short of|below|trail(?:ed)?|lag(?:ged)?(?: behind)?)"
)
_THRESHOLD = _words(
    rf"(?:of )?(?:(?P<high>(?:{_MORE}) than|exceed(?:s|ed|ing)?|above|over|surpass(?:ed)?|top(?:ped)?)"
    rf"|(?P<low>(?:{_LESS}) than|below|under)|(?P<least>at least)|(?P<most>at most))(?=\s?[^\w\s]{{0,2}}\s?\d| [A-Z]{{2,3}}\W{{0,2}}\d)"
    r"|(?P<negative>negative)|(?P<positive>positive)"
)
_TIMES = r"(?:fiscal |financial )?(?:years?(?:\(s\))?|FYs?|periods?|quarters?|months?|dates?)"
_ROUGHLY = r"(?:(?:roughly|about|approximately|around) )?"
_IN_WORDS = re.compile(
    rf"(?:why|who|whom|whose|when|where(?! (?:did|does|do) .* stand)|explain|describe|how (?:is|are|was|were|do|does|did)(?! .*\b(?:{_MOVE}|compare)\b))\b"
    r"|what (?:\w+ ){0,2}(?:caused?|drove|drives?|explains?|led|leads|contributed|accounts for|resulted)\b"
    r"|what (?:\w+ )+?(?:reasons?|causes?|drivers?|purpose|nature|factors?)\b"
    r"|what .*\b(?:represents?|refers?(?: to)?|means?|consists? of|comprises?(?: of)?|includes?|excludes?|relates? to|made up of)\W*$"
    r"|what (?:are|were) (?:the )?(?:\w+ ){0,2}(?:components|types|items|kinds|categories)\b",
    re.I,
)
_SCALES = {"percent": "pct", "percentage point": "points", "basis point": "bps"}


@dataclass(frozen=True)
class Parse:
    readings: list[Reading]
    topic: str = ""
    """What is asked for, as a noun phrase."""
    may_be_words: bool = False
    """Whether the answer could as well be a quotation."""
    scale: str | None = None


class Frames:
    """Each frame is a pattern for a question's opening, and a rule for the rest of it."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._grammar, self._lexicon = grammar, lexicon
        frames: list[tuple[str, Callable[[str, re.Match[str], Scope], Parse | None]]] = [
            (rf"(?:(?:in|for|during|at) )?(?:which|what) (?:of the |are the (?:\d )?)?(?P<times>{_TIMES})(?! end)", self._which_periods),
            (rf"(?:in |for )?how many (?P<counted>{_TIMES}|(?:\w+ ){{0,2}}?[a-z]+s)", self._how_many),
            (r"how many times", self._how_many_times),
            (r"(?:(?:in|for|from|at|to) )?(?:which|what(?= \w+ (?:ha[sd]|was the|is the)\b)|who)(?: one| of)?", self._which),
            (rf"(?:by )?{_ROUGHLY}(?:how (?:much|many|far|fast|quickly)|what(?= {PERCENT}))(?: (?P<unit>(?:{PERCENT}|basis) points?|{PERCENT}))?", self._by_how_much),
            (rf"(?:what|how much) (?:{PERCENT}|share|proportion|fraction|portion|part) of|how much of", self._what_share),
            (rf"how {_AUXILIARY}|what (?:is|was|has been) the (?:trend|direction) (?:in|of|for)|what happened to|compare", self._how_did),
            (rf"{_AUXILIARY}(?: there (?:been )?(?:any|an?))?", self._whether),
        ]  # fmt: skip
        self._frames = [
            (re.compile(rf"{_ROUGHLY}(?:{opening})(?![\w-])\s*", re.I), rule) for opening, rule in frames
        ]

    def parse(self, question: str, scope: Scope) -> Parse:
        question = question.strip(" ?.")
        for opening, rule in self._frames:
            if (match := opening.match(question)) and (parse := rule(question[match.end() :], match, scope)):
                return parse
        if _IN_WORDS.match(question) or re.match(rf"{_AUXILIARY}\b|(?:\w+ )?which\b", question, re.I):
            return Parse([], may_be_words=True)
        return self._what(question, scope)

    def _what(self, question: str, scope: Scope) -> Parse:
        how = re.match(rf"{_ROUGHLY}(?:by )?how (much|many|large|big|high|low|fast|long)\b", question, re.I)
        opening = re.match(
            r"(?:(?:at|to|by) )?(?:what(?:'s)?|where|(?:please )?(?:calculate|compute|give|tell|show|find|state|provide|get)(?: me)?)\b",
            question,
            re.I,
        )
        phrase = _without_auxiliary(question[(how or opening).end() :] if how or opening else question)  # type: ignore[union-attr]
        if extreme := self._extreme_value(phrase, scope):
            return extreme
        readings = self._grammar.under(phrase, scope)
        return Parse(readings, phrase, may_be_words=not (how and how[1].lower() in ("much", "many")))

    def _extreme_value(self, phrase: str, scope: Scope) -> Parse | None:
        """ "The highest price in 2019" is a figure, where "which had the highest price" is a name."""
        extreme = re.match(r"(?:the )?(?:(?P<high>highest|largest|peak)|lowest|smallest) ", phrase, re.I)
        if extreme is None:
            return None
        function = "max" if extreme["high"] else "min"
        series = self._over_time(phrase[extreme.end() :], scope)
        readings = [
            r.giving(
                calc(f"{function}({', '.join(f'{{{i}}}' for i in range(len(r.results)))})", *r.results)
            ).doubted(SPLIT)
            for r in series
        ]
        return Parse([*self._grammar.under(phrase, scope), *readings], phrase, may_be_words=True)

    def _over_time(self, phrase: str, scope: Scope) -> list[Reading]:
        """A phrase at each period that the question names, or else at each that the report gives."""
        if len(scope.moments) > 1:
            return self._grammar.at(phrase, scope, *self._grammar.marks.run_of(scope))
        return [r for r in self._grammar.under(phrase, scope.spread_over("periods")) if len(r.results) == 1]

    def _which_periods(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        rest = _without_auxiliary(rest)
        if threshold := _threshold(rest):
            phrase, test = threshold
            tests = [
                r.giving(*(calc(f"{{0}} {test}", each) for each in r.results))
                for r in self._over_time(phrase, scope)
            ]
            return Parse([reading.in_form("select") for reading in tests], phrase)
        if extreme := _EXTREME.search(rest):
            phrase = _without(rest, extreme)
            return Parse([r.in_form(_form_of(extreme)) for r in self._over_time(phrase, scope)], phrase)
        listed = re.search(
            r"\b(?:table|calculated|provided?|recorded|shown|included?|listed|available|information|data|reported|presented)\b",
            rest,
        )
        if not listed and not match["times"].endswith(("s", ")")):
            return Parse([], may_be_words=True)
        phrase = re.sub(
            r"\b(?:calculated|provides?|includes?|included|information|regarding|made available|highlighted)\b",
            " ",
            rest,
        )
        readings = self._grammar.under(phrase, replace(scope.spread_over("periods", "periods"), status=""))
        return Parse(
            [r.in_form("select") for r in readings if not r.computed and len(r.results) == 1], phrase
        )

    def _how_many(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        rest, counted = _without_auxiliary(rest), match["counted"]
        in_time = re.fullmatch(_TIMES, counted, re.I)
        members = scope.spread_over("members", counted)
        if threshold := _threshold(rest):
            phrase, test = threshold
            series = self._over_time(phrase, scope) if in_time else self._grammar.under(phrase, members)
            counts = [
                r.giving(
                    calc(" + ".join(f"count({{{i}}} {test})" for i in range(len(r.results))), *r.results)
                )
                for r in series
            ]
            return Parse(counts, f"the number of {counted} {rest}")
        if not re.search(r"\b(?:components|types|items|categories|segments|kinds|classes)$", counted):
            return None
        phrase = re.sub(r"\b(?:there|listed|under)\b", " ", rest)
        counts = [
            r.giving(calc("count({0})", *r.results))
            for r in self._grammar.under(phrase, members)
            if not r.computed
        ]
        return Parse(
            [each.doubted(GUESS) for each in counts]
            + self._grammar.under(f"number of {counted} {rest}", scope),
            f"the number of {counted} {phrase}",
        )

    def _how_many_times(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        rest = re.sub(rf"^(?:as (?:many|much|large|big|high)|{_MORE})\b", "", rest, flags=re.I)
        cut = re.search(r" (?:than|as|over) ", rest)
        if cut is None:
            return None
        top, bottom = _without_auxiliary(rest[: cut.start()]), rest[cut.end() :]
        readings = [
            r
            for other in self._counterparts(top, bottom)
            for r in self._grammar.quotients(top, other, scope, False)
        ]
        return Parse(readings, f"the ratio of {top} to {bottom}")

    def _counterparts(self, first: str, second: str) -> list[str]:
        """What "than China" stands for after "sales in India": the first phrase about China, or China alone."""
        name = re.search(r"(?<=\s)(?:[A-Z][\w&]*\s?)+", f" {metric_in(first)}")
        short = name and len(metric_in(second).split()) <= 3 and metric_in(second)[:1].isupper()
        return (
            [f"{metric_in(first).replace(name[0].strip(), '')} {second}", second]
            if name and short
            else [second]
        )

    def _which(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        extreme, threshold = _EXTREME.search(rest), _threshold(rest)
        if (extreme is None and threshold is None) or re.search(r"\b(?:second|third|next)[ -]", rest):
            return None
        body = threshold[0] if threshold else _without(rest, extreme)
        verb = re.search(
            rf"(?:^|\s)(?:{_AUXILIARY}|\w+ed|\w+ (?=the (?:{_MOST}|{_LEAST}))|{_RISE}|{_FALL}|saw|held|made|brought|paid|spent)\b",
            rest,
            re.I,
        )
        category = rest[: verb.start()] if verb else rest.partition(" ")[0]
        phrase = _without_auxiliary(body[len(category) :])
        readings = [r for worded in self._as_nouns(phrase) for r in self._options(worded, category, scope)]
        if threshold:
            tests = [r.giving(*(calc(f"{{0}} {threshold[1]}", each) for each in r.results)) for r in readings]
            return Parse([reading.in_form("select") for reading in tests], phrase, may_be_words=True)
        moved = _MOVEMENT.search(phrase)
        falling = bool(moved and moved["fall"]) or bool(re.search(r"\breduction\b", phrase))
        form = _form_of(extreme, flipped=falling)
        return Parse([reading.in_form(form) for reading in readings], phrase, may_be_words=True)

    def _as_nouns(self, phrase: str) -> list[str]:
        """ "Sales grew" as "growth in sales"."""
        moved = _MOVEMENT.search(phrase)
        if moved is None:
            return [phrase]
        subject = _without(phrase, moved)
        relative = re.match(r"gr[oe]w", moved[0]) or re.search(rf"{PERCENT}|proportion", phrase)
        subject = re.sub(rf"\b(?:in )?(?:{PERCENT}|proportionally)(?: terms| basis)?", "", subject)
        return [f"{'growth' if relative else 'change'} in {subject}"]

    def _options(self, phrase: str, category: str, scope: Scope) -> Iterator[Reading]:
        """One result for each option that the question lists, or else a series over a table's members."""
        grammar = self._grammar
        if len(scope.issuers) > 1:
            yield from (
                r
                for r in grammar.under(re.sub(r",? (?:among|between|or)\b", " ", phrase), scope)
                if len(r.results) == len(scope.issuers)
            )
            return
        listed = re.search(
            r"(?:[,:] (?=[^,]*(?:, [^,]*)* or )|,? (?:among|between|out of) (?!those)(?=.* (?:and|or) ))(.*)$",
            phrase,
        )
        options = [
            each
            for each in re.split(r",? (?:or|and) |, ", listed[1] if listed else category)
            if metric_in(each)
        ]
        if len(options) > 1:
            shared = phrase[: listed.start()] if listed else phrase
            choices = [
                grammar.readings(
                    f"{shared} {option}",
                    scope.hinted(
                        " ".join(map(metric_in, options[-1:]))
                        if option != options[-1] and len(options) > 2
                        else ""
                    ),
                )
                for option in options
            ]
            for variant in zip(*([r for r in each if len(r.results) == 1] for each in choices), strict=False):
                yield joined(*variant)
            return
        phrase, _, among = phrase.partition(", among ")
        words = metric_in(category).split()
        members = scope.hinted(metric_in(among)).spread_over("members", " ".join(words[-2:]))
        for worded in dict.fromkeys([phrase, f"{category} {phrase}", f"{' '.join(words[:-1])} {phrase}"]):
            yield from (
                r for r in grammar.under(worded, members.hinted(metric_in(category))) if len(r.results) == 1
            )

    def _by_how_much(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        unit = (match["unit"] or "").lower()
        scale = "basis point" if "basis" in unit else "percentage point" if "point" in unit else None
        fast = match[0].strip().lower().endswith(("fast", "quickly"))
        relative = fast or (bool(unit) and not scale) or scope.kind == "percent"
        if measure := re.match(r"of (GDP|\w+ \w+) ", rest) if scale else None:
            rest, scope = rest[measure.end() :], scope.hinted(measure[1])
        scope = scope.of_kind("percent" if scale else "")
        than, degree = _THAN.search(rest), _DEGREE.search(rest)
        if than and (degree or than["high"] or than["low"]):
            first = _without_auxiliary(_without(rest[: than.start()], degree))
            lower = bool(than["low"] or (degree and degree["low"]))
            readings = list(self._leads(first, rest[than.end() :], scope, lower, relative))
            return Parse(readings, f"the gap between {first} and {rest[than.end() :]}", scale=scale)
        moved = _MOVEMENT.search(rest)
        if (
            moved is None
            or not re.search(rf"\b{_AUXILIARY}\b", rest[: moved.start()])
            or rest.startswith(("was the", "is the", "of "))
        ):
            return None
        subject = re.sub(r"\bby\b", "", _without_auxiliary(_without(rest, moved)))
        noun = "percentage point change" if scale else "percentage change" if relative else "change"
        readings = self._grammar.under(f"{noun} in {subject}", scope)
        if relative and len(scope.moments) < 2:
            readings = [*self._grammar.under(f"growth of {subject}", scope.of_kind("percent"))[:3], *readings]
        return Parse(readings, f"the {noun} in {subject}", scale=scale)

    def _leads(self, first: str, second: str, scope: Scope, lower: bool, relative: bool) -> Iterator[Reading]:
        template = "growth({1}, {0})" if relative else "{1} - {0}" if lower else "{0} - {1}"
        for other in self._counterparts(first, second):
            for reading, pairs in self._grammar.pairs(first, other, scope):
                if len(pairs) == 1:
                    yield reading.giving(calc(template, *pairs[0]))

    def _what_share(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        """The whole comes first, then a verb, then the part."""
        grammar = self._grammar
        links = list(
            re.finditer(
                rf" (?:{_AUXILIARY}|c[ao]mes? from|go(?:es)? to|went to|\w+ed (?:from|to|in|by)|consists? of) ",
                rest,
            )
        )
        part_only = match[0].lower().startswith("how much of")
        phrase = _without_auxiliary(rest)
        if part_only:
            readings = [
                r
                for link in links[:2]
                for r in grammar.beside(rest[link.end() :], [rest[: link.start()]], scope)
            ]
            return Parse(
                [*grammar.under(phrase, scope), *(reading.doubted(GUESS) for reading in readings)], phrase
            )
        readings = [
            r for r in grammar.under(f"share of {phrase}", scope.of_kind("percent"))[:1] if not r.computed
        ]
        for link in links[:3]:
            whole, part = rest[: link.start()], re.sub(_MAKES_UP, " ", rest[link.end() :])
            readings += grammar.quotients(part, whole, scope, percent=True)
            readings += (
                r.doubted(GUESS) for r in grammar.beside(part, [whole], scope.of_kind("percent"))[:1]
            )
        return Parse(readings, f"the share of {rest}")

    def _how_did(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        moved = _words(rf"{_MOVE}|compares?|perform(?:ed)?").search(rest)
        if moved is None and match[0].lower().startswith("how"):
            return None
        phrase = _without(rest, moved)
        if len(scope.issuers) > 1 or match[0].lower().startswith("compare"):
            return Parse(self._grammar.under(re.sub(r" (?:with|to) ", " and ", phrase), scope), phrase)
        readings = [reading.in_form("direction") for reading in self._both_ends(phrase, scope)]
        if len(scope.moments) == 1:
            printed = self._grammar.under(f"change in {phrase}", scope)
            readings += [replace(r, cost=0.0) for r in printed if not r.computed]
        return Parse(readings, phrase, may_be_words=True)

    def _both_ends(self, phrase: str, scope: Scope) -> list[Reading]:
        first, last = self._grammar.ends(phrase, scope)
        return [
            reading for reading in self._grammar.at(phrase, scope, first, last) if len(reading.results) == 2
        ]

    def _whether(self, rest: str, match: re.Match[str], scope: Scope) -> Parse | None:
        if either := _EITHER_WAY.search(rest):
            phrase = _without(rest, either)
            readings = self._both_ends(phrase, scope)
            if len(scope.moments) < 2:
                readings += [
                    r.giving(*r.results, cost=GUESS)
                    for r in self._grammar.under(f"change in {phrase}", scope)
                    if not r.computed
                ]
            return Parse([reading.in_form("direction") for reading in readings], phrase)
        readings, phrase = list(self._comparisons(rest, scope)), rest
        moved = _MOVEMENT.search(rest)
        if moved and not readings:
            phrase = re.sub(r"\b(?:have an?|profile|trend)\b", " ", _without(rest, moved))
            symbol = self._symbol_of(moved, phrase)
            readings = [
                r.giving(calc(f"{{1}} {symbol} {{0}}", *r.results), *r.results)
                for r in self._both_ends(phrase, scope)
            ]
        topic = threshold[0] if (threshold := _threshold(rest)) else phrase
        return Parse([reading.in_form("verdict") for reading in readings], topic) if readings else None

    def _symbol_of(self, moved: re.Match[str], phrase: str) -> str:
        if moved["better"] or moved["worse"]:
            formula, item = self._lexicon.formula(metric_in(phrase)), self._lexicon.item(metric_in(phrase))
            lower_is_better = formula.better == "lower" if formula else bool(item and item.outflow)
            return "<" if bool(moved["better"]) == lower_is_better else ">"
        return ">" if moved["rise"] else "<" if moved["fall"] else "!="

    def _comparisons(self, rest: str, scope: Scope) -> Iterator[Reading]:
        if threshold := _threshold(rest):
            phrase, test = threshold
            for worded in self._as_nouns(re.sub(r"\b(?:have|by)\b", " ", phrase)):
                for reading in self._grammar.under(worded, scope):
                    if len(reading.results) == 1:
                        yield reading.giving(calc(f"{{0}} {test}", *reading.results), *reading.results)
            return
        than, degree = _THAN.search(rest), _DEGREE.search(rest)
        if than and (degree or than["high"] or than["low"]):
            first = _without(rest[: than.start()], degree)
            symbol = "<" if than["low"] or (degree and degree["low"]) else ">"
            for other in self._counterparts(first, rest[than.end() :]):
                for reading, pairs in self._grammar.pairs(first, other, scope):
                    if len(pairs) == 1:
                        yield reading.giving(calc(f"{{0}} {symbol} {{1}}", *pairs[0]), *pairs[0])


_MAKES_UP = re.compile(
    r"\b(?:ma[dk]es? up(?: of)?|account(?:s|ed)? for|forms?(?: a part of)?|represents?|constitutes?|attribut\w+ to|spen[dt] on|go(?:es)? to|c[ao]me from)\b"
)


def _without(text: str, match: re.Match[str] | None) -> str:
    return (
        text
        if match is None or match.end() > len(text)
        else f"{text[: match.start()]} {text[match.end() :]}".strip()
    )


def _without_auxiliary(phrase: str) -> str:
    return " ".join(re.sub(rf"\b{_AUXILIARY}\b(?: there\b)?", " ", phrase, count=1, flags=re.I).split())


def _form_of(extreme: re.Match[str] | None, flipped: bool = False) -> Form:
    return "highest" if bool(extreme and extreme["high"]) != flipped else "lowest"


def _threshold(text: str) -> tuple[str, str] | None:
    """A phrase without its "above $5 million", and that test as the end of a formula."""
    matches = list(_THRESHOLD.finditer(re.sub(r"(?<=than)(?=\d)", " ", text)))
    text = re.sub(r"(?<=than)(?=\d)", " ", text)
    for match in reversed(matches):
        if match["negative"] or match["positive"]:
            return _without(text, match), "< 0" if match["negative"] else "> 0"
        figure = next((each for each in numbers_in(text) if each.start >= match.end() - 1), None)
        if figure is None or (
            re.match(r"\s*(?:years?|months?|days)\b", text[figure.end :]) and text[figure.end :].split()[1:]
        ):
            continue
        symbol = ">" if match["high"] else "<" if match["low"] else ">=" if match["least"] else "<="
        function = _SCALES.get(figure.unit.scale, figure.unit.scale)
        number = f"{figure.value:f}"
        return text[: match.start()] + text[
            figure.end :
        ], f"{symbol} {f'{function}({number})' if function.isalpha() else number}"
    return None
