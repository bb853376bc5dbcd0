"""The app that langgraph.json names: the workbench, and a gate in front of LangGraph's own routes.

The gate is middleware, and not LangGraph's `auth` hook, because that hook never sees /metrics, /info, /ui,
/internal or /deploy, and lets in whoever claims to be Studio.
"""

import asyncio

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from clairfin.settings import Settings
from clairfin.web.access import check_reach, check_token, is_from_another_site
from clairfin.web.app import PREFIX, create_app
from clairfin.web.workspace import Workspace

STUDIO = tuple(f"https://{region}smith.langchain.com" for region in ("", "eu.", "apac.", "aws.", "azure."))
"""Studio's pages call the server from the browser. langgraph.json allows the same origins for CORS."""
HEALTH = "/ok"
# `langgraph dev` adds these. They erase every thread, and upload the server's folder under its LangSmith key.
DEVELOPER_ROUTES = ("/internal/", "/deploy")
# How the server marks its calls to itself, as for MCP. No request can set it.
IN_PROCESS = "/noauth"


class Gate:
    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] != "lifespan" and _is_gated(caller := HTTPConnection(scope)):
            try:
                _check(caller, await asyncio.to_thread(lambda: self._workspace.settings))
            except HTTPException as error:
                refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
                # LangGraph's CORS middleware lies behind the gate, and without it Studio cannot show why.
                readable = CORSMiddleware(refusal, allow_origins=STUDIO, allow_credentials=True)
                answer = readable if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)


def _path(caller: HTTPConnection) -> str:
    path: str = caller.scope["path"]
    return path.removeprefix(caller.scope.get("root_path", ""))


def _is_gated(caller: HTTPConnection) -> bool:
    """The workbench guards itself. A preflight carries no token, and ends at the CORS middleware."""
    path, headers = _path(caller), caller.headers
    workbench = path in ("/", PREFIX) or path.startswith(f"{PREFIX}/")
    asks_leave = "origin" in headers and "access-control-request-method" in headers
    preflight = caller.scope.get("method") == "OPTIONS" and asks_leave
    in_process = caller.scope.get("root_path", "").startswith(IN_PROCESS)
    return not (workbench or preflight or in_process or path == HEALTH)


def _check(caller: HTTPConnection, settings: Settings) -> None:
    check_reach(caller, settings)
    check_token(caller, settings)
    if settings.token is None:
        # CORS only hides the reply: a form on another site could still start a run.
        if is_from_another_site(caller) and caller.headers.get("origin") not in STUDIO:
            raise HTTPException(403, "Another site may not use this server. Use Studio or the workbench.")
    elif _path(caller).startswith(DEVELOPER_ROUTES):
        raise HTTPException(403, "This route is closed on a shared server. Run one without CLAIRFIN_TOKEN.")


_workspace = Workspace()
app = create_app(_workspace)
app.add_middleware(Gate, workspace=_workspace)
