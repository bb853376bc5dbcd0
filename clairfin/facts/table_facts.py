"""The Facts of a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clairfin.documents.model import Cell, Table
from clairfin.documents.tables.phrases import CHANGE
from clairfin.facts.columns import is_relative
from clairfin.facts.dating import Dating
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Exhibit, Fact, Line
from clairfin.facts.table_periods import TablePeriods
from clairfin.facts.undated_labels import timeless, without_basis
from clairfin.finance.period_parser import find_periods, period_of
from clairfin.finance.periods import Period
from clairfin.finance.units import RATE_SCALES

LONGEST_NOTES = 600


def table_exhibit(table: Table) -> Exhibit:
    title = " ; ".join(filter(None, [table.caption, table.stub, _banner(table.cells)]))
    notes = " ".join(table.notes)[:LONGEST_NOTES]
    return Exhibit(table.place.page, title, table.headings, notes, table.statement, table.confidence)


def table_lines(table: Table, periods: TablePeriods) -> list[Line]:
    return gathered(_each_cell(table, periods)) if table.agreed else []


def gathered(singles: Iterable[Line]) -> list[Line]:
    """Lines of one Fact each, joined by their labels. A period that comes again starts another line."""
    namesakes: dict[object, list[tuple[Line, dict[object, Fact]]]] = {}
    for single in singles:
        fact = single.facts[0]
        when = (fact.period, fact.basis)
        labels = (single.above, single.own, single.across, fact.unit.scale in RATE_SCALES)
        lines = namesakes.setdefault(labels, [])
        if lines and when not in lines[-1][1]:
            lines[-1][1][when] = fact
        else:
            lines.append((single, {when: fact}))
    return [replace(line, facts=tuple(held.values())) for each in namesakes.values() for line, held in each]


def _each_cell(table: Table, periods: TablePeriods) -> Iterator[Line]:
    cells = [cell for cell in table.cells if cell.value is not None and not cell.disputed]
    closing, remarks, banner = _closing_totals(cells), _remarks(table.cells), _banner(table.cells)
    for cell, dating in zip(cells, periods.of(table, cells), strict=True):
        dated = cell.period is not None
        across = _across(cell.column[1:] if banner else cell.column, cell.period, dating)
        block, whole = closing.get(cell.row_index, (-1, ""))
        yield Line(
            table.id,
            (_fact(table, cell, dating),),
            own=timeless(cell.row[-1:], dated and not _is_dated(cell.column)),
            above=timeless(cell.row[:-1], dated),
            across=without_basis(across) if cell.status != "actual" or "ctual" in across else across,
            whole=whole,
            remarks=remarks.get(cell.row_index, ""),
            position=cell.row_index,
            block=block,
            total=cell.total,
        )


def _fact(table: Table, cell: Cell, dating: Dating) -> Fact:
    assert cell.value is not None
    return Fact(
        cell_id("", table.id, cell),
        cell.value,
        cell.unit,
        period=dating.period,
        implied=dating.implied,
        dated_by=dating.source,
        basis=cell.status,
        base=dating.base,
        as_of=dating.as_of,
    )


def _across(header: Sequence[str], printed: Period | None, dating: Dating) -> str:
    """Without its years, "2024 vs. 2023" must still say that it is a change. "Prior year" says only when."""
    if dating.base and dating.period:
        words = timeless(header)
        return words if CHANGE.search(words) else f"Change {words}".strip()
    if printed and not printed.month and header and (made := period_of(header[-1:])) and made.day:
        # A day that is not the figure's own tells one forecast from another.
        return " ; ".join(filter(None, [timeless(header[:-1]), header[-1]]))
    return timeless([part for part in header if not (dating.period and is_relative(part))], bool(printed))


def _is_dated(column: Sequence[str]) -> bool:
    """Under a dated column, a year in a row's label is a part of its name, as in "Notes due 2027"."""
    return any(found.period.year for part in column for found in find_periods(part))


def _banner(cells: Sequence[Cell]) -> str:
    """A header over all the columns, which is a title and tells no column from another."""
    columns = {cell.column for cell in cells}
    tops = {column[0] if len(column) > 1 else "" for column in columns}
    top = tops.pop() if len(tops) == 1 and len(columns) > 1 else ""
    return "" if find_periods(top) else top


def _remarks(cells: Sequence[Cell]) -> dict[int, str]:
    remarks: dict[int, str] = {}
    for cell in cells:
        if cell.value is None and any(map(str.isalpha, cell.text)):
            remarks[cell.row_index] = f"{remarks.get(cell.row_index, '')} {cell.text}"[:LONGEST_NOTES]
    return remarks


def _closing_totals(cells: Sequence[Cell]) -> dict[int, tuple[int, str]]:
    """For each row, the index and label of the first total below it, in its section or one around that."""
    closing: dict[int, tuple[int, str]] = {}
    totals: list[Cell] = []
    for index, cell in sorted({cell.row_index: cell for cell in cells}.items(), reverse=True):
        around = (total for total in reversed(totals) if cell.row[: len(total.row) - 1] == total.row[:-1])
        if total := next(around, None):
            closing[index] = (total.row_index, timeless(total.row[-1:]))
        totals += [cell] * cell.total
    return closing
