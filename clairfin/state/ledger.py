"""The Financial Claim Ledger, and the record of one claim's trial."""

from typing import Literal

from pydantic import Field

from clairfin.finance.quantities import Quantity
from clairfin.state.claims import Approach, Claim
from clairfin.state.evidence import Authority, Choice, Context, Evidence, Modality, Pick
from clairfin.state.record import Record

AttackKind = Literal[
    "numeric", "scope", "temporal", "causal_overclaim", "citation_gap", "visual_over_precision"
]
NodeKind = Literal["claim", "text_span", "table_cell", "derived_metric", "chart_region", "constraint_check"]
EdgeKind = Literal["SUPPORTS", "SAME_AS", "CONFLICTS_WITH", "VIOLATES_CONSTRAINT"]
Stage = Literal["draft", "repair", "rebuttal", "audit"]


def _bound_ids(bindings: dict[str, list[str]]) -> list[str]:
    return list(dict.fromkeys(id for ids in bindings.values() for id in ids))


class Finding(Record):
    """One evidence agent's work on a claim."""

    modality: Modality
    choice: Choice = Field(default_factory=Choice)
    evidence: list[Evidence] = Field(default_factory=list)
    shown: list[tuple[str, int | None]] = Field(default_factory=list)
    """The source and page of each candidate that the reasoner saw."""
    unreadable: list[str] = Field(default_factory=list)
    """Candidates that could not be read, each as a sentence."""
    failure: str = ""
    dismissal: str = ""
    drafted: bool = False
    """A draft binds its picks. The checks on that draft judge them, and not the plan's periods."""


class DraftAnswer(Record):
    """A position on a claim. It holds pointers and formulas, and code supplies every figure."""

    approach: Approach
    bindings: dict[str, list[str]]
    """Evidence ids for each operand."""
    wording: str = ""
    short_wording: str = ""
    """For a claim in words: the statement and the short answer. {1} stands for the first formula's result.
    Left empty, the bound spans are quoted."""
    confidence: float = Field(0.8, ge=0, le=1)
    """Given to bound evidence that no evidence agent picked."""
    withdrawn: list[str] = Field(default_factory=list)
    """Picks that, on a second look, are not what was asked for. They become rivals."""
    context: list[Context] = Field(default_factory=list)

    @property
    def evidence_ids(self) -> list[str]:
        return _bound_ids(self.bindings)


class Result(Record):
    """What one formula gives."""

    formula: str
    bindings: dict[str, list[str]]
    arithmetic: str | None = None
    """The formula over plain numbers. None for a figure that was only copied."""
    quantity: Quantity | None = None
    """In the scale and to the rounding that the answer gives."""
    exact: Quantity | None = None
    holds: bool | None = None
    """The outcome of a comparison."""

    @property
    def evidence_ids(self) -> list[str]:
        return _bound_ids(self.bindings)


class Link(Record):
    """A stretch of a statement, with the evidence that it was copied from or the formula that gave it."""

    start: int
    end: int
    evidence: str | None = None
    formula: str | None = None


class Argument(Record):
    """A draft, worked out and put into words by code."""

    draft: DraftAnswer
    results: list[Result]
    statement: str
    short_answer: str
    links: list[Link] | None = None
    """In the statement's order. None in an answer that was stored without them."""

    @property
    def arithmetic(self) -> str | None:
        return "; ".join(result.arithmetic for result in self.results if result.arithmetic) or None


class Attack(Record):
    kind: AttackKind
    severity: Literal["low", "medium", "high"]
    detail: str


class Critique(Record):
    attacks: list[Attack] = Field(default_factory=list)
    abstain: bool = False

    @property
    def high(self) -> list[Attack]:
        return [attack for attack in self.attacks if attack.severity == "high"]


class Entailment(Record):
    label: Literal["entails", "neutral", "contradicts"]
    confidence: float = Field(ge=0, le=1)
    reason: str = ""


