"""Which documents the library holds, and under which names. One small file for each source."""

import difflib
import json
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ConfigDict, ValidationError

from clairfin.documents.model import Problem, Profile
from clairfin.errors import InputError, LibraryError, UnknownDocumentError
from clairfin.library.corrections import Corrections
from clairfin.library.disk import key_of, sync_folder, writing

FORMAT = 1
# A folder's time stamp is coarse, so it proves that nothing changed only once it is this old.
_SETTLED_NS = 2_000_000_000
_ID = re.compile(r"[0-9a-f]{16}")
_ENTRY_FILE = re.compile(rf"{_ID.pattern}\.json")


@dataclass(frozen=True, slots=True)
class Entry:
    """A document in the library."""

    id: str
    """Stands for this content under this file name. A restated report gets a new id."""
    name: str
    """The file name, or a longer end of the path where two documents share one."""
    source: str
    sha256: str
    pages: int | None
    profile: Profile
    problems: tuple[Problem, ...]
    added: datetime


class Record(BaseModel):
    """What is stored about one source: all that listing and routing need."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    source: str
    sha256: str
    added: datetime
    reader: str = ""
    """The reader's version. With `options`, it tells whether the Document is stale."""
    options: str = ""
    vision: bool = False
    reading: str = ""
    """The hash of the Document that the rest describes, which names its files."""
    pages: int | None = None
    profile: Profile = Profile()
    """As it was read."""
    corrections: Corrections = Corrections()
    problems: tuple[Problem, ...] = ()
    has_statements: bool = False
    summary: bytes = b""
    own_kind: str | None = None
    """What it is, if it is one of clairfin's own files. None until that has been looked into."""

    @property
    def corrected_profile(self) -> Profile:
        return self.corrections.applied(self.profile)

    @property
    def file_name(self) -> str:
        return self.source.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.file_name).suffix.lower()

    @property
    def id(self) -> str:
        return key_of(self.file_name, self.sha256)

    @property
    def content(self) -> str:
        """Names the folder of its layers. The suffix counts, because it decides how the bytes are read."""
        return f"{self.sha256}-{self.suffix[1:]}"


