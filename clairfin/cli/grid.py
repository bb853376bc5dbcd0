"""The `grid` command."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import (
    Documents,
    Force,
    LibraryFolder,
    MaxRisk,
    MethodSettings,
    Model,
    chosen_method,
)
from clairfin.cli.terminal import entries_with_progress, progress, say
from clairfin.errors import ModelCallError


def grid(
    questions: Annotated[Path, typer.Argument(help="A text, CSV or XLSX file of questions.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The XLSX or CSV file to write.")],
    documents: Documents = None,
    by: Annotated[
        str | None, typer.Option(metavar="file|issuer|period", help="What each column is. Default: file.")
    ] = None,
    periods: Annotated[
        list[str] | None,
        typer.Option("--periods", metavar="LIST", help='Columns for these periods, such as "FY23, FY24".'),
    ] = None,
    force: Force = False,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Fill a spreadsheet: questions down, and files, issuers or periods across."""
    from clairfin.api.ask import open_engine
    from clairfin.api.grid import fill_grid
    from clairfin.api.grid_columns import layout_of
    from clairfin.api.question_files import read_questions
    from clairfin.exports.kinds import GRID
    from clairfin.exports.saving import Output
    from clairfin.state.turns import checked_question

    Output(out, GRID, force, [questions, *(documents or [])]).check()
    method, asked = chosen_method(max_risk, settings), list(map(checked_question, read_questions(questions)))
    layout = layout_of(by, periods or [])
    engine = open_engine(model, library)
    entries = entries_with_progress(engine.library, documents, besides=[questions, out])
    with progress() as show:
        filled = asyncio.run(
            fill_grid(engine, asked, entries, layout, method, lambda done, of: show(f"{done} of {of} cells"))
        )
    filled.save(out, force=force)
    cells = [cell for row in filled.rows for cell in row.cells]
    say(f"{out}: {sum(not cell.reason for cell in cells)} of {len(cells)} cells filled.")
    if flagged := sum(bool(row.flags) for row in filled.rows):
        say(f"{flagged} of {len(filled.rows)} rows mix period ends, currencies or scales: see Flags.")
    if failure := next((cell.answer.failure for cell in cells if cell.answer.failure), None):
        raise ModelCallError(failure)
