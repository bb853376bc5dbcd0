"""The `search` command."""

import json
import os
from typing import Annotated

import typer

from clairfin.cli.options import AsJson, Documents, LibraryFolder
from clairfin.cli.terminal import entries_with_progress, progress, say
from clairfin.errors import InputError


def search(
    text: Annotated[str, typer.Argument(help="Words, a question, a figure, or '\"an exact phrase\"'.")],
    documents: Documents = None,
    as_json: AsJson = False,
    limit: Annotated[int, typer.Option("--limit", metavar="N", help="The most results to give.")] = 10,
    library: LibraryFolder = None,
) -> None:
    """Find passages, table rows and charts, each with its place. Files that are new join the library."""
    from clairfin.api.search import check_search, open_searcher, results_in
    from clairfin.exports.search_text import results_text
    from clairfin.settings import load_settings

    if "." in text and os.path.isfile(text):  # noqa: PTH113
        raise InputError('The text comes first, in quotes: clairfin search "lease liabilities" report.pdf')
    check_search(text, limit)
    searcher = open_searcher(load_settings(library=library))
    entries = entries_with_progress(searcher.library, documents, besides=[])
    with progress() as show:
        show("Searching")
        results = results_in(searcher, text, entries, limit)
    if as_json:
        typer.echo(json.dumps({"results": [each.to_json() for each in results]}, indent=2))
    else:
        say(results_text(results))
