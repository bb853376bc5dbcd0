"""Makes an async agent a node that also runs under `invoke` and `stream`, even inside a running loop."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.runtime import get_runtime

from clairfin.background import run_to_completion
from clairfin.library.quoted_replies import showing
from clairfin.nodes.run_context import RunContext
from clairfin.reasoners.resources import Resources
from clairfin.state.method import Method
from clairfin.state.record import Json

Agent = Callable[[Any, RunContext], Awaitable[Json]]
Provider = Callable[[], Resources]


def as_node(agent: Agent, resources: Provider) -> Runnable[Any, Json]:
    """Each node reports its start on the custom stream, as {"agent", "claim", "text"}."""
    name = agent.__name__

    async def run(state: Json) -> Json:
        runtime = get_runtime(Method)
        claim = state.get("trial", {}).get("claim", {})
        runtime.stream_writer({"agent": name, "claim": claim.get("id"), "text": claim.get("text")})
        # Opening them reads files, which the server does not allow on its event loop.
        opened = await asyncio.to_thread(resources)
        with showing(source["sha256"] for source in state.get("inquiry", {}).get("sources", [])):
            return await agent(state, RunContext(**vars(opened), method=runtime.context or Method()))

    def run_blocking(state: Json) -> Json:
        return run_to_completion(run(state))

    return RunnableLambda(run_blocking, afunc=run, name=name)
