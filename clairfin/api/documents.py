"""Turns what a user names, files or library entries, into entries."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

from clairfin.errors import DocumentError, UnknownDocumentError
from clairfin.library import Entry, Library, files_under

Named = str | PathLike[str]
Add = Callable[[Path], Entry]


def readable_files(path: Path) -> list[Path]:
    files = files_under(path)
    if not files:
        raise DocumentError(f"{path} holds no file of a kind that can be read. Name a report, or its folder.")
    return files


def entries_for(documents: Named | Iterable[Named], library: Library, add: Add | None = None) -> list[Entry]:
    """Files are added if they are new. Every name is checked first, so that a wrong one changes nothing."""
    named = [documents] if isinstance(documents, str | PathLike) else documents
    found = [each for name in named for each in _found(name, library)]
    return [each if isinstance(each, Entry) else (add or library.add)(each) for each in found]


def _found(name: Named, library: Library) -> list[Path] | list[Entry]:
    path = Path(name).expanduser()
    try:
        on_disk = bool(str(name)) and path.exists()
    except OSError as error:
        raise DocumentError(f"{name} cannot be opened: {error.strerror}. Check the path.") from error
    if on_disk:
        return readable_files(path)
    try:
        return [library.resolve(str(name))]
    except UnknownDocumentError as error:
        raise DocumentError(f"There is no file {name}. {error}") from error
