"""An answer, as the graph, the command line and the Python calls all give it."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field, JsonValue

from clairfin.state.claims import ClaimType
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Trial
from clairfin.state.record import Record

Verdict = Literal["StronglySupported", "Supported", "InsufficientEvidence"]
CauseKind = Literal[
    "other_period",
    "rivals",
    "weak_match",
    "missing_operand",
    "absent",
    "unreadable",
    "ruled_out",
    "not_understood",
    "call_failed",
    "reviewed",
]
PARTIAL = "partial answer"
"""Ends a short answer that lacks a part of what was asked."""


class Usage(Record):
    """Real model calls. A cached reply counts for nothing."""

    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


def total_usage(parts: Iterable[Usage]) -> Usage:
    spent = list(parts)
    return Usage(**{name: sum(getattr(part, name) for part in spent) for name in Usage.model_fields})


class ClaimResult(Record):
    id: str
    text: str
    type: ClaimType
    verdict: Verdict
    statement: str | None = None
    short_answer: str = ""
    reason: str | None = Field(None, description="Why it was not established, and what comes nearest.")
    cause: str | None = Field(None, description="The first part of `reason`, without what comes nearest.")
    cause_kind: CauseKind | None = Field(None, description="Which part failed.")
    failed: bool = Field(False, description="A model call failed, so the documents may well say it.")
    reviewed: bool = Field(False, description="A person ruled on it.")
    caution: str | None = Field(None, description="How evidence that a person chose misses the period asked.")
    formula: str | None = None
    coverage: float = 0.0
    escalated: bool = False
    rounds: int = 0
    repairs: int = 0
    hri: float = 1.0
    risk: float = 1.0
    citations: list[Citation] = Field(default_factory=list)
    conflicts: list[Citation] = Field(default_factory=list)
    nearest: list[Citation] = Field(default_factory=list, description="Candidates that were not used.")
    usage: Usage = Field(default_factory=Usage)
    trial: Trial = Field(description="The ledger, the debate, the custody log and the docket.")

    @classmethod
    def of(cls, trial: Trial) -> "ClaimResult":
        """The record of a trial, before any ruling in the claim's favour."""
        draft = trial.draft or trial.ledger.leading
        return cls(
            id=trial.claim.id,
            text=trial.claim.text,
            type=(draft.approach if draft else trial.claim.approaches[0]).type,
            verdict="InsufficientEvidence",
            coverage=trial.coverage,
            escalated=trial.escalated,
            rounds=trial.rounds,
            repairs=trial.repairs,
            trial=trial,
        )

    @property
    def passed(self) -> bool:
        return self.verdict != "InsufficientEvidence"

    def withheld(self, cause: str, kind: CauseKind = "reviewed") -> "ClaimResult":
        """This claim unpublished, with what it cited as what comes nearest."""
        return self.but(
            verdict="InsufficientEvidence",
            statement=None,
            short_answer="",
            formula=None,
            reason=cause,
            cause=cause,
            cause_kind=kind,
            citations=[],
            nearest=[*self.citations, *self.nearest],
        )


class Source(Record):
    id: str
    name: str
    sha256: str


class Answer(Record):
    question: str = Field(description="The question, with a follow-up written out in full.")
    short_answer: str = Field(description="What goes in a spreadsheet cell. Empty on abstention.")
    answer: str = Field(description="The audited statements, with numbered citations.")
    abstained: bool = Field(description="True when no claim was established.")
    risk: float = Field(description="The highest risk among the published claims.")
    risk_calibrated: bool = Field(description="Whether `risk` is a fitted probability, or only the HRI.")
    reasoner: str
    model: str | None = Field(None, description="The chat model that answered, where its name is known.")
    claims: list[ClaimResult]
    usage: Usage
    sources: list[Source] = Field(default_factory=list, description="The documents that were searched.")
    settings: dict[str, JsonValue] = Field(
        default_factory=dict, description="The method's settings that are not the default."
    )

    def __getitem__(self, field: str) -> Any:
        """Read it as the graph's output is read."""
        return self.model_dump(mode="json", include={field})[field]

    @property
    def failure(self) -> str | None:
        """Why there is no answer, when that is down to failed calls and not to the documents."""
        return next((claim.cause for claim in self.claims if claim.failed), None) if self.abstained else None


def numbered_citations(claims: Iterable[ClaimResult]) -> dict[str, int]:
    """The number that each cited id carries in the answer's text."""
    cited = (c.id for claim in claims if claim.passed for c in (*claim.citations, *claim.conflicts))
    return {id: number for number, id in enumerate(dict.fromkeys(cited), start=1)}
