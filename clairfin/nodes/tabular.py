"""Tabular Evidence agent: cells and row labels."""

from clairfin.nodes.gathering import gather
from clairfin.nodes.run_context import RunContext
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def tabular(state: ClaimState, run: RunContext) -> Json:
    return await gather("tabular", "table", state, run)
