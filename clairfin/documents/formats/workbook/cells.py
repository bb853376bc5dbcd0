"""The cells that a person sees on a sheet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.footnote_marks import text_and_marks
from clairfin.documents.formats.office.elements import is_true
from clairfin.documents.formats.office.legibility import WHITE, blends
from clairfin.documents.formats.office.number_formats import Display, display
from clairfin.documents.formats.regions import is_amount
from clairfin.documents.formats.workbook.book import Area, Book, Error, Run, Sheet, Stored, Value, area_of
from clairfin.documents.formats.workbook.cell_looks import Look, Styles
from clairfin.documents.formats.workbook.conditions import Conditions
from clairfin.documents.formats.workbook.recalculation import Calculator, Unworkable
from clairfin.documents.formats.workbook.sheet_layout import Layout
from clairfin.documents.left_out import DOUBTFUL_FORMAT, ERROR_VALUES, FADED, STRUCK, TINY, UNCALCULATED
from clairfin.documents.model import Place
from clairfin.documents.tables.phrases import names_year
from clairfin.documents.tables.raw_grid import EMS_PER_SPACE, GridCell

_UNKNOWN = "…"
"""Stands for the figures of a row that has lost them all, whose label would else head the rows below."""
_NO_HEADER = "?"
"""Stands for a lost header, whose column would else take its neighbour's."""
_BLANKED = "Cells blanked by their format"


class _Seen(NamedTuple):
    display: Display
    marks: tuple[str, ...] = ()
    lost: str = ""
    """Why all or part of it is left out."""


