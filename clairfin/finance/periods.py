"""Periods as reports print them. A period keeps what its label says; a calendar turns that into dates."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    """When an issuer's year ends, and how the issuer names that year."""

    end_month: int | None = None
    """None when the document does not say."""
    end_day: int | None = None
    named_for_start: bool = False
    """True for an issuer whose "fiscal 2022" ends in early 2023."""


@dataclass(frozen=True, slots=True)
class Period:
    """A year, a part of one, or a date. A part that the label leaves out is None."""

    label: str
    year: int | None = None
    """The year that the label names: 2024 for 2024, FY24 and 2023-24."""
    fiscal: bool = False
    """Whether `year` is a fiscal year."""
    month: int | None = None
    """The last month covered."""
    day: int | None = None
    quarter: int | None = None
    half: int | None = None
    months: int | None = None
    """The length: 12 for a year, 11 for July-May, 0 for a balance at a date."""
