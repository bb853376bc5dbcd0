"""Sets the weighted shares against profit and earnings per share, which settles their scale and sign."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from clairfin.accounts.amounts import Addend, Amount, Amounts
from clairfin.accounts.sheets import Printed
from clairfin.facts.model import Facts
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.spans import Span, span_of

FACTORS = [Decimal(10) ** power for power in (0, 3, 5, 6, 7, 9)]
ROUGHLY, CLOSELY = Decimal("1.5"), Decimal("1.04")
"""Preferred dividends and converted notes make the profit of the calculation another than net income."""
_CALLED = {"basic": re.compile(r"(?i)\bbasic\b"), "diluted": re.compile(r"(?i)\bdilut(?:ed|ion)\b")}
_SHARES = re.compile(r"(?i)\bshares\b|\bdenominator\b")


def with_shares(amounts: Amounts, span: Span, facts: Facts, calendar: FiscalCalendar) -> Amounts:
    profit, amounts = amounts.get("net_income"), dict(amounts)
    for way in _CALLED:
        eps, name = amounts.get(f"eps_{way}"), f"{way}_shares"
        if not (profit and eps and eps.value and profit.value):
            continue
        if (
            eps.value > 0 > profit.value
            and "loss" in eps.addends[0].label.lower() + profit.addends[0].label.lower()
        ):
            amounts[f"eps_{way}"] = eps = -eps
        if name in amounts:
            amounts[name] = _scaled(amounts[name], profit, eps, ROUGHLY) or amounts[name]
            continue
        noted = (_scaled(each, profit, eps, CLOSELY) for each in _in_notes(way, span, facts, calendar))
        if len(found := {each.value: each for each in reversed(list(filter(None, noted)))}) == 1:
            [amounts[name]] = found.values()
    return amounts


def _scaled(shares: Amount, profit: Amount, eps: Amount, within: Decimal) -> Amount | None:
    [count], [each] = shares.addends, eps.addends
    rounding = each.printed.step * each.factor / 2
    for factor in FACTORS if count.printed.value > 0 else ():
        worked_out = abs(profit.value) / (count.printed.value * factor)
        if (abs(eps.value) - rounding) / within <= worked_out <= (abs(eps.value) + rounding) * within:
            return replace(shares, addends=(replace(count, factor=factor),))
    return None


def _in_notes(way: str, span: Span, facts: Facts, calendar: FiscalCalendar) -> Iterator[Amount]:
    """Rows that say which count they are. The note prints both, and they differ too little to tell by."""
    for line in facts.lines:
        is_called = not line.sentence and _CALLED[way].search(line.own)
        if is_called and _SHARES.search(f"{line.above} {line.own}") and line.item[0] == "t":
            for fact in line.facts:
                if span_of(fact.period, calendar) == span:
                    yield Amount((Addend(Printed(fact, fact.value), line.own, 1, Decimal(1)),), 1)
