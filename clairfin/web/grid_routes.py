"""Fills a grid, as a job, and takes its review. Each cell and each review is a file of its own."""

from contextlib import suppress
from itertools import count
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from clairfin.api.choice import choosable
from clairfin.api.grid import Place, Plan, fill_cells, plan_grid
from clairfin.api.grid_columns import layout_of
from clairfin.api.grid_review import Review
from clairfin.api.question_files import read_questions
from clairfin.errors import InputError, UnknownDocumentError
from clairfin.exports.grid_contents import GridCell
from clairfin.exports.grid_csv import grid_csv
from clairfin.exports.grid_xlsx import grid_xlsx
from clairfin.exports.views import answer_view, for_the_page
from clairfin.library import Entry
from clairfin.library.freshness import every_report
from clairfin.state.record import Json
from clairfin.state.turns import checked_question
from clairfin.web.folders import Key
from clairfin.web.job_views import listed, named
from clairfin.web.jobs import Job, Run, sources_of
from clairfin.web.kept_grid import KeptGrid
from clairfin.web.uploads import FileName, receive
from clairfin.web.workspace import Opened, Workspace

LONGEST_TYPED = 1000

router = APIRouter(prefix="/api")


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: list[str]
    documents: list[str] = []
    by: str | None = None
    periods: str = ""


class Ruling(BaseModel):
    """Evidence is picked by its id. Text that is typed is only ever the reviewer's."""

    model_config = ConfigDict(extra="forbid")

    row: int
    column: int
    action: Literal["accept", "type", "pick", "undo"]
    text: str = Field("", max_length=LONGEST_TYPED)
    claim: str = ""
    evidence: str = ""


@router.post("/questions")
async def questions_in(request: Request, name: FileName) -> list[str]:
    return await (await receive(request, name)).read(read_questions)


@router.post("/grid")
def start(wanted: Wanted, workspace: Opened) -> Json:
    entries = _still_held(wanted.documents, workspace) or every_report(workspace.engine.library)
    inputs = {
        "questions": [checked_question(question) for question in wanted.questions],
        "by": layout_of(wanted.by, [wanted.periods]).by,
        "periods": wanted.periods,
        "everywhere": not wanted.documents,
        "removed": max(len(wanted.documents) - len(entries), 0),
    }
    first, *rest = _plan(inputs, entries, workspace).questions
    title = f"Grid of “{first}”{f' and {len(rest)} more' if rest else ''} in {named(entries)}"
    job = Job(kind="grid", title=title, inputs=inputs, reports=sources_of(entries))
    return listed(workspace.start(job, fill))


def _still_held(names: list[str], workspace: Workspace) -> list[Entry]:
    """Somebody else may have removed a report since this page listed it."""
    entries: list[Entry] = []
    for name in names:
        with suppress(UnknownDocumentError):
            entries += workspace.entries([name])
    return entries or workspace.entries(names)


def _plan(inputs: Json, entries: list[Entry], workspace: Workspace) -> Plan:
    layout = layout_of(inputs["by"], [inputs["periods"]])
    return plan_grid(workspace.engine.library, inputs["questions"], entries, layout)


def fill(run: Run, workspace: Workspace) -> None:
    plan = _plan(run.job.inputs, workspace.reports_of(run.job), workspace)
    kept = KeptGrid.begun(run, plan, workspace)
    places = [place for place in plan.places if not kept.has(place)]
    total = len(plan.places)
    done = count(total - len(places))

    def keep(place: Place, cell: GridCell) -> None:
        kept.keep(run, place, cell)
        run.report(done=next(done), of=total)

    run.report(done=next(done), of=total)
    run.wait(fill_cells(workspace.engine, plan, places, workspace.method, keep))


def shown(job: Job, workspace: Workspace) -> Json | None:
    if (kept := KeptGrid.of(job, workspace)) is None:
        return None
    return {
        "columns": kept.outline.columns,
        "rows": [_row(kept, at) for at in range(len(kept.outline.questions))],
    }


def exported(job: Job, workspace: Workspace, kind: str) -> bytes:
    return (grid_csv if kind == "csv" else grid_xlsx)(_kept(job.id, workspace).grid)


@router.get("/grids/{id}/cells/{row}/{column}")
def cell(id: Key, row: int, column: int, workspace: Opened) -> Json:
    """What stands behind one cell, which is too much to send for all."""
    kept = _kept(id, workspace, place := (row, column))
    return {
        "answer": answer_view(kept.reviewed(place, kept.review(place)).answer),
        "choosable": {claim.id: choosable(claim) for claim in kept.audited(place).answer.claims},
        "chosen": kept.review(place).chosen,
    }


@router.post("/grids/{id}/review")
def review(id: Key, ruling: Ruling, workspace: Opened) -> Json:
    """Gives the whole row, whose scale and flags may change with the cell."""
    kept = _kept(id, workspace, place := (ruling.row, ruling.column))
    match ruling.action:
        case "accept":
            kept.rule(place, kept.review(place).but(accepted=True))
        case "type":
            kept.rule(place, Review(typed=ruling.text))
        case "pick":
            kept.rule(place, kept.review(place).picking(ruling.claim, ruling.evidence))
        case "undo":
            kept.rule(place, Review())
    return _row(kept, ruling.row)


def _kept(id: str, workspace: Workspace, place: Place | None = None) -> KeptGrid:
    job = workspace.jobs.find(id)
    if not (kept := job and KeptGrid.of(job, workspace)):
        raise InputError("The server no longer has this grid. Fill it again.")
    if place and not kept.has(place):
        raise InputError("The grid has no such cell, or has not filled it yet. Choose another.")
    return kept


def _row(kept: KeptGrid, at: int) -> Json:
    row = kept.row(at)
    cells = [_cell(cell) if kept.has((at, column)) else None for column, cell in enumerate(row.cells)]
    return {"question": row.question, "flags": row.flags, "cells": cells}


def _cell(cell: GridCell) -> Json:
    return {
        "text": cell.text,
        "period_end": cell.period_end and cell.period_end.isoformat(),
        "note": for_the_page(cell.note),
        "risk": cell.risk,
        "signal": cell.signal and cell.signal._asdict(),
        "review": cell.review,
        "reviewed": cell.reviewed,
    }
