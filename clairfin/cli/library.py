"""The commands that manage the library: ingest, list and remove."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clairfin.cli.options import AsJson, LibraryFolder, chosen_library
from clairfin.cli.terminal import FAILED, add_with_progress, complain, say
from clairfin.errors import DocumentError

if TYPE_CHECKING:
    from clairfin.library import Entry, Library

PROBLEMS_PRINTED = 5


def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Read afresh, and displace documents with the same file name.")
    ] = False,
    library: LibraryFolder = None,
) -> None:
    """Add files to the library. A file that cannot be read is named, and the others go in."""
    from clairfin.api.documents import readable_files

    opened, refused = chosen_library(library), False
    files = [file for found in readable_files(paths).values() for file in found]
    for file in files:
        try:
            entry = add_with_progress(opened, file, replace, files)
        except DocumentError as error:
            complain(str(error))
            refused = True
            continue
        say(_line(entry, opened))
        for problem in entry.problems[:PROBLEMS_PRINTED]:
            say(f"  {problem.message}")
        if len(entry.problems) > PROBLEMS_PRINTED:
            say(f"  {len(entry.problems) - PROBLEMS_PRINTED} more problems: clairfin read lists them all.")
    if refused:
        raise typer.Exit(FAILED)


def list_documents(as_json: AsJson = False, library: LibraryFolder = None) -> None:
    """List the library's documents."""
    opened = chosen_library(library)
    entries = opened.entries()
    if as_json:
        typer.echo(json.dumps([entry_record(entry) for entry in entries], indent=2))
    elif entries:
        say("\n".join(_line(entry, opened) for entry in entries))
    else:
        complain("The library is empty. Add a report with: clairfin ingest FILE")


def remove(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Paths, or names or ids from list.")],
    library: LibraryFolder = None,
) -> None:
    """Remove documents from the library. Your own files are not touched."""
    opened = chosen_library(library)
    sources = [source for name in names for source in opened.sources_named(name)]
    for entry in {entry.id: entry for entry in map(opened.resolve, sources)}.values():
        opened.remove(entry.id, sources)
        copy = next((each.source for each in opened.entries() if each.id == entry.id), None)
        say(f"Removed one copy of {entry.name}. That from {copy} stays." if copy else f"Removed {entry.name}")


def entry_record(entry: "Entry") -> dict[str, object]:
    return {
        "id": entry.id,
        "name": entry.name,
        "source": entry.source,
        "sha256": entry.sha256,
        "pages": entry.pages,
        "issuer": entry.profile.issuer,
        "period": entry.profile.period and entry.profile.period.label,
        "problems": [problem.message for problem in entry.problems],
    }


def _line(entry: "Entry", library: "Library") -> str:
    profile = entry.profile
    pages = f"{entry.pages} page{'s' * (entry.pages != 1)}" if entry.pages else ""
    facts = ", ".join(filter(None, [profile.issuer, profile.period.label if profile.period else "", pages]))
    if kind := library.own_kind(entry.id):
        facts = f"{kind}, searched only when named"
    return f"{entry.id}  {entry.name}" + (f"  ({facts})" if facts else "")
