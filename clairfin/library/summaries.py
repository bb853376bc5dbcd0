"""Some kilobytes for each document that say which words it uses, so that routing loads no document."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from clairfin.documents.model import Document
from clairfin.finance.terms import terms
from clairfin.library.postings import pairs, term_hash

MAX_TERMS = 4000
"""Of words, and as many again of pairs of words."""
LABEL_WEIGHT = 8
"""A word in a heading, a table's labels or a chart counts as this many uses in prose."""

_HALF_SATURATION = 4.0
_LENGTH_WEIGHT = 0.6
_MOST_USES = 255
_COUNT = np.dtype([("term", "<u4"), ("count", "u1")])


def summarise(document: Document) -> bytes:
    prose = terms("\n".join(passage.text for passage in document.passages))
    words, phrases = Counter(prose), Counter(pairs(prose))
    for label in map(terms, set(_labels(document))):
        words.update(dict.fromkeys(label, LABEL_WEIGHT))
        phrases.update(dict.fromkeys(pairs(label), LABEL_WEIGHT))
    kept = _commonest(words) + _commonest(phrases)
    return np.array([(term_hash(term), min(count, _MOST_USES)) for term, count in kept], _COUNT).tobytes()


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    """Figures are left out, but for years."""
    named = [(term, count) for term, count in counts.items() if not term[-1].isdigit() or len(term) == 4]
    return sorted(named, key=lambda each: (-each[1], each[0]))[:MAX_TERMS]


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
        sizes = np.array([len(summary) // _COUNT.itemsize for summary in summaries], np.intp)
        stored = np.frombuffer(b"".join(summaries), _COUNT)
        # Document, term and count make one sorted key, so that a look-up is one binary search a document.
        self._documents = np.arange(len(sizes), dtype=np.int64) << 40
        keys = np.repeat(self._documents, sizes) | stored["term"].astype(np.int64) << 8 | stored["count"]
        self._keys = np.append(np.sort(keys), np.iinfo(np.int64).max)
        # A long document uses every word a few times, so it needs more uses to count as much.
        length = sizes * len(sizes) / max(len(stored), 1)
        self._half = _HALF_SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length)

    def counts(self, term: str) -> NDArray[np.float64]:
        """How much each document uses a term."""
        wanted = self._documents | term_hash(term) << 8
        past = self._keys[self._keys.searchsorted(wanted)] - wanted
        return np.where(past <= _MOST_USES, past, 0).astype(np.float64)

    def fit(self, wanted: Sequence[str]) -> NDArray[np.float64]:
        """From 0 to 1 for each document: how much it uses the terms, the rare ones above all."""
        scores, most = np.zeros(len(self._documents)), 0.0
        for term in sorted({*wanted, *pairs(wanted)}):
            counts = self.counts(term)
            if users := np.count_nonzero(counts):
                rarity = math.log((len(counts) + 1) / (users + 0.5))
                scores += rarity * counts / (counts + self._half)
                most += rarity
        return scores / (most or 1)
