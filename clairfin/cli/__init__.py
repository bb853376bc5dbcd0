"""The command line. Results go to stdout and progress to stderr. Each command imports what it needs."""

import atexit
import gc
import sys

import typer

from clairfin.cli.ask import ask
from clairfin.cli.batch import batch
from clairfin.cli.brief import brief
from clairfin.cli.changes import changes
from clairfin.cli.evaluate import evaluate, fit_risk
from clairfin.cli.grid import grid
from clairfin.cli.library import ingest, list_documents, remove
from clairfin.cli.profile import profile
from clairfin.cli.read import read
from clairfin.cli.search import search
from clairfin.cli.serve import serve
from clairfin.cli.statements import statements
from clairfin.cli.terminal import FAILED, Notices, complain
from clairfin.cli.verify import verify
from clairfin.errors import ClairfinError
from clairfin.notices import LOG

OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    help="Ask questions of financial reports. Every figure is traced to its box on the page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(ask)
app.command(context_settings={"ignore_unknown_options": True})(search)  # "-5.9" is a figure to find.
app.command()(ingest)
app.command("list")(list_documents)
app.command()(remove)
app.command()(profile)
app.command()(read)
app.command()(batch)
app.command()(verify)
app.command()(grid)
app.command()(statements)
app.command()(changes)
app.command()(brief)
app.command()(serve)
app.command("eval")(evaluate)
app.command("fit-risk")(fit_risk)


def main() -> None:
    # Imports and documents make millions of objects that live to the end. Collecting them is wasted time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    LOG.handlers = [Notices()]
    try:
        app(prog_name="clairfin")
    except ClairfinError as error:
        complain(str(error))
        sys.exit(FAILED)
