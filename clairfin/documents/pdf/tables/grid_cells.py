"""Turns a table's header and rows into the cells of a grid."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from clairfin.documents.pdf.geometry import bounds
from clairfin.documents.pdf.page import Page
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.column_edges import Column, columns_under, is_band
from clairfin.documents.pdf.tables.header_spans import Head
from clairfin.documents.pdf.tables.phrase_lines import Line
from clairfin.documents.pdf.tables.tall_cells import TallCell
from clairfin.documents.tables.raw_grid import Grid, GridCell

MIN_WRAPPED_LENGTH = 6
_HYPHENATED = re.compile(r"\w-$")
_FIGURE_END = re.compile(r"[.,]?\d{1,2}\)?")
_CUT_FIGURE = re.compile(r"\d{3}(?:[.,]\d{0,2})?$")


def cell_of(
    page: Page, phrases: list[Phrase], rows: range, columns: range, margin: float | None = None
) -> GridCell:
    """`margin` is the left edge from which its indent is measured."""
    first = phrases[0]
    text = first.text + "".join(_joint(before, after) + after.text for before, after in pairwise(phrases))
    place = page.place(first if len(phrases) == 1 else bounds(phrases))
    indent = 0.0 if margin is None else round(max(first.left - margin, 0) / first.size, 2)
    notes = tuple(mark.text for phrase in phrases for mark in phrase.marks)
    return GridCell(
        text, rows.start, columns.start, place, len(rows), len(columns), indent, first.bold, notes
    )


def _joint(before: Phrase, after: Phrase) -> str:
    return "" if is_wrapped_figure(before, after) or _HYPHENATED.search(before.text) else " "


def is_wrapped_figure(head: Phrase, tail: Phrase) -> bool:
    """A figure too wide for its box leaves its last digit or two on a line of their own."""
    long = head.text[0] in "-(0123456789" and len(head.text) >= MIN_WRAPPED_LENGTH
    return (
        long
        and tail.top > head.middle
        and bool(_FIGURE_END.fullmatch(tail.text))
        and bool(_CUT_FIGURE.search(head.text))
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
    return cells, depth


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
    return cells


def _placed(row: list[Line], columns: list[Column]) -> dict[range, list[Phrase]]:
    cells: dict[int, list[Phrase]] = defaultdict(list)
    for line in row:
        for phrase in line.phrases:
            cells[0 if _is_far_label(phrase, line, columns) else _column_of(phrase, columns)].append(phrase)
    spans = {range(index, index + 1): members for index, members in cells.items()}
    amid = [index for index in cells if index and columns[index].numeric]
    if len(amid) != 1 or any(line.values for line in row):
        return spans
    # Words alone among the figures, such as a unit or a year, are a band across them all.
    phrases = cells[amid[0]]
    if phrases[0].text[0] == "(" if len(cells) > 1 else is_band(phrases[0], columns):
        first = max([index + 1 for index in cells if index < amid[0]], default=1)
        first = next(at for at in range(first, len(columns)) if columns[at].numeric)
        if max(cells) == amid[0]:
            spans[range(first, len(columns))] = spans.pop(range(amid[0], amid[0] + 1))
    return spans


def _is_far_label(phrase: Phrase, line: Line, columns: list[Column]) -> bool:
    """A total's label may be set close to its figure, over the empty columns before it."""
    leads = phrase is line.phrases[0] and phrase.kind == "text" and bool(line.values)
    return leads and sum(columns[at].numeric for at in columns_under(phrase, columns)) > 1


def _column_of(phrase: Phrase, columns: list[Column]) -> int:
    under = columns_under(phrase, columns)
    if phrase.kind == "text":
        among_labels = phrase.right < columns[1].left and not columns[0].numeric and columns[1].numeric
        return 0 if among_labels else under.start
    if len(under) == 1:
        return under.start
    return max(under, key=lambda at: columns[at].overlap(phrase.start, phrase.right))


def header_of(grid: Grid) -> list[GridCell]:
    return [cell for cell in grid.cells if cell.row < (grid.header_rows or 0)]


def width_of(grid: Grid) -> int:
    return max(cell.column + cell.column_span for cell in grid.cells)


def one_to_a_place(cells: list[GridCell]) -> tuple[GridCell, ...]:
    """In reading order. Cells that ragged rules put in one place are run together."""
    places: dict[tuple[int, int], GridCell] = {}
    for cell in cells:
        other = places.get((cell.row, cell.column))
        places[cell.row, cell.column] = replace(other, text=f"{other.text}; {cell.text}") if other else cell
    return tuple(places[place] for place in sorted(places))
