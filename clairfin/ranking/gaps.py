"""What a reading leaves out: a period that its parts do not make, or a member of a series with no figure."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clairfin.documents.model import Cell, Table
from clairfin.documents.nils import is_dash, is_placeholder
from clairfin.documents.tables.phrases import is_period
from clairfin.facts.dating import is_for
from clairfin.facts.ids import cell_id
from clairfin.facts.undated_labels import timeless
from clairfin.finance.accrual import nature_of
from clairfin.finance.members import adds_up
from clairfin.finance.parts import Stretch
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.library.copying import item_at
from clairfin.query.model import Operand, Query
from clairfin.ranking.binding import Rankers
from clairfin.ranking.catalogue import Catalogue
from clairfin.ranking.readings import Worked
from clairfin.ranking.series import NAMES_A_WHOLE, Series
from clairfin.ranking.whole_periods import (
    PLANNED,
    REPEATED,
    RUNNING,
    cover,
    is_shorter,
    is_within,
    length_asked,
    on_basis,
    stretch_for,
)

MOST_NAMED = 3
FULLY_COVERED, MOSTLY_COVERED, UNASKED = 0.7, 0.6, 0.3
BLANKS_LEFT_OUT = "What the table gives no figure for is left out."
OTHER_LENGTH = "The table gives it for periods of another length than the one asked for."
_YEAR_AND_MONTH = re.compile(r"(?<![\w/-])(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])(?![\w/-])")
_NEEDS_ALL = re.compile("sum|average|count")


def with_gaps(reading: Worked, question: str, rankers: Rankers) -> Worked:
    """The reading with what stops it, or else with a sentence on the blank cells that it passes over."""
    query, operation = reading.query, reading.query.operation
    causes = [each.whole.obstacle for each in reading.candidates if each.whole]
    if causes and (label := _month_or_years(question, reading)):
        causes.insert(0, f"“{label}” may be a month or a run of years. Write it out.")
    # A list of what there is can do without a figure. A choice among them cannot.
    only_lists = query.form in ("select", "figure", "list", "trend") and isinstance(query.results[0], Operand)
    for operand, series in ((each, found) for each, found in reading.binding.items() if each.spread):
        catalogue = rankers.of(series[0].document).catalogue
        if operand.spread == "periods":
            causes.append(_uneven(operand, series, operation, catalogue))
        missing = dict(_missing(operand, series, catalogue)) if series[0].modality == "table" else {}
        # Members that add up to their total leave no room for another.
        if reading.total and adds_up([each.fact.quantity for each in series], reading.total.fact.quantity):
            continue
        if missing and not only_lists and (any(missing.values()) or _NEEDS_ALL.match(operation)):
            causes.append(
                f"The table has no figure for {_listed(list(missing))}, and the answer depends on it."
            )
        elif missing:
            query = replace(query, assumption=BLANKS_LEFT_OUT)
    return replace(reading, query=query, obstacle=next(filter(None, causes), ""))


def _month_or_years(question: str, reading: Worked) -> str:
    """Asked of a table of months, "2011-12" is as likely December as a fiscal year."""
    months = {found.period.label for found in find_periods(question) if found.period.month}
    periods = (fact.period for each in reading.candidates for fact in each.cited)
    by_calendar = any(period and period.month and not period.fiscal for period in periods)
    return next(
        (each for each in _YEAR_AND_MONTH.findall(question) if by_calendar and each not in months), ""
    )


def one_of_several(reading: Worked, rankers: Rankers) -> str:
    """A sheet's figure for one region is not the figure that was asked for with no region."""
    for operand, (found, *_) in reading.binding.items():
        catalogue, line = rankers.of(found.document).catalogue, found.line
        by_column = (
            found.rating["across covers"] > FULLY_COVERED and found.rating["own is nearly asked"] < UNASKED
        )
        if (
            operand.spread == "members"
            or catalogue.document.pages
            or line.total
            or not (by_column and line.own)
        ):
            continue
        lines = (catalogue.lines[at] for at in catalogue.by_item[line.item])
        names = dict.fromkeys(e.own for e in lines if (e.above, e.across) == (line.above, line.across))
        measured = any(
            nature_of([name], Unit()) or NAMES_A_WHOLE.search(name) or is_period(name) for name in names
        )
        if len(names) > 1 and not measured and nature_of([line.across], Unit()):
            return f"The table gives it for each of {_listed(list(names))}. Name one, or ask for their sum."
    return ""


