"""Tabular Evidence agent: cells and row labels."""

from clairfin.nodes.court import Court
from clairfin.nodes.gathering import gather
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def tabular(state: ClaimState, court: Court) -> Json:
    return await gather("tabular", "table", state, court)
