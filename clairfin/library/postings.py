"""BM25 over a fixed list of texts, in a form that loads as four arrays."""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def pairs(terms: Sequence[str]) -> list[str]:
    """Neighbouring terms as terms of their own, which is how word order counts."""
    return [f"{first} {second}" for first, second in pairwise(terms)]


@dataclass(frozen=True)
class Postings:
    """For each term, the texts that hold it and its BM25 weight in each."""

    size: int
    hashes: NDArray[np.uint32]
    starts: NDArray[np.int32]
    texts: NDArray[np.int32]
    weights: NDArray[np.float32]

    @classmethod
    def build(cls, corpus: Sequence[Sequence[str]]) -> "Postings":
        hashed = [[term_hash(term) for term in text] for text in corpus]
        ids = {value: id for id, value in enumerate(sorted({value for text in hashed for value in text}))}
        matrix = {"indptr": [0], "indices": [], "data": []}
        if ids:
            import bm25s  # Slow to import, and needed only to build.

            matrix = bm25s.BM25(k1=1.2, b=0.6).build_index_from_ids(
                list(ids.values()), [[ids[value] for value in text] for text in hashed], show_progress=False
            )
        return cls(
            len(corpus),
            np.array(list(ids), np.uint32),
            np.asarray(matrix["indptr"], np.int32),
            np.asarray(matrix["indices"], np.int32),
            np.asarray(matrix["data"], np.float32),
        )

    def bm25(self, query: Mapping[str, float]) -> Scores:
        scores = np.zeros(self.size)
        for term, weight in query.items():
            span = self._span(term)
            scores[self.texts[span]] += weight * self.weights[span]
        return scores

    def holding(self, term: str) -> NDArray[np.bool_]:
        held = np.zeros(self.size, np.bool_)
        held[self.texts[self._span(term)]] = True
        return held

    def count(self, terms: Iterable[str]) -> Scores:
        """How many of the terms each text holds."""
        counts = np.zeros(self.size)
        for term in set(terms):
            counts[self.texts[self._span(term)]] += 1
        return counts

    def rarity(self, term: str) -> float:
        """Inverse document frequency. A term that no text holds ranks with the rarest that one does."""
        span = self._span(term)
        return math.log(1 + (self.size + 1) / max(span.stop - span.start, 1))

    def _span(self, term: str) -> slice:
        value = np.uint32(term_hash(term))
        at = int(self.hashes.searchsorted(value))
        if at == len(self.hashes) or self.hashes[at] != value:
            return slice(0, 0)
        return slice(int(self.starts[at]), int(self.starts[at + 1]))
