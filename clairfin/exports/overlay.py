"""A page image with the regions that were detected on it."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from clairfin.documents.model import Document, Place
from clairfin.documents.pdf.render import render_page
from clairfin.exports.kinds import OVERLAY_MARK

COLOURS = {
    "prose": "#1f6feb",
    "item": "#1f6feb",
    "heading": "#8250df",
    "footnote": "#6e7781",
    "table": "#1a7f37",
    "chart": "#d1740a",
    "disputed": "#cf222e",
}


def overlay_png(path: Path, document: Document, number: int) -> bytes:
    image = Image.open(io.BytesIO(render_page(path, number)))
    draw = ImageDraw.Draw(image)
    for place, kind, label in _regions(document):
        if place.page == number and place.box:
            left, top = place.box.left * image.width - 1, place.box.top * image.height - 1
            right, bottom = place.box.right * image.width + 1, place.box.bottom * image.height + 1
            draw.rectangle((left, top, right, bottom), outline=COLOURS[kind], width=2 if label else 1)
            draw.text((left - 3, top), label, fill=COLOURS[kind], anchor="ra", font_size=13)
    png, about = io.BytesIO(), PngInfo()
    about.add_text(*OVERLAY_MARK)
    image.save(png, "PNG", pnginfo=about)
    return png.getvalue()


def _regions(document: Document) -> Iterator[tuple[Place, str, str]]:
    for passage in (each for each in document.passages if each.kind != "cell"):
        yield passage.place, passage.kind, passage.id
    for table in document.tables:
        yield table.place, "table" if table.agreed else "disputed", table.id
        yield from ((cell.place, "disputed" if cell.disputed else "table", "") for cell in table.cells)
    for chart in document.charts:
        yield chart.place, "chart", chart.id
        yield from ((point.place, "chart", "") for series in chart.series for point in series.points)
