"""A standard item's amount for one period, as the printed figures that it adds up."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from clairfin.accounts.items import ITEMS
from clairfin.accounts.mapping import Mapped
from clairfin.accounts.row_signs import sign_of
from clairfin.accounts.sheets import Printed, SheetRow
from clairfin.accounts.sums import leeway
from clairfin.finance.units import SCALE_FACTORS

_COINS = re.compile(r"(?i)\b(?:cents?|pence|cps)\b|¢|\(p\)")


@dataclass(frozen=True)
class Addend:
    printed: Printed
    label: str
    sign: int
    factor: Decimal
    """From the printed scale to whole units."""
    ties: bool = False

    @property
    def value(self) -> Decimal:
        return self.sign * self.factor * self.printed.value


@dataclass(frozen=True)
class Amount:
    addends: tuple[Addend, ...]
    confidence: float
    """That its least sure row is the item."""

    @property
    def value(self) -> Decimal:
        return sum((each.value for each in self.addends), Decimal(0))

    @property
    def is_nil(self) -> bool:
        """To within the rounding of its figures."""
        step = max(each.factor * each.printed.step for each in self.addends)
        return abs(self.value) <= leeway(float(step), len(self.addends) - 1)

    @property
    def formula(self) -> str | None:
        if len(self.addends) == 1:
            return None
        # A sign is of what the row adds to the result, and not of how it is printed.
        terms = (f"{'-' if each.value < 0 else '+'} {each.label}" for each in self.addends)
        return " ".join(terms).removeprefix("+ ")

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.addends + other.addends, min(self.confidence, other.confidence))

    def __neg__(self) -> "Amount":
        return replace(self, addends=tuple(replace(each, sign=-each.sign) for each in self.addends))

    def __sub__(self, other: "Amount") -> "Amount":
        return self + -other


Amounts = dict[str, Amount]
"""Those of one period, by item."""


def total_of(amounts: Iterable[Amount]) -> Amount:
    first, *rest = amounts
    return sum(rest, first)


def added(expression: str, amounts: Amounts) -> Amount | None:
    """Of items such as "total_assets -group_equity -temporary_equity?". One with a ? need not be there."""
    terms = [(term.strip("-?"), term) for term in expression.split()]
    if any(name not in amounts and term[-1] != "?" for name, term in terms):
        return None
    return total_of(-amounts[n] if term[0] == "-" else amounts[n] for n, term in terms if n in amounts)


def factor_of(mapped: Mapped, at: int) -> Decimal:
    """A statement's amounts share one scale. What is per share is in none, unless it is in cents."""
    row, sums = mapped.sheet.rows[at], mapped.sums
    own = next(each.fact.unit.scale for each in row.figures if each)
    unit = next((ITEMS[name].unit for name, rows in mapped.rows.items() if at in rows), None)
    if unit == "per share":
        return SCALE_FACTORS["cent" if _is_in_coins(row, own) else ""]
    is_summed = at in sums.parts or at in sums.total_of
    return SCALE_FACTORS[mapped.sheet.unit.scale if unit == "amount" or (is_summed and not unit) else own]


def _is_in_coins(row: SheetRow, scale: str) -> bool:
    return scale in ("cent", "pence") or bool(_COINS.search(" ".join(row.path)))


def amount_at(mapped: Mapped, row: int, column: int, name: str | None = None) -> Amount | None:
    """With a name, it has the item's sign, and not the printed one."""
    if not (printed := mapped.sheet.rows[row].figures[column]):
        return None
    label = mapped.sheet.rows[row].label or (ITEMS[name].label if name else "")
    if sum(each.label == label for each in mapped.sheet.rows) > 1:
        label = ": ".join(mapped.sheet.rows[row].path[-2:])
    sign = sign_of(mapped, name, row) if name else 1
    addend = Addend(printed, label, sign, factor_of(mapped, row), mapped.sums.ties(row, column))
    return Amount((addend,), mapped.confidence(name) if name else 1)


def printed_in(mapped: Mapped, column: int) -> Iterator[tuple[str, Amount]]:
    for name, rows in mapped.rows.items():
        if parts := [each for row in rows if (each := amount_at(mapped, row, column, name))]:
            yield name, total_of(parts)
