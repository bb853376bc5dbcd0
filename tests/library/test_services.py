"""The Qdrant server, the model hub and an embeddings endpoint. Set QDRANT_URL to test a real server."""

import json
import re
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import huggingface_hub
import pytest
from qdrant_client import QdrantClient

from clairfin.errors import LibraryError
from clairfin.library import Library, Search
from clairfin.library.cache import Cache
from clairfin.library.vector_stores import Server
from clairfin.settings import load_settings
from tests.support.shelving import best_passage, document_of, files_in, write_report

PAGES = ("The board met six times.", "Exports rose to 40 million.", "Prices were stable.")
NAMED_SERVER = load_settings().qdrant_url

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes", "ignore:Local mode")


@pytest.fixture
def qdrant(monkeypatch):
    """The server that QDRANT_URL names, else qdrant-client's own imitation, under a prefix for this test."""
    prefix = f"clairfin_test_{uuid.uuid4().hex}-"
    monkeypatch.setattr("clairfin.library.vector_stores._COLLECTION_PREFIX", prefix)
    client = (
        Server(load_settings(qdrant_url=NAMED_SERVER))._client if NAMED_SERVER else QdrantClient(":memory:")
    )
    monkeypatch.setattr(Server, "_client", client)

    class Own:
        def collections(self):
            return [
                each.name for each in client.get_collections().collections if each.name.startswith(prefix)
            ]

        def points(self):
            (name,) = self.collections()
            return client.count(name).count

        def wipe(self):
            for name in self.collections():
                client.delete_collection(name)

    yield Own()
    Own().wipe()


@pytest.fixture
def worker(qdrant, reopen):
    return lambda: reopen(qdrant_url=NAMED_SERVER or "http://unused.invalid")


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize("retrieval", ["hybrid", "paper"])
def test_the_server_ranks_as_the_embedded_index_does_and_within_one_document(worker, library, retrieval):
    id = worker().add_document(document_of(*PAGES), "a.pdf").id
    worker().add_document(document_of("Exports, exports and more exports."), "b.pdf")
    remote, local = (
        each.search([id], Search("exports", retrieval=retrieval), "text", 3) for each in (worker(), library)
    )
    assert [hit.items for hit in remote] == [hit.items for hit in local]
    assert remote[0].items == ("p1",)


def test_points_are_sent_once_and_leave_with_their_document(worker, qdrant, monkeypatch):
    monkeypatch.setattr("clairfin.library.vector_stores._UPSERT_BATCH", 2)
    for _ in range(2):
        worker().add_document(document_of(*PAGES), "a.pdf")
    assert qdrant.points() == 3
    worker().add_document(document_of(*PAGES[:2]), "a.pdf")
    assert qdrant.points() == 2
    worker().remove("a.pdf")
    assert qdrant.points() == 0


def test_a_wiped_server_is_filled_again_from_the_records(worker, qdrant):
    running = worker()
    running.add_document(document_of(*PAGES), "a.pdf")
    qdrant.wipe()
    assert best_passage(running, "a.pdf") == PAGES[1]
    assert qdrant.points() == 3


def test_a_server_that_is_down_gives_one_line_and_changes_nothing(
    library, reopen, root, tmp_path, closed_port
):
    library.add_document(document_of(*PAGES), "a.pdf")
    cut_off, before = reopen(qdrant_url=closed_port), files_in(root)
    path = write_report(tmp_path / "b.pdf", *PAGES)
    for action in (
        lambda: cut_off.add(path),
        lambda: cut_off.remove("a"),
        lambda: best_passage(cut_off, "a"),
    ):
        with pytest.raises(LibraryError, match="QDRANT_URL does not answer"):
            action()
    assert files_in(root) == before


def test_a_model_that_cannot_be_downloaded_gives_one_line_and_stores_nothing(
    reopen, root, tmp_path, monkeypatch
):
    def unreachable(*_, **__):
        raise ConnectionError("no route\nto host")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(LibraryError, match=r"^[^\n]*could not be downloaded[^\n]*$"):
        reopen(embedding_model="nobody/no-model").add(write_report(tmp_path / "a.pdf", *PAGES))
    assert not root.exists()


def test_the_default_model_is_asked_for_at_its_pinned_revision(library, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("clairfin.library.embedders._MODELS", Cache(1))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download := Mock(side_effect=ConnectionError))
    with pytest.raises(LibraryError, match="could not be downloaded"):
        library.embed(["exports"])
    assert re.fullmatch("[0-9a-f]{40}", download.call_args.kwargs["revision"])


def test_a_folder_with_a_damaged_model_is_named(reopen, tmp_path):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut short")
    with pytest.raises(LibraryError, match="is damaged"):
        reopen(embedding_model=str(tmp_path)).embed(["exports"])


def test_once_the_model_is_cached_nothing_is_looked_up_or_connected_to(
    library, reopen, tmp_path, monkeypatch
):
    library.embed(["fetch the model"])
    attempts = []
    monkeypatch.setattr("clairfin.library.embedders._MODELS", Cache(1))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda *address: attempts.append(address))
    reopen().add(write_report(tmp_path / "a.pdf", *PAGES))
    assert best_passage(reopen(), "a.pdf") == PAGES[1]
    assert attempts == []


class Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = [[1.0, 0.0] if "board" in text or "governance" in text else [0.0, 1.0] for text in texts]
        body = json.dumps({"data": [{"index": at, "embedding": each} for at, each in enumerate(vectors)]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def test_another_embedder_gets_its_own_vectors_without_reading_again(library, root, tmp_path, reads):
    library.add(write_report(tmp_path / "a.pdf", *PAGES))
    with HTTPServer(("127.0.0.1", 0), Embeddings) as endpoint:
        threading.Thread(target=endpoint.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{endpoint.server_port}"
        remote = Library(load_settings(library=root, embedding_model="openai:small", openai_base_url=url))
        try:
            assert best_passage(remote, "a.pdf", "governance") == PAGES[0]
        finally:
            endpoint.shutdown()
    assert (len(reads), len(list(root.glob("contents/*/*.npz")))) == (1, 2)
