"""Finds the words of a sentence that define, date, place or otherwise describe what a question is about."""

import re
from collections.abc import Callable, Iterator, Set

from clairfin.documents.prose.grammar import pattern
from clairfin.finance.period_parser import find_periods
from clairfin.reasoners.local.prose.asking import Ask, Want
from clairfin.reasoners.local.prose.readings import Quote, Reading, part, rest
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import tokens, word_count, word_lists

ASKED_LINK, OTHER_LINK, COPULA, REMAINDER, NO_CUE = 1.0, 0.8, 0.7, 0.6, 0.2
LONGEST_SUBJECT_WORDS = 14

_COPULA = pattern(
    r"\b(?:is|are|was|were)\b(?! (?:not |also |\w+ly )?(?:\w+ed|shown|paid|held|made|as follows)\b)|: | [–—-] "
)
_AMOUNT = pattern(r"\W*(?:approximately |about )?(?:[A-Z]{0,3}[$€£¥] ?)?\(?\d")
_INTRODUCES_TABLE = pattern(
    r"\b(?:tables?|charts?|following)\b(?: \w+){0,2}? (?:\w+s(?: forth| out)?|is|are|show|present)\b"
    r"(?<!tables)(?: an? )?"
)
_AS_FOLLOWS = pattern(
    r"(?:\b(?:is|are|was|were|consist\w*|compris\w*)\b[\w ]{0,24})?\b(?:as follows|the following|below)\b|:$"
)
_CONDITION = r"\b(?:only )?(?:when(?:ever)?|if|once|upon|where|until|unless|as soon as|at the (?:time|point|end)|after)\b"
_NUMBER = r"(?:\d+(?:\.\d+)?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)"
_TYPED: dict[Want, re.Pattern[str]] = {
    "frequency": pattern(
        r"\b(?:at least )?(?:(?:semi-?|bi-?)?annually|(?:yearly|quarterly|monthly|weekly|daily)\b(?! [a-z]+s\b)"
        r"|periodically|regularly|on an? [\w-]+ basis|(?:every|each|once an?|twice an?) (?:\w+ )?"
        r"(?:year|quarter|month|week|day|reporting \w+)s?)"
    ),
    "duration": pattern(
        rf"\b(?:(?:weighted[- ]average )?(?:\w+ )?(?:period|term|life) of )?(?:approximately |about |up to )?"
        rf"(?:{_NUMBER}(?: to | and |-))?{_NUMBER}[- ](?:year|month|week|day)s?\b"
    ),
    "person": re.compile(r"\b[A-Z][\w&’'-]+(?:,? (?:[A-Z]\.|&|(?:de|van|von|of)(?= [A-Z])|[A-Z][\w&’'-]+))+"),
}
_WHEN = pattern(_CONDITION)
_WHERE = pattern(r"\b(?:in|within|under|at|on|from|see|refer to)\b")
_HOW = pattern(
    r"\b(?:by|using|based (?:up)?on|as|at|on|through|with|under|in accordance|from|into|over|via)\b"
)


