"""A citation among what surrounds it, as plain text from the stored Document: its table, chart or passage."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from clairfin.documents.model import Cell, Chart, Document, Table
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Facts, Source
from clairfin.finance.quantities import unit_name
from clairfin.library.spots import InPassage, InTable, Spot
from clairfin.state.evidence import Citation
from clairfin.state.record import Json

Item = TypeVar("Item")
Column = tuple[int, tuple[str, ...]]

IN_DOUBT = "?"
_UNIT_FROM: dict[Source, str] = {
    "tag": "its XBRL tag",
    "text": "the text around the table",
    "section": "the section's heading",
    "table before": "the table before",
    "note": "the note that sets the report's units",
    "twin": "the same figure elsewhere",
    "document": "the report's profile",
}


class Reach(NamedTuple):
    """How much is shown on each side of what is cited."""

    rows: int
    columns: int
    passages: int


def surroundings(citation: Citation, spot: Spot, document: Document, facts: Facts, reach: Reach) -> Json:
    if isinstance(spot, InPassage):
        return _passage(citation, spot, document, reach)
    if isinstance(spot, InTable):
        return _table(spot, reach) | {"unit": _unit(spot, facts)}
    return _chart(citation, spot, reach)


def _around(items: Sequence[Item], at: int, reach: int) -> Sequence[Item]:
    start = max(min(at - reach, len(items) - 2 * reach - 1), 0)
    return items[start : start + 2 * reach + 1]


def _passage(citation: Citation, spot: InPassage, document: Document, reach: Reach) -> Json:
    """A neighbour is on the same slide, with no table between."""
    own, at, end = spot.passage, int(spot.passage.id[1:]), spot.start + len(citation.quote)
    breaks = [table.passages_before for table in document.tables]
    first = max(0, at - reach.passages, *(each for each in breaks if each <= at))
    last = min([at + reach.passages + 1, *(each for each in breaks if each > at)])
    before, after = (
        [
            {"text": each.text, "heading": each.kind == "heading"}
            for each in passages
            if each.kind != "cell" and each.place.page == own.place.page
        ]
        for passages in (document.passages[first:at], document.passages[at + 1 : last])
    )
    parts = [own.text[: spot.start], citation.quote, own.text[end:]]
    return {"kind": "passage", "headings": own.headings, "before": before, "parts": parts, "after": after}


def _table(spot: InTable, reach: Reach) -> Json:
    table, rows = spot.table, spot.rows()
    indexes = _around(list(rows), list(rows).index(spot.row) if spot.row in rows else 0, reach.rows)
    every = sorted({_column(cell) for index in indexes for cell in rows[index]})
    columns = _around(every, every.index(_column(spot.cell)) if spot.cell else 0, reach.columns)
    labels = {label.row_index: label.path for label in table.labels}
    shown = [
        {
            "path": rows[index][0].row if rows[index] else labels[index],
            "cells": _texts(table, rows[index], columns, spot.cell),
        }
        for index in indexes
    ]
    whole = len(indexes) == len({*labels, *(cell.row_index for cell in table.cells)}) and columns == every
    return {
        "kind": "table",
        "headings": table.headings,
        "title": table.caption,
        "stub": table.stub,
        "headers": _headers([path for _, path in columns]),
        "rows": shown,
        "row": indexes.index(spot.row) if spot.row in rows else None,
        "column": columns.index(_column(spot.cell)) if spot.cell else None,
        "notes": [*table.notes, *["Only the part of the table around the citation is shown."] * (not whole)],
    }


def _column(cell: Cell) -> Column:
    return cell.column_index, cell.column


def _texts(table: Table, cells: list[Cell], columns: Sequence[Column], cited: Cell | None) -> list[str]:
    """A figure whose reading is in doubt is shown no more than it is cited."""
    texts = {_column(cell): cell.text if table.agreed and not cell.disputed else IN_DOUBT for cell in cells}
    if cited in cells:
        texts[_column(cited)] = cited.text
    return [texts.get(column, "") for column in columns]


def _headers(paths: Sequence[tuple[str, ...]]) -> list[list[Json]]:
    """A row for each level. Columns that agree down to a level share its cell."""
    depth = max(map(len, paths), default=0)
    padded = [("",) * (depth - len(path)) + path for path in paths]
    return [
        [
            {"text": above[-1], "span": len(list(alike))}
            for above, alike in groupby(path[: level + 1] for path in padded)
        ]
        for level in range(depth)
    ]


def _unit(spot: InTable, facts: Facts) -> str:
    fact = spot.cell and facts.by_id.get(cell_id("", spot.table.id, spot.cell))
    if not fact:
        return ""
    source = _UNIT_FROM.get(fact.scaled_by)
    return f"Unit: {unit_name(fact.unit)}" + (f", from {source}" if source else "")


def _chart(citation: Citation, chart: Chart, reach: Reach) -> Json:
    """Its data, with a column for each series. A category that comes again has a row of its own."""
    rows: dict[tuple[str, int], list[str]] = {}
    cited: tuple[str, int] | None = None
    column = None
    for at, series in enumerate(chart.series):
        seen = Counter[str]()
        for number, point in enumerate(series.points):
            seen[point.label] += 1
            key = point.label, seen[point.label]
            rows.setdefault(key, [""] * len(chart.series))[at] = point.printed or f"{point.value:,f}"
            if citation.id.endswith(f"/point/{at}.{number}") and citation.column == [point.label]:
                cited, column = key, at
    keys = _around(list(rows), list(rows).index(cited) if cited else 0, reach.rows)
    unit = unit_name(chart.series[column].unit) if column is not None else ""
    return {
        "kind": "table",
        "headings": chart.headings,
        "title": chart.title,
        "unit": unit and f"Unit: {unit}",
        "stub": "",
        "headers": [[{"text": series.name, "span": 1} for series in chart.series]],
        "rows": [{"path": key[:1], "cells": rows[key]} for key in keys],
        "row": keys.index(cited) if cited else None,
        "column": column,
        "notes": [*chart.notes, "This is the data of a chart."],
    }
