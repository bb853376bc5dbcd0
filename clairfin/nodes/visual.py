"""Visual Evidence agent: the points of charts."""

from clairfin.nodes.gathering import gather
from clairfin.nodes.run_context import RunContext
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def visual(state: ClaimState, run: RunContext) -> Json:
    return await gather("visual", "chart", state, run)