def description_readings(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    """`asked` has the stems of the sentence that the question accounts for."""
    return _READERS.get(ask.want, _remainder)(ask, sentence, asked)


def _linked(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    """As in "X consists of Y", where a footnote may leave X to the row that it annotates."""
    cues = [
        (found, ASKED_LINK if ask.want in (name, "identity") else OTHER_LINK)
        for name, link in word_lists().links.items()
        for found in link.finditer(sentence.text)
    ]
    plain = ASKED_LINK if ask.want in ("identity", "meaning") else COPULA
    cues += [(found, plain - 0.1) for found in _COPULA.finditer(sentence.text)]
    for found, strength in cues:
        answer = rest(sentence, found.end())
        if not answer or (ask.want != "parts" and _AMOUNT.match(answer[0].text)):
            continue
        if found[0].lower().startswith("consider"):
            inner = part(sentence, sentence.text.index(" ", found.start()), found.end() - len("to be"))
            yield Reading(sentence, answer, (inner,), strength)
        named = found.end() if found[0].lower().startswith("define") else found.start()
        participle = found[0].lower().split(" ")[0].endswith("ing")
        yield Reading(sentence, (part(sentence, 0, named),), answer, strength - 0.2 * participle)
    if ask.want != "identity":
        yield from _remainder(ask, sentence, asked, NO_CUE)


def _caption(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    whole = (part(sentence),)
    closing = _AS_FOLLOWS.search(sentence.text)
    if (found := _INTRODUCES_TABLE.search(sentence.text)) and found.start() < len(sentence.text) / 2:
        yield Reading(sentence, whole, (part(sentence, found.end(), _before_unit(sentence)),), ASKED_LINK)
    elif closing and closing.start():
        yield Reading(sentence, whole, (part(sentence, 0, closing.start()),), OTHER_LINK)


def _before_unit(sentence: Sentence) -> int | None:
    unit = re.search(r"\([^()]*\)\W*$", sentence.text)
    return unit.start() if unit else None


def _typed(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    spans = [found.span() for found in _TYPED[ask.want].finditer(sentence.text)]
    yield from _nearest(sentence, spans, asked)
    if ask.want == "person":
        yield from _linked(ask, sentence, asked)
        yield from _remainder(ask, sentence, asked)


def _time(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    text = sentence.text
    periods = [found for found in find_periods(text) if found.period not in ask.periods]
    past = bool(re.search(r"(?i)\b(?:did|was|were|has|date|year|will)\b", ask.question))
    dates = list(_nearest(sentence, [(found.start, found.end) for found in periods], asked))
    conditions = list(_clauses(sentence, _WHEN, asked))
    yield from (dates or conditions) if past else (conditions or dates)
    yield from _remainder(ask, sentence, asked, NO_CUE)


def _nearest(sentence: Sentence, spans: list[tuple[int, int]], asked: Set[str]) -> Iterator[Reading]:
    """The one that lies closest to the question's words, and is not made of them."""
    places = [token.start for token in tokens(sentence.text) if set(token.stems) & asked] or [0]
    fresh = [span for span in spans if _novelty(part(sentence, *span), asked) > 0.5]
    if fresh:
        span = min(fresh, key=lambda span: sum(min(abs(at - span[0]), abs(at - span[1])) for at in places))
        strength = ASKED_LINK if len(fresh) == 1 else OTHER_LINK
        yield Reading(sentence, (part(sentence),), (part(sentence, *span),), strength)


def _novelty(quote: Quote, asked: Set[str]) -> float:
    words = [token for token in quote.tokens if token.stems]
    return sum(asked.isdisjoint(token.stems) for token in words) / len(words) if words else 0.0


def _clauses(sentence: Sentence, opener: re.Pattern[str], asked: Set[str]) -> Iterator[Reading]:
    """A phrase that opens with a fitting word, after the question's words or at the very start."""
    text, (start, end) = sentence.text, _extent(sentence, asked)
    after = opener.search(text, end)
    if after and (answer := rest(sentence, after.start())):
        close = word_count(text[end : after.start()]) <= 3
        yield Reading(sentence, (part(sentence, 0, after.start()),), answer, ASKED_LINK if close else COPULA)
    elif opener is _WHEN and (first := opener.search(text, 0, start)):
        comma = text.rfind(", ", first.end(), start)
        answer = (part(sentence, first.start(), comma if comma > 0 else start),)
        yield Reading(sentence, (part(sentence),), answer, OTHER_LINK)


def _opened_by(opener: re.Pattern[str]) -> Callable[[Ask, Sentence, Set[str]], Iterator[Reading]]:
    def read(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
        yield from _clauses(sentence, opener, asked)
        yield from _remainder(ask, sentence, asked, REMAINDER - 0.1)

    return read


def _extent(sentence: Sentence, asked: Set[str]) -> tuple[int, int]:
    """The shortest stretch of a sentence that has all of the question's words that it has at all."""
    hits = [(token, set(token.stems) & asked) for token in tokens(sentence.text) if set(token.stems) & asked]
    every = set().union(*(found for _, found in hits))
    stretches = []
    for first, (opening, _) in enumerate(hits):
        seen: set[str] = set()
        for token, found in hits[first:]:
            seen |= found
            if seen == every:
                stretches.append((opening.start, token.end))
                break
    return min(stretches, key=lambda span: span[1] - span[0] + span[0] / 2, default=(0, 0))


def _remainder(
    ask: Ask, sentence: Sentence, asked: Set[str], strength: float = REMAINDER
) -> Iterator[Reading]:
    """What a sentence says beyond the question: after its words, or else before or among them."""
    start, end = _extent(sentence, asked)
    sides = [rest(sentence, end), (part(sentence, 0, start),), (part(sentence, start, end),)]

    def news(quotes: tuple[Quote, ...]) -> int:
        return sum(
            (token.nominal and asked.isdisjoint(token.stems)) or token.word[0].isdigit()
            for q in quotes
            for token in q.tokens
        )

    after, before, among = map(news, sides)
    if not after + before + among:
        return
    answer = (
        sides[0]
        if after >= max(before / 2, among / 2, 1)
        else sides[1]
        if before > 2 * among
        else (part(sentence),)
    )
    yield Reading(sentence, (part(sentence),), answer, strength)


def _whole(ask: Ask, sentence: Sentence, asked: Set[str]) -> Iterator[Reading]:
    yield Reading(sentence, (part(sentence),), (part(sentence),), REMAINDER)


_READERS: dict[Want, Callable[[Ask, Sentence, Set[str]], Iterator[Reading]]] = {
    "meaning": _linked,
    "parts": _linked,
    "subject": _linked,
    "identity": _linked,
    "caption": _caption,
    "frequency": _typed,
    "duration": _typed,
    "person": _typed,
    "time": _time,
    "place": _opened_by(_WHERE),
    "manner": _opened_by(_HOW),
    "fact": _whole,
}
