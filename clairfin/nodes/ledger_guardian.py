"""Ledger Guardian: fuses the findings into the ledger, and escalates a claim whose coverage is low."""

from collections.abc import Sequence

from clairfin.audit.authority import coverage
from clairfin.audit.fusion import fuse
from clairfin.nodes.run_context import RunContext
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Finding, Trial
from clairfin.state.method import Method
from clairfin.state.record import Json


async def ledger_guardian(state: ClaimState, run: RunContext) -> Json:
    findings = [Finding.model_validate(finding) for finding in state["findings"]]
    trial = admit(Trial.model_validate(state["trial"]), findings, run.method)
    approach = trial.ledger.leading.approach if trial.ledger.leading else trial.claim.approaches[0]
    covered = coverage(trial.ledger.confidences, run.method.weights_for(approach.type))
    trial = trial.but(coverage=covered, escalated=covered < run.method.escalation_threshold)
    return {"trial": trial.to_json()}


def admit(trial: Trial, findings: Sequence[Finding], method: Method) -> Trial:
    """A claim is not tried on two modalities when the third failed: that one might have disagreed."""
    ordered = sorted(findings, key=lambda finding: finding.modality != "table")
    return trial.but(
        ledger=fuse(trial.claim, ordered, trial.ledger, method),
        shown=list(dict.fromkeys([*trial.shown, *(place for finding in ordered for place in finding.shown)])),
        failure=next((finding.failure for finding in ordered if finding.failure), ""),
        dismissal=next((finding.dismissal for finding in ordered if finding.dismissal), trial.claim.declined),
    )
