"""The ratios under each standard statement. One is given only where all of its operands are."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from statistics import mean
from typing import NamedTuple

from clairfin.accounts.items import ITEMS
from clairfin.accounts.model import Kind
from clairfin.accounts.spread_model import Measure, SpreadCell, SpreadRow, SpreadTable, summed
from clairfin.accounts.spread_periods import Interval, near

Lines = Mapping[str, Mapping[Interval, SpreadCell]]
SECTION = ("Ratios and other measures",)


class Ratio(NamedTuple):
    label: str
    measure: Measure
    terms: str
    """Items to add. One after a minus sign is taken away."""
    over: str = ""
    """An item. A balance that divides a flow is the mean of its opening and closing figures."""


GROWTHS: dict[str, str] = {
    "revenue": "Revenue growth, year on year",
    "net_income": "Net income growth, year on year",
    "eps_diluted": "Diluted earnings per share growth, year on year",
    "operating_cash_flow": "Operating cash flow growth, year on year",
}
RATIOS: dict[Kind, tuple[Ratio, ...]] = {
    "income": (
        Ratio("Gross margin", "percent", "gross_profit", "revenue"),
        Ratio("Operating margin", "percent", "operating_income", "revenue"),
        Ratio("Net margin", "percent", "net_income", "revenue"),
        Ratio("Effective tax rate", "percent", "income_tax", "pretax_income"),
        Ratio("Operating income to interest expense", "times", "operating_income", "interest_expense"),
        Ratio("Return on average equity", "percent", "net_income", "total_equity"),
        Ratio("Return on average assets", "percent", "net_income", "total_assets"),
    ),
    "balance": (
        Ratio("Working capital", "amount", "current_assets -current_liabilities"),
        Ratio("Debt less cash", "amount", "total_debt -cash"),
        Ratio("Current ratio", "times", "current_assets", "current_liabilities"),
        Ratio("Debt to equity", "times", "total_debt", "total_equity"),
        Ratio("Liabilities to assets", "percent", "total_liabilities", "total_assets"),
        Ratio("Loans to deposits", "percent", "loans", "deposits"),
    ),
    "cash_flow": (
        Ratio("Free cash flow margin", "percent", "free_cash_flow", "revenue"),
        Ratio("Capital expenditure to revenue", "percent", "capex", "revenue"),
        Ratio("Operating cash flow to net income", "times", "operating_cash_flow", "net_income"),
    ),
}


def ratio_rows(table: SpreadTable, lines: Lines) -> Iterator[SpreadRow]:
    for item, label in GROWTHS.items():
        if ITEMS[item].kind == table.kind:
            cells = {each: cell for each in table.periods if (cell := _growth(lines[item], each))}
            yield SpreadRow(label, "percent", SECTION, cells=cells)
    for ratio in RATIOS[table.kind]:
        cells = {each: cell for each in table.periods if (cell := _ratio(ratio, lines, each))}
        yield SpreadRow(ratio.label, ratio.measure, SECTION, cells=cells)


def _growth(line: Mapping[Interval, SpreadCell], period: Interval) -> SpreadCell | None:
    before = period.year_before(line)
    now, then, note = line.get(period), before and line[before], ""
    if now and then and not now.fits_with(then):
        now = next((each for each in now.earlier if each.filed == then.filed), None)
        note = "From the figure before its restatement, since the year before was not restated with it."
    if not (now and then and then.value > 0 and now.value >= 0):
        return None
    growth, derived = now.value / then.value - 1, now.derived or then.derived
    return SpreadCell(
        growth, "percent", terms=((1, now),), over=(then,), plus=Decimal(-1), note=note, derived=derived
    )


def _ratio(ratio: Ratio, lines: Lines, period: Interval) -> SpreadCell | None:
    names = ratio.terms.split()
    found = ((-1 if name[0] == "-" else 1, _at(lines[name.lstrip("-")], period)) for name in names)
    terms = tuple((sign, cell) for sign, cell in found if cell)
    over = _divisors(ratio.over, lines[ratio.over], period) if ratio.over else ()
    # A share of a loss, or of negative equity, means nothing.
    if len(terms) < len(names) or (ratio.over and not (over and all(each.value > 0 for each in over))):
        return None
    value = summed(terms) / (mean(each.value for each in over) if over else 1)
    derived = any(cell.derived for cell in (*(cell for _, cell in terms), *over))
    return SpreadCell(value, ratio.measure, terms=terms, over=over, derived=derived)


def _divisors(item: str, line: Mapping[Interval, SpreadCell], period: Interval) -> tuple[SpreadCell, ...]:
    if ITEMS[item].kind != "balance" or period.months == 0:
        return tuple(filter(None, [_at(line, period)]))
    days = (period.opening, period.end)
    ends = [min(line, key=lambda each: abs(each.end - day)) for day in days] if line else []
    is_whole = period.months == 12 and all(near(e.end, day) for e, day in zip(ends, days, strict=False))
    return tuple(line[each] for each in ends) if is_whole else ()


def _at(line: Mapping[Interval, SpreadCell], period: Interval) -> SpreadCell | None:
    same = period.among(line)
    return line[same] if same else None
