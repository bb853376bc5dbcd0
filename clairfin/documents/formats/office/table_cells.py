"""The cells of a Word or PowerPoint table as a grid, or as the paragraphs that they only lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from clairfin.documents.formats.footnote_marks import marks_apart
from clairfin.documents.formats.named_figures import is_amount, named_figure
from clairfin.documents.formats.office.blocks import Block, Paragraph, Table, merged
from clairfin.documents.formats.prose import LIST_MARK
from clairfin.documents.formats.stacked_cells import is_stack, unstacked
from clairfin.documents.left_out import CROWDED_FIGURES
from clairfin.documents.model import Place
from clairfin.documents.tables.raw_grid import Grid, GridCell

MAX_SPAN = 1000
_EMS_PER_SPACE, _SPACES_PER_TAB = 0.25, 4


@dataclass(slots=True)
class TableCell:
    row: int
    column: int
    across: int
    blocks: list[Block]
    own: list[Paragraph]
    """The paragraphs that make up its text."""
    lines: list[str]
    down: int = 1


def cell_blocks(cells: list[TableCell], omissions: list[tuple[str, int]]) -> list[Block]:
    filled = [cell for cell in cells if cell.lines]
    paragraphs = [paragraph for cell in cells for paragraph in cell.own]
    own = set(map(id, paragraphs))
    apart = [block for cell in cells for block in cell.blocks if id(block) not in own]
    lost = Paragraph("", omissions=[kind for kind, _ in omissions])
    tiles = [named_figure(lines) for lines in _over_names(filled)]
    if tiles and all(tiles):
        return [merged([lost, *paragraphs], ""), *(Paragraph(tile, listed=True) for tile in tiles), *apart]
    if _lays_out_text(cells, filled):
        return [lost, *_flattened(cells)]
    omissions += [(kind, cell.row) for cell in cells for each in cell.own for kind in each.omissions]
    crowded = (row for row in _rows(filled) if not _is_stacked(row) and any(map(_is_crowded, row)))
    omissions += [(CROWDED_FIGURES, row[0].row) for row in crowded]
    notes = [note for paragraph in paragraphs for note in paragraph.notes]
    return [Table(Grid(tuple(unstacked(map(_grid_cell, filled))), Place()), notes, omissions), *apart]


def _over_names(filled: list[TableCell]) -> list[list[str]]:
    """The lines of each cell. Where a row of figures stands over the only other row, with those under it."""
    rows = _rows(filled)
    level = len(rows) == 2 and [cell.column for cell in rows[0]] == [cell.column for cell in rows[1]]
    if level and all(is_amount(cell.lines[0]) for cell in rows[0]):
        return [upper.lines + lower.lines for upper, lower in zip(*rows, strict=True)]
    return [cell.lines for cell in filled]


def cell_of(row: int, column: int, across: int, blocks: list[Block], down: int = 1) -> TableCell:
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    unboxed = [paragraph for paragraph in paragraphs if not paragraph.boxed]
    own = unboxed if any(paragraph.text.strip() for paragraph in unboxed) else paragraphs
    text = "\n".join(
        f"{each.label} {each.text}" if each.label and not is_amount(each.text) else each.text for each in own
    )
    return TableCell(
        row, column, across, blocks, own, text.rstrip().split("\n") if text.strip() else [], down
    )


def indent_of(line: str, paragraph: Paragraph) -> float:
    """In ems, with the spaces and tabs that were typed before the line."""
    spaced = line.expandtabs(_SPACES_PER_TAB)
    return paragraph.indent + (len(spaced) - len(spaced.lstrip())) * _EMS_PER_SPACE


def _rows(cells: list[TableCell]) -> list[list[TableCell]]:
    return [list(row) for _, row in groupby(cells, attrgetter("row"))]


def _lays_out_text(cells: list[TableCell], filled: list[TableCell]) -> bool:
    rows = _rows(filled)
    if len({cell.column for cell in filled}) < 2:
        return True
    if len(rows) < 2:
        return not (rows and _is_stacked(rows[0]))
    if any(is_amount(cell.lines[-1]) for row in rows for cell in row[1:]):
        return False
    holds_more = any(not isinstance(block, Paragraph) for cell in cells for block in cell.blocks)
    headed = any(paragraph.level is not None for cell in filled for paragraph in cell.own)
    return holds_more or headed or all(len(row) == 1 or _is_list_item(row) for row in rows)


def _is_list_item(row: list[TableCell]) -> bool:
    first = marks_apart(" ".join(row[0].lines))[0].strip()
    return len(row) == 2 and (not first or bool(LIST_MARK.fullmatch(first)))


def _flattened(cells: list[TableCell]) -> Iterator[Block]:
    """Cells of one line each stay on one line, as a mark beside its note or a label beside its figure."""
    for row in _rows(cells):
        filled = [cell for cell in row if cell.lines]
        blocks = [block for cell in row for block in cell.blocks]
        paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
        if len(filled) > 1 and len(paragraphs) == len(blocks) and all(len(c.lines) == 1 for c in filled):
            yield merged(paragraphs, "\t".join(cell.lines[0] for cell in filled))
        else:
            yield from blocks


def _is_stacked(row: list[TableCell]) -> bool:
    return is_stack([cell.lines for cell in row])


def _is_crowded(cell: TableCell) -> bool:
    return len(cell.lines) > 1 and sum(map(is_amount, cell.lines)) > 1


def _grid_cell(cell: TableCell) -> GridCell:
    worded = [paragraph for paragraph in cell.own if paragraph.text.strip()] or cell.own
    text, place = "\n".join(cell.lines), Place(locator=f"row {cell.row + 1}, column {cell.column + 1}")
    indent, bold = indent_of(text.lstrip("\n"), worded[0]), all(each.bold for each in worded)
    return GridCell(text, cell.row, cell.column, place, cell.down, cell.across, indent, bold)
