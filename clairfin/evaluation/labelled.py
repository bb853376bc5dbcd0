"""A labelled question, in this project's format. Other formats are converted to it."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from clairfin.api.batch_files import Row
from clairfin.finance.units import SCALE_FACTORS

KEYS = ("figures", "years", "spans", "terms", "direction", "verdict", "abstain")


class GoldFigure(BaseModel):
    value: Decimal
    scale: str = ""
    tolerance: Decimal = Decimal(0)
    either_sign: bool = False
    """For a fall that may be given as its size."""
    any_scale: bool = False
    """For a label that gives the digits and leaves the scale out."""

    @field_validator("scale")
    @classmethod
    def _known(cls, scale: str) -> str:
        if scale not in SCALE_FACTORS:
            raise ValueError(f"use one of {', '.join(map(repr, SCALE_FACTORS))}")
        return scale


class Labelled(Row):
    """At most one of the keys from `figures` on is used. With none, a judge compares with `answer`."""

    answer: str = ""
    query_type: str = ""
    format: str = ""
    pages: list[int] = Field(default_factory=list)
    """The physical pages that hold the evidence."""
    figures: list[GoldFigure] = Field(default_factory=list)
    years: list[str] = Field(default_factory=list)
    spans: list[str] = Field(default_factory=list)
    terms: list[list[str]] = Field(default_factory=list)
    not_terms: list[str] = Field(default_factory=list)
    direction: Literal["up", "down", "flat"] | None = None
    verdict: Literal["yes", "no"] | None = None
    abstain: bool = False

    @property
    def keyed(self) -> bool:
        """Whether code can score an answer to it."""
        return bool(self.figures or self.years or self.spans or self.terms or self.direction or self.verdict)
