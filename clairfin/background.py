"""One lasting event loop, for blocking callers of async code and for the models' HTTP clients."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="clairfin", daemon=True).start()
    return loop


def in_background(work: Coroutine[Any, Any, T]) -> Future[T]:
    """HTTP clients and semaphores belong to one event loop, and a process may run the graph on several.

    The work keeps its caller's context, and so its meter and its parent in a trace.
    """
    with _starting:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(work, loop)


def run_to_completion(work: Coroutine[Any, Any, T]) -> T:
    """Unlike asyncio.run, this works inside a running loop, as in Jupyter."""
    future = in_background(work)
    try:
        return future.result()
    finally:
        # Ctrl-C must stop the work as well as the wait.
        future.cancel()
