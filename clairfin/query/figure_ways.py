"""The ways to get the figure that a phrase names: as printed, by a formula, or as a share or a ratio."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from clairfin.finance.formulas import Formula
from clairfin.finance.terms import terms
from clairfin.query import cues
from clairfin.query.marks import TIME, Marks, in_time_order, words_of
from clairfin.query.model import Expression, Kind, Operand, Query, When, calculation, call
from clairfin.query.worded_arithmetic import arithmetic

MOST_CUTS = 3
DEEPEST_FORMULA = 3
_AS_SHARE = cues.cue(rf"(?:expressed )?as (?:an? )?{cues.SHARES}(?: \w+)? of")
_SHARE_OF = cues.cue(rf"(?:{cues.SHARES}(?: constitution| contribution)?|how much) of")
_SHARE_WORD = cues.cue(
    rf"{cues.SHARES} of|(?:proportion|contribution|mix|(?<!per )(?<!a )share(?! price))(?: of| in)?"
)
_WHOLE_THEN_PART = cues.cue(
    rf"(?:that |which )?(?:{cues.AUXILIARY}|c[ao]mes?|went|goes|belong\w*|sits?|sat|relat\w+|consist\w*"
    r"|fell|falls|\w+ed(?= (?:by|to|in|for|from)))"
    r"(?: (?:made up|accounted for|represented|attributable|due))?(?: (?:from|to|of|by|in))?|from"
)
_PART_THEN_WHOLE = cues.cue(
    r"(?:out of|relative to|compared (?:to|with)|over|to|in|among(?:st)?|within|against|of(?= "
    r"(?:the )?total))"
)
_RATIO = cues.cue(r"ratio(?: of| between)?|how many times|multiple")
_RATIO_LINK = re.compile(r"(?i)[ -](?:to|over|against|and|cover(?:ed|s)?|relative to)[ -]")
_PER = re.compile(r"(?i) per (?!cent|share|annum|year|month|quarter|day)")
_LIST_LINK = re.compile(r"(?i),? (?:and|plus|\+|&|as well as) |, ")
_MARGIN = cues.cue(r"margins?")
_OPENING_AVERAGE = re.compile(r"(?i)\W*(?:the )?average\b")
_CHANGE_IN = re.compile(r"(?i)\W*(?:the )?(?:change|increase) in\b")


@dataclass(frozen=True)
class Scope:
    """What a phrase takes from the rest of its question."""

    hints: str = ""
    documents: tuple[str, ...] = ()
    kind: Kind = ""
    basis: str = ""

    def hinted(self, text: str) -> "Scope":
        return replace(self, hints=f"{words_of(text)} {self.hints}".strip())


class Phrases:
    def __init__(self, marks: Marks, formulas: Sequence[Formula], definitions: dict[str, str]) -> None:
        self.marks, self._definitions = marks, definitions
        named = ((name, formula) for formula in reversed(formulas) for name in formula.names)
        self._formulas = {_key(name): (name, formula) for name, formula in named}

    def operand(self, text: str, scope: Scope) -> Operand:
        documents = self.marks.documents(text) or scope.documents
        return Operand(words_of(text), When(), scope.hints, documents, scope.kind, scope.basis)

    def readings(self, text: str, scope: Scope) -> list[Query]:
        """Each has one result, at no particular time unless its two sides have their own."""
        if defined := self._defined(text, scope):
            return defined
        printed = [Query((self.operand(text, scope),))] if words_of(text) else []
        levels = replace(scope, kind="level")
        return [*printed, *self._by_formula(text, levels), *self._quotients(text, levels)]

    def formula_for(self, text: str) -> Formula | None:
        return next((formula for _, formula, _ in self._formulas_in(text)), None)

    def sides(
        self, first: str, second: str, scope: Scope, shared: str = ""
    ) -> tuple[Operand, Operand] | None:
        """Two things set against each other. Each may leave out what the other says."""
        whens = [self.marks.whens(side) for side in (first, second)]
        timed = all(len(each) == 1 for each in whens)
        named = [bool(words_of(f"{side} {shared}")) for side in (first, second)]
        if not any(named) or not (all(named) or timed or self.marks.documents(first if named[1] else second)):
            return None

        def side(own: str, other: str, when: list[When]) -> Operand:
            operand = self.operand(f"{own} {shared}", scope.hinted(other))
            if not words_of(own):
                operand = replace(operand, words=words_of(f"{other} {shared}"), hints=scope.hints)
            return replace(operand, when=when[0]) if timed else operand

        pair = side(first, second, whens[0]), side(second, first, whens[1])
        return pair if pair[0] != pair[1] else None

    def lists(self, text: str, scope: Scope) -> Iterator[list[Operand]]:
        """The items of a list. An "and" may also be a part of a name, so each is tried alone too."""
        text = re.sub(rf"{TIME}(?:(?:,|,? and|,? &) ?(?:in )?{TIME})+", " ", text)
        links = list(_LIST_LINK.finditer(text))
        commas = [link for link in links if link[0].startswith(",")]
        choices = [links, *([link] for link in links[:MOST_CUTS]), commas, [*commas, *links[-1:]]]
        seen = set()
        for chosen in choices:
            edges = [0, *(at for link in dict.fromkeys(chosen) for at in link.span()), len(text)]
            pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
            pieces = [piece for piece in pieces if words_of(piece) or self.marks.documents(piece)]
            if len(pieces) > 1 and tuple(pieces) not in seen:
                seen.add(tuple(pieces))
                yield [self._item(piece, pieces, scope) for piece in pieces]

    def _item(self, piece: str, pieces: list[str], scope: Scope) -> Operand:
        """What a list's items share stands before the first or after the last."""
        others = " ".join(each for each in (pieces[0], pieces[-1]) if each is not piece)
        operand = self.operand(piece, scope.hinted(others))
        if not operand.words:
            operand = replace(operand, words=words_of(others), hints=scope.hints)
        whens = [self.marks.whens(each) for each in pieces]
        return (
            replace(operand, when=self.marks.whens(piece)[0]) if all(len(w) == 1 for w in whens) else operand
        )

    def _defined(self, text: str, scope: Scope) -> list[Query]:
        named = [name for name in self._definitions if set(terms(name)) <= set(terms(text))]
        # "What was it in 2024?" asks for what was just defined, and "What was revenue?" does not.
        named += self._definitions if cues.PRONOUNS.search(text) else []
        if not named:
            return []
        name = next((each for each in named if each), "")
        scope = replace(scope, documents=self.marks.documents(text) or scope.documents, kind="level")
        body, formula = self._definitions[name], self.formula_for(text)
        results = self._written(body, scope, "", 0) or [q.results[0] for q in self._quotients(body, scope)]
        percent = (
            formula.result == "percent" if formula else bool(re.search(r"(?i)margin|rate\b|yield", text))
        )
        called = words_of(name) or (formula.names[0] if formula else "the result")
        return [
            Query((_shown(each, "percent" * percent),), measure="defined", name=called) for each in results
        ]

    def _formulas_in(self, text: str) -> Iterator[tuple[str, Formula, str]]:
        """The formula with the longest name in the text, and the text's other words."""
        words = words_of(text).split()
        for size in range(min(len(words), 7), 0, -1):
            for start in range(len(words) - size + 1):
                if found := self._formulas.get(_key(" ".join(words[start : start + size]))):
                    yield *found, words_of(" ".join([*words[:start], *words[start + size :]]))
                    return

    def _by_formula(self, text: str, scope: Scope) -> Iterator[Query]:
        scope = replace(scope, documents=self.marks.documents(text) or scope.documents)
        known = list(self._formulas_in(text))
        if _MARGIN.search(text) and not any(_MARGIN.search(name) for name, _, _ in known):
            over_revenue = f"{words_of(cues.PERCENT.sub(' ', _MARGIN.sub(' ', text)))} / revenue"
            for result in self._written(over_revenue, scope, "", 1):
                yield Query(
                    (_shown(result, "percent"),),
                    "lookup",
                    "figure",
                    "formula",
                    "the margin",
                    "The margin is taken on revenue.",
                )
            return
        for name, formula, rest in known:
            for definition in formula.definitions:
                for result in self._written(definition, scope, rest, 1):
                    assumption = f"{name} is taken as {definition}."
                    yield Query(
                        (_shown(result, formula.result),), "lookup", "figure", "formula", name, assumption
                    )

    def _written(self, body: str, scope: Scope, rest: str, depth: int) -> list[Expression]:
        return arithmetic(body, lambda piece: self._term(piece, scope, rest, depth))

    def _term(self, piece: str, scope: Scope, rest: str, depth: int) -> list[Expression]:
        """One term of a formula. `rest` narrows it, as a segment's name does."""
        whens = in_time_order(self.marks.whens(piece))
        opening = _OPENING_AVERAGE.match(piece) or _CHANGE_IN.match(piece)
        name = piece[opening.end() :] if opening else piece
        if not words_of(name):
            return []
        found: list[Expression] = [self.operand(f"{name} {rest}", scope)]
        own = [body for each, body in self._definitions.items() if each and terms(each) == terms(name)]
        own = [body for body in own if not set(terms(name)) <= set(terms(body))]
        known = self._formulas.get(_key(name))
        found = [] if own and depth < DEEPEST_FORMULA else found
        if depth < DEEPEST_FORMULA and (bodies := own or (known[1].definitions if known else ())):
            found += [result for body in bodies for result in self._written(body, scope, rest, depth + 1)[:1]]
        last = whens[-1] if whens else When()
        first = whens[0] if len(whens) > 1 else last.earlier()
        queries = [Query((each,)) for each in found]
        if opening is None:
            return [query.at(last) for query in queries]
        template = "average({0}, {1})" if opening.re is _OPENING_AVERAGE else "{1} - {0}"
        return [calculation(template, query.at(first), query.at(last)) for query in queries]

    def _quotients(self, text: str, scope: Scope) -> Iterator[Query]:
        scope = replace(scope, documents=self.marks.documents(text) or scope.documents)
        for part, whole in islice(_parts_and_wholes(text), MOST_CUTS + 1):
            if pair := self.sides(part, whole, scope):
                yield Query((calculation("percent({0} / {1})", *pair),), measure="share", name="the share")
                for items in islice(self.lists(part, scope.hinted(whole)), 2):
                    result = calculation("percent({0} / {1})", call("sum", *items), pair[1])
                    yield Query((result,), measure="added", name="the share")
        if (
            (share := _SHARE_WORD.search(text))
            and not _AS_SHARE.search(text)
            and words_of(part := _cut(text, share))
        ):
            pair = self.operand(part, scope), self.operand("total", scope.hinted(part))
            yield Query(
                (calculation("percent({0} / {1})", *pair),), measure="share of total", name="the share"
            )
        ratio = _RATIO.search(text)
        rest = _cut(text, ratio) if ratio else text
        links = (
            each
            for each in (_RATIO_LINK if ratio else _PER).finditer(rest)
            if not re.search(f"{TIME}$", rest[: each.start()]) or "ratio of" in text
        )
        for link in islice(links, MOST_CUTS):
            if pair := self.sides(rest[: link.start()], rest[link.end() :], scope):
                yield Query((calculation("{0} / {1}", *pair),), measure="ratio", name="the ratio")
        plain = cues.PERCENT.sub(" ", rest)
        for written in arithmetic(
            plain,
            lambda piece: self._term(piece, scope.hinted(plain.replace(piece, " ")), "", DEEPEST_FORMULA),
        ):
            yield Query(
                (_shown(written, "percent" * (plain != rest)),), measure="arithmetic", name="the result"
            )


