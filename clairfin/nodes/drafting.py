"""Asks the reasoner for a draft, and puts whatever new evidence it brings through the guardian's fusion."""

import asyncio

from clairfin.audit.context import in_context
from clairfin.audit.figure_check import without_figures
from clairfin.audit.fusion import weigh
from clairfin.audit.naming import subject_of
from clairfin.audit.results import Unfounded
from clairfin.nodes.gathering import POINTS_AT_NOTHING, find
from clairfin.nodes.ledger_guardian import admit
from clairfin.nodes.planner import scrubbed
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import with_trial
from clairfin.reasoners.protocol import Case
from clairfin.state.claims import Claim, Operand
from clairfin.state.evidence import MODALITIES, Choice, Evidence, Pick
from clairfin.state.ledger import Attack, DraftAnswer, Finding, Trial


async def redraft(case: Case, objections: list[Attack], run: RunContext) -> Trial:
    """The trial with its next draft, or with none if there is no evidence or the reasoner concedes."""
    before = case.trial.ledger
    reply = await run.reasoner.draft(case, objections) if _worth_a_call(case.trial, run) else None
    if isinstance(reply, Claim) and not case.trial.searched:
        case = with_trial(case, await _search_again(case, reply, run))
        reply = await run.reasoner.draft(case, objections) if _worth_a_call(case.trial, run) else None
    if not isinstance(reply, DraftAnswer):
        return case.trial.but(draft=None, argument=None)
    trial = await asyncio.to_thread(_adopt, case, reply, run)
    known = {pick.evidence for pick in before.picks}
    return trial.but(added_evidence=[id for id in reply.evidence_ids if id not in known], argument=None)


def _worth_a_call(trial: Trial, run: RunContext) -> bool:
    """A reasoner that knows synonyms may see a way to the answer in what came nearest, or look elsewhere."""
    near = run.reasoner.knows_synonyms and (trial.ledger.rivals or not trial.searched)
    return bool(trial.ledger.picks or near) and not trial.halted


async def _search_again(case: Case, wanted: Claim, run: RunContext) -> Trial:
    """The claim keeps its words. Picks for an operand that now means something else are dropped."""
    trial, wanted = case.trial, scrubbed(wanted, case.question)
    claim = trial.claim.but(operands=wanted.operands, approaches=wanted.approaches, notes=wanted.notes)
    meanings = {(operand.name, operand.metric, operand.period) for operand in claim.operands}
    kept = {o.name for o in trial.claim.operands if (o.name, o.metric, o.period) in meanings}
    ledger = trial.ledger.but(picks=[pick for pick in trial.ledger.picks if pick.operand in kept], remarks=[])
    trial = trial.but(claim=claim, ledger=ledger, draft=None, searched=True)
    findings = await asyncio.gather(*(find(with_trial(case, trial), each, run) for each in MODALITIES))
    return admit(trial, findings, run.method)


def _adopt(case: Case, draft: DraftAnswer, run: RunContext) -> Trial:
    method, vouched = run.method, run.reasoner.knows_synonyms
    trial = case.trial.but(ledger=case.trial.ledger.without(set(draft.withdrawn) - set(draft.evidence_ids)))
    copies = {id: trial.ledger.evidence.get(id) or case.shelf.copy(id) for id in draft.evidence_ids}
    cited = {id: copy.but(vouched=vouched) for id, copy in copies.items() if copy is not None}
    if len(cited) < len(copies):
        return trial.but(draft=None, dismissal=POINTS_AT_NOTHING)
    try:
        cited = in_context(cited, draft.context, case.shelf)
    except Unfounded as fault:
        return trial.but(draft=None, dismissal=without_figures(str(fault), [case.question]))
    trial = trial.but(ledger=trial.ledger.but(evidence=trial.ledger.evidence | cited))
    picked = {(pick.operand, pick.evidence) for pick in trial.ledger.picks}
    added = [
        (name, cited[id]) for name, ids in draft.bindings.items() for id in ids if (name, id) not in picked
    ]
    if added:
        trial = trial.but(claim=_with_operands_of(draft, trial.claim, cited))
        trial = admit(trial, [_finding(name, piece, draft.confidence) for name, piece in added], method)
    return trial.but(draft=draft, ledger=weigh(trial.claim, draft, trial.ledger, method))


def _with_operands_of(draft: DraftAnswer, claim: Claim, cited: dict[str, Evidence]) -> Claim:
    """A corrected formula may need an operand that the plan did not foresee."""
    unforeseen = [
        Operand(name=name, metric=subject_of(cited[ids[0]]), many=len(ids) > 1)
        for name, ids in draft.bindings.items()
        if ids and claim.operand(name) is None
    ]
    return claim.but(operands=[*claim.operands, *unforeseen])


def _finding(operand: str, evidence: Evidence, confidence: float) -> Finding:
    pick = Pick(operand=operand, evidence=evidence.id, confidence=confidence)
    return Finding(modality=evidence.modality, choice=Choice(picks=[pick]), evidence=[evidence], drafted=True)
