"""A table that runs on, to the next page or past a heading, keeps its header."""

from collections.abc import Sequence
from dataclasses import replace

from clairfin.documents.pdf.tables.grid_cells import header_of, width_of
from clairfin.documents.pdf.tables.titles_and_notes import is_numbered_title, stranded_title
from clairfin.documents.tables.raw_grid import Grid, GridCell
from clairfin.documents.titles import CONTINUED
from clairfin.finance.units import find_unit

# In fractions of the page.
MIN_END = 0.6
MAX_START = 0.3
SAME_COLUMN = 0.03
SAME_EDGE = 0.008

MAX_UNIT_WORDS = 8
NOTE_NUMBER = 2
"""Its most digits. Only a column of these may be one that the header lacks."""


def carry_over(tables_by_page: list[list[list[Grid]]], endings: Sequence[str] = ()) -> list[list[list[Grid]]]:
    """Each page's tables, each as its readings. A continued table stays on its own page.

    `endings` has the paragraph that ends each page, or "". It may introduce a table that opens the next.
    """
    result: list[list[list[Grid]]] = []
    for index, tables in enumerate(tables_by_page):
        if tables and index:
            title = stranded_title(endings[index - 1]) if endings else ""
            first = [_titled(grid, title) for grid in tables[0]]
            if result[-1]:
                first = [_continuing(result[-1][-1][0], grid) for grid in first]
            tables = [first, *tables[1:]]
        result.append(_headed_from_above(tables))
    return result


def _headed_from_above(tables: list[list[Grid]]) -> list[list[Grid]]:
    """Statements and notes often print their years once, over everything that is set in those columns."""
    headed = tables[:1]
    for readings in tables[1:]:
        upper = headed[-1][0]
        headed.append(
            [_under_header(upper, grid) if _shares_header(upper, grid) else grid for grid in readings]
        )
    return headed


def _shares_header(upper: Grid, grid: Grid) -> bool:
    if grid.header_rows != 0 or not upper.header_rows or any(map(is_numbered_title, grid.above)):
        return False
    if any(cell.column and cell.text.isalpha() for cell in grid.cells):
        return False  # Its own header may have been taken for rows.
    columns = _matching_columns(upper, grid)
    others = _right_edges(grid).keys() - columns.values()
    if any(cell.column in others and len(cell.text) > NOTE_NUMBER for cell in grid.cells):
        return False
    return len(columns) > 1 and max(columns) == max(_right_edges(upper))


def _matching_columns(upper: Grid, grid: Grid) -> dict[int, int]:
    """The lower table's column under each of the upper one's. It may lack some, such as that of notes."""
    lower = _right_edges(grid).items()
    return {
        column: under
        for column, edge in _right_edges(upper).items()
        for under, other in lower
        if abs(edge - other) < SAME_EDGE
    }


def _under_header(upper: Grid, grid: Grid) -> Grid:
    columns, depth = {0: 0} | _matching_columns(upper, grid), upper.header_rows or 0
    header = []
    for cell in header_of(upper):
        span = [columns[at] for at in range(cell.column, cell.column + cell.column_span) if at in columns]
        if span and (span != [0] or _is_unit(cell.text)):
            header.append(replace(cell, column=min(span), column_span=max(span) - min(span) + 1))
    body = (replace(cell, row=cell.row + depth) for cell in grid.cells)
    units = () if any(map(_is_unit, grid.above)) else tuple(filter(_is_unit, upper.above))
    return replace(grid, cells=(*header, *body), header_rows=depth, above=(*units, *grid.above))


def _titled(grid: Grid, title: str) -> Grid:
    opens_page = grid.place.box is not None and grid.place.box.top < MAX_START
    return (
        replace(grid, above=(title, *grid.above))
        if title and opens_page and all(map(_is_unit, grid.above))
        else grid
    )


def _continuing(earlier: Grid, grid: Grid) -> Grid:
    if not runs_on(earlier, grid) or grid.header_rows is None:
        return grid
    above = (*(text for text in earlier.above if text not in grid.above), *grid.above)
    header = header_of(earlier)
    if grid.header_rows:
        repeated = [cell.text for cell in header] == [cell.text for cell in header_of(grid)]
        return replace(grid, above=above) if repeated else grid
    if not _same_columns(earlier, grid):
        return grid
    depth = earlier.header_rows or 0
    body = (replace(cell, row=cell.row + depth) for cell in (*_open_label(earlier, grid), *grid.cells))
    return replace(grid, cells=(*header, *body), header_rows=depth, above=above)


def runs_on(earlier: Grid, grid: Grid) -> bool:
    """Whether it opens the next page with no title of its own, or says that it is continued."""
    before, after = earlier.place, grid.place
    if not before.box or not after.box or not before.page or after.page != before.page + 1:
        return False
    if any(_is_own_title(text, earlier) for text in grid.above):
        return False
    announced = any(CONTINUED.search(text) for text in (*grid.above, *earlier.below))
    return announced or (before.box.bottom > MIN_END and after.box.top < MAX_START)


def _is_own_title(text: str, earlier: Grid) -> bool:
    return not (_is_unit(text) or CONTINUED.search(text) or text in earlier.above)


def _is_unit(text: str) -> bool:
    short = len(text.split()) <= MAX_UNIT_WORDS
    return short and not text.endswith(":") and not stranded_title(text) and find_unit(text) is not None


def _open_label(earlier: Grid, grid: Grid) -> list[GridCell]:
    """The label of a group of rows that the page break cut."""
    label = max((cell for cell in earlier.cells if not cell.column), key=lambda cell: cell.row, default=None)
    height = max(cell.row for cell in grid.cells) + 1
    rows = min((cell.row for cell in grid.cells if not cell.column), default=height)
    if label is None or not rows or label.row_span == 1:
        return []
    return [replace(label, row=0, row_span=rows)]


def _same_columns(earlier: Grid, grid: Grid) -> bool:
    """Facing pages may shift a table sideways, so only the distances between its columns must agree."""
    before, after = _right_edges(earlier), _right_edges(grid)
    if width_of(earlier) != width_of(grid) or not before.keys() & after.keys():
        return False
    shifts = [after[column] - before[column] for column in before.keys() & after.keys()]
    return max(shifts) - min(shifts) < 2 * SAME_COLUMN and min(map(abs, shifts)) < 3 * SAME_COLUMN


def _right_edges(grid: Grid) -> dict[int, float]:
    """Of the columns of figures. Labels end anywhere."""
    edges: dict[int, float] = {}
    for cell in grid.cells:
        in_body = cell.column and cell.column_span == 1 and cell.row >= (grid.header_rows or 0)
        if in_body and cell.place.box and not any(map(str.isalpha, cell.text)):
            edges[cell.column] = max(edges.get(cell.column, 0.0), cell.place.box.right)
    return edges
