import pytest

from clairfin.library import Library, store
from clairfin.settings import load_settings


@pytest.fixture
def root(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def reopen(root):
    """Opens the folder as another process would, with nothing in memory."""
    return lambda vision=None, **settings: Library(load_settings(library=root, **settings), vision=vision)


@pytest.fixture
def library(reopen):
    return reopen()


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that are read from here on."""
    from clairfin.documents import reading

    names, read = [], reading.read_document

    def counted(path, **options):
        names.append(options["name"])
        return read(path, **options)

    monkeypatch.setattr(reading, "read_document", counted)
    return names


@pytest.fixture
def embedded(monkeypatch):
    """The texts that are embedded for an index from here on."""
    seen, embed = [], store.embed

    def counted(embedder, texts, *rest, **options):
        seen.extend(texts)
        return embed(embedder, texts, *rest, **options)

    monkeypatch.setattr(store, "embed", counted)
    return seen
