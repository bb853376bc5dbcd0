"""Dates that lost their format, and stand as a count of days: 45657 for December 31, 2024."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from clairfin.documents.formats.regions import is_amount
from clairfin.documents.model import Problem
from clairfin.documents.tables.phrases import is_unit, names_year
from clairfin.documents.tables.raw_grid import GridCell
from clairfin.finance.periods import MONTH_NAMES

_SERIAL = re.compile(r"(2[5-9]|[3-5]\d),?(\d{3})(?:[.,]\d+)?")
"""From 1968 to 2064."""
_NAMES_DAYS = re.compile(
    r"(?:[a-z]+ ){0,3}(?:(?<!to )date|end(?:ed|ing)(?: on)?|as (?:at|of))|(?:(?:fiscal|financial) )?"
    r"(?:period|week|month|quarter|year) end|datetime|timestamp"
)
_NAMES_PERIODS = re.compile(
    r"(?:(?:fiscal|financial|reporting) )?(?:period|day|week|month|quarter|year|fy)s?|time"
)


class _Run(NamedTuple):
    """Numbers of that size, one after another in a row or a column."""

    cells: list[GridCell]
    head: str
    """The text before them."""
    leads: bool
    """Whether they stand where a table's headers or labels do."""
    across: bool


def with_serial_dates(
    cells: list[GridCell], problems: list[Problem], *, date1904: bool | None = None
) -> list[GridCell]:
    """Puts those that are certain in words, and names the others. A CSV does not say how it counts days."""
    if not any(_SERIAL.fullmatch(cell.text) for cell in cells):
        return cells
    epoch = MAC_EPOCH if date1904 else WINDOWS_EPOCH
    dates: dict[tuple[int, int], str] = {}
    for run in (*_across(cells), *_down(cells)):
        other_system = date1904 is None and _bound_months(run, MAC_EPOCH) and not _bound_months(run, epoch)
        if _are_dates(run, epoch) and not other_system:
            days = ((cell, _day(cell, epoch)) for cell in run.cells)
            dates |= {(c.row, c.column): f"{MONTH_NAMES[d.month - 1]} {d.day}, {d.year}" for c, d in days}
        elif run.leads and len(run.cells) > 1 and (other_system or run.across or not run.head):
            first = run.cells[0]
            message = (
                f"Numbers such as {first.text} at {first.place.locator} stand where dates would, and nothing "
                "settles which days they are. If they are Excel's serial numbers, format them as dates."
            )
            problems.append(Problem(None, message))
    return [
        replace(cell, text=dates[cell.row, cell.column], stored=None)
        if (cell.row, cell.column) in dates
        else cell
        for cell in cells
    ]


def _day(cell: GridCell, epoch: datetime) -> datetime:
    return epoch + timedelta(int(_SERIAL.sub(r"\1\2", cell.text)))


def _bound_months(run: _Run, epoch: datetime) -> bool:
    """Whether all are the last days of months, or all the first, as amounts almost never are."""
    days = {_day(cell, epoch) for cell in run.cells}
    return len(days) > 1 and any(all((day + timedelta(step)).day == 1 for day in days) for step in (0, 1))


def _are_dates(run: _Run, epoch: datetime) -> bool:
    head = re.sub(r"[\W_]+", " ", re.sub(r"\(.*\)", "", run.head)).strip().lower()
    if _NAMES_DAYS.fullmatch(head) and (run.leads or head.endswith(("date", "ended"))):
        return True
    if _NAMES_DAYS.fullmatch(head) or _NAMES_PERIODS.fullmatch(head):
        return run.leads or _bound_months(run, epoch)
    return (run.leads or not head or is_unit(run.head)) and _bound_months(run, epoch)


def _across(cells: list[GridCell]) -> Iterator[_Run]:
    rows = [list(row) for _, row in groupby(cells, lambda cell: cell.row)]
    leads = True
    for index, row in enumerate(rows):
        amounts = [cell for cell in row if is_amount(cell)]
        if amounts and all(_SERIAL.fullmatch(cell.text) for cell in amounts):
            head = row[0].text if row[0] is not amounts[0] else ""
            if head or len(amounts) > 1:
                yield _Run(amounts, head, leads and index + 1 < len(rows), True)
        # Right under a row of several cells, the table has its header already.
        headed = len(row) > 1 and row[0].row + 1 == rows[min(index + 1, len(rows) - 1)][0].row
        leads = leads and not (amounts or headed or any(names_year(cell.text) for cell in row[1:]))


def _down(cells: list[GridCell]) -> Iterator[_Run]:
    columns: dict[int, list[GridCell]] = defaultdict(list)
    for cell in cells:
        columns[cell.column].append(cell)
    for number, column in columns.items():
        head = ""
        for amounts, group in groupby(column, is_amount):
            run = list(group)
            if amounts and all(_SERIAL.fullmatch(cell.text) for cell in run):
                yield _Run(run, head, number == min(columns), False)
            head = run[-1].text
