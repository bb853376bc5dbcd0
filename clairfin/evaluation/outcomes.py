"""One question's result in a run, with the ceiling on risk and without it."""

from dataclasses import dataclass
from datetime import datetime

from clairfin.evaluation.labelled import Labelled
from clairfin.evaluation.scoring import Outcome
from clairfin.state.answer import Answer, ClaimResult


@dataclass(frozen=True)
class Scored:
    answer: Answer | None
    """None for a question that failed."""
    outcome: Outcome

    @property
    def given(self) -> bool:
        return self.outcome in ("correct", "wrong")

    @property
    def claims(self) -> list[ClaimResult]:
        return self.answer.claims if self.answer else []


@dataclass(frozen=True)
class Result:
    question: Labelled
    published: Scored
    """What a user would have seen."""
    uncapped: Scored
    """With no claim withheld for its risk. Calibration is measured on this."""
    started: datetime | None = None
    seconds: float | None = None
    error: str = ""
    judged: bool = False
    """Whether a judge was there to score an answer that has no keys."""
    faithful: bool | None = None
    """A judge's view of whether the cited evidence bears the answer out."""
