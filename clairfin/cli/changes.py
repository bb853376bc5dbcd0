"""The `changes` command."""

import json
from typing import Annotated

import typer

from clairfin.cli.options import AsJson, LibraryFolder, chosen_library
from clairfin.cli.terminal import add_with_progress, say

LISTED = 30


def changes(
    old: Annotated[str, typer.Argument(help="The older report: a file, or a library entry.")],
    new: Annotated[str, typer.Argument(help="The newer report.")],
    as_json: AsJson = False,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Print every change in full, and not only the largest {LISTED}.")
    ] = False,
    library: LibraryFolder = None,
) -> None:
    """List figures restated, lines added or dropped, and passages added, removed or reworded."""
    from clairfin.api.changes import changes_between
    from clairfin.exports.redline import changes_text

    opened = chosen_library(library)
    found = changes_between(old, new, opened, lambda file: add_with_progress(opened, file))
    if as_json:
        typer.echo(json.dumps(found.to_json(), indent=2))
    else:
        say(changes_text(found, None if everything else LISTED))
