"""The workbench on a free loopback port, in a thread of this process."""

import socket
import threading
import time
from contextlib import contextmanager

import uvicorn

from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace


@contextmanager
def serving(library, port=0):
    """Gives the page's address. The socket listens from the start, so a first request simply waits."""
    listener = socket.create_server(("127.0.0.1", port))
    server = uvicorn.Server(
        uvicorn.Config(create_app(Workspace(library=library)), log_level="warning", ws="none")
    )
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/workbench/"
    thread.start()
    try:
        yield address
    finally:
        server.should_exit = True
        thread.join()


def settled(client, path):
    """The job or the turn at this path, once it is no longer running."""
    while (found := client.get(path).json()).get("state") == "running":
        time.sleep(0.02)
    return found


def finished(client, started):
    return settled(client, f"jobs/{started.raise_for_status().json()['id']}")


def ask(client, question, **fields):
    turn = client.post("ask", json={"question": question, **fields}).raise_for_status().json()
    return settled(client, f"conversations/{turn['conversation']}/{turn['id']}")
