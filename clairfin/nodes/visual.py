"""Visual Evidence agent: the points of charts."""

from clairfin.nodes.court import Court
from clairfin.nodes.gathering import gather
from clairfin.state.graph import ClaimState
from clairfin.state.record import Json


async def visual(state: ClaimState, court: Court) -> Json:
    return await gather("visual", "chart", state, court)
