"""The `statements` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import AsJson, Force, LibraryFolder, chosen_library
from clairfin.cli.terminal import complain, entries_with_progress, progress, say


def statements(
    documents: Annotated[
        list[str],
        typer.Argument(metavar="FILE|NAME...", help="One issuer's files, folders or library entries."),
    ],
    as_json: AsJson = False,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write the spread, as XLSX.")
    ] = None,
    force: Force = False,
    library: LibraryFolder = None,
) -> None:
    """Read and check the income statement, balance sheet and cash flows, with the filings' periods across."""
    from clairfin.api.statements import statements_in
    from clairfin.exports.kinds import SPREAD
    from clairfin.exports.saving import Output
    from clairfin.exports.spread_text import spread_text

    output = out and Output(out, SPREAD, force, documents)
    if output:
        output.check()
    opened = chosen_library(library)
    entries = entries_with_progress(opened, documents, besides=[out] if out else [])
    with progress() as show:
        show("Reading the statements")
        found = statements_in(opened, entries)
    if output:
        output.save(found.xlsx())
        complain(f"Wrote {out}.")
    if as_json:
        typer.echo(json.dumps(found.to_json(), indent=2))
    else:
        say(spread_text(found.spread, with_tables=not out))
