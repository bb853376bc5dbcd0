"""Finds what changed between two reports, as a job, and gives the changes a page at a time."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Body, Query

from clairfin.errors import InputError
from clairfin.revisions.comparison import compare
from clairfin.revisions.findings import Changes, Kind
from clairfin.state.record import Json
from clairfin.web.folders import Key
from clairfin.web.job_views import listed, with_citations
from clairfin.web.jobs import RESULT, Job, Run, sources_of
from clairfin.web.workspace import Opened, Workspace

A_PAGE = 20

router = APIRouter(prefix="/api/changes")


@router.post("")
def start(old: Annotated[str, Body()], new: Annotated[str, Body()], workspace: Opened) -> Json:
    entries = workspace.entries([old, new])
    if len({each.sha256 for each in entries}) != 2:
        raise InputError("Those are the same report. Choose the older report, and then the newer.")
    title = f"Changes from {entries[0].name} to {entries[1].name}"
    return listed(
        workspace.start(Job(kind="changes", title=title, reports=sources_of(entries)), find_changes)
    )


def find_changes(run: Run, workspace: Workspace) -> None:
    run.report(doing="Comparing the reports")
    run.keep(RESULT, compare(workspace.engine.library, *workspace.reports_of(run.job)))


def shown(job: Job, workspace: Workspace) -> Json | None:
    if (found := workspace.jobs.folders.load(job.id, RESULT, Changes)) is None:
        return None
    return {"warnings": found.warnings, "counts": Counter(each.kind for each in found.changes)}


@router.get("/{id}")
def page(
    id: Key, workspace: Opened, kind: Kind | None = None, start: Annotated[int, Query(ge=0)] = 0
) -> Json:
    if (found := workspace.jobs.folders.load(id, RESULT, Changes)) is None:
        raise InputError("Those changes are no longer kept. Compare the reports again.")
    changes = [each for each in found.changes if kind in (None, each.kind)]
    on_it = [each.to_json() for each in changes[start : start + A_PAGE]]
    return {"changes": with_citations(on_it), "of": len(changes), "step": A_PAGE}
