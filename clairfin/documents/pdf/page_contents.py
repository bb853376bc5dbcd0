"""One page's charts, tables and paragraphs, whether its words came from the text layer or from OCR."""

from dataclasses import dataclass, field, replace

from clairfin.documents.charts.chart_finder import find_charts
from clairfin.documents.charts.outlined import letters_under
from clairfin.documents.model import WHOLE_PAGE, Box, Chart
from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.tables.table_finder import find_tables
from clairfin.documents.pdf.text_blocks import Block, lay_out
from clairfin.documents.pdf.tiles import find_tiles
from clairfin.documents.scans.triage import Scan
from clairfin.documents.tables.raw_grid import Grid

Item = Block | Chart | list[Grid]
"""A list holds the readings of one table."""


@dataclass(slots=True)
class PageContents:
    number: int
    items: list[Item] = field(default_factory=list)
    """In reading order."""
    failure: str = ""
    """Why nothing could be read, and the remedy."""
    problems: list[str] = field(default_factory=list)
    """Parts that could not be read."""
    unread: dict[Rect, Box] = field(default_factory=dict)
    """Pictures that may hold a table or a chart."""
    outlined: list[Rect] = field(default_factory=list)
    """Plots whose category labels are drawn as outlines."""
    scan: Scan | None = None
    """Set when the page as a whole must be read from its image."""
    layered: bool = False
    """Whether it is a scan whose figures come from another program's OCR."""
    doubtful: list[Box] = field(default_factory=list)
    """Figures that OCR was unsure of."""
    banners: tuple[str, ...] = ()
    """Its running headers and footers."""
    left_out: tuple[str, ...] = ()


def contents_of(page: Page) -> PageContents:
    charts = find_charts(page)
    page = _without(page, [word for found in charts for word in found.words])
    tiles = find_tiles(page)
    page = _without(page, [word for found in tiles for word in found.words])
    tables = find_tables(page)
    page = _without(page, [word for found in tables for word in found.words])
    exhibits: list[Item] = [*(found.chart for found in charts), *(list(found.readings) for found in tables)]
    exhibits += [found.block for found in tiles]
    rects = [*(found.rect for found in charts), *(found.rect for found in tables)]
    order = lay_out(page, rects + [found.rect for found in tiles])
    items = [exhibits[item] if isinstance(item, int) else item for item in order]
    outlined = [
        found.unlabelled for found in charts if found.unlabelled and letters_under(page, found.unlabelled)
    ]
    return PageContents(page.number, items, outlined=outlined, left_out=page.left_out)


def stumble(error: Exception) -> str:
    """Geometry that the finders did not foresee costs its page or its table, and is named."""
    return f"its layout is one that clairfin fails on ({error!r}). Please report it."


def item_box(item: Item) -> Box:
    box = item.box if isinstance(item, Block) else (item[0] if isinstance(item, list) else item).place.box
    return box or WHOLE_PAGE


def _without(page: Page, words: list[Word]) -> Page:
    taken = set(words)
    return replace(page, words=[word for word in page.words if word not in taken]) if taken else page
