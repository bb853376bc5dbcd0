"""Puts a sentence, with its heading and its neighbours, before the models that read prose."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from clairfin.facts.model import Fact
from clairfin.library.comprehension import Comprehension, Pointing
from clairfin.ranking.catalogue import Catalogue
from clairfin.ranking.quotable import Sentence, sentences_of

MOST_ITEMS = 8
WORDS_OF_CONTEXT, WORDS_WEIGHED = 36, 70
"""The models' time grows with the length of what they read."""


@dataclass(frozen=True)
class Perused:
    pointing: Pointing
    offsets: dict[int, int]
    """Where each sentence starts in the text that was read, by its place in the document."""


class Perusal:
    def __init__(self, catalogue: Catalogue, comprehension: Comprehension) -> None:
        self._catalogue, self._comprehension = catalogue, comprehension

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_of(self._catalogue.document)

    def relevance(self, question: str, at: int) -> float:
        own = self.sentences[at]
        text = _joined(*own.passage.headings[-1:], _ending(own.lead), own.text)
        return self._comprehension.relevance(question, " ".join(text.split()[:WORDS_WEIGHED]))

    def perused(self, question: str, at: int) -> Perused:
        own, catalogue = self.sentences[at], self._catalogue
        # A question names the issuer and the year, where a report says "we" and "this year".
        report = (catalogue.document.profile.issuer or "", catalogue.period.label if catalogue.period else "")
        before = own.lead or (self.sentences[at - 1].text if at and self.runs_on(at - 1) else "")
        text, offsets = (
            _joined(", ".join(filter(None, report)), *own.passage.headings[-1:], _ending(before)),
            {},
        )
        for place in (at, *self.following(at)):
            offsets[place] = len(text) + 1
            text += f" {self.sentences[place].text}"
        return Perused(self._comprehension.pointing(question, text), offsets)

    def runs_on(self, at: int) -> bool:
        """Whether the next is of the same paragraph, list or row, or ends what this one leaves open."""
        if at + 1 >= len(self.sentences):
            return False
        own, other = self.sentences[at : at + 2]
        if own.cell or other.cell:
            return (own.passage.id, own.position) == (other.passage.id, other.position)
        is_open = other.passage.kind == "item" or not own.text.endswith(".")
        return own.passage is other.passage or (is_open and own.passage.headings == other.passage.headings)

    def following(self, at: int) -> list[int]:
        """The next sentence, or the rest of a list or a row."""
        places = list(takewhile(lambda each: self.runs_on(each - 1), range(at + 1, at + 1 + MOST_ITEMS)))
        listed = takewhile(lambda each: self.sentences[each].passage.kind in ("item", "cell"), places)
        return list(listed) or places[:1]

    def holding(self, fact: Fact) -> tuple[int, int] | None:
        """The sentence that prints a figure, and the figure's offset in it."""
        _, passage, _, start = fact.id.split("/")
        place = bisect_right(self._starts, (int(passage[1:]), int(start))) - 1
        own = self.sentences[place] if place >= 0 else None
        return (
            (place, int(start) - own.start)
            if own and own.passage.id == passage and int(start) < own.end
            else None
        )

    @cached_property
    def _starts(self) -> list[tuple[int, int]]:
        return [(int(each.passage.id[1:]), each.start) for each in self.sentences if not each.cell]


def _ending(text: str) -> str:
    return " ".join(text.split()[-WORDS_OF_CONTEXT:])


def _joined(*parts: str) -> str:
    return " ".join(part if part[-1] in ".:;" else f"{part}." for part in parts if part)
