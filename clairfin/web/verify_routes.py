"""The route that checks a draft. Pasted text is sent as a Markdown file."""

import asyncio
from base64 import b64encode
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from clairfin.api.verification import check_draft
from clairfin.exports.review.checked import CheckedDraft
from clairfin.exports.views import citation_view
from clairfin.state.record import Json
from clairfin.state.verification import StatementResult
from clairfin.web.replies import Report, reply
from clairfin.web.uploads import FileName, receive
from clairfin.web.workspace import Opened

router = APIRouter(prefix="/api")


@router.post("/verify")
async def verify(
    request: Request,
    name: FileName,
    workspace: Opened,
    documents: Annotated[list[str] | None, Query()] = None,
) -> Response:
    entries = await asyncio.to_thread(workspace.entries, documents or [])
    draft = await receive(request, name)

    async def work(report: Report) -> Json:
        try:
            verification = await check_draft(
                workspace.desk,
                draft.path,
                entries,
                workspace.method,
                name=draft.name,
                on_progress=lambda done, of: report({"done": done, "of": of}),
            )
        finally:
            await asyncio.to_thread(draft.folder.close)
        return await asyncio.to_thread(_with_files, verification)

    return await reply(request, work)


def _with_files(checked: CheckedDraft) -> Json:
    """The server keeps no draft, so its files come back with the result."""
    return checked.to_json() | {
        "statements": list(map(_shown, checked.statements)),
        "docx": b64encode(checked.docx()).decode(),
        "xlsx": b64encode(checked.xlsx()).decode(),
    }


def _shown(statement: StatementResult) -> Json:
    return statement.to_json() | {
        "citations": [citation_view(each) for each in statement.citations],
        "conflicts": [citation_view(each) for each in statement.conflicts],
    }
