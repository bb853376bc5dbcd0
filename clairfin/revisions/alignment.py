"""Pairs each sentence with its counterpart in the other report, wherever that stands."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from clairfin.documents.model import Document
from clairfin.revisions.likeness import COMMONEST, candidates, dice, one_to_one
from clairfin.revisions.stretches import MASK, Stretch, letters_of, stretches_of, tokens_of

ALIKE, ALIKE_IN_PLACE = 0.6, 0.4
"""The share of words that a rewording keeps. Less will do beside a pair that is already made."""
RIVALS = 4
PHRASE = 4
"""A word is not new if it is in a run of this many that the other report has too."""
OPENING = 10
"""Letters by which a text is looked up."""


class Text:
    """One report's side of the alignment."""

    def __init__(self, document: Document) -> None:
        self.stretches = stretches_of(document)
        self.partner: dict[Stretch, Stretch] = {}
        self.headings = {letters_of(heading) for each in document.passages for heading in each.headings}
        self._exhibits = [[token.word for token in tokens_of(each)] for each in _exhibit_texts(document)]
        self._keys = {each.key for each in self.stretches}
        runs = [*(each.words for each in self.stretches), *self._exhibits]
        self._phrases = set(_phrases([word for run in runs for word in run]))
        self._letters, self._starts = "", defaultdict[str, list[int]](list)

    def loose(self) -> list[Stretch]:
        return [each for each in self.stretches if each not in self.partner]

    def join_loose(self) -> None:
        """With what is paired taken out, the halves of a sentence that a page or a footnote broke meet."""
        runs = [*(each.words for each in self.loose()), *self._exhibits]
        words = [word for run in runs for word in run if word != MASK]
        self._letters, at = "".join(words), 0
        for word in words:
            self._starts[self._letters[at : at + OPENING]].append(at)
            at += len(word)

    def prints(self, key: str) -> bool:
        """Whether it has these letters, in one place, or as two pieces that something else parted."""
        starts = self._starts.get(key[:OPENING], [])[: COMMONEST * OPENING]
        if key in self._keys or any(self._letters.startswith(key, at) for at in starts):
            return True
        halves = range(OPENING, len(key) - OPENING)
        return any(key[:at] in self._keys and key[at:] in self._keys for at in halves)

    def lacks(self, words: Sequence[str]) -> list[bool]:
        """For each word of the other report's sentence, whether it is new here."""
        lacking = [word != MASK for word in words]
        for at, phrase in enumerate(_phrases(words)):
            if phrase in self._phrases:
                lacking[at : at + PHRASE] = [False] * PHRASE
        return lacking


def _phrases(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(PHRASE)), strict=False)


def _exhibit_texts(document: Document) -> Iterator[str]:
    """What is a passage in one file may be read as a part of a table, a chart or a banner in another."""
    for table in document.tables:
        yield from (table.caption, table.stub, *table.notes)
        yield from dict.fromkeys(" ".join(cell.column) for cell in table.cells)
        rows = {label.row_index: [label.text] for label in table.labels}
        for cell in table.cells:
            rows.setdefault(cell.row_index, []).append(cell.text if cell.value is None else "")
        yield from (" ".join(rows[index]) for index in sorted(rows))
    for chart in document.charts:
        yield from (chart.title, *chart.notes, *(series.name for series in chart.series))
    yield from dict.fromkeys(banner for banners in document.banners.values() for banner in banners)


def align(old: Text, new: Text) -> None:
    """The surest pairs are made first, since sentences on two segments may differ only in their figures."""
    _pair_equals(old, new, lambda each: (each.key, each.numbers, _heading(each)))
    _pair_equals(old, new, lambda each: (each.key, each.numbers))
    _pair_alike(old, new, lambda first, second: float(first.key == second.key))
    _pair_equals(old, new, lambda each: each.key)
    old.join_loose()
    new.join_loose()
    before = {second: first for side in (old, new) for first, second in pairwise(side.stretches)}
    after = {first: second for second, first in before.items()}

    def reworded(first: Stretch, second: Stretch) -> float:
        in_place = any(
            first in beside and second in beside and old.partner.get(beside[first]) is beside[second]
            for beside in (before, after)
        )
        least = ALIKE_IN_PLACE if in_place else ALIKE
        matcher = SequenceMatcher(None, first.words, second.words, autojunk=False)
        return matcher.ratio() if matcher.quick_ratio() >= least and matcher.ratio() >= least else 0

    _pair_alike(old, new, reworded)
    _pair_alike(old, new, reworded)  # The pairs just made put more sentences in place.


def _heading(stretch: Stretch) -> str:
    return letters_of("".join(stretch.passage.headings[-1:]))


def _pair_equals(old: Text, new: Text, key: Callable[[Stretch], Hashable]) -> None:
    waiting = defaultdict[Hashable, deque[Stretch]](deque)
    for each in old.loose():
        waiting[key(each)].append(each)
    for each in new.loose():
        if equals := waiting.get(key(each)):
            new.partner[each] = equals.popleft()
            old.partner[new.partner[each]] = each


def _pair_alike(old: Text, new: Text, likeness: Callable[[Stretch, Stretch], float]) -> None:
    olds, news = old.loose(), new.loose()
    features = [
        [{*each.words, *pairwise(each.words), *each.numbers, (_heading(each),)} for each in side]
        for side in (olds, news)
    ]
    scored = []
    for at, to in candidates(features[0], features[1], RIVALS):
        first, second = olds[at], news[to]
        if score := likeness(first, second):
            bonus = dice(first.numbers, second.numbers) + (_heading(first) == _heading(second))
            scored.append((score + bonus / 10, at, to))
    for to, at in one_to_one(scored).items():
        old.partner[olds[at]], new.partner[news[to]] = news[to], olds[at]
