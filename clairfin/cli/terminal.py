"""Writing to the terminal: text that stays text, and progress."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from clairfin.library import Entry, Library

FAILED = 2
# Where stderr is a log and not a terminal, progress is a line this often.
SECONDS_BETWEEN_LINES = 10


def printable(text: str) -> str:
    """A document's text may hold escape sequences, which a terminal would obey."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def say(text: str = "") -> None:
    typer.echo(printable(text))


def complain(message: str) -> None:
    typer.echo(printable(" ".join(message.split())), err=True)


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows what is going on now."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("Starting") as status:
            yield lambda doing: status.update(Text(printable(doing)))
        return
    last = time.monotonic()

    def log(doing: str) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            complain(doing)

    yield log


def entries_with_progress(
    library: "Library", documents: list[str] | None, besides: list[Path]
) -> list["Entry"]:
    from clairfin.api.documents import entries_for

    return entries_for(documents or [], library, lambda file: add_with_progress(library, file), besides)


def add_with_progress(
    library: "Library", file: Path, replace: bool = False, along_with: Sequence[Path] = ()
) -> "Entry":
    with progress() as show:
        show(f"{file.name}: opening")
        return library.add(
            file,
            replace=replace,
            along_with=along_with,
            progress=lambda stage, done, of: show(f"{file.name}: {stage}, {done} of {of}"),
        )
