"""Settles from a whole document what its separators and triangles mean, and names what stays in doubt."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clairfin.documents.model import Cell, Chart, Document, Place, Point, Problem, Series, Table
from clairfin.documents.tables.decimal_mark import decimal_mark, mark_of_grid
from clairfin.documents.tables.phrases import CHANGE, is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import find_figures, parse_figure, settled_in_prose
from clairfin.finance.notation import (
    EITHER_WAY,
    TRIANGLE,
    DecimalMark,
    Notation,
    amounts_in,
    with_separator_settled,
    with_triangle_settled,
)
from clairfin.finance.numerals import in_plain_characters
from clairfin.finance.signs import doubtful_dashes

CLEAR_MAJORITY = 3
"""A mark must be used this many times as often as the other to be the document's."""
_OPPOSITES = {"▲": "▼", "△": "▽"}
_TRIANGLE_CURRENCIES = {"JPY", "¥", "KRW"}
_EXPLAINED = re.compile(r"([▲△])[^.▲△\d]{0,40}\b(?:negative|minus|loss|decrease)", re.IGNORECASE)
_RED_IS_NEGATIVE = re.compile(
    r"\bred (?:\w+ )?(?:are|is|indicates?|denotes?|means?) (?:an? )?(?:negative|loss)"
    r"|\b(?:negatives?(?: \w+)?|losses) (?:are )?(?:shown |printed )?in red\b",
    re.IGNORECASE,
)
_COLOUR_DOUBT = (
    "Only their colour shows which figures are negative, so no table is used. Write them with a minus."
)
_SEPARATOR_DOUBT = (
    "Nothing shows whether the mark in {} parts thousands or starts decimals, so no such figure is used. "
    "Export the file with one style of numbers, such as 1,250.0."
)
_SIGN_DOUBT = (
    "Nothing shows whether {} is negative, so no such figure is used. Write it with a plus or a minus."
)


def mark_of_document(texts: Iterable[str], grids: Sequence[Grid]) -> DecimalMark:
    """Each passage and table has a vote. A sheet's mark is known from its format."""
    if known := {grid.decimal_comma for grid in grids} - {None}:
        return "comma" if True in known else "point"
    votes, grouped = Counter[DecimalMark](), 0
    amounts = (found for text in texts if (found := list(amounts_in(text))))
    marks = [(decimal_mark(each), each) for each in amounts]
    marks += [(mark_of_grid(grid), [cell.text for cell in grid.cells]) for grid in grids]
    for mark, numbers in marks:
        votes[mark] += 1
        grouped += mark == "unknown" and any("," in each for each in EITHER_WAY.findall(" ".join(numbers)))
    commas, points = votes["comma"], votes["point"]
    if commas > CLEAR_MAJORITY * points and commas >= grouped:
        return "comma"
    if points + grouped > CLEAR_MAJORITY * commas:
        return "point"
    return "mixed" if commas else "unknown"


def with_mark(grid: Grid, mark: DecimalMark) -> Grid:
    """A table's own figures outweigh the rest of the document."""
    if mark == "point" or grid.decimal_comma is not None:
        return grid
    own = mark_of_grid(grid)
    return replace(grid, decimal_comma=(mark if own == "unknown" else own) == "comma")


def with_notation(document: Document) -> Document:
    """Gives triangles their sign, and sets aside each figure that may be read in two ways."""
    notation = _notation(document)
    reader = _Rereader(notation)
    tables, charts = document.tables, document.charts
    if notation != Notation():
        tables, charts = tuple(map(reader.table, tables)), tuple(map(reader.chart, charts))
    if _signs_by_colour_alone(document):
        tables = tuple(replace(t, cells=tuple(replace(c, disputed=True) for c in t.cells)) for t in tables)
        reader.problems[_COLOUR_DOUBT] = Problem(None, _COLOUR_DOUBT)
    for passage in document.passages:
        reader.check_prose(passage.text, passage.place)
    profile = replace(document.profile, notation=notation)
    problems = (*document.problems, *reader.problems.values())
    return replace(document, tables=tables, charts=charts, problems=problems, profile=profile)


def _signs_by_colour_alone(document: Document) -> bool:
    if any(cell.value and cell.value < 0 for table in document.tables for cell in table.cells):
        return False
    return bool(document.tables) and any(map(_RED_IS_NEGATIVE.search, _texts(document)))


