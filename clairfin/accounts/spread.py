"""Spreads one issuer's filings: each statement as reported and as standard lines, with periods across."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import reduce
from itertools import combinations, permutations

from clairfin.accounts.items import ITEMS
from clairfin.accounts.model import TITLES, Accounts, Kind, Reported
from clairfin.accounts.spread_filings import Filing, Printing, chosen, measure_of, with_history
from clairfin.accounts.spread_model import Money, Spread, SpreadCell, SpreadRow, SpreadTable, summed
from clairfin.accounts.spread_periods import Interval, derivable
from clairfin.accounts.spread_ratios import ratio_rows
from clairfin.accounts.spread_rows import aligned
from clairfin.errors import InputError
from clairfin.finance.units import common_currency, same_currency

TOTALS = {
    *("gross_profit", "operating_income", "pretax_income", "net_income", "current_assets", "total_assets"),
    *("current_liabilities", "total_liabilities", "total_equity", "liabilities_and_equity"),
    *("operating_cash_flow", "investing_cash_flow", "financing_cash_flow", "free_cash_flow"),
}
BALANCES_AMONG_FLOWS = ("opening_cash", "closing_cash")
History = dict[Interval, tuple[Printing, list[Printing]]]
"""For each period, the column that is shown, and the other filings' columns."""


def spread_of(accounts: Sequence[Accounts]) -> Spread:
    """They are one issuer's. Of filings for one date, a revision comes first, and then the fullest."""
    latest_first = sorted(accounts, key=_recency)[::-1]
    money = _money_of(latest_first)
    filings = [Filing(each, money) for each in latest_first]
    several = len(filings) > 1
    problems = [f"{each.source}: " * several + text for each in latest_first for text in each.problems]
    standard, reported = list[SpreadTable](), list[SpreadTable]()
    for kind in TITLES:
        if statements := _statements(kind, filings, problems):
            table, history = _as_reported(statements, money)
            reported.append(table)
            standard.append(_standard(table, history, money))
            problems += _derive(standard[-1])
    lines = defaultdict[str, dict[Interval, SpreadCell]](dict)
    lines.update((row.item, row.cells) for table in standard for row in table.rows if row.item)
    for table in standard:
        table.rows = [row for row in (*table.rows, *ratio_rows(table, lines)) if row.cells]
        table.periods = {
            e: table.periods[e] for e in _in_order(table) if any(e in r.cells for r in table.rows)
        }
    issuer = next(filter(None, (each.issuer for each in latest_first)), "")
    return Spread(issuer, money, latest_first, [e for e in (*standard, *reported) if e.rows], problems)


def _recency(accounts: Accounts) -> tuple[date, bool, int]:
    figures = [e for statement in accounts.reported for row in statement.rows for e in row.figures if e]
    own = (each.citation for each in figures if each.citation.period_end == accounts.period_end)
    rows = sum(len(statement.rows) for statement in accounts.reported)
    return accounts.period_end or date.min, any(each.status == "revised" for each in own), rows


def _money_of(filings: Sequence[Accounts]) -> Money:
    statements = [statement for each in filings for statement in each.reported]
    for first, second in combinations(statements, 2):
        if not same_currency(first.currency, second.currency):
            one, other = (
                f"the {TITLES[e.kind].lower()} of {e.source} is in {e.currency}" for e in (first, second)
            )
            raise InputError(
                f"A spread has one currency, but {one}, and {other}. Spread each currency's apart."
            )
    currency = reduce(common_currency, (each.currency for each in statements), "")
    return Money(currency, next(filter(None, (each.scale for each in statements)), ""))


def _statements(kind: Kind, filings: Sequence[Filing], problems: list[str]) -> list[tuple[Filing, Reported]]:
    """The parent's own is never set beside the group's."""
    found = [(filing, each) for filing in filings for each in filing.accounts.reported if each.kind == kind]
    kept = [pair for pair in found if pair[1].scope == "consolidated"] or found
    problems += (
        f"{each.source}: Its {TITLES[kind].lower()} is left out, since other filings have the group's."
        for _, each in found
        if each.scope != kept[0][1].scope
    )
    return kept


def _as_reported(found: Sequence[tuple[Filing, Reported]], money: Money) -> tuple[SpreadTable, History]:
    statements = [statement for _, statement in found]
    slots, by_period = aligned(statements), defaultdict[Interval, list[Printing]](list)
    for number, (filing, statement) in enumerate(found):
        places = {slot.rows[number]: place for place, slot in enumerate(slots) if number in slot.rows}
        for printing in filing.printings(statement, places):
            by_period[printing.interval.among(by_period) or printing.interval].append(printing)
    history: History = {}
    for period, printings in by_period.items():
        shown = chosen(printings)
        history[period] = shown, [each for each in printings if each.source != shown.source]
    rows = []
    for place, slot in enumerate(slots):
        own, *earlier = printed = [statements[number].rows[at] for number, at in slot.rows.items()]
        cells = {
            period: with_history(shown.rows[place], [e.rows[place] for e in others if place in e.rows], money)
            for period, (shown, others) in history.items()
            if place in shown.rows
        }
        measure, total = measure_of(own, statements[min(slot.rows)]), any(each.parts for each in printed)
        labels = tuple(
            dict.fromkeys(e.label for e in earlier if e.label.lower() not in ("", own.label.lower()))
        )
        rows.append(SpreadRow(own.label, measure, slot.section, own.item, total, cells, labels))
    rows = [row for row in rows if row.cells]
    kind, periods = statements[0].kind, sorted(history, key=lambda each: each.order)
    title = f"{TITLES[kind]}{_scope(statements[0])}"
    return SpreadTable(kind, False, title, {each: history[each][0].source for each in periods}, rows), history


def _standard(reported: SpreadTable, history: History, money: Money) -> SpreadTable:
    rows = []
    for name, item in ITEMS.items():
        cells = {
            period: with_history(shown.items[name], [e.items[name] for e in others if name in e.items], money)
            for period, (shown, others) in history.items()
            if name in shown.items
        }
        if cells:
            rows.append(SpreadRow(item.label, item.unit, (), name, name in TOTALS, cells))
    return SpreadTable(reported.kind, True, reported.title, dict(reported.periods), rows)


def _derive(table: SpreadTable) -> Iterator[str]:
    """Adds the periods that follow from the printed ones, and says which figures it could not."""
    flows = [row for row in table.rows if row.measure == "amount" and row.item not in BALANCES_AMONG_FLOWS]
    for period, recipe in derivable(list(table.periods)).items():
        table.periods[period], mixed = "", []
        how = " ".join(f"{'plus' if sign > 0 else 'less'} the {each}" for sign, each in recipe)
        for row in (row for row in flows if all(each in row.cells for _, each in recipe)):
            terms = tuple((sign, row.cells[each]) for sign, each in recipe)
            cells = [cell for _, cell in terms]
            if not all(one.fits_with(other) for one, other in permutations(cells, 2)):
                mixed.append(row.label)
                continue
            row.cells[period] = SpreadCell(
                summed(terms),
                "amount",
                terms=terms,
                note=f"Derived: {how.removeprefix('plus ')}.",
                derived=True,
                filed=min(each.filed for each in cells),
                restated=any(each.restated for each in cells),
            )
        if mixed:
            yield f"Not derived for the {period}, as only some terms were restated: {'; '.join(mixed)}."


def _in_order(table: SpreadTable) -> list[Interval]:
    return sorted(table.periods, key=lambda each: each.order)


def _scope(statement: Reported) -> str:
    return " of the parent alone" * (statement.scope == "parent")
