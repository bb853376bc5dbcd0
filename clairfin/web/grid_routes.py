"""Routes for grids: fill one, review its cells, and download it. The latest few are kept in memory."""

import asyncio
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from clairfin.api.choice import choosable
from clairfin.api.grid import fill_grid
from clairfin.api.grid_columns import layout_of
from clairfin.api.grid_review import Place, Reviewing
from clairfin.api.question_files import read_questions
from clairfin.errors import InputError, UnknownDocumentError
from clairfin.exports.grid import GridCell
from clairfin.exports.grid_csv import grid_csv
from clairfin.exports.grid_xlsx import grid_xlsx
from clairfin.exports.views import answer_view
from clairfin.library import Entry
from clairfin.nodes.turns import checked_question
from clairfin.state.record import Json
from clairfin.web.conversations import Key, new_key
from clairfin.web.replies import Report, reply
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
async def fill(request: Request, wanted: Wanted, workspace: Opened) -> Response:
    questions = [checked_question(question) for question in wanted.questions]
    layout = layout_of(wanted.by, [wanted.periods])
    entries = await asyncio.to_thread(_still_held, wanted.documents, workspace)

    async def work(report: Report) -> Json:
        def progress(done: int, of: int) -> None:
            report({"done": done, "of": of})

        grid = await fill_grid(workspace.desk, questions, entries, layout, workspace.method, progress)
        workspace.grids.put(key := new_key(), kept := Reviewing(grid))
        rows = await asyncio.to_thread(lambda: [_row(kept, at) for at in range(len(grid.rows))])
        removed = max(len(wanted.documents) - len(entries), 0)
        return {"id": key, "columns": grid.columns, "rows": rows, "removed": removed}

    return await reply(request, work)


@router.post("/grids/{id}/review")
def review(id: Key, ruling: Ruling, workspace: Opened) -> Json:
    """Gives the whole row, whose scale and flags may change with the cell."""
    kept, place = _kept(id, workspace), (ruling.row, ruling.column)
    match ruling.action:
        case "accept":
            kept.accept(place)
        case "type":
            kept.type(place, ruling.text)
        case "pick":
            kept.pick(place, ruling.claim, ruling.evidence, workspace.desk.resources, workspace.method)
        case "undo":
            kept.undo(place)
    return _row(kept, ruling.row)


@router.get("/grids/{id}/{kind}")
def download(id: Key, kind: Literal["xlsx", "csv"], workspace: Opened) -> Response:
    content = (grid_xlsx if kind == "xlsx" else grid_csv)(_kept(id, workspace).grid)
    disposition = {"Content-Disposition": f'attachment; filename="grid.{kind}"'}
    return Response(content, media_type="application/octet-stream", headers=disposition)


def _still_held(names: list[str], workspace: Workspace) -> list[Entry]:
    """Somebody else may have removed a report since this page listed it."""
    entries: list[Entry] = []
    for name in names:
        with suppress(UnknownDocumentError):
            entries += workspace.entries([name])
    return entries or workspace.entries(names)


def _kept(id: str, workspace: Workspace) -> Reviewing:
    if kept := workspace.grids.held(id):
        return kept
    raise InputError("The server no longer has this grid. Fill it again.")


def _row(kept: Reviewing, at: int) -> Json:
    row = kept.row(at)
    cells = [_cell(cell, kept, (at, column)) for column, cell in enumerate(row.cells)]
    return {"question": row.question, "flags": row.flags, "cells": cells}


def _cell(cell: GridCell, kept: Reviewing, place: Place) -> Json:
    return {
        "text": cell.text,
        "period_end": cell.period_end and cell.period_end.isoformat(),
        "note": cell.note,
        "risk": cell.risk,
        "signal": cell.signal and cell.signal._asdict(),
        "review": cell.review,
        "reviewed": cell.reviewed,
        "answer": answer_view(cell.answer),
        "choosable": {claim.id: choosable(claim) for claim in kept.cell(place).answer.claims},
        "chosen": kept.chosen(place),
    }
