"""Routes for the library: list, upload and remove."""

from pathlib import Path

from fastapi import APIRouter, Request, Response

from clairfin.documents.reading import SUFFIXES
from clairfin.exports.views import for_the_page
from clairfin.finance.spans import span_of
from clairfin.library import Entry
from clairfin.library.sources import UPLOADS
from clairfin.state.record import Json
from clairfin.web.responses import Report, reply
from clairfin.web.uploads import FileName, receive
from clairfin.web.workspace import Opened

router = APIRouter(prefix="/api/documents")


def _described(entry: Entry) -> Json:
    profile = entry.profile
    end = span_of(profile.period, profile.calendar).end
    return {
        "id": entry.id,
        "name": entry.name,
        "uploaded_as": entry.source.removeprefix(f"{UPLOADS}/") if entry.source.startswith(UPLOADS) else None,
        "sha256": entry.sha256,
        "pages": entry.pages,
        "issuer": profile.issuer,
        "period": profile.period.label if profile.period else None,
        "currency": profile.currency,
        "scale": profile.scale,
        "period_end": end and end.isoformat(),
        "problems": [
            {"page": problem.page, "message": for_the_page(problem.message)} for problem in entry.problems
        ],
    }


@router.get("")
def list_documents(workspace: Opened) -> Json:
    return {
        "documents": [_described(entry) for entry in workspace.engine.library.entries()],
        "model": workspace.settings.model,
        "suffixes": SUFFIXES,
        "upload_megabytes": workspace.settings.upload_megabytes,
    }


@router.post("")
async def upload(request: Request, name: FileName, workspace: Opened) -> Response:
    received = await receive(request, name)

    async def work(report: Report) -> Json:
        def add(path: Path, name: str) -> Entry:
            return workspace.engine.library.add(
                path,
                name=name,
                progress=lambda stage, done, of: report({"stage": stage, "done": done, "of": of}),
            )

        return _described(await received.read(add, workspace.readers))

    return await reply(request, work)


@router.delete("/{id}")
def remove(id: str, workspace: Opened) -> Json:
    return _described(workspace.engine.library.remove(id))