class Listing:
    """The catalog at one moment. Copies of one file in several folders are one entry."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.sources = {
            record.source: record for record in sorted(records, key=lambda r: (r.added, r.source))
        }
        self.contents = {record.content for record in self.sources.values()}
        self.records: dict[str, Record] = {}
        namesakes = defaultdict(list)
        for record in self.sources.values():
            if self.records.setdefault(record.id, record) is record:
                namesakes[record.file_name].append(record.source)
        entries = (_entry(record, namesakes[record.file_name]) for record in self.records.values())
        self.entries = {entry.id: entry for entry in sorted(entries, key=lambda e: (e.name.casefold(), e.id))}

    def record(self, id: str) -> Record:
        if id not in self.records:
            raise InputError("A document was removed from the library or replaced meanwhile. Ask again.")
        return self.records[id]

    def copies(self, id: str) -> list[Record]:
        """Each source that holds this document."""
        return [record for record in self.sources.values() if record.id == id]

    def resolve(self, name: str) -> Entry:
        """The entry with this id, name or end of a path. The name is only ever compared, never opened."""
        if name in self.entries:
            return self.entries[name]
        if name in self.sources:
            return self.entries[self.sources[name].id]
        found = self._named(name.strip().replace("\\", "/").removeprefix("./"))
        if len(found) > 1:
            raise InputError(f"{name!r} could be {self.names(found)}. Give one of those names.")
        if not found and _ID.fullmatch(name):
            raise UnknownDocumentError("That document was removed or replaced. Choose it again.")
        if not found:
            close = difflib.get_close_matches(name[:200], [e.name for e in self.entries.values()], n=1)
            remedy = f"Did you mean {close[0]!r}?" if close else "`clairfin list` shows what it holds."
            raise UnknownDocumentError(f"The library has no document named {name[:200]!r}. {remedy}")
        return self.entries[found.pop()]

    def names(self, ids: Iterable[str]) -> str:
        return " or ".join(sorted(repr(self.entries[id].name) for id in ids))

    def _named(self, name: str) -> set[str]:
        def bare(source: str) -> str:
            return source.rpartition(".")[0].casefold()

        for wanted, spell in ((name, str), (name.casefold(), str.casefold), (name.casefold(), bare)):
            if found := {r.id for r in self.sources.values() if _ends_with(spell(r.source), wanted)}:
                return found
        return set()


def _ends_with(source: str, end: str) -> bool:
    return source == end or source.endswith(f"/{end}")


def _entry(record: Record, namesakes: Sequence[str]) -> Entry:
    parts = record.source.split("/")
    ends = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    name = next((end for end in ends if sum(_ends_with(s, end) for s in namesakes) == 1), record.source)
    return Entry(
        record.id,
        name,
        record.source,
        record.sha256,
        record.pages,
        record.corrected_profile,
        record.problems,
        record.added,
    )


class Catalog:
    """Reads take no lock on the disk, and see at once what other processes wrote."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / "entries"
        self._guard = threading.Lock()
        self._files: dict[tuple[str, int, int], Record] = {}
        self._listing = Listing(())
        self._settled_at: int | None = None

    def listing(self) -> Listing:
        with self._guard:
            try:
                changed = self._folder.stat().st_mtime_ns
            except FileNotFoundError:
                self._check_format()
                return Listing(())
            if changed != self._settled_at:
                settled = time.time_ns() - changed > _SETTLED_NS
                self._check_format()
                self._scan()
                self._settled_at = changed if settled else None
            return self._listing

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Needed for every change. It excludes threads and processes alike, and ends when its holder dies."""
        from filelock import FileLock  # Slow to load, and a question takes no lock.

        self._check_format()
        self._root.mkdir(parents=True, exist_ok=True)
        if (lock := self._root / "lock").is_file() and lock.stat().st_size:  # Locking would empty it.
            raise LibraryError(f"{lock} is not the library's. Name another folder with --library.")
        with FileLock(lock):
            if not (marker := self._root / "format.json").exists():
                with writing(marker) as file:
                    file.write(json.dumps({"format": FORMAT}).encode())
            yield

    def put(self, record: Record) -> None:
        """Record a source in place of what it held before."""
        held = self.listing().records.get(record.id, record)
        self._write(record.model_copy(update={"corrections": held.corrections}))

    def revise(self, record: Record) -> None:
        """Describe a new reading of a document, under every source that holds it."""
        for old in self.listing().sources.values():
            if old.id == record.id:
                kept = {"source": old.source, "added": old.added, "corrections": old.corrections}
                revised = record.model_copy(update=kept)
                if revised != old:
                    self._write(revised)

    def correct(self, id: str, corrections: Corrections, *, reset: bool) -> None:
        """Only this changes a document's corrections, so a reading that ends later does not undo one."""
        listing = self.listing()
        earlier = listing.record(id).corrections
        corrections = corrections if reset else earlier.updated(corrections)
        for old in listing.sources.values():
            if old.id == id and old.corrections != corrections:
                self._write(old.model_copy(update={"corrections": corrections}))

    def delete(self, records: Iterable[Record]) -> None:
        for record in records:
            self._path(record).unlink(missing_ok=True)
        sync_folder(self._folder)

    def _path(self, record: Record) -> Path:
        return self._folder / f"{key_of(record.source)}.json"

    def _write(self, record: Record) -> None:
        with writing(self._path(record)) as file:
            file.write(record.model_dump_json().encode())

    def _scan(self) -> None:
        files = {}
        for name in os.listdir(self._folder):  # noqa: PTH208
            if _ENTRY_FILE.fullmatch(name):  # Any other is somebody else's.
                path = self._folder / name
                try:
                    status = path.stat()
                    version = (name, status.st_ino, status.st_mtime_ns)
                    files[version] = self._files.get(version) or _read_record(path)
                except FileNotFoundError:  # Removed since the folder was listed.
                    continue
        if files.keys() != self._files.keys():
            self._files, self._listing = files, Listing(files.values())

    def _check_format(self) -> None:
        marker = self._root / "format.json"
        try:
            found = int(json.loads(marker.read_bytes())["format"])
        except FileNotFoundError:
            return
        except (ValueError, KeyError, TypeError) as error:
            raise LibraryError(
                f"{marker} does not describe a library. Name another folder with --library."
            ) from error
        if found > FORMAT:
            raise LibraryError(
                f"The library {self._root} has format {found}, and this release reads up to {FORMAT}. "
                "Upgrade clairfin, or name another folder with --library."
            )


def _read_record(path: Path) -> Record:
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise LibraryError(f"{path} is damaged. Delete it, and ingest its document again.") from error
