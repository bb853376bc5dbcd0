"""Adversarial Counsel: attacks a grounded draft."""

import asyncio

from clairfin.audit.argument import binding_attacks, overrulable_attacks
from clairfin.audit.figure_check import labels_of, without_figures
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import advance
from clairfin.reasoners.protocol import Case
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Argument, Attack, Critique, Exchange, Trial
from clairfin.state.record import Json


async def adversarial(state: ClaimState, run: RunContext) -> Json:
    return await advance("adversarial", _argue_against, state, run)


async def _argue_against(case: Case, run: RunContext) -> Trial:
    trial, argument = case.trial, case.trial.argument
    if argument is None:
        return trial
    made = (argument.statement, argument.draft.evidence_ids)
    repeated = next((each for each in trial.debate if (each.statement, each.evidence) == made), None)
    exchange = repeated or Exchange(
        statement=argument.statement,
        evidence=argument.draft.evidence_ids,
        critique=await _critique(case, argument, run),
    )
    return trial.but(debate=[*trial.debate, exchange])


async def _critique(case: Case, argument: Argument, run: RunContext) -> Critique:
    binding, noticed = await asyncio.to_thread(near_misses, case, argument, run)
    if any(attack.severity == "high" for attack in binding):
        # The draft must change whatever else is wrong with it, so no call is spent.
        return Critique(attacks=binding)
    own = await run.reasoner.attack(case, argument, noticed)
    printed = [case.question, *labels_of(case.trial.ledger.evidence.values())]
    attacks = [attack.but(detail=without_figures(attack.detail, printed)) for attack in own.attacks]
    return Critique(attacks=list(dict.fromkeys([*binding, *attacks])), abstain=own.abstain)


def near_misses(case: Case, argument: Argument, run: RunContext) -> tuple[list[Attack], list[Attack]]:
    """The attacks that bind this reasoner, and those that a chat model may overrule."""
    claim, ledger = case.trial.claim, case.trial.ledger
    overrulable = overrulable_attacks(case.question, claim, argument, ledger, case.shelf)
    binding = binding_attacks(case.question, claim, argument, ledger)
    return (binding if run.reasoner.knows_synonyms else [*binding, *overrulable]), overrulable
