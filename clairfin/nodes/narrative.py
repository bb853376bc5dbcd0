"""Narrative Evidence agent: figures, causes and descriptions in prose."""

from clairfin.nodes.gathering import gather
from clairfin.nodes.run_context import RunContext
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def narrative(state: ClaimState, run: RunContext) -> Json:
    return await gather("narrative", "text", state, run)
