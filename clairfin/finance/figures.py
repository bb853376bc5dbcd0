"""Numbers as reports print them."""

from dataclasses import dataclass
from decimal import Decimal

from clairfin.finance.units import Unit


@dataclass(frozen=True, slots=True)
class Figure:
    """A printed number. The value is signed, is in the unit's scale and keeps its printed decimals."""

    value: Decimal
    unit: Unit
    start: int
    end: int
    """Where it stands in the text that was parsed, with its currency and scale."""