def _parts_and_wholes(text: str) -> Iterator[tuple[str, str]]:
    if found := _AS_SHARE.search(text):
        yield text[: found.start()], text[found.end() :]
    elif found := _SHARE_OF.search(text):
        before, after = text[: found.start()], text[found.end() :]
        if words_of(before):
            yield before, after
        asks_of_whole = re.search(r"(?i)(?:what|which|how much|^)\W*$", before) or found[
            0
        ].lower().startswith("how")
        for link in _WHOLE_THEN_PART.finditer(after) if asks_of_whole else ():
            yield after[link.end() :], after[: link.start()]
        for link in _PART_THEN_WHOLE.finditer(after):
            if words_of(after[link.end() :]):
                yield after[: link.start()], after[link.end() :]
        for link in () if asks_of_whole else _WHOLE_THEN_PART.finditer(after):
            yield after[link.end() :], after[: link.start()]


def _key(name: str) -> tuple[str, ...]:
    """ "Return on total assets" is return on assets, but "debt" is not total debt."""
    first, *rest = terms(name) or [""]
    return first, *(stem for stem in rest if stem not in ("total", "percent"))


def _cut(text: str, found: re.Match[str]) -> str:
    return f"{text[: found.start()]} {text[found.end() :]}"


def _shown(result: Expression, kind: str) -> Expression:
    """A formula's result in the unit that it is known by. Only a quotient has one to change."""
    divides = not isinstance(result, Operand) and "/" in result.template
    return call(kind, result) if divides and kind in ("percent", "days") else result
