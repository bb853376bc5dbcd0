"""The `batch` command."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import Force, LibraryFolder, MaxRisk, MethodSettings, Model, chosen_method
from clairfin.cli.terminal import complain, progress
from clairfin.errors import ClairfinError, InputError

DEFAULT_CONCURRENCY = 4


def batch(
    questions: Annotated[
        Path, typer.Argument(help="JSON lines, CSV or XLSX: id, question and an optional doc.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The answers. A run that was cut short resumes.")],
    docs: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that holds each doc.")] = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=256, help="Questions in flight at once.")
    ] = DEFAULT_CONCURRENCY,
    force: Force = False,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Answer a file of questions."""
    from clairfin.api.ask import open_engine
    from clairfin.api.batch import Batch
    from clairfin.api.batch_files import read_rows
    from clairfin.exports.kinds import ANSWERS
    from clairfin.exports.saving import Output

    if out.suffix.lower() in (".xlsx", ".csv"):
        raise InputError(
            "batch writes JSON lines. Name a .jsonl file, or fill a spreadsheet with: clairfin grid"
        )
    rows, method = read_rows(questions), chosen_method(max_risk, settings)
    named = {(docs or Path()) / name for row in rows for name in row.names}
    output = Output(out, ANSWERS, force, [questions, *named])
    run = Batch(open_engine(model, library), method, questions, docs, concurrency)
    with progress() as show:
        failed = asyncio.run(run.run(rows, output, lambda done, of: show(f"Answered {done} of {of}")))
    if failed:
        first = f"{failed[0]['id']}: {failed[0]['error']}"
        raise ClairfinError(f"{len(failed)} of {len(rows)} failed, and a second run retries them. {first}")
    complain(f"Wrote {len(rows)} answer{'s' * (len(rows) != 1)} to {out}")
