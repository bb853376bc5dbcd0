"""Turns a table's header and rows into the cells of a grid."""

import re
from collections import defaultdict

from clairfin.documents.pdf.page import Page
from clairfin.documents.pdf.tables.columns import Column, columns_under
from clairfin.documents.pdf.tables.lines import Line
from clairfin.documents.pdf.tables.phrases import Phrase, bounds
from clairfin.documents.pdf.tables.spans import Head
from clairfin.documents.pdf.tables.tall_cells import TallCell
from clairfin.documents.tables.grid import Grid, GridCell


def cell_of(
    page: Page, phrases: list[Phrase], rows: range, columns: range, margin: float | None = None
) -> GridCell:
    first = phrases[0]
    text = first.text
    for phrase in phrases[1:]:
        broken = first.kind == "figure" and phrase.top > first.middle and phrase.text[0] in "0123456789.,"
        text += phrase.text if broken or re.search(r"\w-$", text) else f" {phrase.text}"
    return GridCell(
        text,
        rows.start,
        columns.start,
        page.place(bounds(phrases) if len(phrases) > 1 else first.rect),
        len(rows),
        len(columns),
        0.0 if margin is None else round(max(first.left - margin, 0) / first.size, 2),
        first.bold,
        tuple(mark.text for phrase in phrases for mark in phrase.marks),
    )


def header_cells(page: Page, heads: list[Head]) -> tuple[list[GridCell], int]:
    """The cells, and how many rows they take. `heads` come from the bottom up."""
    levels: dict[Head, int] = {}
    for head in heads:
        under = [
            level for lower, level in levels.items() if lower.first <= head.last and head.first <= lower.last
        ]
        levels[head] = max(under, default=-1) + 1
    depth = max(levels.values(), default=-1) + 1
    cells = [
        cell_of(page, head.phrases, range(depth - level - 1, depth - level), range(head.first, head.last + 1))
        for head, level in levels.items()
    ]
    return sorted(cells, key=lambda cell: (cell.row, cell.column)), depth


def body_cells(
    page: Page, rows: list[list[Line]], tall_cells: list[TallCell], columns: list[Column], first_row: int
) -> list[GridCell]:
    placed = [_placed(row, columns) for row in rows]
    margins: dict[int, float] = {}
    for row in placed:
        for span, phrases in row.items():
            if not columns[span.start].numeric:
                margins[span.start] = min(margins.get(span.start, phrases[0].left), phrases[0].left)
    cells = [
        cell_of(page, phrases, range(index, index + 1), span, margins.get(span.start))
        for index, row in enumerate(placed, first_row)
        for span, phrases in row.items()
    ]
    for tall in tall_cells:
        beside = [
            index for index, row in enumerate(rows, first_row) if tall.top < row[0].middle < tall.bottom
        ]
        column = columns_under(tall.phrases[0], columns).start
        if beside:
            cells.append(
                cell_of(page, tall.phrases, range(beside[0], beside[-1] + 1), range(column, column + 1))
            )
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _placed(row: list[Line], columns: list[Column]) -> dict[range, list[Phrase]]:
    phrases = [phrase for line in row for phrase in line.phrases]
    cells: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        under = columns_under(phrase, columns)
        if len(under) > 1 and phrase.kind != "text":
            cells[max(under, key=lambda at: columns[at].overlap(phrase.start, phrase.right))].append(phrase)
        elif (
            phrase.kind == "text"
            and phrase.right < columns[min(1, len(columns) - 1)].left
            and not columns[0].numeric
        ):
            cells[0].append(phrase)
        else:
            cells[under.start].append(phrase)
    if len(cells) == 1 and not any(line.values for line in row):
        (index,) = cells
        if index and columns[index].numeric:
            first = next(at for at, column in enumerate(columns) if at and column.numeric)
            return {range(first, len(columns)): phrases}
    return {range(index, index + 1): members for index, members in cells.items()}


def header_of(grid: Grid) -> list[GridCell]:
    return [cell for cell in grid.cells if cell.row < (grid.header_rows or 0)]


def width_of(grid: Grid) -> int:
    return max(cell.column + cell.column_span for cell in grid.cells)
