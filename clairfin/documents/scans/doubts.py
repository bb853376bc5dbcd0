"""Marks the cells of a table read from an image that must not be evidence."""

from collections.abc import Sequence
from dataclasses import replace

from clairfin.documents.model import Box, Cell, Table


def with_doubts(table: Table, doubtful: Sequence[Box]) -> Table:
    """A cell has no box when nothing on the page confirms a vision model's reading of it."""

    def in_doubt(cell: Cell) -> bool:
        box = cell.place.box
        if box is None or any(map(box.holds, doubtful)):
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
