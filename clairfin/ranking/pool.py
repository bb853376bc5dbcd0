"""The rankers of the documents that were last asked about. Making one takes far longer than a question."""

from functools import partial
from pathlib import Path
from weakref import ref

from clairfin.finance.vocabulary import load_vocabulary
from clairfin.library.cache import Cache
from clairfin.library.mentions import issuers_of
from clairfin.library.shelf import Shelf
from clairfin.ranking.binding import Rankers
from clairfin.ranking.lexicon import Lexicon
from clairfin.ranking.ranker import Ranker
from clairfin.ranking.weights import Weights

LINES_KEPT, LINES_OF_A_SMALL_FILE = 120_000, 1000
"""Rankers are dropped, least recently used first, past about twenty long reports."""


class RankerPool:
    def __init__(self, vocabulary: Path | None, weights: Weights) -> None:
        self._weights, self._lexicon = weights, Lexicon(load_vocabulary(vocabulary), weights.habits)
        self._rankers = Cache[Ranker](
            LINES_KEPT, lambda each: len(each.catalogue.lines) + LINES_OF_A_SMALL_FILE
        )

    def rankers(self, shelf: Shelf) -> Rankers:
        def ranker(id: str) -> Ranker:
            loaded = shelf.library.load(id)
            made = partial(Ranker, id, loaded, shelf.library, self._lexicon, self._weights)
            return self._rankers.get(ref(loaded), made)

        return Rankers([ranker(entry.id) for entry in shelf.entries], issuers_of(shelf.entries).issuer)
