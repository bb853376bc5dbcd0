"""The stretches of a report that might be quoted as an answer, and the features of whether each holds it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from clairfin.query import cues
from clairfin.query.model import Operand
from clairfin.ranking.models import Rating, Table
from clairfin.ranking.perusal import Perusal, Perused
from clairfin.ranking.quotable import Sentence
from clairfin.ranking.ranker import Ranker
from clairfin.ranking.stems import stems_of

SENTENCES_WEIGHED, SENTENCES_READ = 12, 4
MOST_WORDS = 78
AS_LIKELY = 0.04
"""A shorter quotation is preferred, unless it is less likely to hold the answer by more than this."""
CUTS = ("answer", "from the answer", "whole", "with next", "with the rest", "next", "the rest")
_EDGES = " ,;:•–"
_PAUSE = re.compile(r"[,;]\s|$")
_QUALIFIES = re.compile(
    r"(?i)n['’]t\b|\b(?:not|no|never|neither|nor|cannot|unlikely|without|(?-i:may)|might|could|if|unless"
    r"|except|exclud\w+)\b"
)
_WORD = re.compile(r"\S+")
_ASKS = tuple(
    map(cues.cue, ("who|whom|when|where|how (?:long|often)", "which", f"how {cues.AUXILIARY}", "and"))
)


@dataclass(frozen=True)
class Quotation:
    document: str
    spans: tuple[Sentence, ...]
    rating: Rating
    cut: str = "whole"

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    def overlaps(self, other: "Quotation") -> bool:
        pairs = ((one, two) for one in self.spans for two in other.spans if one.passage is two.passage)
        return any(one.start < two.end and two.start < one.end for one, two in pairs)


def best_quotations(question: str, operand: Operand, why: bool, ranker: Ranker) -> Iterator[Quotation]:
    """The shortest that holds the answer, and then the same among those that say something else."""
    found, table = quotation_field(question, operand, why, ranker)
    scores = ranker.weights.models["quotations"].scores(table) if found else np.zeros(0)
    chances, left = 1 / (1 + np.exp(-scores)), np.argsort(-scores, kind="stable").tolist()
    while left:
        best = left[0]
        alike = [at for at in left if found[at].overlaps(found[best])]
        likely = (at for at in alike if chances[at] >= chances[best] * (1 - AS_LIKELY))
        at = min(likely, key=lambda each: len(found[each].text))
        yield replace(found[at], rating=Rating(float(scores[at]), float(chances[at]), table, at))
        left = [each for each in left if each not in alike]


def quotation_field(
    question: str, operand: Operand, why: bool, ranker: Ranker
) -> tuple[list[Quotation], Table]:
    """The ranker's best sentences are weighed against the question, and the best of those are read."""
    perusal, asked = ranker.perusal, set(stems_of(f"{operand.words} {operand.hints}"))
    rated = sorted(ranker.sentences(operand, why), key=lambda each: -each[1].score)[:SENTENCES_WEIGHED]
    relevance = {at: perusal.relevance(question, at) for at, _ in rated}
    rated.sort(key=lambda each: -each[1].score - relevance[each[0]])
    found, rows = list[Quotation](), list[dict[str, float]]()
    for at, rating in rated[:SENTENCES_READ]:
        perused, seen = perusal.perused(question, at), set[str]()
        for cut, parts in _cuts(at, perusal, perused):
            kept = _with_its_qualifiers(parts, perusal.sentences)
            spans = (_trimmed(perusal.sentences[place].part(start, end)) for place, start, end in kept)
            quotation = Quotation(ranker.id, tuple(span for span in spans if span.text), rating, cut)
            is_news = not asked.issuperset(stems_of(quotation.text))
            if is_news and quotation.text not in seen and len(quotation.text.split()) <= MOST_WORDS:
                seen.add(quotation.text)
                found.append(quotation)
                rows.append(
                    dict(zip(rating.table.names, rating.table.rows[rating.row].tolist(), strict=True))
                    | {"sentence's score": rating.score, "sentence's share": rating.probability}
                    | {"relevance": relevance[at], "both": rating.score + relevance[at]}
                    | {"next's relevance": relevance.get(at + 1, min(relevance.values()))}
                    | _as_read(parts, at, perused, perusal)
                    | _of_its_words(quotation, asked, question)
                )
    return found, _among_rivals(rows, sorted(relevance.values()))


Part = tuple[int, int, int]
"""A sentence's place, and two offsets in it."""


