"""A question's words against a document's texts: which of them each text explains, and what else it says."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clairfin.ranking.lexicon import SYNONYM, Lexicon, Stems
from clairfin.ranking.stems import stems_of
from clairfin.ranking.texts import NEAREST_MEANING, SAME, SHORT_FORM, Flags, Texts, unit
from clairfin.ranking.trees import Floats, Ints

MOST_WORDS = 24
_NAME = re.compile(r"\b[A-Z][\w&]+")


@dataclass(frozen=True)
class _Rewording:
    holders: Flags
    words: Ints
    credit: float


class Wording:
    def __init__(self, words: str, texts: Texts, lexicon: Lexicon) -> None:
        self._texts, self._lexicon = texts, lexicon
        self.sequence = stems_of(words)[:MOST_WORDS]
        self.stems = list(dict.fromkeys(self.sequence)) or [""]
        capitalised = [] if words.istitle() or words.isupper() else stems_of(" ".join(_NAME.findall(words)))
        self.names: Flags = np.array([stem in capitalised or stem in lexicon.places for stem in self.stems])
        self._qualifiers = np.array(
            [stem in lexicon.qualifiers and lexicon.need(stem) > 0.6 for stem in self.stems]
        )
        self.need: Floats = np.array([lexicon.need(stem) for stem in self.stems], np.float32)
        self.plain: Floats = np.array([stem not in lexicon.idle for stem in self.stems], np.float32) + 0.05
        rarity = np.array(
            [texts.rarity[texts.words[s]] if s in texts.words else 0.8 for s in self.stems], np.float32
        )
        self.weights: Floats = self.need * (0.3 + rarity)
        self._opposites = lexicon.opposites(self.stems)
        likeness = np.array([self._likeness(stem) for stem in self.stems])
        self.explained: Floats = np.array([texts.best(row) for row in likeness])
        """For each word of the question, how well each text has it."""
        self.asked: Floats = likeness.max(axis=0)
        """For each word of the document, how well the question has it."""
        self._rewordings = list(self._reworded())
        self.anywhere: Floats = self.explained.max(axis=1)
        self.meaning: Floats = unit(self.weights @ texts.known.of(self.stems))

    def _likeness(self, stem: str) -> Floats:
        found, words = self._texts.likeness(stem).copy(), self._texts.words
        for other, credit in self._lexicon.habits.stand_ins.get(stem, {}).items():
            if other in words:
                found[words[other]] = max(found[words[other]], NEAREST_MEANING * credit)
        # Opposites are near in meaning, and must not stand for one another.
        for own, others in self._opposites:
            if any(stem in each for each in own):
                found[[words[s] for each in others for s in each if s in words and s not in self.stems]] = 0
        found[0] = 0
        return found

    def _reworded(self) -> Iterator[_Rewording]:
        texts = self._texts
        for places, other, credit in (*self._lexicon.other_wordings(self.sequence), *self._short_forms()):
            if texts.has(other) and (holders := texts.holding(other)).any():
                for place in places:
                    row = self.explained[self.stems.index(self.sequence[place])]
                    np.maximum(row, np.float32(credit) * holders, out=row)
                yield _Rewording(holders, np.array([texts.words[stem] for stem in other], np.int32), credit)

    def _short_forms(self) -> Iterator[tuple[range, Stems, float]]:
        """Initials on either side, and words that one side runs together."""
        texts, stems = self._texts, self.sequence
        for start, stem in enumerate(stems):
            here = range(start, start + 1)
            if stem not in texts.known.rows or (
                len(stem) <= 4 and stem not in self._lexicon.habits.asked and stem not in self._lexicon.idle
            ):
                yield from ((here, run, SHORT_FORM) for run in texts.spelt_out(stem))
            if stem not in texts.words:
                halves = (tuple(stems_of(f"{stem[:cut]} {stem[cut:]}")) for cut in range(3, len(stem) - 2))
                yield from ((here, pair, SYNONYM) for pair in halves if len(pair) == 2)
            for end in range(start + 2, min(start + 5, len(stems)) + 1):
                initials = "".join(each[0] for each in stems[start:end])
                yield from (
                    (range(start, end), (each,), SHORT_FORM)
                    for each in texts.acronyms & {initials, f"{initials}s"}
                )
            if stems[start + 1 :]:
                yield range(start, start + 2), (stem + stems[start + 1],), SYNONYM

    def asked_of(self, ids: Ints, words: Ints) -> Floats:
        """How well the question has each word of these texts, as `Texts.padded` gives them."""
        asked = self.asked[words]
        for each in self._rewordings:
            if (holding := each.holders[ids]).any():
                inside = holding[:, None] & (words[:, :, None] == each.words).any(axis=2)
                asked = np.maximum(asked, np.float32(each.credit) * inside)
        return asked

    def roughly_asked(self) -> Floats:
        """As `asked`, with the words of every other wording, whichever text they stand in."""
        asked = self.asked.copy()
        for each in self._rewordings:
            asked[each.words] = np.maximum(asked[each.words], each.credit)
        return asked

    def clashes(self, ids: Ints) -> Floats:
        """How many qualifiers of the question each text lacks while it has their opposite."""
        count = np.zeros(len(ids), np.float32)
        # A rate of change is over a year unless it is said not to be.
        for shorter in {"mom", "qoq"} if {"mom", "qoq", "month", "quarter"}.isdisjoint(self.stems) else ():
            count += self._texts.holding([shorter])[ids] & ~self._texts.holding(["yoy"])[ids]
        for own, others in self._opposites:
            ours, theirs = (self._longest(spellings, ids) for spellings in (own, others))
            count += theirs > ours
        return count

    def _longest(self, spellings: list[frozenset[str]], ids: Ints) -> Ints:
        sizes = np.zeros(len(ids), np.int32)
        for each in filter(self._texts.has, spellings):
            sizes = np.maximum(sizes, len(each) * self._texts.holding(each)[ids])
        return sizes

    def pairs_in(self, words: Ints) -> Floats:
        """The share of the question's neighbouring words that are neighbours in each text too."""
        ids = [self._texts.words.get(stem, -1) for stem in self.sequence]
        count = np.zeros(len(words), np.float32)
        for first, second in pairwise(ids):
            count += ((words[:, :-1] == first) & (words[:, 1:] == second)).any(axis=1)
        return count / max(len(ids) - 1, 1)

    def nearness(self, words: Ints) -> Floats:
        """The cosine between the mean word vectors of the question and of each text."""
        return self._texts.meaning(words) @ self.meaning

    def coverage(self, name: str, explained: Floats, fully: bool = False) -> dict[str, Floats]:
        """Features of how much of the question some texts explain. `explained` is words by candidates."""
        same, weights = explained >= SAME, self.weights / self.weights.sum()
        found = {f"{name} covers": weights @ same, f"{name} nearly covers": weights @ explained}
        if fully:
            missing = ~same * self.need[:, None]
            found |= {
                f"{name} covers plainly": self.plain @ same / self.plain.sum(),
                f"{name} lacks": missing.sum(axis=0),
                f"{name} lacks most": missing.max(axis=0),
                f"{name} is far from": ((1 - explained) * self.weights[:, None]).max(axis=0),
                f"{name} lacks a qualifier": (~same & self._qualifiers[:, None]).sum(axis=0),
                f"{name} lacks a name": (missing * self.names[:, None]).max(axis=0),
                f"{name} lacks what others have": (missing * (self.anywhere >= SAME)[:, None]).max(axis=0),
            }
        return found

    def lacks_a_modifier(self, own: Floats, around: Floats) -> Floats:
        """A word that nothing explains, just before one that is printed: "youth" of "youth unemployment"."""
        missing = self.need[:-1, None] * (1 - around[:-1]) * (around[:-1] < SAME)
        found: Floats = (missing * (own[1:] >= SAME) * self.need[1:, None]).max(axis=0, initial=0)
        return found

    def summary(self) -> Mapping[str, float]:
        absent = (self.anywhere < SAME) * self.need
        return {
            "words": len(self.stems),
            "needed words": float(self.need.sum()),
            "absent from document": float(absent.max()),
            "far from document": float(((1 - self.anywhere) * self.need).max()),
            "name absent from document": float((absent * self.names).max()),
        }
