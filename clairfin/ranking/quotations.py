"""The stretches of a sentence, or of it and what follows, that might be quoted as an answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clairfin.facts.prose.grammar import CLAUSE_BREAK, MOVEMENT, pattern
from clairfin.ranking.sentences import GIVES_CAUSE, GIVES_EFFECT, Sentence
from clairfin.ranking.stems import stems_of

MOST_WORDS = 78
MOST_ITEMS = 8
CUTS = (
    "whole",
    "cause",
    "before effect",
    "after asked",
    "before asked",
    "clause",
    "with next",
    "items",
)
_LINK = pattern(
    r"^\W*(?:\w+ ){0,3}?(?:is|are|was|were|means?|represents?|(?:consist|compris|compos)\w* (?:\w+ly )?of"
    r"|compris\w+|includ\w+"
    r"|relates? (?:\w+ly )?to|refers? to|defined as|as|by)\b(?: \w+ly\b)?:?"
)
_WORD = re.compile(r"\S+")
_EDGES = " .,;:•–-"


@dataclass(frozen=True)
class Quotation:
    spans: tuple[Sentence, ...]
    cut: str

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)


def quotations(sentences: Sequence[Sentence], at: int, asked: frozenset[str], why: bool) -> list[Quotation]:
    """Each says more than the question does. That something moved is no reason why it did."""
    found: dict[str, Quotation] = {}
    for cut, spans in _cuts(sentences, at, asked):
        quotation = Quotation(tuple(span for span in map(_trimmed, spans) if span.start < span.end), cut)
        news = set(stems_of(MOVEMENT.sub(" ", quotation.text) if why else quotation.text)) - asked
        if len(quotation.text.split()) <= MOST_WORDS and any(stem.isalpha() or not why for stem in news):
            found.setdefault(quotation.text, quotation)
    return list(found.values())


def _cuts(
    sentences: Sequence[Sentence], at: int, asked: frozenset[str]
) -> Iterator[tuple[str, list[Sentence]]]:
    own, following = sentences[at], sentences[at + 1 : at + 1 + MOST_ITEMS]
    text = own.text

    def part(start: int, end: int = len(text)) -> list[Sentence]:
        return [Sentence(own.passage, own.start + start, own.start + end)]

    def clause_end(start: int) -> int:
        found = CLAUSE_BREAK.search(text, start + 12)
        return found.start() if found else len(text)

    if text.endswith(":") and following:
        kind = following[0].passage.kind
        items = [each for each in following if each.passage.kind == kind]
        yield from (("items", items[:count]) for count in dict.fromkeys([len(items), min(3, len(items))]))
    else:
        yield "whole", [own]
    if cause := GIVES_CAUSE.search(text):
        opening = cause.start() == 0 and text.find(",")
        yield "cause", part(cause.start(), opening if opening and opening > 0 else len(text))
    if effect := GIVES_EFFECT.search(text):
        yield "before effect", part(0, effect.start())
    if run := _asked_run(text, asked):
        link = _LINK.match(text[run[1] :])
        start = run[1] + (link.end() if link else 0)
        yield "after asked", part(start)
        yield "clause", part(start, clause_end(start))
        yield "before asked", part(0, run[0])
    if following and (following[0].passage is own.passage or not text.endswith(".")):
        yield "with next", [own, following[0]]


def _asked_run(text: str, asked: frozenset[str]) -> tuple[int, int] | None:
    """Where the question's words stand thickest: the stretch with most of them, less its other words."""
    best, score, start = (0.0, 0, 0), 0.0, 0
    for word in _WORD.finditer(text):
        stems = set(stems_of(word[0]))
        if score <= 0:
            score, start = 0, word.start()
        score += 1 if stems & asked else -0.35 if stems else -0.05
        best = max(best, (score, start, word.end()), key=lambda each: each[0])
    return best[1:] if best[0] else None


def _trimmed(span: Sentence) -> Sentence:
    text = span.text
    start = span.start + len(text) - len(text.lstrip(_EDGES.replace("-", "").replace(".", "")))
    return Sentence(span.passage, start, span.start + len(text.rstrip(_EDGES)))
