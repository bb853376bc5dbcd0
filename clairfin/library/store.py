"""Builds a document's layers, and commits them. The slow work holds no lock and writes nothing."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from clairfin.documents.model import Document
from clairfin.documents.scans.page_reader import PageReader
from clairfin.errors import LibraryError
from clairfin.facts.model import Facts
from clairfin.library.catalog import Catalog, Record
from clairfin.library.embedders import Embedder, Vectors, embed
from clairfin.library.index import Index, build_index
from clairfin.library.layers import Layers, encode
from clairfin.library.own_files import own_kind
from clairfin.library.quoted_replies import forget_replies, hashes_in
from clairfin.library.sources import Source
from clairfin.library.summaries import summarise

if TYPE_CHECKING:
    from clairfin.documents.reading import ReadOptions

Progress = Callable[[str, int, int], None]
"""Told the stage ("reading" or "embedding"), how much of it is done, and how much there is."""


@dataclass(frozen=True)
class Stored:
    record: Record
    document: Document
    """With the record's corrections. The layer on disk is without them."""
    facts: Facts
    index: Index


def _corrected(document: Document, record: Record) -> Document:
    return replace(document, profile=record.corrections.applied(document.profile))


def _facts_of(document: Document) -> Facts:
    from clairfin.facts.making import facts_of  # Slow to load, and stored Facts do not need it.

    return facts_of(document)


