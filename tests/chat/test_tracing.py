"""LangSmith reads its switch once in a process, so these run the command."""

import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def langsmith():
    """A stand-in on loopback that keeps what it is sent."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def keep(self):
            received.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

        do_GET = do_POST = do_PATCH = keep

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


@pytest.mark.parametrize("switch", [{"LANGSMITH_TRACING": "true"}, {}], ids=["on", "only-a-key"])
def test_runs_are_traced_by_agent_and_claim_only_when_asked(endpoint, sample_library, langsmith, switch):
    url, received = langsmith
    where = {"LANGSMITH_ENDPOINT": url, "LANGSMITH_API_KEY": "k", "LANGSMITH_DISABLE_RUN_COMPRESSION": "true"}
    command = ["ask", "What was Copper in FY24?", "--model", "m", "--library", sample_library]
    environment = os.environ | where | switch | {"OPENAI_API_KEY": "key-of-the-user"}
    subprocess.run([sys.executable, "-m", "clairfin", *command], env=environment, check=True, timeout=300)
    sent = b"".join(received).decode()
    names = set(re.findall(r'"name": ?"([^"]+)"', sent))
    assert ({"clairfin", "planner: plan", "tabular c1: choose"} <= names) if switch else not received
    assert "key-of-the-user" not in sent
