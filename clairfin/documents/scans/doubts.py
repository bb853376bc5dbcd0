"""What was read from an image, but must not be evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from clairfin.documents.model import Box, Cell, Table
from clairfin.documents.scans.confirm import UNCONFIRMED
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import parse_figure
from clairfin.finance.period_parser import period_of

CHART_CAPTION = re.compile(r"(?:Chart|Figure|Graph|Fig\.?) ?[A-Z]{0,4}[\d. ]+[.:]? +[A-Z]")
MIN_ROWS = 2
LABELLED_SHARE, FILLED_SHARE = 0.7, 0.6


def is_chart_debris(grid: Grid) -> bool:
    """OCR sees no bars or lines, so a chart's ticks and data labels can pass for a ragged table."""
    body = [cell for cell in grid.cells if cell.row >= (grid.header_rows or 0)]
    named = {cell.row for cell in body if cell.column == 0}
    # A row of bracketed figures with no label belongs to the row above.
    body = [cell for cell in body if cell.row in named or cell.text[0] not in "(["]
    figures = [cell for cell in body if cell.column and parse_figure(cell.text)]
    rows, columns = {cell.row for cell in figures}, Counter(cell.column for cell in figures)
    if not figures:
        return False
    stubs = [cell.text for cell in body if cell.column == 0 and cell.row in rows]
    labelled = sum(bool(re.search(r"[A-Za-z]{2}", text) or period_of([text])) for text in stubs)
    captions = [line for line in grid.above if CHART_CAPTION.match(line) or line.lower().startswith("table")]
    return (
        len(rows) < MIN_ROWS
        or labelled < LABELLED_SHARE * len(rows)
        or len(figures) < FILLED_SHARE * len(rows) * len(columns)
        or (
            bool(captions and CHART_CAPTION.match(captions[-1]))
            and (len(columns) < 2 or not grid.header_rows)
        )
    )


def evened(grid: Grid) -> Grid:
    """OCR's guess at a label's size and weight scatters, and would nest rows that stand level."""
    depth = grid.header_rows or 0
    lefts = {c: c.place.box.left for c in grid.cells if c.row >= depth and not c.column and c.place.box}
    margin = min(lefts.values(), default=0.0)
    ems = [cell.indent / (left - margin) for cell, left in lefts.items() if cell.indent and left > margin]
    em = median(ems or [0.0])
    cells = (
        replace(cell, indent=round(em * (lefts[cell] - margin), 2), bold=False) if cell in lefts else cell
        for cell in grid.cells
    )
    return replace(grid, cells=tuple(cells), origin="ocr")


def with_doubts(table: Table, doubtful: Sequence[Box]) -> Table:
    """A cell has no box when nothing on the page confirms a vision model's reading of it."""

    def in_doubt(cell: Cell) -> bool:
        box = cell.place.box
        unread = UNCONFIRMED in " ".join([cell.text, *cell.row[-1:], *cell.column]) or not cell.row
        if box is None or unread or any(map(box.holds, doubtful)):
            return True
        return table.origin == "ocr" and _lost_its_point(cell, table.cells)

    cells = tuple(replace(cell, disputed=True) if in_doubt(cell) else cell for cell in table.cells)
    return replace(table, cells=cells)


def _lost_its_point(cell: Cell, cells: Sequence[Cell]) -> bool:
    """A faint decimal point vanishes in a scan, which leaves the only whole number of its row or column."""
    if not cell.value or _has_decimals(cell):
        return False
    figures = [other for other in cells if other.value and other is not cell]
    row = [_has_decimals(other) for other in figures if other.row_index == cell.row_index]
    column = [_has_decimals(other) for other in figures if other.column_index == cell.column_index]
    return bool(row or column) and all(2 * sum(line) > len(line) for line in (row, column) if line)


def _has_decimals(cell: Cell) -> bool:
    return cell.value is not None and "." in str(cell.value)