class Exchange(Record):
    """A grounded draft and the adversary's reply to it."""

    statement: str
    evidence: list[str]
    critique: Critique


class CustodyCheck(Record):
    stage: Stage
    statement: str
    evidence: list[str]
    grounded: bool
    entailment: Entailment | None = None
    """None when the code checks failed first, or the check is switched off."""
    fault: str = ""
    added_evidence: list[str] = Field(default_factory=list)


class Docket(Record):
    """One entry of the Authority Docket."""

    scores: dict[Authority, float]
    winner: Authority
    support: float
    equal_weights_winner: Authority


class LedgerNode(Record):
    id: str
    kind: NodeKind
    label: str


class LedgerEdge(Record):
    source: str
    target: str
    kind: EdgeKind
    confidence: float | None = None


class Conflict(Record):
    """Two readings of one operand that disagree."""

    used: str
    other: str
    outcome: Literal["prevails", "tied", "outranked"]
    """How the reading in use fares on authority."""


class Ledger(Record):
    """One claim's part of the ledger, as fused around the draft under consideration."""

    evidence: dict[str, Evidence] = Field(default_factory=dict)
    picks: list[Pick] = Field(default_factory=list)
    rivals: list[Pick] = Field(default_factory=list)
    remarks: list[str] = Field(default_factory=list)
    leading: DraftAnswer | None = None
    """The reading that authority favours. None when no approach has all of its operands."""
    confidences: dict[Authority, float] = Field(default_factory=dict)
    """The best confidence in each modality that agrees with the draft."""
    conflicts: list[Conflict] = Field(default_factory=list)
    nodes: list[LedgerNode] = Field(default_factory=list)
    edges: list[LedgerEdge] = Field(default_factory=list)

    def cited(self, draft: DraftAnswer) -> list[Evidence]:
        return [self.evidence[id] for id in draft.evidence_ids if id in self.evidence]

    def shown(self, draft: DraftAnswer) -> list[Evidence]:
        """What is cited, and then the passages that carry only its context."""
        spans = (grounds.span for piece in self.cited(draft) for grounds in piece.grounds)
        return [
            self.evidence[id] for id in dict.fromkeys((*draft.evidence_ids, *spans)) if id in self.evidence
        ]

    def without(self, ids: set[str]) -> "Ledger":
        """With the picks of this evidence kept only as rivals."""
        dropped = [pick for pick in self.picks if pick.evidence in ids]
        kept = [pick for pick in self.picks if pick.evidence not in ids]
        return self.but(picks=kept, rivals=[*dropped, *self.rivals])

    def picks_behind(self, draft: DraftAnswer) -> list[Pick]:
        bound = {(name, id) for name, ids in draft.bindings.items() for id in ids}
        return [pick for pick in self.picks if (pick.operand, pick.evidence) in bound]


class Trial(Record):
    """Everything that has happened to a claim since its evidence was gathered."""

    claim: Claim
    ledger: Ledger = Field(default_factory=Ledger)
    shown: list[tuple[str, int | None]] = Field(default_factory=list)
    coverage: float = 0.0
    escalated: bool = False
    draft: DraftAnswer | None = None
    added_evidence: list[str] = Field(default_factory=list)
    """What the current draft brought into the ledger."""
    argument: Argument | None = None
    """The current draft, once it has passed custody."""
    debate: list[Exchange] = Field(default_factory=list)
    custody: list[CustodyCheck] = Field(default_factory=list)
    rounds: int = 0
    repairs: int = 0
    searched: bool = False
    docket: Docket | None = None
    features: dict[str, float] = Field(default_factory=dict)
    """What the risk model saw."""
    failure: str = ""
    """A model call that failed."""
    dismissal: str = ""
    """Why the claim cannot be tried any further, such as a pointer to nothing."""

    @property
    def halted(self) -> bool:
        return bool(self.failure or self.dismissal)

    @property
    def high_attacks(self) -> list[Attack]:
        """Those that the latest grounded draft drew."""
        return self.debate[-1].critique.high if self.debate else []
