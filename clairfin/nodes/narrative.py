"""Narrative Evidence agent: figures, causes and descriptions in prose."""

from clairfin.nodes.court import Court
from clairfin.nodes.gathering import gather
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def narrative(state: ClaimState, court: Court) -> Json:
    return await gather("narrative", "text", state, court)
