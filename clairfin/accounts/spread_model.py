"""A spread: tables of rows against periods, whose cells are printed figures or arithmetic on other cells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from clairfin.accounts.model import Accounts, Kind, StandardLine
from clairfin.accounts.spread_periods import Interval
from clairfin.finance.units import SCALE_FACTORS
from clairfin.state.evidence import Citation

Measure = Literal["amount", "shares", "per share", "percent", "times"]
Terms = tuple[tuple[int, "SpreadCell"], ...]
"""Cells, each with the sign that it is added with."""


@dataclass(frozen=True, eq=False)
class SpreadCell:
    """With terms, its value is their sum, divided by the mean of `over` if there is any, plus `plus`."""

    value: Decimal
    """In whole units. A percentage is a fraction."""
    measure: Measure
    citation: Citation | None = None
    """Where it is printed."""
    terms: Terms = ()
    over: tuple["SpreadCell", ...] = ()
    plus: Decimal = Decimal(0)
    note: str = ""
    faulty: bool = False
    """It is a printed subtotal that its rows do not add up to."""
    derived: bool = False
    """No filing has its period."""
    line: StandardLine | None = None
    filed: date = date.min
    """The last day that its filing reports on."""
    earlier: tuple["SpreadCell", ...] = ()
    """What other filings gave for it, where that differs."""
    restated: bool = False
    """It, or a term of it, differs from what a filing for an earlier date gave."""

    @property
    def is_flagged(self) -> bool:
        """Its note tells of a restatement."""
        return bool(self.earlier or (self.over and self.note))

    def fits_with(self, other: "SpreadCell") -> bool:
        """A restated figure may be on another basis than one from before the restatement."""
        return not (self.restated and other.filed < self.filed)

    def citations(self) -> Iterator[Citation]:
        if self.citation:
            yield self.citation
            return
        for cell in (*(cell for _, cell in self.terms), *self.over):
            yield from cell.citations()


def summed(terms: Iterable[tuple[int, SpreadCell]]) -> Decimal:
    return sum((sign * cell.value for sign, cell in terms), Decimal(0))


@dataclass
class SpreadRow:
    label: str
    measure: Measure
    section: tuple[str, ...] = ()
    item: str | None = None
    total: bool = False
    cells: dict[Interval, SpreadCell] = field(default_factory=dict)
    other_labels: tuple[str, ...] = ()
    """Those that earlier filings print it under."""


@dataclass
class SpreadTable:
    kind: Kind
    standard: bool
    title: str
    periods: dict[Interval, str]
    """Each with the filing that it is taken from, or "" if it is derived."""
    rows: list[SpreadRow]


@dataclass(frozen=True)
class Money:
    currency: str = ""
    scale: str = ""

    def __str__(self) -> str:
        return f"{self.currency} {self.scale}".strip()

    def divisor(self, measure: Measure) -> Decimal:
        return SCALE_FACTORS[self.scale if measure in ("amount", "shares") else ""]

    def scaled(self, value: Decimal, measure: Measure = "amount") -> Decimal:
        return (value / self.divisor(measure)).normalize()

    def worded(self, value: Decimal, measure: Measure = "amount") -> str:
        return f"{self.scaled(value, measure):,f}"


@dataclass(frozen=True)
class Spread:
    issuer: str
    money: Money
    filings: list[Accounts]
    """Latest first."""
    tables: list[SpreadTable]
    problems: list[str]
