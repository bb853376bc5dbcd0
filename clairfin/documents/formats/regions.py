"""The tables and the loose text on a sheet of cells."""

import re
from collections.abc import Iterator
from itertools import groupby

from clairfin.documents.formats.flow import Text
from clairfin.documents.formats.label_columns import labels_first
from clairfin.documents.model import Place
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid, GridCell
from clairfin.finance.figures import parse_figure

Row = list[GridCell]

_PLAIN_AMOUNT = re.compile(r"(?!.*(?:19|20)\d\d)-?\d+(?:,\d{3})*(?:\.\d+)?")
"""Most cells. With no year in them, they need not go through the period parser, which is slow."""
_ABOUT_THE_FILE = re.compile(
    r"(?:exported|generated|printed|created|downloaded|prepared)(?: (?:on|at|by))?:?"
    r"|(?:company|entity|author):?",
    re.IGNORECASE,
)


def sheet_items(cells: list[GridCell], *, decimal_comma: bool = False) -> Iterator[Text | Grid]:
    """`cells` are in reading order. Empty rows end a table only where another header follows them."""
    for panel in _side_by_side(cells):
        rows = [list(row) for _, row in groupby(panel, key=lambda cell: cell.row)]
        start = 0
        for end in [*_table_starts(rows), len(rows)]:
            yield from _items(rows[start:end], decimal_comma)
            start = end


def is_amount(cell: GridCell) -> bool:
    if cell.measure or _PLAIN_AMOUNT.fullmatch(cell.text):
        return True
    return parse_figure(cell.text) is not None and not is_period(cell.text)


def _has_amounts(row: Row) -> bool:
    return any(map(is_amount, row[1:]))


def _side_by_side(cells: list[GridCell]) -> list[list[GridCell]]:
    """The cells, cut at each empty column that has figures before it and labels with figures after it."""
    used = {cell.column for cell in cells}
    amounts = {cell.column for cell in cells if is_amount(cell)}
    for start in sorted(column for column in used - amounts if column - 1 not in used):
        labels = {cell.text for cell in cells if cell.column == start}
        if amounts and min(amounts) < start < max(amounts) and len(labels) > 1:
            right = [cell for cell in cells if cell.column >= start]
            return [[cell for cell in cells if cell.column < start], *_side_by_side(right)]
    return [cells] if cells else []


def _table_starts(rows: list[Row]) -> Iterator[int]:
    last_figures = None
    for index, row in enumerate(rows):
        if not _has_amounts(row):
            continue
        if last_figures is not None and any(len(between) > 1 for between in rows[last_figures + 1 : index]):
            header = next(i for i in range(last_figures + 1, index) if len(rows[i]) > 1)
            gaps = [i for i in range(last_figures + 1, header + 1) if rows[i][0].row > rows[i - 1][0].row + 1]
            if gaps and _is_header(rows[header], row):
                yield gaps[0]
        last_figures = index


def _is_header(row: Row, figures: Row) -> bool:
    columns = {cell.column for cell in figures[1:] if is_amount(cell)}
    return any(
        cell.column in columns
        and (len(cell.text) > len("n.a.") or is_period(cell.text) or is_unit(cell.text))
        for cell in row
    )


def _items(rows: list[Row], decimal_comma: bool) -> Iterator[Text | Grid]:
    wide = [index for index, row in enumerate(rows) if len(row) > 1]
    while len(wide) > 2 and _is_preamble(rows, wide[0], wide[1]):
        del wide[0]
    first, last = (wide[0], wide[-1]) if wide else (len(rows), len(rows))
    margin = min((row[0].column for row in rows[first : last + 1]), default=0)
    # A lone cell over the figures is the top of the header.
    while wide and first and rows[first - 1][0].column > margin:
        first -= 1
    yield from map(_text, rows[:first])
    if last > first or (wide and _has_amounts(rows[first])):
        cells = [cell for row in rows[first : last + 1] for cell in row]
        place = Place(locator=f"{cells[0].place.locator} to {cells[-1].place.locator}")
        yield Grid(labels_first(cells, exported=True), place, decimal_comma=decimal_comma)
    elif wide:
        yield _text(rows[first])
    yield from map(_text, rows[last + 1 :])


def _is_preamble(rows: list[Row], index: int, following: int) -> bool:
    """Whether a row such as "Exported by, Ann" is above a fuller header, and no part of it."""
    row, header = rows[index], rows[following]
    apart = header[0].row - row[0].row > following - index
    about_file = len(row) == 2 and bool(_ABOUT_THE_FILE.fullmatch(row[0].text))
    at_margin = row[0].column <= header[0].column
    narrower = row[-1].column < header[-1].column
    if about_file and header[0].column == row[0].column and not _has_amounts(header):
        return True
    return apart and at_margin and narrower and not _has_amounts(header)


def _text(row: Row) -> Text:
    return Text(" ".join(" ".join(cell.text for cell in row).split()), locator=row[0].place.locator or "")
