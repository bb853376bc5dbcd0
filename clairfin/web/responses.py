"""How a route replies: with JSON, with a stream of progress, or with an error in one line."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from starlette.exceptions import HTTPException

from clairfin.errors import ClairfinError, InputError, UnknownDocumentError
from clairfin.exports.views import for_the_page
from clairfin.state.record import Json

STREAM = "application/x-ndjson"
UNEXPECTED = "clairfin failed in a way that it should not. The server's log has the details to report."
_FAULTS = {"missing": "is missing", "string_too_long": "is too long", "string_too_short": "is empty"}

Report = Callable[[Json], None]
"""Tells the client how the work is going. Safe from any thread."""
Work = Callable[[Report], Awaitable[Json]]


def failure(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        part = next(each for each in reversed(first["loc"]) if isinstance(each, str))
        fault = _FAULTS.get(first["type"], "is not valid")
        return JSONResponse({"error": f"The request's “{part}” {fault}. Correct it."}, 400)
    if not isinstance(error, ClairfinError):
        return JSONResponse({"error": UNEXPECTED}, 500)
    status = 404 if isinstance(error, UnknownDocumentError) else 400 if isinstance(error, InputError) else 503
    return JSONResponse({"error": for_the_page(str(error))}, status)


async def reply(request: Request, work: Work) -> Response:
    """The result, or for a client that accepts a stream, {"progress"} lines and a {"result"} or {"error"}."""
    if STREAM not in request.headers.get("accept", ""):
        return JSONResponse(await work(lambda _: None))
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[Json | None]()

    def report(progress: Json) -> None:
        loop.call_soon_threadsafe(lines.put_nowait, {"progress": progress})

    task = asyncio.ensure_future(work(report))
    task.add_done_callback(lambda _: lines.put_nowait(None))
    return StreamingResponse(_streamed(lines, task), media_type=STREAM)


async def _streamed(lines: asyncio.Queue[Json | None], task: asyncio.Future[Json]) -> AsyncIterator[str]:
    try:
        while line := await lines.get():
            yield json.dumps(line) + "\n"
        yield json.dumps({"result": task.result()}) + "\n"
    except ClairfinError as error:
        yield json.dumps({"error": str(error)}) + "\n"
    finally:
        task.cancel()