class SheetReader:
    def __init__(self, book: Book, sheet: Sheet, styles: Styles, calculator: Calculator, flow: Flow) -> None:
        self.book, self.sheet, self._styles, self._calculator = book, sheet, styles, calculator
        self.flow, self._conditions = flow, Conditions(sheet, styles, calculator)
        self.layout = Layout(sheet)
        self._prefix = sheet.title if sheet.title.isalnum() else f"'{sheet.title}'"
        self._leave_out = flow.left_out.add
        views = sheet.root.iterfind("{*}sheetViews/*")
        self._shows_zeros = all(is_true(view.get("showZeros", "1")) for view in views)
        # The style of a table or a pivot table, or a picture, may lie behind a cell that has no fill.
        tables = [part.root for part in sheet.part.related("/table", "/pivotTable").values()]
        ranges = [one.get("ref") for table in tables for one in (table, *table.iterfind("{*}location"))]
        self._backed = {at for one in ranges if one for at in sheet.within(area_of(one))}
        self._paper = WHITE if sheet.root.find("{*}picture") is None else ()

    def locator(self, row: int, column: int) -> str:
        return f"{self._prefix}!{get_column_letter(column)}{row}"

    def cells(self) -> list[GridCell]:
        """In reading order. What is left out is named in the flow."""
        cells = [cell for row in sorted(self.sheet.rows) for cell in self._row(row)]
        return sorted(cells, key=lambda cell: (cell.row, cell.column))

    def _row(self, row: int) -> list[GridCell]:
        cells: list[GridCell] = []
        gaps, had_figures = [], False
        for column, stored, area in self._unhidden(row):
            look = self._styles.look(stored.style)
            seen = self._seen(stored, look, row, column)
            if seen.lost:
                self._leave_out(seen.lost, self.locator(row, column))
            if seen.display.text.strip():
                cells.append(self._cell(seen, look, area))
            elif seen.lost == STRUCK and not cells and isinstance(stored.value, str):
                return []  # The figures go with their label.
            elif seen.lost and cells:
                gaps.append(self._cell(_Seen(Display(_UNKNOWN)), look, area))
                had_figures = had_figures or bool(stored.formula) or not isinstance(stored.value, str)
            elif seen.marks and cells:
                cells[-1] = replace(cells[-1], marks=cells[-1].marks + seen.marks)
        if gaps and any(names_year(cell.text) for cell in cells[1:]) and not any(map(is_amount, cells)):
            return cells + [replace(gap, text=_NO_HEADER) for gap in gaps]
        return cells + gaps if len(cells) == 1 and had_figures else cells

    def _unhidden(self, row: int) -> Iterator[tuple[int, Stored, Area]]:
        layout = self.layout
        for column, stored in sorted(self.sheet.rows[row].items()):
            area = layout.merges.get((row, column)) or Area(row, column, row, self._last(row, column, stored))
            if (row, column) in layout.covered:
                self._leave_out("Values under merged cells", self.locator(row, column))
            elif not layout.rows.shown(area.top, area.bottom):
                self._leave_out("Hidden rows", f"{self._prefix}!{row}:{row}")
            elif not layout.columns.shown(area.left, area.right):
                self._leave_out(
                    "Hidden columns", "{0}!{1}:{1}".format(self._prefix, get_column_letter(column))
                )
            else:
                yield column, stored, area

    def _last(self, row: int, column: int, stored: Stored) -> int:
        """Text that is centred across a selection spans it, as if it were merged."""
        style: int | None = stored.style
        last = column - 1
        while style is not None and self._styles.look(style).centred_across:
            last += 1
            style = self.sheet.blanks.get((row, last + 1))
        return max(column, last)

    def _seen(self, stored: Stored, look: Look, row: int, column: int) -> _Seen:
        try:
            value = self._calculator.value(self.sheet, row, column)
        except Unworkable:
            return _Seen(Display(""), lost=UNCALCULATED)
        if isinstance(value, Error):
            return _Seen(Display(""), lost=ERROR_VALUES)
        if value is None or (isinstance(value, str) and not value.strip()):
            return _Seen(Display(""))
        if look.fill is None:
            look = replace(look, fill=() if (row, column) in self._backed else self._paper)
        seen, *others = (
            self._under(one, value, stored.runs) for one in self._conditions.looks(look, row, column)
        )
        if any(other.display.text != seen.display.text for other in others):
            return _Seen(Display(""), lost=DOUBTFUL_FORMAT)
        return seen

    def _under(self, look: Look, value: Value, runs: tuple[Run, ...]) -> _Seen:
        shown = display(value, look.number_format, date1904=self.book.date1904)
        # A format with a section of its own for zero shows it, whatever the sheet's setting.
        zero_hidden = value == 0 and not self._shows_zeros and look.number_format.count(";") < 2
        if not shown.text.strip() or zero_hidden:
            return _Seen(Display(""), lost=_BLANKED)
        if shown.colour:
            look = replace(look, ink=self._styles.format_colour(shown.colour))
        if not any(run.font is not None for run in runs):
            if lost := _why_unseen(look):
                return _Seen(Display(""), lost=lost)
            if not look.raised:
                return _Seen(shown)
            runs = (Run(shown.text, None),)
        looks = [(run.text, self._styles.of_run(look, run.font)) for run in runs]
        text, marks = text_and_marks((text, one.raised) for text, one in looks if not _why_unseen(one))
        lost = next((why for text, one in looks if text.strip() and (why := _why_unseen(one))), "")
        return _Seen(display(text, look.number_format) if text.strip() else Display(""), marks, lost)

    def _cell(self, seen: _Seen, look: Look, area: Area) -> GridCell:
        rows, columns, text = self.layout.rows, self.layout.columns, seen.display.text
        return GridCell(
            text.strip(),
            rows.position(area.top),
            columns.position(area.left),
            Place(locator=self.locator(area.top, area.left)),
            rows.shown(area.top, area.bottom),
            columns.shown(area.left, area.right),
            indent=look.indent + (len(text) - len(text.lstrip(" "))) * EMS_PER_SPACE,
            bold=look.bold,
            marks=seen.marks,
            stored=seen.display.stored,
            scale=seen.display.scale,
            measure=seen.display.measure,
        )


def _why_unseen(look: Look) -> str:
    if look.struck:
        return STRUCK
    if look.tiny:
        return TINY
    return FADED if blends(look.ink, WHITE if look.fill is None else look.fill) else ""