def unknown_figure(query: Query, rankers: Rankers) -> str:
    """What the table prints in place of a figure that is asked for, if it marks one as unknown."""
    for operand in query.operands():
        best, asked = next(iter(rankers.candidates(operand)), None), operand.when.period
        if not (best and asked and best.modality == "table" and best.rating["ruled out"]):
            continue
        catalogue = rankers.of(best.document).catalogue
        table, (own,) = _cells((best,), catalogue)
        for cell in table.cells if best.rating["labels nearly covers"] > MOSTLY_COVERED else ():
            beside = cell.row_index == own.row_index or cell.column_index == own.column_index
            timely = beside and cell.period and is_for(asked, cell.period, (), catalogue.calendar, False)
            if timely and cell.value is None and is_placeholder(cell.text):
                return f"The table gives no figure for {asked.label}: it prints “{cell.text}”."
    return ""


def _cells(series: Series, catalogue: Catalogue) -> tuple[Table, list[Cell]]:
    table = item_at(catalogue.document.tables, series[0].line.item)
    ids = {each.fact.id for each in series}
    return table, [cell for cell in table.cells if cell_id("", table.id, cell) in ids]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + " and others" * (len(names) > MOST_NAMED)


def _uneven(operand: Operand, series: Series, operation: str, catalogue: Catalogue) -> str:
    """Why the days, months or quarters of a series cannot be ranked or added as they stand."""
    fact, period, months = series[-1].fact, operand.when.period, length_asked(operand)
    if (part := fact.part) is None:
        return ""
    in_flows = part.nature in ("flow", "") and not part.running
    if months and (is_shorter(part, months) or (in_flows and not is_shorter(part, months + 1))):
        return OTHER_LENGTH
    if part.running:
        return RUNNING
    facts = on_basis(catalogue.series_of(series[-1].line), operand.basis)
    last, first = (
        each and stretch_for(each, fact, catalogue.calendar)
        for each in (period, operand.when.since or period)
    )
    days = last._replace(first=first.first) if last and first else None
    inside = [pair for pair in facts if days is None or pair[1].lies_in(days)]
    if len({each for _, each in inside}) < len(inside):
        return REPEATED
    if not (inside and operation.startswith(("sum", "average")) and in_flows) or part.step == "irregular":
        return ""
    return cover(days or Stretch(inside[0][1].first, inside[-1][1].last), inside)[1]


def _missing(operand: Operand, series: Series, catalogue: Catalogue) -> Iterator[tuple[str, bool]]:
    """The name of each place in the series that has no figure, and whether it is marked as unknown."""
    table, members = _cells(series, catalogue)
    first = members[0]
    across = all(cell.row_index == first.row_index for cell in members)
    for peer, own in _places_without_figures(table, members, across):
        # Among percentages, a dash is what a blank is elsewhere: a sector that a fund does not hold.
        marked = own is not None and not (is_dash(own.text) and first.unit.scale in RATE_SCALES)
        if operand.spread == "periods":
            if peer.period and _is_in_time(peer, members, operand, across, catalogue.calendar):
                yield peer.period.label, marked
        elif _is_a_member(peer, members, table, across):
            yield (peer.column if across else peer.row)[-1], marked


def _places_without_figures(
    table: Table, members: list[Cell], across: bool
) -> Iterator[tuple[Cell, Cell | None]]:
    """Along the members' row or column: a cell that shows what each place is for, and its own if any."""

    def place(cell: Cell) -> tuple[int, int]:
        return (cell.row_index, cell.column_index) if across else (cell.column_index, cell.row_index)

    lines = {place(cell)[0] for cell in members}
    if len(lines) > 1:
        return
    own = {place(cell)[1]: cell for cell in table.cells if place(cell)[0] in lines}
    yield from ((cell, cell) for cell in own.values() if cell.value is None and is_placeholder(cell.text))
    others = {place(cell)[1]: cell for cell in table.cells if cell.value is not None}
    yield from ((cell, None) for at, cell in others.items() if at not in own)


def _is_in_time(
    peer: Cell, members: list[Cell], operand: Operand, across: bool, calendar: FiscalCalendar
) -> bool:
    period, model, when = peer.period, members[0], operand.when
    if period is None or model.period is None or period.months != model.period.months:
        return False
    labels = [timeless(cell.column if across else cell.row) for cell in (peer, model)]
    if labels[0] != labels[1] or period in {cell.period for cell in members}:
        return False
    if peer.status in PLANNED and not (when.period or operand.basis):
        return False
    return is_within(period, when, calendar)


def _is_a_member(peer: Cell, members: list[Cell], table: Table, across: bool) -> bool:
    """It is labelled as they are, and no total stands between it and them."""
    path = peer.column if across else peer.row
    paths = {(cell.column if across else cell.row)[:-1] for cell in members}
    if not path or path[:-1] not in paths or NAMES_A_WHOLE.search(path[-1]) or is_period(path[-1]):
        return False
    if across:
        return peer.period == members[0].period
    nearest = min((cell.row_index for cell in members), key=lambda row: abs(row - peer.row_index))
    low, high = sorted((nearest, peer.row_index))
    return not any(cell.total and low <= cell.row_index <= high for cell in table.cells)