def _cuts(at: int, perusal: Perusal, perused: Perused) -> Iterator[tuple[str, list[Part]]]:
    own, *rest = ((place, 0, len(perusal.sentences[place].text)) for place in perused.offsets)
    text, offset = perusal.sentences[at].text, perused.offsets[at]
    start, end = (each - offset for each in perused.pointing.best(offset, offset + len(text))[1:])
    yield "whole", [own]
    yield "from the answer", [(at, start, _last_pause(text, start, end))]
    yield "answer", [(at, start, end)]
    yield from (("with next", [own, each]) for each in rest[:1])
    yield from (("next", [each]) for each in rest[:1])
    yield from (("with the rest", _that_fit([own, *rest], perusal)) for _ in rest[1:2])
    yield from (("the rest", _that_fit(rest, perusal)) for _ in rest[1:2])


def _with_its_qualifiers(parts: list[Part], sentences: list[Sentence]) -> list[Part]:
    """ "We do not expect to pay a dividend" is never cut to "pay a dividend", nor a list from its "not"."""
    if not parts:
        return parts
    at, start, end = parts[0]
    own = sentences[at]
    if _QUALIFIES.search(f"{own.text[:start]} {own.text[end:]}"):
        parts = [(at, 0, len(own.text)), *parts[1:]]
    if own.passage.kind == "item" and _QUALIFIES.search(own.lead):
        openings = (place for place in reversed(range(at)) if sentences[place].text == own.lead)
        parts = [*((place, 0, len(own.lead)) for place in islice(openings, 1)), *parts]
    return parts


def _last_pause(text: str, start: int, end: int) -> int:
    """The end of the sentence, or of the last clause that there is room for."""
    room = [word.end() for word in _WORD.finditer(text, start)][:MOST_WORDS]
    return max(
        [end, *(each.start() for each in _PAUSE.finditer(text, end) if each.start() <= max(room, default=0))]
    )


def _that_fit(parts: list[Part], perusal: Perusal) -> list[Part]:
    sizes = np.cumsum([len(perusal.sentences[place].text.split()) for place, _, _ in parts])
    return parts[: int((sizes <= MOST_WORDS).sum())]


def _trimmed(span: Sentence) -> Sentence:
    text = span.text
    return span.part(len(text) - len(text.lstrip(_EDGES)), len(text.rstrip(f"{_EDGES}.-")))


def _as_read(parts: list[Part], at: int, perused: Perused, perusal: Perusal) -> dict[str, float]:
    pointing, offsets = perused.pointing, perused.offsets
    start, end = offsets[parts[0][0]] + parts[0][1], offsets[parts[-1][0]] + parts[-1][2]
    odds, first, last = pointing.best(start, end)
    own = offsets[at], offsets[at] + len(perusal.sentences[at].text)
    return {
        "odds of an answer": odds,
        "odds of any answer": pointing.best()[0],
        "share of answers": pointing.share_within(start, end),
        "sentence's share of answers": pointing.share_within(*own),
        "share of answers before": pointing.share_within(0, own[0]),
        "the answer's own share": pointing.share_within(first, last),
        "answer's length": np.log1p(last - first),
        "past the answer": np.log1p(max(end - last, 0)),
        "left of the sentence": np.log1p(max(own[1] - end, 0)),
        "parts left out": len(offsets) - len(parts),
    }


def _of_its_words(quotation: Quotation, asked: set[str], question: str) -> dict[str, float]:
    text = quotation.text
    stems = stems_of(text)
    return {
        **{f"cut {cut}": quotation.cut == cut for cut in CUTS},
        **{f"asks {at}": bool(cue.search(question)) for at, cue in enumerate(_ASKS)},
        "parts": len(quotation.spans),
        "quoted words": np.log1p(len(text.split())),
        "new words": np.log1p(sum(stem not in asked for stem in stems)),
        "echo": sum(stem in asked for stem in stems) / len(stems),
        "quotes a figure": bool(re.search(r"[$€£%]|\d[.,]\d", text)),
    }


def _among_rivals(rows: list[dict[str, float]], relevance: list[float]) -> Table:
    columns = {name: np.array([row[name] for row in rows], np.float32) for name in next(iter(rows), ())}
    if rows:
        for name in ("sentence's score", "relevance", "both", "odds of an answer"):
            columns[f"{name}, behind best"] = columns[name] - columns[name].max()
        columns["relevance above usual"] = columns["relevance"] - np.float32(np.median(relevance))
    return Table.of(columns, len(rows))
