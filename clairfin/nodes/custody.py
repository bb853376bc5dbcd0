"""Chain-of-Custody Verification: the checkpoint between a draft and the adversary, and its repair."""

from clairfin.audit.argument import argue, binding_attacks
from clairfin.audit.figure_check import labels_of, without_figures
from clairfin.audit.results import Unfounded
from clairfin.nodes.drafting import redraft
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import advance
from clairfin.reasoners.protocol import Case
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Argument, Attack, CustodyCheck, Entailment, Stage, Trial
from clairfin.state.record import Json

NOT_BORNE_OUT = "The evidence found does not bear out an answer."


async def custody(state: ClaimState, run: RunContext) -> Json:
    return await advance("custody", _check, state, run)


async def repair(state: ClaimState, run: RunContext) -> Json:
    return await advance("repair", _repair, state, run)


async def _check(case: Case, run: RunContext) -> Trial:
    log = case.trial.custody
    stage: Stage = "draft" if not log else "rebuttal" if log[-1].grounded else "repair"
    return await examine(case, stage, run, entail=run.method.cocv)


async def _repair(case: Case, run: RunContext) -> Trial:
    fault = Attack(kind="citation_gap", severity="high", detail=case.trial.custody[-1].fault)
    trial = await redraft(case, [fault], run)
    return trial.but(repairs=trial.repairs + 1)


async def examine(case: Case, stage: Stage, run: RunContext, entail: bool) -> Trial:
    """Code checks the draft, and only then is the reasoner asked. A grounded draft becomes the argument."""
    trial, draft = case.trial, case.trial.draft
    if draft is None:
        return trial
    check = CustodyCheck(
        stage=stage,
        statement="",
        evidence=draft.evidence_ids,
        grounded=False,
        added_evidence=trial.added_evidence,
    )
    try:
        argument = argue(case.question, trial.claim, draft, trial.ledger, run.standard)
    except Unfounded as fault:
        return _logged(trial, check.but(fault=_printable(str(fault), case)), None)
    entailment = _known_entailment(trial, argument)
    # Code will refuse a draft of the wrong period whatever the reasoner makes of it, so it is not asked.
    if (
        entailment is None
        and entail
        and not binding_attacks(case.question, trial.claim, argument, trial.ledger)
    ):
        entailment = await run.reasoner.entail(case, argument)
        entailment = entailment.but(reason=_printable(entailment.reason, case))
    check = check.but(statement=argument.statement, entailment=entailment)
    if entailment and (
        entailment.label != "entails" or entailment.confidence < run.method.entailment_threshold
    ):
        return _logged(trial, check.but(fault=entailment.reason or NOT_BORNE_OUT), None)
    return _logged(trial, check.but(grounded=True), argument)


def _known_entailment(trial: Trial, argument: Argument) -> Entailment | None:
    made = (argument.statement, argument.draft.evidence_ids)
    return next(
        (c.entailment for c in trial.custody if (c.statement, c.evidence) == made and c.entailment), None
    )


def _printable(remark: str, case: Case) -> str:
    """A fault may be given as the reason for an abstention, so it carries no figure."""
    return without_figures(remark, [case.question, *labels_of(case.trial.ledger.evidence.values())])


def _logged(trial: Trial, check: CustodyCheck, argument: Argument | None) -> Trial:
    return trial.but(custody=[*trial.custody, check], argument=argument, added_evidence=[])
