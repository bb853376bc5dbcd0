"""What every request to the workbench passes through: the checks on its sender, and the limit on its size."""

import asyncio
import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from clairfin.documents.limits import MEGABYTE
from clairfin.errors import ClairfinError
from clairfin.settings import Settings
from clairfin.web.access import check_reach, check_token, is_from_another_site
from clairfin.web.responses import failure
from clairfin.web.workspace import Workspace

JSON_MEGABYTES = 1
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_PAGE = re.compile(r"/(?:static/[^/]+)?")
_UPLOADS = re.compile(r"/api/(?:documents|questions|verify|uploads/\w+/file)")


class Guard:
    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app, self._workspace = app, workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] != "http":
            return
        request, path = Request(scope), scope["path"].removeprefix(scope.get("root_path", ""))
        try:
            settings = await asyncio.to_thread(lambda: self._workspace.settings)
            _check_sender(request, settings, has_data=not _PAGE.fullmatch(path))
            receive = _limited(
                request, receive, settings.upload_megabytes if _UPLOADS.fullmatch(path) else None
            )
        except (HTTPException, ClairfinError) as error:
            await failure(request, error)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)


def _check_sender(request: Request, settings: Settings, has_data: bool) -> None:
    check_reach(request, settings)
    if has_data and is_from_another_site(request):
        raise HTTPException(403, "Another site may not use this server. Open the workbench itself.")
    if has_data:
        check_token(request, settings)


def _limited(request: Request, receive: Receive, upload_megabytes: int | None) -> Receive:
    """A body may not declare its length, or may lie, so it is also counted as it arrives."""
    megabytes = upload_megabytes or JSON_MEGABYTES
    remedy = "Split the file, or raise CLAIRFIN_UPLOAD_MEGABYTES." if upload_megabytes else "Send less."
    too_large = HTTPException(413, f"This is larger than the limit of {megabytes:,} MB. {remedy}")
    left = megabytes * MEGABYTE
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > left:
        raise too_large

    async def counted() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise too_large
        return message

    return counted
