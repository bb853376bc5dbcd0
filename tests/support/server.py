"""Runs `langgraph dev` on loopback, with the project's own langgraph.json."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
SECONDS_TO_START = 180


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def langgraph_dev(folder, **settings):
    """Gives its URL. It runs in `folder`, so that it neither reads the checkout's .env nor writes there."""
    config = json.loads((ROOT / "langgraph.json").read_text())
    (folder / "langgraph.json").write_text(json.dumps(config))
    port, log = free_port(), folder / "server.log"
    quiet = {
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGSMITH_TRACING": "false",
    }
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--n-jobs-per-worker", "8"]
    with log.open("w") as output:
        server = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | quiet | {name: str(value) for name, value in settings.items()},
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    (folder / "server.pid").write_text(str(server.pid))
    try:
        yield _once_up(f"http://127.0.0.1:{port}", server, log)
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def upload(url, path, **options):
    sent = {"params": {"name": path.name}, "content": path.read_bytes(), "timeout": 300}
    return httpx.post(f"{url}/workbench/api/documents", **sent, **options)


def mcp(url, method, params, headers=None):
    call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    accepting = {"Accept": "application/json, text/event-stream", **(headers or {})}
    return httpx.post(f"{url}/mcp", json=call, headers=accepting, timeout=120).json()["result"]


def _once_up(url, server, log):
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            httpx.get(f"{url}/ok", timeout=5)
        except httpx.TransportError:
            time.sleep(0.3)
        else:
            return url
    raise AssertionError(f"The server did not start:\n{log.read_text()[-4000:]}")
