"""Writes that are whole or absent, and disk failures as one line."""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clairfin.errors import LibraryError

PARTIAL = ".partial"
_FULL = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


def key_of(*parts: object) -> str:
    """A short key that is safe in a file name, whatever the parts hold."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` only when it is complete and on the disk.

    The caller holds the library's lock, so one temporary name is enough, and the next write reclaims
    whatever a killed one left.
    """
    partial = path.with_name(PARTIAL)
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
        sync_folder(path.parent.parent)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "nt":  # Windows cannot open a folder.
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def disk_errors(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _FULL:
            raise LibraryError(
                f"The disk that holds the library {root} is full. Free some space and try again."
            ) from error
        raise LibraryError(
            f"The library {root} cannot be used: {error.strerror or error}. "
            "Check the folder, or name another with --library."
        ) from error
