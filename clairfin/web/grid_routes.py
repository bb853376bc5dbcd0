"""Routes for grids. The server keeps none: the files come back with the result."""

import asyncio
from base64 import b64encode

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict

from clairfin.api.grid import fill_grid
from clairfin.api.question_files import read_questions
from clairfin.exports.grid import Grid, GridCell
from clairfin.exports.grid_csv import grid_csv
from clairfin.exports.grid_xlsx import grid_xlsx
from clairfin.exports.views import answer_view
from clairfin.nodes.turns import checked_question
from clairfin.state.record import Json
from clairfin.web.office import Opened
from clairfin.web.replies import Report, reply
from clairfin.web.uploads import FileName, receive

router = APIRouter(prefix="/api")


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: list[str]
    documents: list[str] = []


@router.post("/questions")
async def questions_in(request: Request, name: FileName) -> list[str]:
    return await (await receive(request, name)).read(read_questions)


@router.post("/grid")
async def fill(request: Request, wanted: Wanted, office: Opened) -> Response:
    questions = [checked_question(question) for question in wanted.questions]
    entries = await asyncio.to_thread(office.entries, wanted.documents)

    async def work(report: Report) -> Json:
        grid = await fill_grid(
            office.desk, questions, entries, office.method, lambda done, of: report({"done": done, "of": of})
        )
        return await asyncio.to_thread(_shown, grid)

    return await reply(request, work)


def _shown(grid: Grid) -> Json:
    return {
        "documents": grid.documents,
        "rows": [
            {"question": row.question, "flags": row.flags, "cells": list(map(_cell, row.cells))}
            for row in grid.rows
        ],
        "xlsx": b64encode(grid_xlsx(grid)).decode(),
        "csv": b64encode(grid_csv(grid)).decode(),
    }


def _cell(cell: GridCell) -> Json:
    end = cell.period_end and cell.period_end.isoformat()
    return {"text": cell.text, "period_end": end, "note": cell.note, "answer": answer_view(cell.answer)}
