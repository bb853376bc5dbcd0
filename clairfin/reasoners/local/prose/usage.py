"""How much a word tells within one document, by how seldom the document uses it."""

from collections import Counter
from math import log

from clairfin.documents.model import Document
from clairfin.finance.terms import terms
from clairfin.library.cache import Cache

DOCUMENTS_KEPT = 24
COMMONEST_WEIGHT = 0.4
COMMON_SHARE = 0.01
"""A word that makes up this much of a document's prose tells the least."""
EVERYWHERE = 0.25
FEWEST_COMMON = 40
"""In a page or two of text, no word is common."""


class Usage:
    def __init__(self, document: Document) -> None:
        self.document = document
        printed = Counter(word for passage in document.passages for word in passage.text.lower().split())
        self._counts: Counter[str] = Counter()
        # Stemming is slow, so the words that are used equally often are stemmed together, once each.
        by_count: dict[int, list[str]] = {}
        for word, count in printed.items():
            by_count.setdefault(count, []).append(word)
        for count, words in by_count.items():
            for stem in terms(" ".join(words)):
                self._counts[stem] += count
        self._common = max(FEWEST_COMMON, COMMON_SHARE * printed.total())

    def __contains__(self, stem: str) -> bool:
        return stem in self._counts

    def is_everywhere(self, stem: str) -> bool:
        """Whether the document uses it so often that a sentence may well leave it unsaid."""
        return self._counts[stem] >= max(FEWEST_COMMON, self._common * EVERYWHERE)

    def weight(self, stem: str) -> float:
        commonness = min(1.0, log(1 + self._counts[stem]) / log(self._common))
        return 1 - (1 - COMMONEST_WEIGHT) * commonness**2


_kept = Cache[Usage](DOCUMENTS_KEPT)


def usage_of(document: Document) -> Usage:
    """A kept usage holds its document, so no other can take that identity meanwhile."""
    return _kept.get(str(id(document)), lambda: Usage(document))
