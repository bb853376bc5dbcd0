"""A table whose columns are in doubt is read again by other methods."""

from dataclasses import replace

from clairfin.documents.pdf.geometry import bounds
from clairfin.documents.pdf.page import Page
from clairfin.documents.pdf.tables.column_edges import (
    Column,
    columns_under,
    projected_columns,
    walled_columns,
)
from clairfin.documents.pdf.tables.extents import Outline
from clairfin.documents.pdf.tables.grid_cells import body_cells, header_cells, one_to_a_place
from clairfin.documents.pdf.tables.header_spans import Spanner
from clairfin.documents.pdf.tables.phrase_lines import Line
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.tables.raw_grid import Grid, GridCell

DOUBTFUL_SHARE = 0.15
"""A table is in doubt when more than this share of its rows have a figure that fits no column of its own."""


def readings_of(page: Page, outline: Outline, ruling: Ruling) -> list[Grid]:
    """By alignment, and if that leaves doubt, by white space and by upright rules too."""
    lines = [line for row in outline.rows for line in row if line.values]
    methods = [outline.columns]
    if _misfits(lines, outline.columns) > DOUBTFUL_SHARE * len(lines):
        others = (projected_columns(lines), walled_columns(lines, ruling))
        methods += [columns for columns in others if len(columns) > 1]
        # A method under which every figure fits has settled the doubt, and worse ones must not outvote it.
        methods = [columns for columns in methods if not _misfits(lines, columns)][:1] or methods
    return [_grid(page, outline, columns, ruling) for columns in methods]


def _misfits(lines: list[Line], columns: list[Column]) -> int:
    count = 0
    for line in lines:
        spans = [columns_under(value, columns) for value in line.values]
        count += len({at for span in spans for at in span}) != len(spans)
    return count


def _with_far_signs(cells: tuple[GridCell, ...], depth: int) -> tuple[GridCell, ...]:
    """An accounting format sets a minus at its cell's left edge, where it seems a column of its own.

    A column of nils would have a header of its own, or a dash in every row.
    """
    dashes = [cell for cell in cells if cell.text in ("-", "−")]
    if not dashes:
        return cells
    filled = {cell.column + cell.column_span - 1 for cell in cells if cell.text not in ("-", "−")}
    placed = {(cell.row, cell.column): cell for cell in cells}
    for column in {dash.column for dash in dashes} - filled - {0}:
        beside = {c.row: c for c in cells if c.column == column + 1 and c.text[:1].isdigit()}
        rows = {dash.row for dash in dashes if dash.column == column}
        headed = any(c.column + c.column_span - 1 == column + 1 and c.row < depth for c in cells)
        if headed and rows < {row for row in beside if row >= depth}:
            for row in rows:
                del placed[row, column]
                placed[row, column + 1] = replace(beside[row], text=f"-{beside[row].text}")
    return tuple(placed.values())


def _grid(page: Page, outline: Outline, columns: list[Column], ruling: Ruling) -> Grid:
    cells, depth = header_cells(page, Spanner(columns, ruling).read(outline.header))
    cells += body_cells(page, outline.rows, outline.tall_cells, columns, depth)
    lines = [*outline.header, *(line for row in outline.rows for line in row)]
    area = bounds([*lines, *(phrase for cell in outline.tall_cells for phrase in cell.phrases)])
    return Grid(_with_far_signs(one_to_a_place(cells), depth), page.place(area), depth, origin=page.origin)
