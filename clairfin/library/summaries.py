"""A few kilobytes for each document that say which words it uses, so that routing loads no document."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from clairfin.documents.model import Document
from clairfin.library.postings import term_hash
from clairfin.library.terms import terms

MAX_TERMS = 5000
LABEL_WEIGHT = 8
"""A word in a heading, a table's labels or a chart counts as this many uses in prose."""

_HALF_SATURATION = 2.0
_PAIR = np.dtype([("term", "<u4"), ("count", "u1")])


def summarise(document: Document) -> bytes:
    counts = Counter(terms("\n".join(passage.text for passage in document.passages)))
    for label in set(_labels(document)):
        counts.update(dict.fromkeys(terms(label), LABEL_WEIGHT))
    named = [(term, count) for term, count in counts.items() if not term[-1].isdigit() or len(term) == 4]
    kept = sorted(named, key=lambda pair: (-pair[1], pair[0]))[:MAX_TERMS]
    return np.array([(term_hash(term), min(count, 255)) for term, count in kept], _PAIR).tobytes()


def _labels(document: Document) -> Iterator[str]:
    yield from (passage.text for passage in document.passages if passage.kind == "heading")
    for table in document.tables:
        yield table.caption
        for cell in table.cells:
            yield from cell.row
            yield from cell.column
    for chart in document.charts:
        yield chart.title
        for series in chart.series:
            yield series.name
            yield from (point.label for point in series.points)


class Summaries:
    """The summaries of a whole library, searchable by term."""

    def __init__(self, summaries: Sequence[bytes]) -> None:
        self._sizes = np.array([len(summary) // _PAIR.itemsize for summary in summaries], dtype=np.intp)
        pairs = np.frombuffer(b"".join(summaries), _PAIR)
        self._terms = np.ascontiguousarray(pairs["term"])
        self._counts = pairs["count"]
        self._ends = np.cumsum(self._sizes)

    def counts(self, term: str) -> NDArray[np.float64]:
        """How much each document uses a term."""
        found = np.flatnonzero(self._terms == term_hash(term))
        counts = np.zeros(len(self._sizes))
        counts[np.searchsorted(self._ends, found, side="right")] = self._counts[found]
        return counts

    def fit(self, wanted: Iterable[str]) -> NDArray[np.float64]:
        """From 0 to 1 for each document: how much it uses the terms, the rare ones above all."""
        scores, most = np.zeros(len(self._sizes)), 0.0
        for term in sorted(set(wanted)):
            counts = self.counts(term)
            if users := np.count_nonzero(counts):
                rarity = math.log(1 + len(counts) / users)
                scores += rarity * counts / (counts + _HALF_SATURATION)
                most += rarity
        return scores / (most or 1)
