"""What a reasoner is asked, and what it is shown. It points and words; shared code copies and computes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from clairfin.finance.formulas import Formula
from clairfin.library import Hit
from clairfin.library.shelf import Shelf
from clairfin.ranking.binding import Rankers
from clairfin.reasoners.survey import Survey
from clairfin.state.claims import Claim, Turn
from clairfin.state.evidence import Choice, Modality
from clairfin.state.graph import Cell
from clairfin.state.ledger import Argument, Attack, Critique, DraftAnswer, Entailment, Trial
from clairfin.state.verification import Statement


@dataclass(frozen=True)
class PlanRequest:
    """What the planner works from."""

    question: str
    shelf: Shelf
    preview: Callable[[], list[Hit]]
    """Searches for the best passages and tables so that a plan can use the report's own terms."""
    history: list[Turn]
    max_claims: int
    cell: Cell | None = None


@dataclass(frozen=True)
class Plan:
    question: str
    """As it would read on its own."""
    claims: list[Claim]
    """At least one."""


@dataclass(frozen=True)
class Candidates:
    """What retrieval found for a claim's operands in one modality, best first."""

    question: str
    claim: Claim
    shelf: Shelf
    modality: Modality
    hits: list[Hit]
    ranked: bool = True
    """Whether the ranker's candidates may join them. The paper's retrieval has none."""


@dataclass(frozen=True)
class Case:
    """A claim under trial."""

    question: str
    shelf: Shelf
    trial: Trial


class Reasoner(Protocol):
    """Any method may raise ModelCallError, which costs the claim, or ModelSetupError, which ends the run."""

    name: str
    knows_synonyms: bool
    """If so, checks that rest on wording or on a guess only inform it. Otherwise they bind it."""
    reads_turns: bool
    """If so, it is shown the earlier turns with any question. Otherwise only with one that leans on them."""
    formulas: Sequence[Formula]

    async def plan(self, to_plan: PlanRequest) -> Plan:
        """The claims that answer the question."""

    async def choose(self, candidates: Candidates) -> Choice:
        """Never called without candidates."""

    async def draft(self, case: Case, objections: list[Attack]) -> DraftAnswer | Claim | None:
        """Open, or answer objections from custody or the adversary. `trial.draft` is the one objected to.

        `trial.ledger.leading` is a sound opening. A Claim, with other operands or phrases, asks for one
        more search, unless `trial.searched`. None concedes the claim.
        """

    async def attack(self, case: Case, argument: Argument, found: list[Attack]) -> Critique:
        """The adversary's own attacks. `found` has what the shared checks on wording noticed."""

    async def entail(self, case: Case, argument: Argument) -> Entailment:
        """Whether the cited evidence bears out the statement, as an answer to the claim."""

    def survey(self, case: Case) -> Survey:
        """For a claim that was not established. It calls no model, and may read from disk."""

    async def compose(self, question: str, statements: list[str]) -> list[str]:
        """The statements reworded to read as one answer: one for each, in order. Never called for one."""

    async def read(self, statements: list[Statement]) -> list[Statement]:
        """A draft's statements as code read them, with what each figure refers to put right."""

    def rankers(self, shelf: Shelf) -> Rankers:
        """It may read from disk."""
