"""Checks a draft, as a job. Pasted text is sent as a Markdown file."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request

from clairfin.api.verify import Ruled, check_draft
from clairfin.exports.views import for_the_page
from clairfin.state.record import Json
from clairfin.web.job_views import listed, with_citations
from clairfin.web.jobs import GIVEN, Job, Run, sources_of
from clairfin.web.uploads import FileName, as_a_file, receive
from clairfin.web.workspace import Opened, Workspace

PART = "statement-"
LONGEST_TITLE = 60

router = APIRouter(prefix="/api")


@router.post("/verify")
async def start(
    request: Request,
    name: FileName,
    workspace: Opened,
    documents: Annotated[list[str] | None, Query()] = None,
    pasted: bool = False,
) -> Json:
    entries = await asyncio.to_thread(workspace.entries, documents or [])
    draft = await receive(request, name)
    content = await draft.read(lambda path, _: path.read_bytes())
    opening = " ".join(content[: 4 * LONGEST_TITLE].decode(errors="ignore").split())
    clipped = opening[:LONGEST_TITLE] + "…" * (len(opening) > LONGEST_TITLE)
    title = f"Check of “{clipped}”" if pasted else f"Check of {draft.name}"
    inputs = {"name": draft.name, "pasted": pasted}
    job = Job(kind="verify", title=title, inputs=inputs, reports=sources_of(entries))
    return listed(await asyncio.to_thread(workspace.start, job, check, content))


def check(run: Run, workspace: Workspace) -> None:
    job, name = run.job, run.job.inputs["name"]
    with as_a_file(name, workspace.jobs.folders.read(job.id, GIVEN)) as path:
        checked = run.wait(
            check_draft(
                workspace.engine,
                path,
                workspace.reports_of(job),
                workspace.method,
                name=name,
                on_progress=lambda done, of: run.report(done=done, of=of),
                earlier=_ruled(job, workspace),
                keep=lambda ruled: run.keep(f"{PART}{ruled.at:05}.json", ruled),
            )
        )
    run.keep("docx", checked.docx())
    run.keep("xlsx", checked.xlsx())


def _ruled(job: Job, workspace: Workspace) -> list[Ruled]:
    folders = workspace.jobs.folders
    names = (name for name in folders.names(job.id) if name.startswith(PART))
    return [ruled for name in names if (ruled := folders.load(job.id, name, Ruled))]


def _statement(ruled: Ruled) -> Json:
    result: Json = with_citations(ruled.result.to_json())
    return result | {"at": ruled.at, "note": for_the_page(result["note"] or "")}


def shown(job: Job, workspace: Workspace) -> Json:
    ruled = _ruled(job, workspace)
    given = workspace.jobs.folders.read(job.id, GIVEN) if job.inputs["pasted"] else None
    return {
        "statements": list(map(_statement, ruled)),
        "sources": list({source.id: source.to_json() for each in ruled for source in each.sources}.values()),
        "text": given and given.decode(errors="replace"),
    }
