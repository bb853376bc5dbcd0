"""Routes that every kind of job shares: list, follow, stop, carry on, run again, download and delete."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from clairfin.errors import InputError
from clairfin.state.answer import Source
from clairfin.state.record import Json
from clairfin.web import (
    answer_routes,
    brief_routes,
    change_routes,
    grid_routes,
    statement_routes,
    upload_routes,
    verify_routes,
)
from clairfin.web.folders import Key, UnreadableError, new_key, seconds_of
from clairfin.web.job_views import attachment, kept_result, listed
from clairfin.web.jobs import GIVEN, PASSING, Job, Kind, sources_of
from clairfin.web.outdated import outdated, successors
from clairfin.web.workspace import Opened, Work, Workspace

LISTED = 50
WORK: dict[Kind, Work] = {
    "ask": answer_routes.work_out,
    "upload": upload_routes.add,
    "verify": verify_routes.check,
    "grid": grid_routes.fill,
    "statements": statement_routes.spread,
    "changes": change_routes.find_changes,
    "brief": brief_routes.write,
}
VIEWS: dict[Kind, Callable[[Job, Workspace], Json | None]] = {
    "verify": verify_routes.shown,
    "grid": grid_routes.shown,
    "changes": change_routes.shown,
}

router = APIRouter(prefix="/api")


@router.get("/history")
def history(
    workspace: Opened, words: str = "", limit: Annotated[int, Query(ge=1, le=10**6)] = LISTED
) -> Json:
    """Conversations and jobs, newest first. Only as many are read as it takes to fill the list."""
    wanted = words.casefold().split()
    fitting = (each for each in _history(workspace) if all(w in each["title"].casefold() for w in wanted))
    found = list(islice(fitting, limit + 1))
    return {"listed": found[:limit], "more": len(found) > limit}


def _history(workspace: Workspace) -> Iterator[Json]:
    conversations, every = workspace.conversations, workspace.jobs.listed()
    jobs = {job.id: job for job in every if job.kind not in PASSING}
    asked = [job for job in every if job.kind == "ask"]
    keys = {*jobs, *(job.inputs["conversation"] for job in asked), *conversations.folders.all()}
    for key in sorted(keys, reverse=True):
        own = {job.id: job for job in asked if job.inputs["conversation"] == key}
        if key in jobs:
            yield listed(jobs[key])
        elif ids := sorted({*own, *(answered := conversations.ids(key))}):
            title = own[ids[0]].title if ids[0] in own else conversations.typed(key, ids[0])
            state = "done" if ids[-1] in answered else own[ids[-1]].state
            yield {"id": key, "kind": "ask", "title": title, "state": state, "started": seconds_of(key)}


@router.get("/jobs/{id}")
def follow(id: Key, workspace: Opened) -> Json:
    job = workspace.jobs.get(id)
    try:
        result = VIEWS.get(job.kind, kept_result)(job, workspace)
    except UnreadableError as error:
        job, result = job.but(error=str(error)), None
    searched = map(Source.model_validate, (result or {}).get("sources", ()))
    return listed(job) | {
        "inputs": job.inputs,
        "reports": [each.to_json() for each in job.reports],
        "reports_now": [each.id for each in successors(job.reports, workspace.engine.library)],
        "result": result,
        "outdated": outdated([*job.reports, *searched], workspace.engine.library),
        "unsaved": workspace.jobs.folders.unsaved(id),
    }


@router.post("/jobs/{id}/stop")
def stop(id: Key, workspace: Opened) -> Json:
    workspace.jobs.stop(id)
    return {"id": id}


@router.post("/jobs/{id}/resume")
def resume(id: Key, workspace: Opened) -> Json:
    job = workspace.jobs.get(id)
    if job.state in ("done", "unsent") or job.kind not in WORK:
        raise InputError("There is nothing to carry on with. Reload the page.")
    return listed(workspace.carry_on(job, WORK[job.kind]))


@router.post("/jobs/{id}/again")
def again(id: Key, workspace: Opened) -> Json:
    """A new job with the same inputs, on the reports as they are now. The earlier one stays."""
    job = workspace.jobs.get(id)
    if job.kind in PASSING or job.kind not in WORK:
        raise InputError("That cannot be run again. Start it afresh.")
    now = workspace.entries([each.id for each in successors(job.reports, workspace.engine.library)])
    if len(now) < (len(job.reports) if job.kind == "changes" else bool(job.reports)):
        raise InputError("A report that it needs is no longer in the library. Add it, or choose others.")
    fresh = job.but(id=new_key(), reports=sources_of(now))
    return listed(workspace.start(fresh, WORK[job.kind], workspace.jobs.folders.read(id, GIVEN)))


@router.get("/jobs/{id}/files/{kind}")
def download(id: Key, kind: Literal["xlsx", "csv", "docx", "html"], workspace: Opened) -> Response:
    job = workspace.jobs.get(id)
    if job.kind == "grid":
        return attachment(grid_routes.exported(job, workspace, kind), f"grid.{kind}")
    if (content := workspace.jobs.folders.read(id, kind)) is None:
        raise InputError("That file is not kept. Run the work again.")
    return attachment(content, f"{job.kind}.{kind}")


@router.delete("/jobs/{id}")
def forget(id: Key, workspace: Opened) -> Json:
    workspace.jobs.forget(id)
    return {"id": id}