def _texts(document: Document) -> Iterator[str]:
    yield from (passage.text for passage in document.passages)
    yield from (point.printed for chart in document.charts for each in chart.series for point in each.points)
    for table in document.tables:
        yield from (table.caption, *table.notes)
        yield from (cell.text for cell in table.cells)


def _notation(document: Document) -> Notation:
    notation = document.profile.notation
    marked = in_plain_characters(" ".join(filter(TRIANGLE.search, _texts(document))))
    if not marked:
        return notation
    rising = [up for up, down in _OPPOSITES.items() if down in marked]
    cells = (cell for table in document.tables for cell in table.cells if TRIANGLE.search(cell.text))
    currencies = {document.profile.currency, *(cell.unit.currency for cell in cells)}
    customary = _OPPOSITES if currencies & _TRIANGLE_CURRENCIES else _EXPLAINED.findall(marked)
    minus = [up for up in _OPPOSITES if up in customary and up not in rising]
    return replace(notation, minus_triangles="".join(minus), rising_triangles="".join(rising))


class _Rereader:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self.problems: dict[str, Problem] = {}
        """The first of each kind of doubt."""

    def table(self, table: Table) -> Table:
        mark = self._notation.decimal
        own = decimal_mark(cell.text for cell in table.cells if cell.value is not None)
        # A decimal comma was applied when the table was built.
        mark = mark if own == "unknown" and mark != "comma" else "point"
        return replace(table, cells=tuple(self._cell(cell, mark) for cell in table.cells))

    def _cell(self, cell: Cell, mark: DecimalMark) -> Cell:
        if cell.value is None:
            return cell
        value = with_separator_settled(cell.text, cell.value, cell.unit, mark)
        if value is not None and TRIANGLE.search(cell.text) and _has_printed_sign(cell):
            value = with_triangle_settled(cell.text, value, self._notation, _is_a_change(cell))
        if value is None:
            self._doubt(cell.text, cell.place)
            return replace(cell, disputed=True)
        return cell if value == cell.value else replace(cell, value=value)

    def chart(self, chart: Chart) -> Chart:
        """Only a page's charts are read from their labels. Other formats store the values."""
        if chart.place.box is None:
            return chart
        series = [replace(each, points=tuple(self._points(each))) for each in chart.series]
        return replace(chart, series=tuple(series))

    def _points(self, series: Series) -> Iterator[Point]:
        tick = parse_figure(series.tick)
        mark = self._notation.decimal
        step = with_separator_settled(series.tick, tick.value, series.unit, mark) if tick else None
        for point in series.points:
            if tick and not point.printed:
                if step is None:
                    self._doubt(series.tick, point.place)
                else:
                    factor = (step / tick.value).normalize()
                    yield replace(point, value=point.value * factor, error=point.error * factor)
                continue
            value = with_separator_settled(point.printed, point.value, series.unit, mark)
            value = value and with_triangle_settled(point.printed, value, self._notation, change=True)
            if value is None:
                self._doubt(point.printed, point.place)
            else:
                yield replace(point, value=value)

    def check_prose(self, text: str, place: Place) -> None:
        unusual = self._notation != Notation() and (EITHER_WAY.search(text) or TRIANGLE.search(text))
        for figure in find_figures(text) if unusual or doubtful_dashes(text) else ():
            if settled_in_prose(text, figure, self._notation) is None:
                dashed = any(figure.start in span for span in doubtful_dashes(text))
                self._doubt(text[figure.start : figure.end], place, of_sign=dashed)

    def _doubt(self, printed: str, place: Place, *, of_sign: bool = False) -> None:
        message = _SIGN_DOUBT if of_sign or TRIANGLE.search(printed) else _SEPARATOR_DOUBT
        self.problems.setdefault(message, Problem(place.page, message.format(f"{printed} ({place.name})")))


def _has_printed_sign(cell: Cell) -> bool:
    """A workbook's format may print a triangle for a sign that is stored."""
    printed = parse_figure(cell.text)
    return bool(printed and cell.value and printed.value.is_signed() == cell.value.is_signed())


def _is_a_change(cell: Cell) -> bool:
    dated = all(is_period(part) or is_unit(part) for part in cell.column)
    return not dated or any(map(CHANGE.search, cell.row))
