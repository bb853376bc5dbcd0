"""Questions are answered from what a file holds now. One that is out of reach is answered from our copy."""

import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from clairfin.errors import DocumentError, InputError, LibraryError
from clairfin.library.catalog import Entry, Record
from clairfin.library.library import Library
from clairfin.library.sources import sha256_of
from clairfin.notices import notify

# On some disks a file's time stamp is this coarse.
TICK_SECONDS = 2


def as_on_disk(library: Library, name_or_id: str) -> Entry:
    """The entry, once its file has been read again if it changed."""
    listing = library.listing()
    entry = listing.resolve(name_or_id)
    copies = listing.copies(entry.id)
    newer = [_read_again(library, record) for record in copies if _has_changed(record)]
    if len(newer) == len(copies) and len({each.id for each in newer}) == 1:
        return newer[0]
    return library.resolve(name_or_id) if newer else entry


def fitting(library: Library, question: str) -> list[Entry]:
    """As `Library.route`. A file may fit only since it changed, so each that was touched comes first."""
    read_touched(library)
    return [as_on_disk(library, entry.source) for entry in library.route(question)]


def read_touched(library: Library) -> None:
    for record in library.listing().sources.values():
        with suppress(DocumentError, LibraryError):  # That matters only to a question that it fits.
            if _was_touched(record) and _has_changed(record):
                _read_again(library, record)


def every_report(library: Library) -> list[Entry]:
    for record in filter(_has_changed, library.listing().sources.values()):
        _read_again(library, record)
    return [entry for entry in library.entries() if not library.own_kind(entry.id)]


def _read_again(library: Library, record: Record) -> Entry:
    try:
        entry = library.add(record.source)
    except (DocumentError, LibraryError) as error:
        raise type(error)(f"{record.source} has changed, and cannot be read in again. {error}") from error
    dropped = " Its profile's corrections were for the earlier file." if record.corrections.parts else ""
    notify(f"{record.source} has changed, so it was read again.{dropped}")
    return entry


def _was_touched(record: Record) -> bool:
    """A copy may be given an old time of modification, but not an old time of change."""
    try:
        status = Path(record.source).stat()
    except OSError:
        return False
    return max(status.st_mtime, status.st_ctime) > record.added.timestamp() - TICK_SECONDS


def _has_changed(record: Record) -> bool:
    path = Path(record.source)
    try:
        if not (path.is_absolute() and path.is_file()):  # An upload has no path.
            return False
        status = path.stat()
        if time.time() - max(status.st_mtime, status.st_ctime) < TICK_SECONDS:
            return sha256_of(path) != record.sha256
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _settled_sha256(path, stamp) != record.sha256
    except OSError:
        return False


@lru_cache(maxsize=10_000)
def _settled_sha256(path: Path, stamp: tuple[int, ...]) -> str:
    return sha256_of(path)


def named_entries(library: Library, names: list[str]) -> list[Entry]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError('`documents` is not a list of names. Give one, such as ["report.pdf"].')
    # Each is resolved first, since an id names nothing once its file has been read again.
    named = {library.resolve(name).id: name for name in names}
    return [as_on_disk(library, name) for name in named.values()]
