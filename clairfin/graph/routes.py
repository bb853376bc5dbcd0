"""The conditional edges. Each loop is bounded by the method's settings."""

from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Send

from clairfin.state.claims import Claim
from clairfin.state.graph import ClaimState, QuestionState
from clairfin.state.ledger import Trial
from clairfin.state.method import Method


def fan_out(state: QuestionState) -> list[Send]:
    trials = (Trial(claim=Claim.model_validate(claim)) for claim in state["plan"])
    return [Send("claim", {"inquiry": state["inquiry"], "trial": trial.to_json()}) for trial in trials]


def after_fusion(state: ClaimState) -> Literal["affirmative", "judge"]:
    return "affirmative" if state["trial"]["escalated"] else "judge"


def after_custody(state: ClaimState, runtime: Runtime[Method]) -> Literal["adversarial", "repair", "judge"]:
    trial, method = Trial.model_validate(state["trial"]), runtime.context or Method()
    if trial.halted or trial.draft is None:
        return "judge"
    if trial.argument is not None:
        return "adversarial" if method.arc else "judge"
    return "repair" if method.cocv and trial.repairs < method.max_repairs else "judge"


def after_attack(state: ClaimState, runtime: Runtime[Method]) -> Literal["affirmative", "judge"]:
    trial, method = Trial.model_validate(state["trial"]), runtime.context or Method()
    if trial.halted or not trial.high_attacks or trial.debate[-1].critique.abstain:
        return "judge"
    return "affirmative" if trial.rounds < method.max_rebuttals else "judge"
