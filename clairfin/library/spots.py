"""Finds a citation again in its document: the table, chart or passage, and the part of it that is cited."""

import re
from collections import defaultdict
from dataclasses import dataclass

from clairfin.documents.model import Box, Cell, Chart, Document, Passage, Place, Table
from clairfin.library.copying import items_of_kind
from clairfin.state.evidence import Citation

_POSITION = re.compile(r"[^/]+/([ptc]\d+)/(\w+)/(-?\d{1,9})")
_KINDS = {"table": "t", "chart": "c", "text": "p"}


@dataclass(frozen=True)
class InTable:
    table: Table
    row: int
    cell: Cell | None = None
    """None where a row or its label is cited."""

    def rows(self) -> dict[int, list[Cell]]:
        """Those under the same headers as the cited one, in order. A table may start again under others."""
        rows = defaultdict[int, list[Cell]](list, {label.row_index: [] for label in self.table.labels})
        for cell in self.table.cells:
            rows[cell.row_index].append(cell)
        runs: list[dict[int, list[Cell]]] = [{}]
        headers: dict[int, set[tuple[str, ...]]] = {}
        for index, cells in sorted(rows.items()):
            known = [
                cell.column in headers[cell.column_index] for cell in cells if cell.column_index in headers
            ]
            if known and not any(known):
                runs.append({})
                headers = {}
            runs[-1][index] = cells
            for cell in cells:
                headers.setdefault(cell.column_index, set()).add(cell.column)
        return next((run for run in runs if self.row in run), runs[0])


@dataclass(frozen=True)
class InPassage:
    passage: Passage
    start: int


Spot = InTable | InPassage | Chart


def spot_of(citation: Citation, document: Document) -> Spot | None:
    """Its id is only a hint, since a file that was read again may be numbered differently."""
    named = _POSITION.match(citation.id)
    id, kind, number = (named[1], named[2], int(named[3])) if named else ("", "", 0)
    for item in sorted(items_of_kind(document, _KINDS[citation.modality]), key=lambda item: item.id != id):
        if isinstance(item, Passage):
            spot: Spot | None = _in_passage(citation, item, number)
        elif isinstance(item, Table):
            spot = _in_table(citation, item, number if kind == "at" and item.id == id else None)
        else:
            places = (item.place, *(point.place for series in item.series for point in series.points))
            spot = (
                item if item.title == citation.context and any(is_at(citation, p) for p in places) else None
            )
        if spot:
            return spot
    return None


def is_at(citation: Citation, place: Place) -> bool:
    box = list(place.box) if place.box else None
    return (citation.page, citation.bbox, citation.locator) == (place.page, box, place.locator)


def _in_passage(citation: Citation, passage: Passage, offset: int) -> InPassage | None:
    quote, text = citation.quote, passage.text
    start = offset if text.startswith(quote, offset) else text.find(quote)
    found = start >= 0 and is_at(citation, passage.place_of(start, start + len(quote)))
    return InPassage(passage, start) if found else None


def _in_table(citation: Citation, table: Table, row: int | None) -> InTable | None:
    """`row` is that of a search's result, which is a whole row or the headers."""
    if row is not None:
        return InTable(table, row) if table.caption == citation.context else None
    for cell in table.cells:
        if cell.text == citation.quote and is_at(citation, cell.place):
            return InTable(table, cell.row_index, cell)
    # A row is cited with its label first, and in one box with it.
    for label in table.labels:
        box, own = label.place.box, citation.bbox
        within = box and own and label.place.page == citation.page and Box(*own).holds(box)
        if citation.quote.startswith(label.text) and (within or is_at(citation, label.place)):
            return InTable(table, label.row_index)
    return None
