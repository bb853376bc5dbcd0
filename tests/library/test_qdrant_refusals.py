"""A read-only key and a rate limit, over HTTP, so that qdrant-client raises what it would from a server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from clairfin.errors import LibraryError
from tests.support.shelving import best_passage, document_of

PAGES = ("The board met six times.", "Exports rose to 40 million.", "Prices were stable.")
DONE = {"operation_id": 0, "status": "completed"}


class Qdrant(BaseHTTPRequestHandler):
    """Holds one document's points. The key "reader" may not write, and "expired" may do nothing."""

    def reply(self):
        state, key = self.server, self.headers["api-key"]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        action = self.path.partition("?")[0].rpartition("/")[2]
        if state.limits:
            return self.send(429, None, state.limits.pop())
        if key == "expired" or (key == "reader" and (self.command == "PUT" or action == "delete")):
            return self.send(403, None)
        state.served.append(action)
        return self.send(200, self.result(action, body))

    do_GET = do_PUT = do_POST = reply

    def result(self, action, body):
        state = self.server
        if action == "query":
            scores = [float(np.dot(each["vector"], body["query"]["nearest"])) for each in state.points]
            found = [each | {"version": 0, "score": s} for each, s in zip(state.points, scores, strict=True)]
            return {"points": sorted(found, key=lambda each: -each["score"])[: body["limit"]]}
        if action.startswith("clairfin-"):
            state.collections.append({"name": action})
            return True
        state.points += body["points"] if action == "points" else []
        return {
            "collections": {"collections": state.collections},
            "exists": {"exists": bool(state.collections)},
            "count": {"count": len(state.points)},
        }.get(action, DONE)

    def send(self, status, result, headers=()):
        self.send_response(status)
        for header in dict(headers).items():
            self.send_header(*header)
        self.end_headers()
        outcome = "ok" if status == 200 else {"error": "Refused"}
        self.wfile.write(json.dumps({"result": result, "status": outcome, "time": 0}).encode())

    def log_message(self, *_):
        pass


pytestmark = pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Qdrant) as server:
        server.collections, server.points, server.limits, server.served = [], [], [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def under(server, reopen):
    return lambda key: reopen(qdrant_url=f"http://127.0.0.1:{server.server_port}", qdrant_api_key=key)


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr("clairfin.library.vector_stores.time", SimpleNamespace(sleep=waits.append))
    return waits


def test_a_read_only_key_searches_what_the_server_holds(under, server):
    under("writer").add_document(document_of(*PAGES), "a.pdf")
    assert best_passage(under("reader"), "a.pdf") == PAGES[1]
    assert server.served[-1] == "query"


def test_a_read_only_key_adds_and_searches_what_the_server_lacks(under, server):
    under("reader").add_document(document_of(*PAGES), "a.pdf")
    assert best_passage(under("reader"), "a.pdf") == PAGES[1]
    assert "query" not in server.served


def test_a_read_only_key_says_what_it_cannot_delete(under, caplog):
    under("writer").add_document(document_of(*PAGES), "a.pdf")
    under("reader").add_document(document_of(*PAGES[:2]), "a.pdf")
    assert "vectors stay on the server" in caplog.text
    with pytest.raises(LibraryError, match="read-only"):
        under("reader").remove("a.pdf")
    assert [entry.name for entry in under("reader").entries()] == ["a.pdf"]


def test_a_key_that_may_not_read_is_named(under, library):
    library.add_document(document_of(*PAGES), "a.pdf")
    with pytest.raises(LibraryError, match="has expired"):
        best_passage(under("expired"), "a.pdf")


@pytest.mark.parametrize(("headers", "expected"), [({"Retry-After": "7"}, [7, 7]), ({}, [0.5, 1])])
def test_a_rate_limit_is_waited_out(under, server, waits, headers, expected):
    under("writer").add_document(document_of(*PAGES), "a.pdf")
    server.limits = [headers] * 2
    assert best_passage(under("writer"), "a.pdf") == PAGES[1]
    assert waits == expected


@pytest.mark.parametrize(("seconds", "expected"), [("1", [1, 1, 1]), ("3600", [])])
def test_a_rate_limit_that_lasts_is_named(under, server, library, waits, seconds, expected):
    library.add_document(document_of(*PAGES), "a.pdf")
    server.limits = [{"Retry-After": seconds}] * 10
    with pytest.raises(LibraryError, match="limiting the rate"):
        best_passage(under("writer"), "a.pdf")
    assert waits == expected
