"""One HTML file that holds an answer and everything needed to check it. It loads nothing and runs nothing."""

import base64
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from clairfin.documents.pdf.render import render_page
from clairfin.errors import ClairfinError
from clairfin.exports.close_up import close_up
from clairfin.exports.surroundings import Reach, surroundings
from clairfin.exports.views import answer_view
from clairfin.library import Library
from clairfin.library.library import Loaded
from clairfin.library.spots import spot_of
from clairfin.state.answer import Answer
from clairfin.state.evidence import Citation
from clairfin.state.method import Method
from clairfin.state.record import Json

TEMPLATE = Path(__file__).with_name("audit_file.html")
NEAREST_SHOWN = 3
REACH = Reach(rows=5, columns=3, passages=1)


def audit_html(answer: Answer, library: Library) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(TEMPLATE.read_text("utf-8")).render(
        answer=answer_view(answer),
        exhibits=_exhibits(answer, library),
        settings=Method().model_dump(mode="json") | answer.settings,
        version=version("clairfin"),
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


def _exhibits(answer: Answer, library: Library) -> dict[str, Json]:
    """For each citation, its surroundings and any crop as a PNG in base64, or else why there are none."""
    page = cache(lambda document, number: render_page(library.original(document), number))
    exhibits: dict[str, Json] = {}
    for claim in answer.claims:
        nearest = [] if claim.passed else claim.nearest[:NEAREST_SHOWN]
        for citation in (*claim.citations, *claim.conflicts, *nearest):
            try:
                loaded = library.load(citation.document)
                exhibits[citation.id] = _exhibit(citation, loaded, partial(page, citation.document))
            except ClairfinError as error:
                exhibits[citation.id] = {"fault": str(error)}
    return exhibits


def _exhibit(citation: Citation, loaded: Loaded, page: Callable[[int], bytes]) -> Json:
    document = loaded.document
    spot = spot_of(citation, document)
    around = surroundings(citation, spot, document, loaded.facts, REACH) if spot else {}
    if not citation.has_a_box:
        return around
    return around | {"crop": base64.b64encode(close_up(citation, spot, document, page)).decode()}
