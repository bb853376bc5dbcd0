"""Spreads the statements of one issuer's reports, as a job."""

from typing import Annotated

from fastapi import APIRouter, Body

from clairfin.api.statements import statements_in
from clairfin.errors import InputError
from clairfin.exports.spread_text import units_of
from clairfin.state.record import Json
from clairfin.web.job_views import listed, named
from clairfin.web.jobs import RESULT, Job, Result, Run, sources_of
from clairfin.web.workspace import Opened, Workspace

router = APIRouter(prefix="/api")


@router.post("/statements")
def start(documents: Annotated[list[str], Body(embed=True)], workspace: Opened) -> Json:
    if not (entries := workspace.entries(documents)):
        raise InputError("No report is ticked. Tick one, or several of one issuer.")
    job = Job(kind="statements", title=f"Statements of {named(entries)}", reports=sources_of(entries))
    return listed(workspace.start(job, spread))


def spread(run: Run, workspace: Workspace) -> None:
    run.report(doing="Reading the statements")
    found = statements_in(workspace.engine.library, workspace.reports_of(run.job))
    result, money = found.to_json(), found.spread.money
    for shown, table in zip(result["tables"], found.spread.tables, strict=True):
        shown["units"] = units_of(table, money)
    for shown, check in zip(result["checks"], found.checks, strict=True):
        shown["gap"] = f"{money.worded(check.difference)} {money.scale}".strip()
    if found.spread.tables:
        run.keep("xlsx", found.xlsx())
    run.keep(RESULT, Result(result))
