"""The sentences that a search found, each with the surroundings that say what it is about."""

import re
from dataclasses import dataclass
from functools import cached_property

from clairfin.documents.model import Document, Passage
from clairfin.documents.prose.grammar import Span
from clairfin.documents.sentences import sentence_spans
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose.words import word_count
from clairfin.reasoners.protocol import Candidates

LIST_MARK = re.compile(r"\s*(?:[•▪◦●■*†–-]+|\(\w{1,3}\)|\d{1,2}[.)]?(?=\s+[A-Z]))\s*")
_PROPER_NAME = re.compile(r"(?<= )[A-Z]\w+")
LONGEST_TITLE_WORDS = 10
LONGEST_LIST = 12
FOOTNOTE_OPENING = 40


@dataclass(frozen=True)
class Source:
    """A document on the shelf."""

    id: str
    name: str
    document: Document
    question: str

    @cached_property
    def identity(self) -> frozenset[str]:
        """The stems that name the issuer or its country, which its sentences need not repeat."""
        profile = self.document.profile
        cover = stems(f"{profile.title} {self.name}") if self.document.pages else ()
        proper = {stem for word in _PROPER_NAME.findall(self.question) for stem in stems(word)}
        return frozenset(stems(profile.issuer)) | proper.intersection(cover)

    @cached_property
    def own_period(self) -> Period | None:
        """What its undated sentences are about."""
        if self.document.profile.period and self.document.pages:
            return self.document.profile.period
        cells = (cell for table in self.document.tables for cell in table.cells)
        periods = {cell.period for cell in cells if cell.period and not years_in(" ".join(cell.row))}
        dated = (period for period in (*periods, self.document.profile.period) if period and period.year)
        return max(dated, key=lambda period: period.year or 0, default=None)

    def annotated_by(self, passage: Passage) -> str:
        """The labels of the rows that a footnote belongs to."""
        mark = LIST_MARK.match(passage.text)
        if mark is None and passage.kind != "footnote":
            return ""
        opening = passage.text[mark.end() if mark else 0 :][:FOOTNOTE_OPENING]
        tables = (table for table in self.document.tables if table.place.page == passage.place.page)
        cells = (cell for table in tables for cell in table.cells if cell.footnotes and cell.row)
        labels = (cell.row[-1] for cell in cells if any(opening in note for note in cell.footnotes))
        return "; ".join(dict.fromkeys(labels))


@dataclass(frozen=True)
class Paragraph:
    source: Source
    passage: Passage
    rank: int
    """The place of its hit among the search's."""

    @property
    def text(self) -> str:
        return self.passage.text

    def neighbour(self, step: int) -> "Paragraph | None":
        index, passages = int(self.passage.id[1:]) + step, self.source.document.passages
        return Paragraph(self.source, passages[index], self.rank) if 0 <= index < len(passages) else None

    @cached_property
    def sentences(self) -> list["Sentence"]:
        return [Sentence(self, place, Span(*span)) for place, span in enumerate(sentence_spans(self.text))]

    @cached_property
    def is_item(self) -> bool:
        return self.passage.kind == "item" or bool(LIST_MARK.match(self.text)) or self.text[:1].islower()

    @property
    def is_title(self) -> bool:
        unpunctuated = self.text[-1:].isalnum() and not self.is_item
        return self.passage.kind == "heading" or (
            unpunctuated and word_count(self.text) <= LONGEST_TITLE_WORDS
        )

    @cached_property
    def lead_in(self) -> str:
        """What it continues: the rows that it annotates, the opening of its list, or a title just above."""
        if labels := self.source.annotated_by(self.passage):
            return labels
        above = self.neighbour(-1)
        for _ in range(LONGEST_LIST if self.is_item else 0):
            if above and above.is_item and not above.text.endswith(":"):
                above = above.neighbour(-1)
        if above is None or not above.sentences:
            return ""
        opens = above.text.endswith(":") and (self.is_item or word_count(above.text) <= LONGEST_TITLE_WORDS)
        return above.sentences[-1].text if above.is_title or opens else ""

    @cached_property
    def surroundings(self) -> frozenset[str]:
        return frozenset(stems(self.text)).union(*map(stems, (self.lead_in, *self.passage.headings)))

    def items(self) -> list["Paragraph"]:
        """The list that it opens."""
        found: list[Paragraph] = []
        following = self.neighbour(1) if self.text.endswith(":") else None
        while following and following.is_item and len(found) < LONGEST_LIST:
            if following.source.annotated_by(following.passage):
                break
            found.append(following)
            following = following.neighbour(1)
        return found


@dataclass(frozen=True)
class Sentence:
    paragraph: Paragraph
    place: int
    span: Span

    @cached_property
    def text(self) -> str:
        return self.span.of(self.paragraph.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.text))

    @property
    def previous(self) -> "Sentence | None":
        if self.place:
            return self.paragraph.sentences[self.place - 1]
        above = self.paragraph.neighbour(-1)
        return above.sentences[-1] if above and above.sentences else None

    @cached_property
    def nearby(self) -> frozenset[str]:
        """The stems of what it most likely continues."""
        paragraph = self.paragraph
        before = paragraph.sentences[self.place - 1].text if self.place else ""
        return frozenset().union(*map(stems, (before, paragraph.lead_in, *paragraph.passage.headings[-1:])))


def years_in(text: str) -> set[int]:
    return {found.period.year for found in find_periods(text) if found.period.year}


def sources_on(shelf: Shelf, question: str) -> list[Source]:
    return [Source(entry.id, entry.name, shelf.document(entry.id), question) for entry in shelf.entries]


def paragraphs_of(candidates: Candidates) -> list[Paragraph]:
    sources = {source.id: source for source in sources_on(candidates.shelf, candidates.question)}
    found: dict[tuple[str, str], Paragraph] = {}
    for rank, hit in enumerate(candidates.hits):
        for item in hit.items:
            passage = candidates.shelf.passage(hit.document, item)
            found.setdefault((hit.document, item), Paragraph(sources[hit.document], passage, rank))
    return list(found.values())
