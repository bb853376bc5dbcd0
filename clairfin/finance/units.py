"""Scales, currencies and other units."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unit:
    """What a printed number counts. An empty part means that the document does not say."""

    scale: str = ""
    """"", thousand, lakh, million, crore, billion, lakh crore, trillion, percent, percentage point
    or basis point."""
    currency: str = ""
    """An ISO code, or the printed sign where that fits several currencies ("$")."""
    measure: str = ""
    """Anything else: "per share", "shares", "days", "tonnes", "times", "of GDP"."""
