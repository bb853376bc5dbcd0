"""Pages that are pictures, read through a vision model over HTTP."""

import base64
import io

import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from clairfin.documents.model import Box
from clairfin.documents.pdf.render import render_page
from clairfin.documents.reading import ReadOptions, read_document
from clairfin.reasoners.chat.vision import vision_reader
from clairfin.settings import load_settings
from tests.support.endpoint import error

ROWS = [["", "FY23", "FY24"], ["Tea", "410", "455"], ["Jute", "120", "98"], ["Rice", "75", "81"]]
SENTENCE = "Exports of tea rose again this year."
POINTS = [
    {"label": "FY23", "value": "900", "printed": False},
    {"label": "FY24", "value": "1200", "printed": False},
]
CHART = {"title": "Arrivals", "series": [{"name": "", "mark": "bar", "unit": "thousand", "points": POINTS}]}


def pdf_of(path, png, area, *lines):
    canvas = Canvas(str(path), pagesize=(595, 842))
    canvas.drawImage(ImageReader(io.BytesIO(png)), *area)
    for index, line in enumerate(lines):
        canvas.drawString(72, 760 - 16 * index, line)
    canvas.save()
    return path


@pytest.fixture
def read(endpoint, tmp_path):
    settings = load_settings(library=tmp_path, cache=True, vision_model="sharp", fast_vision_model="cheap")
    return lambda path: read_document(path, options=ReadOptions(vision_reader(settings), ocr=False))


@pytest.fixture
def scan(sample, tmp_path):
    return pdf_of(tmp_path / "scan.pdf", render_page(sample, 4, scale=1.5), (0, 0, 595, 842))


def test_a_scan_is_read_twice_by_the_cheap_model_and_then_from_the_cache(endpoint, read, scan):
    endpoint.respond = lambda call: {"paragraphs": [{"text": SENTENCE}], "tables": [{"rows": ROWS}]}
    document = read(scan)
    assert SENTENCE in [passage.text for passage in document.passages]
    assert "455" in [cell.text for cell in document.tables[0].cells]
    assert [call.body["model"] for call in endpoint.calls] == ["cheap", "cheap"]
    first, second = (call.text for call in endpoint.calls)
    assert first[0] != second[0]
    assert base64.b64decode(first[1]["image_url"]["url"].partition(",")[2]).startswith(b"\x89PNG")
    assert (read(scan), len(endpoint.calls)) == (document, 2)


def test_a_pictured_chart_is_read_by_the_strong_model_as_approximate(endpoint, read, sample, tmp_path):
    png = render_page(sample, 2, crop=Box(0, 0.1, 1, 0.6))
    lines = [
        "Chart 1. Tourist arrivals",
        *["Visitors came back to the coast and to the hills in large numbers."] * 6,
    ]
    page = {"paragraphs": [], "tables": [], "has_chart": True}
    endpoint.respond = lambda call: page if call.kind == "read_page" else {"charts": [CHART]}
    (chart,) = read(pdf_of(tmp_path / "chart.pdf", png, (60, 300, 470, 330), *lines)).charts
    assert [(point.value, point.error > 0) for point in chart.series[0].points] == [(900, True), (1200, True)]
    assert {call.body["model"] for call in endpoint.calls} == {"sharp"}


def test_a_failed_call_costs_only_its_picture(endpoint, read, sample, tmp_path):
    endpoint.respond = lambda call: error(400, "This model takes no images")
    png = render_page(sample, 2, crop=Box(0, 0.1, 1, 0.6))
    document = read(pdf_of(tmp_path / "chart.pdf", png, (60, 300, 470, 330), *[SENTENCE * 2] * 6))
    assert document.passages and "takes no images" in document.problems[0].message
