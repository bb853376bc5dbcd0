"""What was read from a file, as JSON-plain records and as CSV tables."""

import csv
import glob
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from clairfin.documents.model import Cell, Chart, Document, Passage, Place, Point, Table
from clairfin.errors import InputError
from clairfin.exports.kinds import TABLE
from clairfin.exports.saving import Output
from clairfin.exports.views import PATH_JOINT
from clairfin.facts.ids import cell_id, point_id
from clairfin.facts.making import facts_of
from clairfin.facts.model import Fact, Facts
from clairfin.finance.figures import parse_figure
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.spans import span_of
from clairfin.library.own_files import is_named_as_a_table

Record = dict[str, Any]


def document_record(document: Document) -> Record:
    """A figure has its Fact's unit and period, which are what an answer would give it."""
    profile, facts = document.profile, facts_of(document)
    calendar = profile.calendar
    return {
        "pages": document.pages,
        "profile": {
            "title": profile.title,
            "issuer": profile.issuer,
            "kind": profile.kind,
            **_period(facts.period, calendar),
            "fiscal_year": _fields(calendar, "end_month end_day named_for_start"),
            "currency": profile.currency,
            "scale": profile.scale,
        },
        "page_labels": document.page_labels,
        "passages": [_passage(passage) for passage in document.passages],
        "tables": [_table(table, facts, calendar) for table in document.tables],
        "charts": [_chart(chart, facts, calendar) for chart in document.charts],
        "problems": [asdict(problem) for problem in document.problems],
    }


def _place(place: Place) -> Record:
    return {"page": place.page, "bbox": place.box and list(place.box), "locator": place.locator}


def _fields(item: object, names: str) -> Record:
    return {name: getattr(item, name) for name in names.split()}


def _period(period: Period | None, calendar: FiscalCalendar, as_of: Period | None = None) -> Record:
    start, end = (day and day.isoformat() for day in span_of(as_of or period, calendar))
    return {"period": period and period.label, "period_start": start, "period_end": end}


def _number(value: Decimal | None) -> int | float | None:
    if value is None:
        return None
    return int(value) if value == value.to_integral_value() else float(value)


def _passage(passage: Passage) -> Record:
    return _fields(passage, "id kind text headings origin overleaf") | _place(passage.place)


def _table(table: Table, facts: Facts, calendar: FiscalCalendar) -> Record:
    record = _fields(table, "id caption stub headings notes statement confidence agreed origin")
    cells = [_cell(cell, facts.by_id.get(cell_id("", table.id, cell)), calendar) for cell in table.cells]
    return record | _place(table.place) | {"cells": cells}


def _cell(cell: Cell, fact: Fact | None, calendar: FiscalCalendar) -> Record:
    return {
        **_place(cell.place),
        **_fields(cell, "text row column row_index column_index"),
        "value": _number(cell.value),
        "stored": _number(cell.stored),
        **_fields((fact or cell).unit, "scale currency measure"),
        **_period((fact or cell).period, calendar, fact.as_of if fact else None),
        **_sources(fact),
        **_fields(cell, "status concept footnotes total disputed"),
    }


def _sources(fact: Fact | None) -> Record:
    return {
        "period_from": fact.dated_by if fact and fact.period else None,
        "scale_from": fact.scaled_by if fact and fact.unit.scale else None,
    }


def _chart(chart: Chart, facts: Facts, calendar: FiscalCalendar) -> Record:
    def points(index: int) -> Iterator[Record]:
        for at, point in enumerate(chart.series[index].points):
            yield _point(point, facts.by_id.get(point_id("", chart.id, index, at)), calendar)

    series = [
        _fields(one, "name mark") | asdict(one.unit) | {"points": list(points(index))}
        for index, one in enumerate(chart.series)
    ]
    return (
        _fields(chart, "id title headings notes unreadable origin") | _place(chart.place) | {"series": series}
    )


def _point(point: Point, fact: Fact | None, calendar: FiscalCalendar) -> Record:
    measured = {"value": _number(point.value), "error": _number(point.error)}
    dated = _period((fact or point).period, calendar)
    return _fields(point, "label printed status") | measured | dated | _place(point.place)


def table_rows(table: Table) -> list[list[str]]:
    """The header, then each row under its label, with cells as printed. A mid-table header is repeated."""
    columns = sorted({cell.column_index for cell in table.cells})
    by_row: dict[int, dict[int, Cell]] = {label.row_index: {} for label in table.labels}
    for cell in table.cells:
        by_row.setdefault(cell.row_index, {})[cell.column_index] = cell
    names = {label.row_index: label.text for label in table.labels}
    rows: list[list[str]] = []
    header: dict[int, tuple[str, ...]] = {}
    for index, cells in sorted(by_row.items()):
        if not header or any(header.get(at, cell.column) != cell.column for at, cell in cells.items()):
            header = {cell.column_index: cell.column for cell in table.cells[::-1] if cell.row_index >= index}
            rows.append([table.stub, *(PATH_JOINT.join(header.get(at, ())) for at in columns)])
        name = names.get(index) or next((cell.row[-1] for cell in cells.values() if cell.row), "")
        rows.append([name, *(cells[at].text if at in cells else "" for at in columns)])
    return rows


def check_table_files(folder: Path, stem: str, force: bool) -> None:
    """Until the document is read its tables are unknown, so every name that one could take is checked."""
    names = glob.glob(f"{glob.escape(stem)}-*.csv", root_dir=folder)  # noqa: PTH207  (Path.glob may raise.)
    for name in sorted(names):
        if re.fullmatch(r"(?:-p\d+)?-t\d+\.csv", name.removeprefix(stem)):
            # A user's "sales-t1.csv", saved by Excel, has the name and the dialect of a table.
            kind = TABLE if is_named_as_a_table(folder / name) else replace(TABLE, recognises=lambda _: False)
            Output(folder / name, kind, force).check()


def write_tables(tables: Iterable[Table], folder: Path, stem: str, force: bool = False) -> list[Path]:
    """One CSV file for each table, with its caption above it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}. Choose another folder.") from error
    written = []
    for table in tables:
        page = f"-p{table.place.page}" if table.place.page else ""
        written.append(folder / f"{stem}{page}-{table.id}.csv")
        Output(written[-1], TABLE, force).save(_table_csv(table))
    return written


def _table_csv(table: Table) -> bytes:
    rows = [[table.caption]] * bool(table.caption) + table_rows(table)
    file = io.StringIO()
    csv.writer(file).writerows([inert(text) for text in row] for row in rows)
    # The byte order mark makes Excel read the file as UTF-8.
    return file.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula. A negative figure or a dash is safe."""
    lead = text.lstrip()[:1]
    signed = lead in ("+", "-") and (not text.strip(" -") or parse_figure(text) is not None)
    return f"'{text}" if lead in ("=", "+", "-", "@") and not signed else text
