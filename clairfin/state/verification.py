"""A draft's statements, the checks made of them, and the channels of the graph that makes them."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from clairfin.finance.periods import Period
from clairfin.finance.quantities import Quantity
from clairfin.state.answer import Source, Usage
from clairfin.state.evidence import Citation
from clairfin.state.record import Json, Record

Outcome = Literal["supported", "contradicted", "not_found"]
CheckKind = Literal["level", "change", "direction", "comparison"]
Hedge = Literal["", "about", "nearly", "over", "under", "range"]


class Check(Record):
    """One thing that a statement asserts."""

    kind: CheckKind
    stated: str
    """The draft's own words for it."""
    subject: str = ""
    period: Period | None = None
    quantity: Quantity | None = None
    """Negative for a fall. It is never part of a question."""
    hedge: Hedge = ""
    counts: bool = False
    """Whether it is a number of things, and so no sum of money."""
    direction: int = 0
    """1 or -1. For a change, 0 means that only its size is stated."""
    questions: list[list[str]] = Field(default_factory=list)
    """For each thing that the words could mean, the ways to ask for it, in the order that they are tried."""
    between: tuple[int, int] | None = None
    """For a direction from one stated figure to another, their checks' places in the statement."""


class Statement(Record):
    """A sentence or a table's cell."""

    text: str
    place: str = ""
    checks: list[Check]


class Measure(Record):
    """A figure that a claim established."""

    quantity: Quantity
    """With its printed sign, if it was only copied."""
    low: Decimal
    high: Decimal
    """What it could be, given how its operands were rounded or measured."""
    computed: bool = False
    label: str = ""
    operands: list[Quantity] = Field(default_factory=list)
    by_size: bool = False
    """Whether the reasoner dropped a printed sign."""


class Reading(Record):
    """What the documents gave for one question."""

    measures: list[Measure] = Field(default_factory=list)
    holds: bool | None = None
    found: str = ""
    """The short answer. Empty if nothing was established."""
    statement: str = ""
    """The audited sentence, or why there is none."""
    confidence: float = 0.0
    citations: list[Citation] = Field(default_factory=list)
    conflicts: list[Citation] = Field(default_factory=list)
    rivals: list[Citation] = Field(default_factory=list)
    """Other figures for the same period that were candidates."""
    other_periods: list[tuple[str, Quantity]] = Field(default_factory=list)
    """What a copied cell's row or column gives for other periods, by their labels."""
    usage: Usage = Field(default_factory=Usage)
    sources: list[Source] = Field(default_factory=list)


class CheckResult(Record):
    kind: CheckKind
    stated: str = Field(description="What the draft says.")
    start: int = Field(0, description="Where that starts in its statement's text.")
    end: int = Field(0, description="Where it ends.")
    question: str = Field("", description="What was asked of the documents.")
    status: Outcome
    found: str | None = Field(None, description="What the documents give.")
    note: str = Field("", description="The audited sentence, or why nothing was settled.")
    citations: list[Citation] = Field(default_factory=list)
    conflicts: list[Citation] = Field(
        default_factory=list, description="Where a report gives another figure."
    )


class StatementResult(Record):
    text: str
    place: str = Field("", description="Where it stands in the draft.")
    status: Outcome
    found: str | None = Field(description="What the documents give. For a contradiction, what differs.")
    note: str = Field(description="The audited sentences behind the status, or why nothing was settled.")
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


def merge_readings(current: Json, update: Json | None) -> Json:
    """None clears them, so that a thread's next draft starts afresh."""
    return {} if update is None else current | update


Readings = Annotated[Json, merge_readings]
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


class DraftState(ReadSubmission, total=False):
    pending: list[str]
    readings: Readings


class ProbeTask(TypedDict):
    asked: str
    question: str
    documents: list[str]


class ProbeReport(TypedDict):
    readings: Readings


class ProbeState(ProbeTask, ProbeReport):
    claims: list[Json]
    usage: Json
    sources: list[Json]
