"""The library as its users see it. Safe to share between threads, and its folder between processes."""

import hashlib
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from clairfin.documents.model import Document
from clairfin.documents.scans.page_reader import PageReader
from clairfin.errors import UnknownDocumentError
from clairfin.facts.model import Facts
from clairfin.facts.units.scaled_tables import with_scales_of
from clairfin.library.cache import Cache
from clairfin.library.catalog import Entry, Listing, Record
from clairfin.library.comprehension import Comprehension
from clairfin.library.corrections import Corrections
from clairfin.library.disk import disk_errors
from clairfin.library.embedders import Vectors, embed, make_embedder
from clairfin.library.index import INDEX_VERSION
from clairfin.library.retrieval import Hit, Search, Searched, search
from clairfin.library.routing import Router
from clairfin.library.sources import expanded, file_identity, open_source, spelled_as_a_path, upload_identity
from clairfin.library.store import Progress, Store, Stored
from clairfin.library.vector_stores import (
    Collection,
    ForbiddenError,
    MemoryCollection,
    Server,
    ServerCollection,
)
from clairfin.notices import notify
from clairfin.settings import Settings
from clairfin.state.evidence import Modality

CACHED_PAGES = 3000
"""Loaded documents are dropped, least recently used first, past this many pages in all."""
_CELLS_A_PAGE = 100
_PASSAGES_A_PAGE = 15
_SMALLEST_WEIGHT = 5
_CACHED_VECTORS = 20_000


@dataclass(frozen=True, eq=False)
class Loaded:
    """A document's layers in memory. What is derived from them can be kept for as long as this lives."""

    document: Document
    facts: Facts
    sections: dict[Modality, Searched]