class Store:
    def __init__(self, root: Path, embedder: Embedder, vision: PageReader | None) -> None:
        self._root = root
        self.catalog = Catalog(root)
        self.layers = Layers(root)
        self._embedder = embedder
        self._vision = vision

    def is_current(self, record: Record) -> bool:
        """Whether reading it again could not do better. What a vision model saw is kept without one."""
        if not record.reader:  # Handed over as a Document, so there is no file to read.
            return True
        if record.reader != self._reader:
            return False
        return record.options == self._options.key() or (record.vision and self._vision is None)

    def add(self, source: Source, afresh: bool, progress: Progress | None) -> Record | Stored:
        """Only a record comes back when nothing had to be read."""
        record = Record(source=source.identity, sha256=source.sha256, added=datetime.now(UTC))
        listing = self.catalog.listing()
        held = listing.records.get(record.id)
        if held and not afresh and self.is_current(held) and self.layers.complete(held, self._embedder.key):
            if (known := listing.sources.get(record.source)) and known.id == held.id:
                if self.layers.strays(listing.contents):
                    self._tidy()
                return held
            with self._committing(held):
                if held := self.catalog.listing().records.get(record.id):
                    self.catalog.put(held.model_copy(update={"source": record.source, "added": record.added}))
                    return held
        document = None
        if held and not afresh and self.is_current(held) and (document := self.layers.document(held)):
            record = held.model_copy(update={"source": record.source})
        else:
            record, document = self._read(record, source.path, progress)
        return self.put(record, document, source.path, progress)

    def put(
        self,
        record: Record,
        document: Document,
        original: Path | None = None,
        progress: Progress | None = None,
    ) -> Stored:
        stored, encoded = self._build(record, document, progress)
        record = stored.record
        with self._committing(record):
            if original:
                self.layers.keep_original(record, original)
            self._keep(stored, encoded)
            self.catalog.put(record)
        return stored

    def load(self, record: Record) -> Stored:
        """A document's layers, of which any that is stale, missing or damaged is rebuilt first."""
        document = self.layers.document(record) if self.is_current(record) else None
        if document and (index := self.layers.index(record, self._embedder.key)):
            document = _corrected(document, record)
            return Stored(record, document, self._facts(record, document), index)
        if (latest := self.catalog.listing().record(record.id)).reading != record.reading:
            return self.load(latest)
        if document is None:
            record, document = self._read(record, self.original(record), None)
        stored, encoded = self._build(record, document, None)
        with suppress(OSError), self._committing(record):  # A library that is read-only can still be used.
            if record.id in self.catalog.listing().records:  # Else it was removed meanwhile.
                self._keep(stored, encoded)
        return stored

    def original(self, record: Record) -> Path:
        if not (path := self.layers.original(record)).is_file():
            raise LibraryError(f"The library has no copy of {record.file_name}. Ingest the file again.")
        return path

    def own_kind(self, record: Record) -> str:
        if record.own_kind is not None:
            return record.own_kind
        return own_kind(self.layers.original(record), Path(record.source))

    def remove(self, records: Sequence[Record]) -> None:
        with self._committing(records[0]):
            self.catalog.delete(records)

    @cached_property
    def _reader(self) -> str:
        from clairfin.documents.reading import READER_VERSION

        return str(READER_VERSION)

    @cached_property
    def _options(self) -> "ReadOptions":
        from clairfin.documents.reading import ReadOptions

        return ReadOptions(vision=self._vision)

    def _read(self, record: Record, path: Path, progress: Progress | None) -> tuple[Record, Document]:
        from clairfin.documents.reading import read_document

        document = read_document(
            path,
            name=record.file_name,
            options=self._options,
            progress=(lambda done, total: progress("reading", done, total)) if progress else None,
        )
        how = {"reader": self._reader, "options": self._options.key(), "vision": self._vision is not None}
        return record.model_copy(update={**how, "own_kind": own_kind(path, Path(record.source))}), document

    def _build(self, record: Record, document: Document, progress: Progress | None) -> tuple[Stored, bytes]:
        def vectors(texts: Sequence[str]) -> Vectors:
            told = (lambda done: progress("embedding", done, len(texts))) if progress else None
            return embed(self._embedder, texts, told, together=True)

        earlier = self.catalog.listing().sources.get(record.source, record)
        index = build_index(document, vectors, self.layers.vectors([record, earlier], self._embedder.key))
        reading, encoded = encode(document)
        description = {
            "reading": reading,
            "pages": document.pages,
            "profile": document.profile,
            "problems": document.problems,
            "has_statements": any(table.statement for table in document.tables),
            "summary": summarise(document),
        }
        held = self.catalog.listing().records.get(record.id, record)
        record = record.model_copy(update={**description, "corrections": held.corrections})
        document = _corrected(document, record)
        return Stored(record, document, _facts_of(document), index), encoded

    def _keep(self, stored: Stored, encoded: bytes) -> None:
        self.layers.keep_document(stored.record, encoded)
        self.layers.keep_facts(stored.record, stored.facts)
        self.layers.keep_index(stored.record, self._embedder.key, stored.index)
        self.catalog.revise(stored.record)

    def _facts(self, record: Record, document: Document) -> Facts:
        if (facts := self.layers.facts(record)) is None:
            facts = _facts_of(document)
            with suppress(OSError), self.catalog.locked():  # A library that is read-only can still be used.
                if record.content in self.catalog.listing().contents:
                    self.layers.keep_facts(record, facts)
        return facts

    def _tidy(self) -> None:
        with suppress(OSError), self.catalog.locked():  # A library that is read-only can still be used.
            self._sweep()

    def _sweep(self, changed: str = "", before: Set[str] = frozenset()) -> None:
        """Replies go first, since stray layers are how the next writer knows of a removal that was killed."""
        listing = self.catalog.listing()
        if before - listing.contents or self.layers.strays(listing.contents):
            forget_replies(self._root, hashes_in(listing))
        self.layers.sweep(listing.sources.values(), changed)

    @contextmanager
    def _committing(self, record: Record) -> Iterator[None]:
        """Sweeps first what a killed writer left, and last what this one made unused or failed to finish."""
        with self.catalog.locked():
            self._sweep()
            before = self.catalog.listing().contents
            try:
                yield
            finally:
                with suppress(OSError):  # The next writer sweeps again.
                    self._sweep(record.content, before)
