"""Affirmative Counsel: drafts the claim's answer, and rebuts the adversary's high attacks."""

from clairfin.nodes.court import Court
from clairfin.nodes.drafting import redraft
from clairfin.nodes.steps import advance
from clairfin.reasoners.protocol import Case
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Trial
from clairfin.state.record import Json


async def affirmative(state: ClaimState, court: Court) -> Json:
    return await advance("affirmative", _argue_for, state, court)


async def _argue_for(case: Case, court: Court) -> Trial:
    trial = await redraft(case, case.trial.high_attacks, court)
    # The opening draft is not a round.
    return trial.but(rounds=len(trial.debate))
