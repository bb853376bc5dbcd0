"""A cell with figures among its words is a passage too, so that they are cited as those in prose are."""

from collections.abc import Iterator
from dataclasses import replace

from clairfin.documents.model import Cell, Document, Passage, Table
from clairfin.finance.figures import find_figures
from clairfin.finance.units import Unit

FEWEST_WORDS = 3


def with_worded_cells(document: Document) -> Document:
    """They follow the other passages, each under its table's title and its own row and column."""
    passages = (
        Passage(f"p{number}", cell.text, cell.place, "cell", _headings(table, cell), origin=table.origin)
        for number, (table, cell) in enumerate(_worded(document), start=len(document.passages))
    )
    return replace(document, passages=(*document.passages, *passages))


def _worded(document: Document) -> Iterator[tuple[Table, Cell]]:
    """Only a figure with a unit counts: a bare number in a cell's words is mostly a code or a reference."""
    for table in (each for each in document.tables if each.agreed):
        for cell in table.cells:
            wordy = cell.value is None and not cell.disputed and len(cell.text.split()) >= FEWEST_WORDS
            if wordy and any(figure.unit != Unit() for figure in find_figures(cell.text)):
                yield table, cell


def _headings(table: Table, cell: Cell) -> tuple[str, ...]:
    own = ", ".join(filter(None, (*cell.row[-1:], *cell.column)))
    return tuple(dict.fromkeys(filter(None, (*table.headings, table.caption, *cell.row[:-1], own))))
