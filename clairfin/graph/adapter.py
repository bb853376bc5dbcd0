"""Makes an async agent a node that also runs under `invoke` and `stream`, even inside a running loop."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.runtime import get_runtime

from clairfin.nodes.court import Court, Resources
from clairfin.state.method import Method
from clairfin.state.record import Json

Agent = Callable[[Any, Court], Awaitable[Json]]
Provider = Callable[[], Resources]

_starting = threading.Lock()


@cache
def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="clairfin-agents", daemon=True).start()
    return loop


def run_to_completion(work: Awaitable[Any]) -> Any:
    """On one lasting loop, since a model's HTTP client belongs to the loop that first used it."""

    async def awaited() -> Any:
        return await work

    with _starting:
        loop = _start_loop()
    future = asyncio.run_coroutine_threadsafe(awaited(), loop)
    try:
        return future.result()
    finally:
        # Ctrl-C must stop the work as well as the wait.
        future.cancel()


def as_node(agent: Agent, resources: Provider) -> Runnable[Any, Json]:
    """Each node reports its start on the custom stream, as {"agent", "claim", "text"}."""
    name = agent.__name__

    async def run(state: Json) -> Json:
        runtime = get_runtime(Method)
        claim = state.get("trial", {}).get("claim", {})
        runtime.stream_writer({"agent": name, "claim": claim.get("id"), "text": claim.get("text")})
        # Opening them reads files, which the server does not allow on its event loop.
        opened = await asyncio.to_thread(resources)
        return await agent(state, Court(**vars(opened), method=runtime.context or Method()))

    def run_blocking(state: Json) -> Json:
        update: Json = run_to_completion(run(state))
        return update

    return RunnableLambda(run_blocking, afunc=run, name=name)
