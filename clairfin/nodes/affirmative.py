"""Affirmative Counsel: drafts the claim's answer, and rebuts the adversary's high attacks."""

from clairfin.nodes.drafting import redraft
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import advance
from clairfin.reasoners.protocol import Case
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Trial
from clairfin.state.record import Json


async def affirmative(state: ClaimState, run: RunContext) -> Json:
    return await advance("affirmative", _argue_for, state, run)


async def _argue_for(case: Case, run: RunContext) -> Trial:
    trial = await redraft(case, case.trial.high_attacks, run)
    # The opening draft is not a round.
    return trial.but(rounds=len(trial.debate))
