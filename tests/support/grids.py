"""Tables drawn as text: bars part the cells, "<" continues the cell before, and "!" makes a label bold."""

from clairfin.documents.model import Place
from clairfin.documents.tables.build import build_table
from clairfin.documents.tables.raw_grid import Grid, GridCell


def grid(*rows, above=(), below=(), **fields):
    cells = []
    for row, line in enumerate(rows):
        texts = line.split("|")
        for column, text in enumerate(texts):
            if text.strip() in ("", "<"):
                continue
            span = next(n for n in range(1, len(texts) + 1) if texts[column + n :][:1] != ["<"])
            indent = (len(text) - len(text.lstrip())) / 2
            place = Place(locator=f"{row},{column}")
            bold = text.strip().startswith("!")
            cells.append(GridCell(text.strip(" !"), row, column, place, 1, span, indent, bold))
    return Grid(tuple(cells), Place(locator="table"), above=tuple(above), below=tuple(below), **fields)


def table(*rows, **fields):
    return build_table([grid(*rows, **fields)], id="t0")


def cell(table, text):
    """The one cell that prints this text."""
    [found] = [cell for cell in table.cells if cell.text == text]
    return found
