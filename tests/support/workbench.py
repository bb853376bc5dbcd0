"""The workbench on a free loopback port, in a thread of this process."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace


@contextmanager
def serving(library):
    """Gives the page's address. The socket listens from the start, so a first request simply waits."""
    listener = socket.create_server(("127.0.0.1", 0))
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
