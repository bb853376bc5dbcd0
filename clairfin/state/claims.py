"""What a question is split into: claims, the operands that they need, and the ways to establish them."""

from typing import Literal

from pydantic import Field, JsonValue

from clairfin.documents.model import Statement
from clairfin.finance.periods import Period
from clairfin.state.record import Record

ClaimType = Literal["FACT_NUMERIC", "FACT_TREND", "CAUSE_ATTRIBUTION", "RATIO_IDENTITY"]

Form = Literal["figure", "direction", "verdict", "highest", "lowest", "select", "words"]
"""How formulas become an answer. A formula is over operand names; a bare name is a lookup.

figure     Each formula gives a figure. A series operand alone gives all of its figures.
direction  Up, Down or Flat: from the first figure to the last, or the sign of a lone change.
verdict    Yes or No: the first formula is a comparison, and any others are figures to show.
highest    The name of the highest (or lowest) figure: the row, column, period or issuer in which the
lowest     figures differ. One formula over a series operand, or one formula for each option.
select     The names of the members of a series operand, or of those that meet a comparison.
words      Spans or labels, quoted as printed or put in the draft's own words. Formulas are optional.
"""

QUOTE = "quote"
"""The operand that a claim in words binds its spans and labels to."""
STATED = "stated"
"""The operand for a figure that is matched to the whole question, which only a sentence can give."""


class Operand(Record):
    """One figure, series or quotation that a claim needs."""

    name: str
    metric: str
    """What to look for, in words and without its period."""
    phrases: list[str] = Field(default_factory=list)
    """Labels under which a report may print it."""
    period: Period | None = None
    statement: Statement | None = None
    documents: list[str] = Field(default_factory=list)
    """Library ids to look in. Empty means all of the question's documents."""
    many: bool = False
    """Whether it binds to several pieces of evidence: a series, or the spans of a quotation."""


class Approach(Record):
    """One way to establish a claim, such as reading a printed growth rate or computing it."""

    type: ClaimType
    form: Form = "figure"
    formulas: list[str] = Field(default_factory=list)
    name: str = ""
    """What a computed result is called, as a noun phrase. The claim's text by default."""
    assumption: str = ""
    """A definition that the question left open, as a sentence."""
    scale: str | None = None
    decimals: int | None = Field(None, ge=0, le=8)
    """The scale and rounding that the question asks for."""


class Claim(Record):
    id: str = ""
    """Set by the planner node."""
    text: str
    """What is to be established, as a noun phrase or a question. It holds no result."""
    operands: list[Operand] = Field(default_factory=list)
    approaches: list[Approach] = Field(min_length=1)
    """Preferred first. They share the operands, and each uses those that it names."""
    declined: str = ""
    """Why the reasoner cannot try this claim at all. No evidence is then gathered."""
    notes: dict[str, JsonValue] = Field(default_factory=dict)
    """The planning reasoner's own notes, for its later steps."""

    def operand(self, name: str) -> Operand | None:
        return next((operand for operand in self.operands if operand.name == name), None)


class Turn(Record):
    """An earlier exchange of a thread: context for a follow-up, never evidence."""

    question: str
    """As it would read on its own."""
    answer: str = ""
