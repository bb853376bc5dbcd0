"""All that can be quoted from a document: its sentences, and the cells of its tables that hold words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from clairfin.documents.model import Cell, Document, Passage, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.ids import cell_id, label_id, rows_of, span_id

FEWEST_WORDS, LONGEST_SENTENCE = 3, 1500
MOST_CELLS = 5000
"""A larger table is a ledger, whose words are categories and no answers."""
_NOTE_END = 20
_SAYS_SOMETHING = re.compile(r"(?i)^(?!n\W?[am]\W*$).*[^\W\d_]")


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    """For a cell, one made for it, under the id of its table."""
    start: int
    end: int
    lead: str = ""
    """What it hangs from: its list's opening, the row that a footnote annotates, a cell's row and column."""
    cell: str = ""
    """A cell's evidence id, less the document's id at the start."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def position(self) -> int:
        """Its row in a table, or its offset in a passage."""
        return rows_of([self.cell])[0] if self.cell else self.start

    def id_in(self, document: str) -> str:
        return document + self.cell if self.cell else span_id(document, self.passage.id, self.start, self.end)

    def part(self, start: int, end: int) -> "Sentence":
        """A cell is cited whole."""
        return self if self.cell else replace(self, start=self.start + start, end=self.start + end)


def sentences_of(document: Document) -> list[Sentence]:
    """In reading order, and then the tables' rows."""
    as_passages = {(each.text, each.place) for each in document.passages if each.kind == "cell"}
    tables = (each for each in document.tables if each.agreed and len(each.cells) <= MOST_CELLS)
    cells = (s for each in tables for s in _of_table(each) if (s.text, s.passage.place) not in as_passages)
    return [each for each in (*_of_passages(document), *cells) if len(each.text) <= LONGEST_SENTENCE]


def _of_passages(document: Document) -> Iterator[Sentence]:
    titles = {table.caption for table in document.tables}
    cells = (cell for table in document.tables for cell in table.cells if cell.row)
    annotated = {note[-_NOTE_END:]: cell.row[-1] for cell in cells for note in cell.footnotes}
    opening = ""
    for passage in document.passages:
        is_a_title = (passage.kind == "heading" or passage.text in titles) and not passage.text.endswith(".")
        for start, end in sentence_spans(passage.text):
            text, listed = passage.text[start:end], passage.kind == "item"
            if not is_a_title and (listed or len(text.split()) >= FEWEST_WORDS):
                yield Sentence(passage, start, end, annotated.get(text[-_NOTE_END:], opening * listed))
            opening = opening if listed and not text.endswith(":") else text


def _of_table(table: Table) -> Iterator[Sentence]:
    """A row's label answers too: "who is the treasurer?" """
    labels, headings = {each.row_index: each for each in table.labels}, (*table.headings, table.caption)
    headings = tuple(dict.fromkeys(filter(None, headings)))
    worded = (c for c in table.cells if c.value is None and not c.disputed and _SAYS_SOMETHING.match(c.text))
    for row, found in groupby(worded, attrgetter("row_index")):
        cells = list(found)
        if label := labels.get(row):
            passage = Passage(table.id, label.text, label.place, "cell", headings)
            lead = "; ".join(filter(None, (_named(cells[0]), table.stub)))
            yield Sentence(passage, 0, len(label.text), lead, label_id("", table.id, row))
        for cell in cells:
            passage = Passage(table.id, cell.text, cell.place, "cell", headings)
            lead = ", ".join((*cell.row[-2:], *cell.column[-2:]))
            yield Sentence(passage, 0, len(cell.text), lead, cell_id("", table.id, cell))


def _named(cell: Cell) -> str:
    return ": ".join((*cell.column[-1:], cell.text))
