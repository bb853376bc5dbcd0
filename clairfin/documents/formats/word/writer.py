"""Puts a Word file's blocks in a flow, gives each its locator, and ties the notes to their tables."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clairfin.documents.formats.flow import BREAK, Flow, Text
from clairfin.documents.formats.footnote_marks import marks_in_brackets
from clairfin.documents.formats.office.blocks import (
    Block,
    ChartPart,
    Note,
    Paragraph,
    Table,
)
from clairfin.documents.formats.office.charts import read_chart
from clairfin.documents.formats.office.tabbed import with_tabbed_tables
from clairfin.documents.formats.prose import PAGE_FURNITURE
from clairfin.documents.formats.word.caption_order import CHART_CAPTION, with_captions_above
from clairfin.documents.left_out import REMEDIES
from clairfin.documents.model import Place
from clairfin.documents.tables.phrases import is_unit
from clairfin.finance.figures import find_figures

_TITLE_LINES = 2


class FlowWriter:
    def __init__(self) -> None:
        self.flow = Flow()
        self._paragraphs = self._tables = self._charts = 0
        self._notes: list[Note] = []
        """They wait for the next heading, so that none comes between a table and its title."""
        self._last_noted: list[list[Note]] = []
        """The notes of each of the last few paragraphs."""

    def add_section(self, blocks: list[Block], scales: Sequence[str] = ()) -> None:
        """`scales` are its own headers and footers that state one. They become its tables' notes."""
        units = tuple(f"({re.sub(r'[()]', '', line)})" for line in scales)
        for block in with_captions_above(list(with_tabbed_tables(blocks))):
            if isinstance(block, Paragraph):
                self._add_paragraph(block)
            elif isinstance(block, Table):
                self._add_table(block, units)
            else:
                self._add_chart(block, units)
        self._add_notes()

    def add_margin(self, blocks: list[Block], locator: str) -> None:
        """Of a header or footer, only tables and lines with an amount can be evidence."""
        self.flow.items.append(BREAK)
        for block in blocks:
            if isinstance(block, Table) and block.has_amounts:
                self._add_table(block, ())
            elif isinstance(block, Paragraph):
                self._omit([each for each in block.omissions if each not in REMEDIES], locator)
                text = marks_in_brackets(block.text)
                if any(each.unit.scale or each.unit.currency for each in find_figures(text) if each.value):
                    self._add_text(Text(text, locator=locator))

    def _omit(self, kinds: list[str], place: str) -> None:
        for kind in kinds:
            self.flow.left_out.add(kind, place)

    def _add_text(self, text: Text) -> None:
        self.flow.items.append(text)
        self._paragraphs += 1

    def _add_paragraph(self, paragraph: Paragraph) -> None:
        text = marks_in_brackets(paragraph.text)
        last = self.flow.items[-1] if self.flow.items else None
        if text and paragraph.level is not None and not (isinstance(last, Text) and last.kind == "heading"):
            self._add_notes()
        self._omit(paragraph.omissions, f"paragraph {self._paragraphs + 1}")
        self._notes += paragraph.notes
        if PAGE_FURNITURE.fullmatch(text):
            return
        self._last_noted = [*self._last_noted, paragraph.notes][-_TITLE_LINES:]
        text = f"{paragraph.label} {text}".strip()
        if paragraph.level is not None:
            self._add_text(Text(text, "heading", paragraph.level))
        else:
            self._add_text(Text(text, "item" if paragraph.listed else "prose"))

    def _add_table(self, table: Table, units: tuple[str, ...]) -> None:
        self._tables += 1
        name = f"table {self._tables}"
        for omission, row in table.omissions:
            self._omit([omission], f"{name}, row {row + 1}")
        cells = tuple(
            replace(cell, place=Place(locator=f"{name}, {cell.place.name}")) for cell in table.grid.cells
        )
        # A note on the table's title or on its corner is about the whole table, and may give its unit.
        corner = cells[0].marks if cells and cells[0].column == 0 else ()
        general = [note for notes in self._last_noted for note in notes]
        general += [note for note in table.notes if note.mark in corner]
        below = (*(note.text for note in general if note.text), *map(_printed, table.notes), *units)
        self.flow.items.append(replace(table.grid, cells=cells, place=Place(locator=name), below=below))
        self._notes += table.notes
        self._last_noted = []

    def _add_chart(self, chart: ChartPart, units: tuple[str, ...]) -> None:
        above: list[Text] = []
        for item in self.flow.items[-_TITLE_LINES:]:
            above = [item, *above] if isinstance(item, Text) else []
        titles = (each.text for each in above if each.kind == "heading" or CHART_CAPTION.match(each.text))
        stated = [*(each.text for each in above[:1] if is_unit(each.text)), *units]
        self._charts += 1
        place = Place(locator=f"chart {self._charts}")
        self.flow.items.append(read_chart(chart.xml, place, self.flow, next(titles, ""), stated))

    def _add_notes(self) -> None:
        notes, self._notes = self._notes, []
        for note in notes:
            if note.text:
                self._add_text(Text(_printed(note), locator=note.locator))
            if note.rest:
                self.add_section(note.rest)


def _printed(note: Note) -> str:
    return f"({note.mark}) {note.text}" if note.mark.isalnum() else f"{note.mark} {note.text}".strip()
