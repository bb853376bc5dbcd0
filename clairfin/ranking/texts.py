"""A document's labels or sentences as arrays of stems, so that all of them are matched at once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clairfin.library.cache import Cache
from clairfin.ranking.stems import stems_of
from clairfin.ranking.trees import Floats, Ints
from clairfin.ranking.weights import WordVectors

Flags = NDArray[np.bool_]

SAME = 0.85
"""A likeness from here up is the same word or a sure stand-in. Below it, a word is only near in meaning."""
SHORT_FORM = 0.88
NEAREST_MEANING, UNRELATED_COSINE = 0.8, 0.25
LEAST_SPELLING_LIKENESS = 0.82
SHORTEST_SLIP = 5
LONGEST_ABBREVIATION = 6
LONGEST_LABEL = 24
WORDS_REMEMBERED = 96
TEXTS_AT_ONCE = 1000
_CAPITALS = re.compile(r"\b[A-Z][A-Za-z&]{0,4}[A-Z]s?\b")


class Texts:
    """Text 0 is empty, and stem 0 is no word."""

    def __init__(self, texts: Iterable[str], vectors: WordVectors) -> None:
        self.ids = {text: id for id, text in enumerate(dict.fromkeys(["", *texts]))}
        self.words: dict[str, int] = {"": 0}
        lists = [
            [self.words.setdefault(stem, len(self.words)) for stem in dict.fromkeys(stems_of(text))] or [0]
            for text in self.ids
        ]
        self.stems = list(self.words)
        self._lists, self._sizes = lists, np.array(list(map(len, lists)), np.int32)
        self._starts = np.cumsum(self._sizes, dtype=np.int32) - self._sizes
        self._flat = np.fromiter((word for each in lists for word in each), np.int32)
        self._counts = np.bincount(self._flat, minlength=len(self.words))
        self._holders = np.repeat(np.arange(len(lists), dtype=np.int32), self._sizes)[
            np.argsort(self._flat, kind="stable")
        ]
        self._first_holder = np.cumsum(self._counts) - self._counts
        self.rarity: Floats = (
            np.log((len(lists) + 20) / (self._counts + 1)) / np.log(len(lists) + 20)
        ).astype(np.float32)
        self.known, self.vectors = vectors, vectors.of(self.stems)
        self._likeness = Cache[Floats](WORDS_REMEMBERED)

    def column(self, texts: Iterable[str]) -> Ints:
        return np.array([self.ids[text] for text in texts], np.int32)

    def holding(self, stems: Iterable[str]) -> Flags:
        """Whether each text has all of these stems."""
        held = np.ones(len(self.ids), np.bool_)
        for stem in stems:
            word, has = self.words.get(stem), np.zeros(len(self.ids), np.bool_)
            if word:
                has[self._holders[self._first_holder[word] :][: self._counts[word]]] = True
            held &= has
        return held

    def has(self, stems: Iterable[str]) -> bool:
        return all(stem in self.words for stem in stems)

    def best(self, by_word: Floats) -> Floats:
        """The highest of a value among each text's words."""
        return np.maximum.reduceat(by_word[self._flat], self._starts)

    def total(self, by_word: Floats) -> Floats:
        return np.add.reduceat(by_word[self._flat], self._starts)

    def padded(self, ids: Ints, width: int = LONGEST_LABEL) -> Ints:
        """A row of words for each of these texts, filled out with 0."""
        places = np.arange(min(width, int(self._sizes[ids].max(initial=1))))
        inside = places < self._sizes[ids][:, None]
        return self._flat[np.where(inside, self._starts[ids][:, None] + places, 0)]

    def meaning(self, words: Ints) -> Floats:
        """The mean word vector, of length 1, of each row of words."""
        return unit(np.matmul(self.rarity[words][:, None, :], self.vectors[words])[:, 0])

    def meanings(self, ids: Ints) -> Floats:
        """A row for every text, which is zeros but for these."""
        rows, wanted = (
            np.zeros((int(ids.max(initial=0)) + 1, self.vectors.shape[1]), np.float32),
            np.unique(ids),
        )
        for part in np.array_split(wanted, len(wanted) // TEXTS_AT_ONCE + 1):
            rows[part] = self.meaning(self.padded(part))
        return rows

    def likeness(self, stem: str) -> Floats:
        """How well each of the document's words stands for this one."""
        return self._likeness.get(stem, lambda: self._alike(stem))

    def _alike(self, stem: str) -> Floats:
        spellings = self._spellings(stem)
        meaning = self.known.of([stem if stem in self.known.rows else next(iter(spellings), "")])[0]
        cosines = self.vectors @ meaning
        found: Floats = NEAREST_MEANING * np.clip((cosines - UNRELATED_COSINE) / (1 - UNRELATED_COSINE), 0, 1)
        found[[self.words[each] for each in spellings]] = SHORT_FORM
        if stem in self.words:
            found[self.words[stem]] = 1
        return found

    def _spellings(self, stem: str) -> list[str]:
        """The words that it may be short for, or that are short for it, or that it is a slip for."""
        is_a_word, printed = stem in self.known.rows, stem in self.words
        if not stem.isalpha() or (is_a_word and printed and len(stem) > 3):
            return []
        alike = self._by_initial.get(stem[0], [])
        found = [word for word in alike if _abbreviates(stem, word, is_a_word)]
        opening = (word for word in alike if len(word) > 3 and stem.startswith(word))
        found += [word for word in opening if not (word in self.known.rows and (is_a_word or printed))]
        if len(stem) >= SHORTEST_SLIP and not (is_a_word or printed):
            found += get_close_matches(stem, alike, 2, LEAST_SPELLING_LIKENESS)
        return found

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for stem in self.stems[1:]:
            words[stem[0]].append(stem)
        return words

    @cached_property
    def acronyms(self) -> frozenset[str]:
        """The stems of what the document prints in capitals."""
        return frozenset(
            stems_of(
                " ".join(word for text in self.ids if not text.isupper() for word in _CAPITALS.findall(text))
            )
        )

    def spelt_out(self, acronym: str) -> list[tuple[str, ...]]:
        """The runs of words that have these initials, commonest first."""
        letters = acronym.replace("&", "")
        if not 1 < len(letters) <= LONGEST_ABBREVIATION or not letters.isalpha():
            return []
        initials, runs, at = self._initials, defaultdict[tuple[str, ...], int](int), -1
        while (at := initials.find(letters, at + 1)) >= 0:
            text = int(np.searchsorted(self._starts, at, "right")) - 1
            if (
                at + len(letters) <= self._starts[text] + self._sizes[text]
                and self._sizes[text] <= len(letters) + 4
            ):
                runs[tuple(self.stems[word] for word in self._flat[at : at + len(letters)])] += 1
        return sorted(runs, key=runs.__getitem__, reverse=True)[:3]

    @cached_property
    def _initials(self) -> str:
        firsts = [stem[:1] or " " for stem in self.stems]
        return "".join(firsts[word] for each in self._lists for word in each)


def unit(vectors: Floats) -> Floats:
    found: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return found


def _abbreviates(short: str, word: str, is_a_word: bool) -> bool:
    """As "amort" opens "amortization", and "mgmt" keeps letters of "management" in order."""
    if not 2 <= len(short) <= LONGEST_ABBREVIATION or len(word) <= len(short):
        return False
    if word.startswith(short):
        return len(short) <= 4 or not is_a_word
    letters = iter(word)
    return len(short) > 2 and not set(short[1:]) & set("aeiou") and all(letter in letters for letter in short)
