"""A spread as plain text: its standard lines with periods across, its checks, and what is missing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from math import ceil

from clairfin.accounts.model import Check
from clairfin.accounts.spread_model import Measure, Money, Spread, SpreadCell, SpreadTable
from clairfin.accounts.spread_periods import Interval, between
from clairfin.exports.answer_text import wrapped
from clairfin.finance.quantities import decimals_of

MOST_COLUMNS, MOST_DECIMALS = 5, 4
RESTATED, DERIVED = "*", "d"
Decimals = dict[Measure, int]


def decimals_in(table: SpreadTable, money: Money) -> Decimals:
    """As many as its figures of each kind need."""
    decimals: Decimals = {"amount": 0, "shares": 0, "per share": 2}
    for cell in (cell for row in table.rows for cell in row.cells.values() if cell.measure in decimals):
        own = min(decimals_of(money.scaled(cell.value, cell.measure)), MOST_DECIMALS)
        decimals[cell.measure] = max(decimals[cell.measure], own)
    return decimals | {"percent": 1, "times": 2}


def figure_text(cell: SpreadCell, money: Money, decimals: Decimals) -> str:
    value = money.scaled(cell.value, cell.measure) * (100 if cell.measure == "percent" else 1)
    rounded = value.quantize(Decimal(1).scaleb(-decimals[cell.measure]), ROUND_HALF_UP)
    return f"{rounded:z,f}" + {"percent": "%", "times": "x"}.get(cell.measure, "")


def units_of(table: SpreadTable, money: Money) -> str:
    measures = {row.measure for row in table.rows}
    parts = [str(money) or "No unit is stated"]
    if money.scale:
        parts += [f"shares in {money.scale}s"] * ("shares" in measures)
        parts += ["figures per share unscaled"] * ("per share" in measures)
    return "; ".join(parts)


def spread_text(spread: Spread, with_tables: bool = True) -> str:
    sources = ", ".join(each.source for each in spread.filings)
    if not spread.tables:
        return wrapped(
            f"No income statement, balance sheet or cash flow statement was found in {sources}.", 0, 0
        )
    lines = [f"{spread.issuer or spread.filings[0].source}: statements spread by clairfin"]
    lines.append(wrapped(f"From {sources}", indent=0))
    for table in spread.tables if with_tables else ():
        lines += _table(table, spread.money) if table.standard else ()
    if checks := [check for filing in spread.filings for check in filing.checks]:
        lines += ["", "Checks", *map(wrapped, _checks(checks, spread.money))]
    if spread.problems:
        lines += ["", "Not established", *map(wrapped, spread.problems)]
    return "\n".join(lines)


def _table(table: SpreadTable, money: Money) -> Iterator[str]:
    """Years stand apart from the shorter periods."""
    for are_years in (True, False):
        periods = [each for each in table.periods if (each.group == "Years") == are_years]
        count = ceil(len(periods) / MOST_COLUMNS)
        for at in range(count):
            yield from ("", f"{table.title} ({units_of(table, money)})")
            yield from _block(
                table, periods[at * len(periods) // count : (at + 1) * len(periods) // count], money
            )
    for period, source in table.periods.items():
        cells = [(row.label, row.cells[period]) for row in table.rows if period in row.cells]
        if not source:
            yield wrapped(f"{DERIVED} {str(period).capitalize()}. {cells[0][1].note}")
        yield from (wrapped(f"{RESTATED} {label}, {period}. {c.note}") for label, c in cells if c.is_flagged)


def _block(table: SpreadTable, periods: Sequence[Interval], money: Money) -> Iterator[str]:
    decimals = decimals_in(table, money)
    grid = [["", *(f"{e.length} " for e in periods)]]
    grid.append(["", *(f"{e.end}{' ' if table.periods[e] else DERIVED}" for e in periods)])
    section: tuple[str, ...] = ()
    for row in table.rows:
        cells = [row.cells.get(each) for each in periods]
        if any(cells):
            grid += [[""] * len(grid[0])] * (row.section != section)
            section = row.section
            figures = (
                figure_text(e, money, decimals) + (RESTATED if e.is_flagged else " ") if e else ""
                for e in cells
            )
            grid.append([row.label, *figures])
    first, *widths = (max(map(len, column)) for column in zip(*grid, strict=True))
    for label, *texts in grid:
        yield f"  {label:{first}} {' '.join(map(str.rjust, texts, widths))}".rstrip()


def _checks(checks: Sequence[Check], money: Money) -> Iterator[str]:
    for check in (each for each in checks if not each.holds):
        gap = f"{money.worded(check.difference)} {money.scale}".strip()
        period = between(check.period_start, check.period_end)
        yield f"FAILS by {gap}: {check.name}, {period}, in {check.source}. {check.note}"
    tested = Counter(each.name for each in checks)
    for name, held in Counter(each.name for each in checks if each.holds).items():
        yield f"Holds in {held} of {tested[name]}: {name}"
