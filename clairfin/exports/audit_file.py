"""One HTML file that holds an answer and everything needed to check it. It loads nothing and runs nothing."""

import base64
import io
from collections import defaultdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from PIL import Image, ImageDraw

from clairfin.documents.model import Box
from clairfin.documents.pdf.render import render_page
from clairfin.errors import ClairfinError
from clairfin.exports.views import answer_view
from clairfin.library import Library
from clairfin.state.answer import Answer
from clairfin.state.evidence import Citation
from clairfin.state.method import Method

TEMPLATE = Path(__file__).with_name("audit_file.html")
# A crop is as wide as the page, to keep the row's label, and reaches up for the column's header.
SHOWN_ABOVE = {"table": 0.2, "chart": 0.2, "text": 0.05}
SHOWN_BELOW = {"table": 0.05, "chart": 0.2, "text": 0.05}
NEAREST_SHOWN = 3
OUTLINE, WASH = (194, 98, 10, 255), (255, 200, 40, 60)
MARGIN_PIXELS = 5
COLOURS = 128


def audit_html(answer: Answer, library: Library, model: str | None = None) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    crops, faults = _crops(answer, library)
    return environment.from_string(TEMPLATE.read_text("utf-8")).render(
        answer=answer_view(answer),
        crops=crops,
        faults=faults,
        settings=Method().model_dump(mode="json") | answer.settings,
        model=model,
        version=version("clairfin"),
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


def _crops(answer: Answer, library: Library) -> tuple[dict[str, str], dict[str, str]]:
    """For each citation, a PNG in base64, or else why its page could not be drawn."""
    by_page: dict[tuple[str, int], list[Citation]] = defaultdict(list)
    for claim in answer.claims:
        nearest = [] if claim.passed else claim.nearest[:NEAREST_SHOWN]
        for citation in (*claim.citations, *claim.conflicts, *nearest):
            if citation.page and citation.bbox:
                by_page[citation.document, citation.page].append(citation)
    crops: dict[str, str] = {}
    faults: dict[str, str] = {}
    for (document, number), citations in by_page.items():
        try:
            page = Image.open(io.BytesIO(render_page(library.original(document), number)))
        except ClairfinError as error:
            faults |= {citation.id: str(error) for citation in citations}
        else:
            crops |= {citation.id: _crop(page, citation) for citation in citations}
    return crops, faults


def _crop(page: Image.Image, citation: Citation) -> str:
    box, (width, height) = Box(*citation.bbox or ()), page.size
    top = int(max(box.top - SHOWN_ABOVE[citation.modality], 0) * height)
    bottom = int(min(box.bottom + SHOWN_BELOW[citation.modality], 1) * height)
    crop = page.crop((0, top, width, bottom))
    corners = (
        (box.left * width - MARGIN_PIXELS, box.top * height - top - MARGIN_PIXELS),
        (box.right * width + MARGIN_PIXELS, box.bottom * height - top + MARGIN_PIXELS),
    )
    ImageDraw.Draw(crop, "RGBA").rectangle(corners, fill=WASH, outline=OUTLINE, width=3)
    png = io.BytesIO()
    crop.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()
