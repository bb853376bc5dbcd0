"""The workbench as an ASGI app. `app` takes its settings from the environment, at its first request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from clairfin.errors import ClairfinError
from clairfin.web import (
    answer_routes,
    brief_routes,
    change_routes,
    document_routes,
    grid_routes,
    job_routes,
    search_routes,
    source_routes,
    statement_routes,
    upload_routes,
    verify_routes,
)
from clairfin.web.guard import Guard
from clairfin.web.responses import failure
from clairfin.web.workspace import Workspace

PREFIX = "/workbench"
STATIC = Path(__file__).with_name("static")
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace) -> FastAPI:
    """The workbench is mounted, because LangGraph's server applies an app's own middleware to every route."""
    workbench = FastAPI(openapi_url=None)
    workbench.state.workspace = workspace
    workbench.add_middleware(Guard, workspace=workspace)
    for error in (ClairfinError, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        workbench.add_exception_handler(error, failure)
    for routes in (
        document_routes,
        upload_routes,
        answer_routes,
        search_routes,
        source_routes,
        grid_routes,
        verify_routes,
        statement_routes,
        change_routes,
        brief_routes,
        job_routes,
    ):
        workbench.include_router(routes.router)
    workbench.get("/")(lambda: _asset("index.html"))
    workbench.get("/static/{name}")(_asset)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(workspace.close)

    outer = FastAPI(openapi_url=None, lifespan=lifespan)
    for path in ("/", PREFIX):
        outer.get(path, include_in_schema=False)(lambda: RedirectResponse(f".{PREFIX}/"))
    outer.mount(PREFIX, workbench)
    return outer


def _asset(name: str) -> Response:
    for path in STATIC.iterdir():
        if path.name == name and path.suffix in MEDIA_TYPES:
            return Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])
    raise HTTPException(404)


app = create_app(Workspace())
