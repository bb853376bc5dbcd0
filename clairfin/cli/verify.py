"""The `verify` command."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import (
    AsJson,
    Documents,
    Force,
    LibraryFolder,
    MaxRisk,
    MethodSettings,
    Model,
    chosen_method,
)
from clairfin.cli.terminal import complain, entries_with_progress, progress, say
from clairfin.errors import DocumentError

REJECTED = 1


def verify(
    draft: Annotated[Path, typer.Argument(help="The draft: Markdown, text, DOCX or PDF.")],
    documents: Documents = None,
    as_json: AsJson = False,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="Write the draft with comments as DOCX, or the results as XLSX.",
        ),
    ] = None,
    force: Force = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also exit 1 if a statement is not found.")
    ] = False,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Check a draft's figures against reports. A contradiction exits 1."""
    from clairfin.api.ask import open_engine
    from clairfin.api.verify import check_draft
    from clairfin.exports.review.stamps import REVIEW
    from clairfin.exports.saving import Output
    from clairfin.exports.verify_text import verification_text

    method = chosen_method(max_risk, settings)
    if not draft.is_file():
        raise DocumentError(f"There is no file {draft}. Name the draft first, then the reports.")
    engine, files = open_engine(model, library), out or []
    inputs: list[str | Path] = [draft, *(documents or []), *engine.library.listing().sources]
    for file in files:
        Output(file, REVIEW, force, inputs).check()
    entries = entries_with_progress(engine.library, documents, besides=[draft])
    with progress() as show:
        checking = check_draft(
            engine, draft, entries, method, on_progress=lambda done, of: show(f"Checking: {done} of {of}")
        )
        verification = asyncio.run(checking)
    if as_json:
        typer.echo(verification.model_dump_json(indent=2))
    else:
        say(verification_text(verification))
    for file in files:
        verification.save(file, force=force)
        complain(f"Wrote {file}.")
    if verification.count("contradicted") or (strict and verification.count("not_found")):
        raise typer.Exit(REJECTED)
