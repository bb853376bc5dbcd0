"""The charts on a sheet, from the copy of their cells that Excel saves in them."""

from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.office.charts import read_chart
from clairfin.documents.formats.office.drawingml import is_hidden
from clairfin.documents.formats.office.elements import Element, find_all, name_of
from clairfin.documents.formats.office.package import parsed
from clairfin.documents.formats.workbook.book import Book, Sheet
from clairfin.documents.left_out import UNDRAWN_CHARTS
from clairfin.documents.model import Chart, Place
from clairfin.documents.tables.stated_units import NO_UNIT, caption_unit


def charts_on(sheet: Sheet, book: Book, flow: Flow) -> Iterator[Chart]:
    """A chart of sheets that are shown adds nothing to them, unless its titles state their unit."""
    for number, (xml, hidden) in enumerate(_parts(sheet), 1):
        place = Place(locator=f"{sheet.title}, chart {number}")
        repeats = has_unit = False
        with suppress(etree.XMLSyntaxError):  # Reading it names the damage.
            root = parsed(xml)
            repeats = _plots_shown_sheets(root, book)
            titles = ("".join(title.itertext()).strip() for title in find_all(root, ".//title"))
            has_unit = any(caption_unit(title) != NO_UNIT for title in titles)
        if hidden:
            flow.left_out.add("Hidden shapes", place.name)
        elif book.recalculates:  # No spreadsheet program saved it, so the copy is missing or may be stale.
            if not repeats:
                flow.left_out.add(UNDRAWN_CHARTS, place.name)
        elif has_unit or not repeats:
            yield read_chart(xml, place, flow)


def _parts(sheet: Sheet) -> Iterator[tuple[bytes, bool]]:
    """Each chart's XML, and whether it is hidden."""
    for drawing in sheet.part.related("/drawing").values():
        parts = drawing.related("/chart", "/chartEx")
        for frame in find_all(parsed(drawing.data()), ".//graphicFrame"):
            named = [parts.get(id) for one in find_all(frame, ".//chart") for id in one.values()]
            for part in filter(None, named):
                yield part.data() if part.exists else b"", is_hidden(frame)


def _plots_shown_sheets(chart: Element, book: Book) -> bool:
    values = [one for one in find_all(chart, ".//ser/*") if name_of(one) in ("val", "yVal")]
    titles = {one.findtext("*/{*}f", "").rpartition("!")[0].strip("'").replace("''", "'") for one in values}
    return bool(titles) and titles <= {title for title, (_, shown) in book.tabs.items() if shown}
