"""Reads a table whose columns are all ruled, box by box."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.geometry import Rect, bounds
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.column_edges import Column
from clairfin.documents.pdf.tables.frames import Box, box_of, by_row, framed_tables
from clairfin.documents.pdf.tables.grid_cells import cell_of, is_wrapped_figure, one_to_a_place
from clairfin.documents.pdf.tables.ladders import find_ladders
from clairfin.documents.pdf.tables.lattice import TOUCH_POINTS, Lattice, find_lattices
from clairfin.documents.pdf.tables.lookalikes import PAGE_HEADER
from clairfin.documents.pdf.tables.phrase_lines import Line, lines_of, numbers_columns
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.pdf.tables.wrapped_rows import join_rows
from clairfin.documents.tables.raw_grid import Grid

MAX_SPILL_GAP = 2.5
"""In ems. Figures this close outside a lattice show that it is only a part of its table."""
MIN_FILLED = 0.35
MIN_WALLED = 0.25
MAX_SHARED_BOXES = 0.1
MIN_WORD_ROWS = 0.3
MIN_LONE_ROW = 4
"""A single row of boxes may end a table from the page before, if it has this many."""
MIN_PARAGRAPH_WORDS = 15
MIN_STUB_POINTS = 15.0


class Boxed(NamedTuple):
    grid: Grid
    phrases: list[Phrase]
    frame: Rect
    """As wide as the rules, which it may share with a table beside it."""


def boxed_tables(page: Page, phrases: list[Phrase], ruling: Ruling) -> Iterator[Boxed]:
    lattices = [lattice for lattice in find_lattices(ruling) if _is_walled(lattice)]
    lattices = lattices or find_ladders(phrases, ruling)
    if not lattices:
        return
    loose = lines_of([p for p in phrases if not any(lattice.holds(p) for lattice in lattices)])
    taken: set[Word] = set()
    for whole in sorted(lattices, key=lambda lattice: lattice.xs[-1] - lattice.xs[0]):
        free = [phrase for phrase in phrases if phrase.words[0] not in taken]
        for lattice, boxes in framed_tables(whole, free):
            if _is_table(boxes) and not _spills(lattice, boxes, loose):
                inside = [phrase for box in boxes for phrase in box.phrases]
                taken.update(phrase.words[0] for phrase in inside)
                area = bounds(inside)
                frame = Rect(whole.xs[0], area.top, whole.xs[-1], area.bottom)
                yield Boxed(_grid(page, lattice, _in_rows(lattice, boxes, ruling)), inside, frame)


def _is_walled(lattice: Lattice) -> bool:
    """Rules that part only the cells of a header say too little of the rows under it."""
    (left, *_, right), (top, *_, bottom) = lattice.xs, lattice.ys
    inner = [wall for wall in lattice.walls if left + TOUCH_POINTS < wall.at < right - TOUCH_POINTS]
    return max((wall.end for wall in inner), default=top) > top + MIN_WALLED * (bottom - top)


def _is_table(boxes: list[Box]) -> bool:
    rows, columns = {box.rows.start for box in boxes}, {box.columns.start for box in boxes}
    if (
        (len(rows) < 2 and len(columns) < MIN_LONE_ROW)
        or len(columns) < 2
        or len(boxes) < max(3, MIN_FILLED * len(rows) * len(columns))
    ):
        return False
    if PAGE_HEADER.search(by_row(boxes)[0][-1].phrases[0].text) and len(columns) <= 3:
        return False
    if len(columns) == 2 and all(_is_paragraph(row[-1]) for row in by_row(boxes)):
        return False  # Prose with its headings beside it.
    with_figures = [box for box in boxes if box.figures]
    if sum(_shared(box) for box in with_figures) > MAX_SHARED_BOXES * len(with_figures):
        return False
    if sum(len(box.figures) for box in boxes if box.numeric) > 1:
        return True
    filled = Counter(box.rows.start for box in boxes if len(box.rows) == 1)
    full = sum(count > max(1, len(columns) / 2) for count in filled.values())
    return full >= max(2, MIN_WORD_ROWS * len(rows))


def _is_paragraph(box: Box) -> bool:
    return sum(len(phrase.words) for phrase in box.phrases) >= MIN_PARAGRAPH_WORDS


def _shared(box: Box) -> bool:
    """Whether a figure has another, or its label, beside it in its box. The rules then miss a column."""
    return len(box.phrases) > 1 and any(
        len(line.phrases) > 1
        and line.phrases[-1].kind == "figure"
        and not (
            line.phrases[-1].text[0] in "([{" and line.phrases[-2].kind == "figure" and len(line.phrases) == 2
        )
        for line in lines_of(box.phrases)
    )


def _spills(lattice: Lattice, boxes: list[Box], loose: list[Line]) -> bool:
    """Whether rows, labels or the header lie outside the rules."""
    first_row = min(box.rows.start for box in boxes)
    left, right = lattice.xs[0], lattice.xs[-1]
    top, bottom = lattice.ys[first_row], lattice.ys[max(box.rows.stop for box in boxes)]
    opening = [box for box in boxes if box.rows.start == first_row]
    headless = any(box.numeric for box in opening) or all(len(box.phrases[0].text) == 1 for box in opening)
    first_column = min(box.columns.start for box in boxes)
    unlabelled = all(
        box.numeric for box in boxes if box.columns.start == first_column and box.rows.start > first_row
    )
    for line in loose:
        reach = MAX_SPILL_GAP * line.size
        if top < line.middle < bottom:
            if unlabelled and line.right < left:
                return True
        elif top - reach < line.bottom and line.top < bottom + reach:
            over = [phrase for phrase in line.phrases if left < phrase.centre < right]
            if len(over) > 1 and (
                any(p in line.values for p in over)
                or (headless and line.top < top and (len(over) > 2 or top - line.bottom < line.size))
            ):
                return True
    return False


def _in_rows(lattice: Lattice, boxes: list[Box], ruling: Ruling) -> list[Box]:
    """Numbers the rows afresh, since a band between two rules may hold several."""
    bands: list[list[Box]] = [[] for _ in lattice.ys]
    tall = []
    for box in boxes:
        if len(box.rows) == 1:
            bands[box.rows.start].append(box)
        elif _is_one_cell(box, boxes):
            tall.append(box)
        else:
            for at, phrases in grouped(box.phrases, lambda p: bisect(lattice.ys, p.middle) - 1).items():
                bands[at].append(box_of(range(at, at + 1), box.columns, phrases))
    cells: list[Box] = []
    starts = [0]
    for band in bands:
        rows = _band_rows(band, ruling) if band else []
        cells += [
            box_of(range(at, at + 1), columns, phrases)
            for at, row in enumerate(rows, starts[-1])
            for columns, phrases in row.items()
        ]
        starts.append(starts[-1] + len(rows))
    for box in tall:
        start = starts[box.rows.start]
        cells.append(box_of(range(start, max(starts[box.rows.stop], start + 1)), box.columns, box.phrases))
    return cells


def _is_one_cell(tall: Box, boxes: list[Box]) -> bool:
    """Otherwise it holds a label or a figure for each of the rows beside it, and only lacks their rules."""
    if tall.numeric:
        return len(tall.phrases) == 1
    beside = [box for box in boxes if box.rows.start in tall.rows and box.columns.start == tall.columns.stop]
    rows = sum(figure.text[:2] not in ("(+", "(-") for box in beside if box.numeric for figure in box.figures)
    return rows < 2 or len(tall.phrases) < rows


def _band_rows(band: list[Box], ruling: Ruling) -> list[dict[range, list[Phrase]]]:
    if not any(box.numeric and len(box.figures) > 1 and _stacks_figures(box) for box in band):
        return [{box.columns: box.phrases for box in band}]
    band = sorted(band, key=lambda box: box.columns.start)
    spans = {phrase: box.columns for box in band for phrase in box.phrases}
    areas = [bounds(box.phrases) for box in band]
    columns = [
        Column(area.left, area.right, dict(enumerate(box.phrases)))
        for box, area in zip(band, areas, strict=True)
    ]
    rows = join_rows(lines_of(list(spans)), columns, ruling)
    return [grouped((p for line in lines for p in line.phrases), spans.__getitem__) for lines in rows]


def _stacks_figures(box: Box) -> bool:
    first, second, *rest = box.figures
    return bool(rest) or (second.top > first.middle and not is_wrapped_figure(first, second))


def _grid(page: Page, lattice: Lattice, boxes: list[Box]) -> Grid:
    # An empty first column is kept, since on the page before it may hold a label that goes on here.
    continued = any(box.numeric for box in boxes if box.rows.start == 0)
    stub = [0] if continued and lattice.xs[1] - lattice.xs[0] > MIN_STUB_POINTS else []
    starts = sorted({*stub, *(box.columns.start for box in boxes)})
    margins = _margins(lattice, boxes)
    cells = []
    for box in sorted(boxes, key=lambda box: (box.rows.start, box.columns.start)):
        phrases = box.phrases
        if len(phrases) > 1:
            phrases = [phrase for line in lines_of(phrases) for phrase in line.phrases]
        columns = range(starts.index(box.columns.start), bisect(starts, box.columns.stop - 1))
        cells.append(cell_of(page, phrases, box.rows, columns, margins.get(box.columns)))
    area = bounds(phrase for box in boxes for phrase in box.phrases)
    return Grid(one_to_a_place(cells), page.place(area), _header_rows(boxes), origin=page.origin)


def _margins(lattice: Lattice, boxes: list[Box]) -> dict[range, float]:
    """The left edge of each column of labels. Centred labels have no indents."""
    margins = {}
    for span, members in grouped(boxes, lambda box: box.columns).items():
        centre = (lattice.xs[span.start] + lattice.xs[span.stop]) / 2
        labels = [box.phrases[0] for box in members if not box.numeric]
        if 2 * sum(abs(label.centre - centre) > label.size / 2 for label in labels) > len(members):
            margins[span] = min(label.left for label in labels)
    return margins


def _header_rows(boxes: list[Box]) -> int | None:
    """The rows of words down to the one that names the most columns. None in a table of words alone."""
    best = depth = 0
    for row in by_row(boxes):
        at = row[0].rows.start
        if any(box.numeric for box in row) and not numbers_columns([box.phrases[0] for box in row]):
            return depth
        count = sum(at in box.rows for box in boxes)
        if count > best:
            best, depth = count, at + 1
    return None
