"""Writes a result to the file that a user named."""

import os
from collections.abc import Iterable
from pathlib import Path

from clairfin.errors import InputError
from clairfin.library.sources import expanded


def check_destination(path: Path, suffixes: tuple[str, ...], inputs: Iterable[str | Path] = ()) -> None:
    """Before the work starts, so that none is wasted and no input is written over."""
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"{path} is not a kind of file that is written. End its name in {' or '.join(suffixes)}."
        )
    if not os.path.isdir(path.parent):  # noqa: PTH112  (Path.is_dir raises for a name that is too long.)
        raise InputError(f"There is no folder {path.parent}. Create it, or choose another file.")
    if os.path.isdir(path) or not os.access(path.parent, os.W_OK):  # noqa: PTH112
        raise InputError(f"{path} cannot be written. Choose another file.")
    if any(expanded(each).resolve() == path.resolve() for each in inputs):
        raise InputError(f"{path} is one of the inputs. Choose another file to write.")


def save(path: Path, content: bytes) -> None:
    """A write that fails leaves the earlier file as it was."""
    staged = path.parent / f".clairfin-{os.getpid()}.partial"
    try:
        try:
            staged.write_bytes(content)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from error
