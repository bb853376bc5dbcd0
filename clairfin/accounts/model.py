"""What `clairfin statements` gives: the statements as reported, their standard lines, and the checks."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from clairfin.state.evidence import Citation
from clairfin.state.record import Record

Kind = Literal["income", "balance", "cash_flow"]
TITLES: dict[Kind, str] = {
    "income": "Income statement",
    "balance": "Balance sheet",
    "cash_flow": "Cash flow statement",
}
Number = Annotated[
    Decimal, PlainSerializer(lambda value: int(value) if value % 1 == 0 else float(value), when_used="json")
]


class Column(Record):
    period_start: date | None = None
    """None for a balance."""
    period_end: date


class Figure(Record):
    value: Number
    """In whole currency units, shares, or currency a share, with the sign that is printed. A dash is 0."""
    citation: Citation


class Term(Record):
    row: int
    """An index into the rows of the same statement."""
    sign: Literal[1, -1] = 1


class Row(Record):
    label: str
    """As printed. A subtotal may have none."""
    section: list[str] = Field(default_factory=list)
    """The headings that it stands under, outermost first."""
    item: str | None = None
    """The standard item that it is, or is a part of."""
    figures: list[Figure | None]
    """One for each column."""
    parts: list[Term] = Field(default_factory=list)
    """For a subtotal, the rows that were found to add up to it."""


class Reported(Record):
    """One statement as it is printed."""

    kind: Kind
    source: str
    document: str
    """The source's id in the library."""
    title: str
    scope: Literal["consolidated", "parent"] = "consolidated"
    """An issuer with no group counts as consolidated."""
    currency: str = ""
    scale: str = ""
    """That in which its amounts are printed."""
    columns: list[Column]
    rows: list[Row]


class StandardLine(Record):
    item: str
    period_start: date | None = None
    period_end: date
    value: Number
    """In whole currency units, shares, or currency a share. Costs and payments are positive."""
    currency: str = ""
    formula: str | None = None
    """How it was computed from its citations, in words. None if it is printed."""
    citations: list[Citation]
    signs: list[int]
    """Its value is the sum of its citations' figures, each times its sign here."""
    ties: bool = False
    """Each of its figures is in a printed sum, or a check, that holds."""


class Check(Record):
    name: str
    source: str
    period_start: date | None = None
    period_end: date
    holds: bool
    """To within the rounding of the printed figures."""
    difference: Number
    note: str = ""
    """Where it fails, the one misread sign or digit that would explain it, if there is one."""
    citations: list[Citation] = Field(default_factory=list)


class Accounts(Record):
    """Those of one report."""

    source: str
    document: str
    issuer: str = ""
    period_end: date | None = None
    """The latest date that its statements have."""
    reported: list[Reported] = Field(default_factory=list)
    lines: list[StandardLine] = Field(default_factory=list)
    checks: list[Check] = Field(default_factory=list)
    problems: list[str] = Field(default_factory=list)
    """What was not established, as sentences."""
