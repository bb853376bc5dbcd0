"""The sentences that a search found, each with the surroundings that say what it is about."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from typing import Any

from clairfin.documents.model import Document, Passage
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.prose.grammar import Span
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.library import Entry
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.catalogue import Catalogue, catalogue_of
from clairfin.reasoners.local.lexicon import load_lexicon, stems
from clairfin.reasoners.local.parsing.issuers import find_issuers
from clairfin.reasoners.local.prose.usage import Usage, usage_of
from clairfin.reasoners.local.prose.words import word_count
from clairfin.reasoners.protocol import Candidates

LIST_MARK = re.compile(r"\s*(?:[•▪◦●■*†–-]+|\(\w{1,3}\)|\d{1,2}[.)]?(?=\s+[A-Z]))\s*")
_GLOSS = re.compile(r"((?:[A-Z][\w&-]* (?:(?:of|and|for) )?){2,6})\([“\"]?([A-Z][A-Z&]+s?)[”\"]?\)")
_CENTRAL_BANK = re.compile(r"\bcentral bank\b", re.IGNORECASE)
_PROPER_NAME = re.compile(r"(?<= )(?:(?:[A-Z]\.){2,}|[A-Z]\w+)")
LONGEST_TITLE_WORDS = 10
_BEFORE_AN_ITEM = (":", ";", "; and", "; or")
FURTHEST_CONTINUATION = 12
PARAGRAPHS_ABOVE = 5
_MID_SENTENCE = re.compile(r"[a-z]|[$€£]?\d[\d.,/%]* [a-z]")
SHORTEST_ROOT = 5
FEW_PASSAGES = 15
LONGEST_LIST = 12
FOOTNOTE_OPENING = 40
LONGEST_LEAD_IN = 160
_LEANS_BACK = re.compile(r"(?:[\w ]{1,16}, )?(?:th(?:is|ese|at|ey)|it|such|the \S+ (?:was|is|\w+ed))\b", re.I)


@dataclass(frozen=True)
class Source:
    """A document on the shelf."""

    entry: Entry
    document: Document
    catalogue: Catalogue
    question: str
    topics: dict[tuple[str, str], Any] = field(default_factory=dict)
    """The topics that were weighed against it, kept for its other sentences."""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def usage(self) -> Usage:
        return usage_of(self.document)

    @cached_property
    def identity(self) -> frozenset[str]:
        """The stems that name the issuer or its country, which its sentences need not repeat."""
        profile = self.document.profile
        proper = frozenset(stems(" ".join(_PROPER_NAME.findall(self.question))))
        said = (self.question[each.start : each.end] for each in find_issuers(self.question, [self.entry]))
        role = _CENTRAL_BANK.findall(self.question) if {"bank", "reserv"} & set(stems(profile.issuer)) else []
        # "Qatari" names the country of a report on Qatar.
        setting = self.catalogue.setting
        known = setting.ambient if self.document.pages else frozenset(stems(profile.issuer))
        roots = tuple(stem for stem in known if len(stem) >= SHORTEST_ROOT)
        named = frozenset(stem for stem in proper if stem in known or stem.startswith(roots))
        # "US" and "American" do so for a report on the United States.
        places = (name for name in _PROPER_NAME.findall(self.question) if _is_a_place_in(name, known))
        return named.union(*map(stems, (*said, *role, *places)))

    @cached_property
    def own_period(self) -> Period | None:
        """What its undated sentences are about."""
        if self.document.profile.period and self.document.pages:
            return self.document.profile.period
        cells = (cell for table in self.document.tables for cell in table.cells)
        periods = {cell.period for cell in cells if cell.period and not years_in(" ".join(cell.row))}
        dated = (period for period in (*periods, self.document.profile.period) if period and period.year)
        return max(dated, key=lambda period: period.year or 0, default=None)

    @property
    def crowding(self) -> float:
        """From 0 for a page of text to 1 for a long report, where words overlap by chance far more often."""
        return min(1.0, max(0.0, log10((1 + len(self.document.passages)) / FEW_PASSAGES) / 1.5))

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

    @property
    def position(self) -> int:
        return int(self.passage.id[1:])

    def neighbour(self, step: int) -> "Paragraph | None":
        index, passages = self.position + step, self.source.document.passages
        return Paragraph(self.source, passages[index], self.rank) if 0 <= index < len(passages) else None

    @cached_property
    def sentences(self) -> list["Sentence"]:
        return [Sentence(self, place, Span(*span)) for place, span in enumerate(sentence_spans(self.text))]

    @cached_property
    def is_item(self) -> bool:
        above = self.neighbour(-1)
        follows_on = self.text[:1].islower() and bool(above and above.text.endswith(_BEFORE_AN_ITEM))
        return self.passage.kind == "item" or bool(LIST_MARK.match(self.text)) or follows_on

    @cached_property
    def begun_in(self) -> "Paragraph | None":
        """Its first part, if a page or a column broke it in mid-sentence."""
        above = self._next_prose(-1)
        return above if above and above._runs_into(self) else None

    @cached_property
    def continued_in(self) -> "Paragraph | None":
        below = self._next_prose(1) if self._breaks_off else None
        return below if below and self._runs_into(below) else None

    @property
    def _breaks_off(self) -> bool:
        return (
            self.text[-1:].isalnum() or self.text.endswith((",", "-"))
        ) and self.passage.place.page is not None

    def _runs_into(self, below: "Paragraph") -> bool:
        """A line as short as a title runs on only into words that cannot open a sentence."""
        long = word_count(self.text) > LONGEST_TITLE_WORDS and self.passage.kind != "heading"
        return self._breaks_off and not below.is_item and (long or bool(_MID_SENTENCE.match(below.text)))

    def _next_prose(self, step: int) -> "Paragraph | None":
        """Past the footnotes and stray words at the edge of a page."""
        for distance in range(1, FURTHEST_CONTINUATION):
            found = self.neighbour(step * distance)
            if found is None or found.passage.kind == "heading":
                return found if step < 0 else None
            if found.passage.kind != "footnote" and word_count(found.text) > 3:
                return found
        return None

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

    @cached_property
    def above(self) -> frozenset[str]:
        """The stems of the paragraphs just before it in its section."""
        earlier = filter(None, (self.neighbour(-step) for step in range(1, PARAGRAPHS_ABOVE + 1)))
        texts = (each.text for each in earlier if each.passage.headings == self.passage.headings)
        return frozenset().union(*map(stems, texts))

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

    @cached_property
    def opening(self) -> str:
        """Its first words, if a break left them in another paragraph."""
        above = None if self.place else self.paragraph.begun_in
        return above.sentences[-1].text if above and above.sentences else ""

    @cached_property
    def whole(self) -> frozenset[str]:
        """Its stems, with those on the other side of a break."""
        paragraph = self.paragraph
        below = paragraph.continued_in if self is paragraph.sentences[-1] else None
        return self.stems.union(stems(self.opening), below.sentences[0].stems if below else ())

    @cached_property
    def in_context(self) -> str:
        """The sentence, after the words without which it may not say what it is about."""
        leans = self.previous if self.place and _LEANS_BACK.match(self.text) else None
        before = leans.text if leans else "" if self.place else self.opening or self.paragraph.lead_in
        return f"{before[:LONGEST_LEAD_IN]} {self.text}".strip()

    @property
    def previous(self) -> "Sentence | None":
        if self.place:
            return self.paragraph.sentences[self.place - 1]
        above = self.paragraph.begun_in or self.paragraph.neighbour(-1)
        return above.sentences[-1] if above and above.sentences else None

    @cached_property
    def before(self) -> frozenset[str]:
        """The stems of all that leads up to it in its paragraph, and of what that stands under."""
        paragraph = self.paragraph
        texts = (paragraph.text[: self.span.start], paragraph.lead_in, *paragraph.passage.headings)
        return frozenset().union(*map(stems, texts))

    def spelled_out(self, asked: Set[str]) -> set[str]:
        """The long form of each abbreviation asked about, as in "Gulf Cooperation Council (GCC)"."""
        glosses = _GLOSS.findall(self.text)
        return {
            stem for name, short in glosses if not set(stems(short)).isdisjoint(asked) for stem in stems(name)
        }

    @cached_property
    def nearby(self) -> frozenset[str]:
        """The stems of what it most likely continues."""
        paragraph = self.paragraph
        before = self.previous.text if self.previous and (self.place or paragraph.begun_in) else ""
        return frozenset().union(*map(stems, (before, paragraph.lead_in, *paragraph.passage.headings[-1:])))


def _is_a_place_in(name: str, known: Set[str]) -> bool:
    homes = (group for group in load_lexicon().vocabulary.places if known >= set(stems(group[0])))
    endings = (alias.split()[-1] for group in homes for alias in group)
    bare = name.replace(".", "")
    return any(bare == each or (len(each) >= SHORTEST_ROOT and bare.startswith(each)) for each in endings)


def years_in(text: str) -> set[int]:
    return {found.period.year for found in find_periods(text) if found.period.year}


def sources_on(shelf: Shelf, question: str) -> list[Source]:
    return [
        Source(entry, shelf.document(entry.id), catalogue_of(shelf, entry), question)
        for entry in shelf.entries
    ]


def paragraphs_of(candidates: Candidates) -> list[Paragraph]:
    sources = {source.id: source for source in sources_on(candidates.shelf, candidates.question)}
    found: dict[tuple[str, str], Paragraph] = {}
    for rank, hit in enumerate(candidates.hits):
        for item in hit.items:
            passage = candidates.shelf.passage(hit.document, item)
            found.setdefault((hit.document, item), Paragraph(sources[hit.document], passage, rank))
    return list(found.values())
