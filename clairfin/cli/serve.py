"""The `serve` command."""

import socket
from typing import Annotated

import typer

from clairfin.cli.options import LibraryFolder, MaxRisk, MethodSettings, Model, chosen_method
from clairfin.cli.terminal import say
from clairfin.errors import InputError

SECONDS_TO_STOP = 3


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs CLAIRFIN_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Open the workbench: a web page for every job, where each figure opens its source."""
    import uvicorn

    from clairfin.web.access import is_loopback
    from clairfin.web.app import PREFIX, create_app
    from clairfin.web.workspace import Workspace

    workspace = Workspace(model, library, chosen_method(max_risk, settings))
    if workspace.settings.token is None and not is_loopback(host):
        raise InputError(
            f"Listening on {host} opens the library to other machines. Set CLAIRFIN_TOKEN first."
        )
    workspace.engine.library.entries()  # An unusable library stops the command, not the first request.
    listener = _listen(host, port)
    address = f"[{host}]" if ":" in host else host
    say(f"The workbench is at http://{address}:{listener.getsockname()[1]}{PREFIX}/ (Ctrl-C stops it)")
    config = uvicorn.Config(
        create_app(workspace), log_level="warning", ws="none", timeout_graceful_shutdown=SECONDS_TO_STOP
    )
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(f"Port {port} of {host} cannot be used: {cause}. Choose another --port.") from error