class Library:
    """Touches no disk and loads no model until it is used."""

    def __init__(self, settings: Settings, *, vision: PageReader | None = None) -> None:
        self._root = settings.library
        self._embedder = make_embedder(settings)
        self.comprehension = Comprehension(settings.models)
        self._store = Store(self._root, self._embedder, vision)
        self._server = Server(settings) if settings.qdrant_url else None
        self._loaded = Cache[Loaded](CACHED_PAGES, _pages)
        self._vectors = Cache[Vectors](_CACHED_VECTORS)
        self._routers = Cache[Router](1)
        self._adding: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def add(
        self,
        path: Path | str,
        *,
        replace: bool = False,
        along_with: Iterable[Path] = (),
        name: str | None = None,
        progress: Progress | None = None,
    ) -> Entry:
        """Store a file, in place of whatever its path held before. An unchanged file costs nothing.

        `replace` reads it afresh, and also displaces every other document with its file name, but for
        the files that come `along_with` it.
        `name` is for an upload, which is then known by that name and not by its temporary path.
        """
        source = open_source(expanded(path), name)
        with self._guard:  # Threads that bring the same file read it once.
            adding = self._adding.setdefault(source.sha256, threading.Lock())
        with adding, disk_errors(self._root):
            if self._server:
                self._server.check()
            before = self.listing()
            added = self._store.add(source, replace, progress)
            if replace:
                self._displace(added if isinstance(added, Record) else added.record, along_with)
            return self._added(added, before)

    def add_document(self, document: Document, name: str) -> Entry:
        """Store a Document that was made some other way. It has no original file."""
        sha256 = hashlib.sha256(repr(document).encode()).hexdigest()
        record = Record(source=upload_identity(name), sha256=sha256, added=datetime.now(UTC))
        with disk_errors(self._root):
            before = self.listing()
            return self._added(self._store.put(record, document), before)

    def entries(self) -> list[Entry]:
        return list(self.listing().entries.values())

    def resolve(self, name_or_id: str) -> Entry:
        return self.listing().resolve(name_or_id)

    def sources_named(self, name: str) -> list[str]:
        """For a user at this machine: a path is the file that was added from it, and never a namesake."""
        listing, path = self.listing(), expanded(name)
        if (identity := file_identity(path)) in listing.sources:
            return [identity]
        refusal = f"No document in the library came from {name}. `clairfin list` shows each one's id."
        if spelled_as_a_path(name) or os.path.isfile(path):  # noqa: PTH113
            raise UnknownDocumentError(refusal)
        return [record.source for record in listing.copies(listing.resolve(name).id)]

    def remove(self, name_or_id: str, sources: Sequence[str] = ()) -> Entry:
        """With `sources`, the document stays if it also came from another."""
        listing = self.listing()
        entry = listing.resolve(name_or_id)
        records = [each for each in listing.copies(entry.id) if each.source in sources or not sources]
        if self._server:  # First, so that a server that is down keeps nothing of a document that is gone.
            self._server.forget(records[0].content)
        with disk_errors(self._root):
            self._store.remove(records)
        self._loaded.drop(_version(records[0]))
        return entry

    def correct(self, id: str, corrections: Corrections, *, reset: bool = False) -> None:
        """Add to a document's corrections, or with `reset` replace them. Its Facts follow when next used."""
        catalog = self._store.catalog
        with disk_errors(self._root), catalog.locked():
            catalog.correct(id, corrections, reset=reset)

    def current(self, id: str) -> Entry:
        """The entry, once its file has been read again if its reading was stale."""
        if not self._store.is_current(self.listing().record(id)):
            self.load(id)
        return self.resolve(id)

    def load(self, id: str) -> Loaded:
        def load() -> Loaded:
            with disk_errors(self._root):
                stored = self._store.load(record)
            loaded = self._searchable(stored)
            self._loaded.put(_version(stored.record), loaded)
            return loaded

        record = self.listing().record(id)
        return self._loaded.get(_version(record), load)

    def document(self, id: str) -> Document:
        return self.load(id).document

    def original(self, id: str) -> Path:
        """The library's own copy of the file."""
        return self._store.original(self.listing().record(id))

    def own_kind(self, id: str) -> str:
        """Such as "an audit file", and empty for a report. Our own files are searched only when named."""
        return self._store.own_kind(self.listing().record(id))

    def route(self, question: str) -> list[Entry]:
        """The few documents that fit a question, best first.

        Empty if it names an issuer that is not here, or names none and fits several companies alike.
        """
        entries = self.listing().entries
        return [entries.get(entry.id, entry) for entry in self._router().route(question)]

    def by_fit(self, words: str, among: Sequence[Entry] = (), *, narrow: bool = False) -> list[Entry]:
        """These documents, or else every report, likeliest first. `narrow` keeps to the issuers named."""
        entries = {entry.id: entry for entry in among} or self.listing().entries
        ids = [entry.id for entry in self._router().by_fit(words, narrow)] if len(among) != 1 else []
        return [entries[id] for id in dict.fromkeys([*ids, *(each.id for each in among)]) if id in entries]

    def unlisted(self, text: str) -> list[str]:
        """The words that routing knows of no document."""
        return self._router().unlisted(text)

    def may_print(self, id: str, pieces: Sequence[str]) -> bool:
        """False only if the document lacks one of these lower-case texts. It is not loaded."""
        record = self.listing().record(id)
        with disk_errors(self._root):
            return not self._store.is_current(record) or self._store.layers.may_print(record, pieces)

    def issuers_named(self, question: str) -> list[str]:
        """The issuers that a question names, in its own spelling, whether or not the library holds them."""
        return self._router().issuers_named(question)

    def search(self, ids: Sequence[str], query: Search, modality: Modality, k: int) -> list[Hit]:
        """The best `k` over these documents, of which each gets a share."""
        sections = {id: self.load(id).sections[modality] for id in ids}
        return search(sections, query, k, self.embed)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each text."""
        rows = {text: self._vectors.held(text) for text in texts}
        if missing := [text for text, row in rows.items() if row is None]:
            for text, row in zip(missing, embed(self._embedder, missing), strict=True):
                rows[text] = row
                self._vectors.put(text, row.copy())
        return np.array([rows[text] for text in texts], np.float32)

    def listing(self) -> Listing:
        with disk_errors(self._root):
            return self._store.catalog.listing()

    def _router(self) -> Router:
        listing = self.listing()
        reports = (record for record in listing.sources.values() if not self._store.own_kind(record))
        return self._routers.get(listing, lambda: Router(Listing(reports)))

    def _displace(self, new: Record, along_with: Iterable[Path]) -> None:
        spared = {file_identity(expanded(path)) for path in along_with if path.name == new.file_name}
        namesakes = (each for each in self.listing().sources.values() if each.file_name == new.file_name)
        if displaced := [each for each in namesakes if each.id != new.id and each.source not in spared]:
            self._store.remove(displaced)
            notify(f"{new.source} replaces {', '.join(each.source for each in displaced)}.")

    def _added(self, added: Record | Stored, before: Listing) -> Entry:
        record = added if isinstance(added, Record) else added.record
        after = self.listing()
        if self._server:
            for content in before.contents - after.contents:
                try:
                    self._server.forget(content)
                except ForbiddenError:
                    notify("QDRANT_API_KEY is read-only, so the replaced file's vectors stay on the server.")
        if isinstance(added, Stored):
            loaded = self._searchable(added)
            self._loaded.put(_version(record), loaded)
            for section in loaded.sections.values():
                if isinstance(section.collection, ServerCollection) and len(section.vectors):
                    section.collection.upload()
        return after.entries.get(record.id) or Listing([record]).entries[record.id]

    def _searchable(self, stored: Stored) -> Loaded:
        def collection(modality: Modality, vectors: Vectors) -> Collection:
            if self._server is None:
                return MemoryCollection(vectors)
            layer = f"{stored.record.reading}.{INDEX_VERSION}"
            payload = {"content": stored.record.content, "layer": layer, "modality": modality}
            return ServerCollection(self._server, self._embedder.key, payload, vectors)

        sections = {}
        for modality, section in stored.index.items():
            vectors = section.vectors.astype(np.float32)
            calendar = stored.document.profile.calendar
            sections[modality] = Searched(section, vectors, collection(modality, vectors), calendar)
        return Loaded(with_scales_of(stored.document, stored.facts), stored.facts, sections)


def _version(record: Record) -> tuple[str, str, Corrections]:
    return record.id, record.reading, record.corrections


def _pages(loaded: Loaded) -> int:
    """Its size in ordinary pages, which a spreadsheet has too."""
    document = loaded.document
    cells = sum(len(table.cells) for table in document.tables)
    return max(_SMALLEST_WEIGHT, cells // _CELLS_A_PAGE, len(document.passages) // _PASSAGES_A_PAGE)
