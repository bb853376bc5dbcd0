"""Judge-Auditor: rules on the claim, and scores its risk."""

import asyncio

from clairfin.audit.argument import binding_attacks
from clairfin.audit.authority import docket
from clairfin.audit.hri import hallucination_risk
from clairfin.audit.leads import unused_candidates
from clairfin.audit.ledger_graph import violates_constraint
from clairfin.audit.risk import ledger_features
from clairfin.nodes.abstention import not_established, objection_to
from clairfin.nodes.adversarial import near_misses
from clairfin.nodes.custody import examine
from clairfin.nodes.drafting import redraft
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import spent_on, take_step, with_trial
from clairfin.reasoners.protocol import Case
from clairfin.state.answer import ClaimResult, total_usage
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Argument, Attack, Trial
from clairfin.state.record import Json

NOT_COMPUTED = "The ratio could not be computed from cited figures."
NO_AUTHORITY = "The only evidence is of a kind that carries no weight for this type of claim."


async def judge(state: ClaimState, run: RunContext) -> Json:
    case, usage = await take_step("judge", _audit, state, run)
    result = await asyncio.to_thread(_ruling, case, run)
    return {"results": [result.but(usage=total_usage([spent_on(state), usage])).to_json()]}


async def _audit(case: Case, run: RunContext) -> Trial:
    """On the fast path the judge asks for the draft. A debated one is audited as it stands."""
    trial = case.trial
    if not trial.escalated:
        trial = await redraft(case, [], run)
    elif trial.argument is None or objection_to(trial):
        return trial
    return await examine(with_trial(case, trial), "audit", run, entail=run.method.audit)


def _ruling(case: Case, run: RunContext) -> ClaimResult:
    trial, argument = case.trial, case.trial.argument
    if trial.halted or argument is None or objection_to(trial):
        return not_established(case, run)
    if standing := [attack for attack in _unheard(case, argument, run) if attack.severity == "high"]:
        return not_established(case, run, standing[0].detail)
    if violates_constraint(trial.ledger):
        return not_established(case, run, NOT_COMPUTED)
    weights = run.method.weights_for(argument.draft.approach.type)
    if not any(weights[modality] * sure for modality, sure in trial.ledger.confidences.items()):
        return not_established(case, run, NO_AUTHORITY)
    result = _passed(trial, argument, run)
    if result.risk <= run.method.max_risk:
        return result
    return not_established(with_trial(case, result.trial), run).but(hri=result.hri, risk=result.risk)


def _unheard(case: Case, argument: Argument, run: RunContext) -> list[Attack]:
    """A debated claim is ruled on by its record. The fast path has none, so the judge makes the checks."""
    trial = case.trial
    if not trial.escalated:
        return near_misses(case, argument, run)[0]
    return [] if trial.debate else binding_attacks(case.question, trial.claim, argument, trial.ledger)


def _passed(trial: Trial, argument: Argument, run: RunContext) -> ClaimResult:
    method, ledger, claim_type = run.method, trial.ledger, argument.draft.approach.type
    entry = docket(ledger.confidences, method.weights_for(claim_type))
    entailment = trial.custody[-1].entailment
    gamma = entailment.confidence if entailment else 1.0
    high_attacks = sum(len(exchange.critique.high) for exchange in trial.debate)
    hri = hallucination_risk(gamma, entry.support, trial.repairs, high_attacks, method)
    features = ledger_features(trial, argument, gamma)
    disagreeing = dict.fromkeys(conflict.other for conflict in ledger.conflicts)
    cited = ledger.shown(argument.draft)
    return ClaimResult.of(trial.but(docket=entry, features=features)).but(
        verdict="StronglySupported" if entry.support >= method.strong_support else "Supported",
        statement=argument.statement,
        short_answer=argument.short_answer,
        formula=argument.arithmetic,
        hri=hri,
        risk=run.risk_model.risk(features) if run.risk_model else hri,
        citations=[piece.citation() for piece in cited],
        conflicts=[ledger.evidence[id].citation() for id in disagreeing],
        nearest=unused_candidates(ledger, used=[*argument.draft.evidence_ids, *disagreeing]),
    )
