"""Gives a Document's cells the scales of their Facts."""

from dataclasses import replace

from clairfin.documents.model import Document
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Facts


def with_scales_of(document: Document, facts: Facts) -> Document:
    """The document with the scales that flowed to its cells, for those who read its tables whole."""
    units = {id: fact.unit for id, fact in facts.by_id.items() if fact.scaled_by != "own"}
    touched = {id.split("/")[1] for id in units}
    tables = list(document.tables)
    for index, table in enumerate(tables):
        if table.id in touched:
            flowed = ((cell, units.get(cell_id("", table.id, cell), cell.unit)) for cell in table.cells)
            cells = (cell if unit == cell.unit else replace(cell, unit=unit) for cell, unit in flowed)
            tables[index] = replace(table, cells=tuple(cells))
    return replace(document, tables=tuple(tables))
