"""A table as rows against periods, with one column for each period: the group's own total."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import mode
from typing import NamedTuple

from clairfin.documents.model import Cell, Table
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Fact, Facts
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.spans import Span, span_of
from clairfin.finance.units import RATE_SCALES, Unit

_NO_AMOUNTS = re.compile(r"(?i)\b(?:notes?|schedules?|changes?|variance|pro ?forma|ref)\b(?!\W*\d)|%")
_PARENTS = re.compile(r"(?i)\b(?:parent|company|stand-?alone|separate|bank)\b")
_GROUPS = re.compile(r"(?i)\b(?:group|consolidated)\b")
_WHOLE = re.compile(r"(?i)\b(?:total|(?:re(?:stat|vis)|as adjust)ed)\b")


class Printed(NamedTuple):
    fact: Fact
    value: Decimal
    """In the printed scale. What a workbook stores, where it shows less."""

    @property
    def step(self) -> Decimal:
        """The worth of its last printed digit."""
        return Decimal(1).scaleb(min(int(self.fact.value.as_tuple().exponent), 0))


@dataclass(frozen=True)
class SheetRow:
    path: tuple[str, ...]
    total: bool
    figures: tuple[Printed | None, ...]

    @property
    def label(self) -> str:
        return self.path[-1] if self.path else ""

    @property
    def is_an_amount(self) -> bool:
        units = [each.fact.unit for each in self.figures if each]
        return any(not unit.measure and unit.scale not in RATE_SCALES for unit in units)

    @property
    def values(self) -> list[Decimal]:
        return [each.value if each else Decimal(0) for each in self.figures]


@dataclass(frozen=True)
class Sheet:
    tables: tuple[Table, ...]
    spans: tuple[Span, ...]
    rows: tuple[SheetRow, ...]
    unit: Unit
    """That of its amounts."""
    left_out: tuple[str, ...] = ()
    """The headers of columns of amounts that could not be dated, or told from another of their period."""

    def continued_by(self, other: "Sheet") -> "Sheet | None":
        """None if the other is not for the same dates."""
        ends, others = ([span.end for span in each.spans] for each in (self, other))
        if ends != others and set(self.spans) != set(other.spans):
            return None
        order = range(len(ends)) if ends == others else [other.spans.index(span) for span in self.spans]
        rows = (replace(row, figures=tuple(row.figures[at] for at in order)) for row in other.rows)
        return replace(self, tables=self.tables + other.tables, rows=(*self.rows, *rows))


@dataclass
class _Column:
    header: str
    span: Span
    unit: Unit
    figures: dict[int, Printed]


def sheet_of(table: Table, facts: Facts, calendar: FiscalCalendar) -> Sheet | None:
    columns = _columns(table, facts, calendar)
    by_span = defaultdict[Span, list[_Column]](list)
    for column in columns:
        by_span[column.span].append(column)
    currency = columns and mode(column.unit.currency for column in columns)
    usual = {_undated(each[0].header) for each in by_span.values() if not each[1:]}
    # Among whole periods, a column with only a date is for a part of one, such as a predecessor's.
    is_of_flows = table.statement in ("income", "cash_flow") and any(span.start for span in by_span)
    dated = (span for span in by_span if span.end and (span.start or not is_of_flows))
    chosen = {span: _the_groups(by_span[span], currency or "", usual) for span in dated}
    kept = [column for column in chosen.values() if column]
    if not kept:
        return None
    labelled: dict[int, Cell] = {cell.row_index: cell for cell in table.cells}
    rows = (
        SheetRow(cell.row, cell.total, tuple(column.figures.get(at) for column in kept))
        for at, cell in sorted(labelled.items())
    )
    return Sheet(
        (table,),
        tuple(column.span for column in kept),
        tuple(row for row in rows if any(row.figures)),
        mode(column.unit for column in kept),
        tuple(column.header for column in columns if not chosen.get(column.span)),
    )


def _columns(table: Table, facts: Facts, calendar: FiscalCalendar) -> list[_Column]:
    printed, headers = defaultdict[int, dict[int, Printed]](dict), dict[int, str]()
    for cell in table.cells:
        if fact := facts.by_id.get(cell_id("", table.id, cell)):
            printed[cell.column_index][cell.row_index] = Printed(fact, cell.stored or fact.value)
            headers.setdefault(cell.column_index, " ".join(cell.column))
    columns: list[_Column] = []
    for at, figures in sorted(printed.items()):
        held = [each.fact for each in figures.values()]
        unit = mode([fact.unit for fact in held if not fact.unit.measure] or [held[0].unit])
        if unit.scale in RATE_SCALES or (_NO_AMOUNTS.search(headers[at]) and not unit.currency):
            continue
        span = mode(span_of(fact.period, calendar) for fact in held)
        last = columns[-1] if columns else None
        # Some statements set their subtotals in a column of their own, beside the terms.
        if last and last.span == span and len(last.figures.keys() & figures) <= 1 < len(figures):
            last.figures |= figures
        else:
            columns.append(_Column(headers[at], span, unit, figures))
    return columns


def _undated(header: str) -> str:
    return re.sub(r"\d", "", header)


def _the_groups(columns: Sequence[_Column], currency: str, usual: set[str]) -> _Column | None:
    """Of those for one period. Others may be the parent's, a translation, a part or a percentage.

    `usual` has the headers of the periods that have only one column.
    """
    most = max(len(column.figures) for column in columns)
    for is_meant in (
        lambda column: 2 * len(column.figures) > most,
        lambda column: not _NO_AMOUNTS.search(column.header),
        lambda column: _GROUPS.search(column.header) and not _PARENTS.search(column.header),
        lambda column: not _PARENTS.search(column.header),
        lambda column: column.unit.currency == currency,
        lambda column: _WHOLE.search(column.header),
        lambda column: _undated(column.header) in usual,
    ):
        columns = list(filter(is_meant, columns)) or columns
    if len(columns) == 1:
        return columns[0]
    return next((column for column in columns if _adds_up_the_others(column, columns)), None)


def _adds_up_the_others(total: _Column, columns: Sequence[_Column]) -> bool:
    others = [column for column in columns if column is not total]
    holding = sum(
        figure.value == sum(other.figures[at].value for other in others if at in other.figures)
        for at, figure in total.figures.items()
    )
    return len(others) > 1 and 2 * holding > len(total.figures)
