"""A draft's statements, the checks made of them, and the channels of the graph that makes them."""

from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from clairfin.finance.periods import Period
from clairfin.finance.quantities import Quantity
from clairfin.query.model import When
from clairfin.state.answer import Source, Usage
from clairfin.state.evidence import Citation
from clairfin.state.record import Json, Record

Outcome = Literal["supported", "contradicted", "not_found"]
CheckKind = Literal["level", "change", "direction", "comparison"]


class Check(Record):
    """One thing that a statement asserts. Its words and periods make the Queries."""

    kind: CheckKind
    stated: str
    start: int = 0
    end: int = 0
    words: str = ""
    """What it measures. Empty if that could not be made out."""
    hints: str = ""
    issuer: str = ""
    segment: str = ""
    """The part of the issuer that it is about, if its words do not say."""
    whole: str = ""
    """What it is a share of."""
    other: str = ""
    """For a comparison, what it is set against."""
    when: When = When()
    or_when: When | None = None
    """An earlier sentence's period, where that may or may not govern it."""
    base: Period | None = None
    step: bool | None = None
    """With no base named: whether it counts from the period before, or a year before. None leaves it open."""
    is_base: bool = False
    """Whether it is the earlier figure, which another is compared with."""
    compound: bool = False
    basis: str = ""
    past: bool = True
    """Whether it is said to have happened, so that no budget or forecast bears it out."""
    quantity: Quantity | None = None
    """As printed, with its hedge."""
    counts: bool = False
    """Whether it is a number of things, and so no sum of money."""
    direction: int = 0
    """1 or -1: which way it moved, or for a level, the sign that its words give it."""
    ends: list[int] = Field(default_factory=list)
    """For a direction, the places in its statement of the figures that it goes from and to, or only to."""


class Statement(Record):
    """A sentence or a table's cell."""

    text: str
    place: str = ""
    headings: list[str] = Field(default_factory=list)
    before: list[str] = Field(default_factory=list)
    """The sentences before it in its paragraph."""
    issuer: str = ""
    checks: list[Check]


class CheckResult(Record):
    kind: CheckKind
    stated: str = Field(description="What the draft says.")
    start: int = Field(0, description="Where that starts in its statement's text.")
    end: int = Field(0, description="Where it ends.")
    question: str = Field("", description="The Query as it was understood, in words.")
    status: Outcome
    found: str | None = Field(None, description="What the documents give.")
    note: str = Field("", description="What the report says and the likely slip, or why nothing was settled.")
    citations: list[Citation] = Field(default_factory=list)
    conflicts: list[Citation] = Field(
        default_factory=list, description="Where a report gives another figure."
    )
    mistaken_for: list[Citation] = Field(
        default_factory=list, description="Where the draft's figure stands, under another period or label."
    )


class StatementResult(Record):
    text: str
    place: str = Field("", description="Where it stands in the draft.")
    status: Outcome
    found: str | None = Field(description="What the documents give. For a contradiction, what differs.")
    note: str = Field(description="The notes of the checks that decide its status.")
    citations: list[Citation]
    conflicts: list[Citation] = Field(description="Where a report gives another figure.")
    checks: list[CheckResult] = Field(description="One for each figure, direction or comparison.")


class Verification(Record):
    statements: list[StatementResult]
    reasoner: str
    usage: Usage
    sources: list[Source]

    def __getitem__(self, field: str) -> Any:
        """Read it as the graph's output is read."""
        return self.model_dump(mode="json", include={field})[field]

    def count(self, status: Outcome) -> int:
        return sum(statement.status == status for statement in self.statements)


def merge_rulings(current: Json, update: Json | None) -> Json:
    """None clears them, so that a thread's next draft starts afresh."""
    return {} if update is None else current | update


Documents = Annotated[
    list[str],
    Field(description="Names or ids of library entries, never paths. Empty: those that fit each statement."),
]


class Submission(TypedDict, total=False):
    """A draft to check against the library's documents."""

    draft: Annotated[str, Field(description="The draft, as Markdown or plain text.")]
    documents: Documents


class Findings(TypedDict):
    """Each checkable statement of the draft: supported, contradicted or not_found."""

    statements: Annotated[list[StatementResult], Field(description="Its sentences, then its tables' cells.")]
    reasoner: Annotated[str, Field(description="`local` or `chat`.")]
    usage: Annotated[Usage, Field(description="Real model calls and their tokens.")]
    sources: Annotated[list[Source], Field(description="The documents that were searched.")]


class ReadSubmission(Submission, total=False):
    """A draft that was read from a file comes as its statements."""

    to_check: list[Json]


class VerificationState(ReadSubmission, total=False):
    reading: Json
    """The model calls that it took to read."""
    rulings: Annotated[Json, merge_rulings]
    """By each statement's place in `to_check`."""


class Examination(TypedDict):
    at: int
    statement: Json
    documents: list[str]
