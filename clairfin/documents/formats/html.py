"""HTML, SEC filings included."""

import re
from pathlib import Path

import lxml.html
from lxml import etree
from lxml.html import HtmlElement
from unstructured.partition.html import partition_html

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.html_tables import cells_of, grid_of, is_bold, is_raised, marks_in, rows_of
from clairfin.documents.formats.prose import flow_items, partitioned, placeholder
from clairfin.documents.formats.xbrl import Tag, Tags
from clairfin.documents.tables.grid import Grid
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.errors import DocumentError

_UNSEEN = frozenset({"script", "style", "template", "title", "nav", "ix:header", "ix:hidden"})
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = ("p", "div", "table", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6")
# unstructured leaves out what these hold.
_WRAPPERS = frozenset({"form", "figure", "figcaption", "details", "summary", "dl", "dt", "dd", "label"})
_TABLE_PARTS = ("caption", "thead", "tbody", "tfoot", "tr", "td", "th")
_LIST_MARK = re.compile(r"[^\w\s$€£]{1,3}|[(\[]?\w{1,3}[.)\]]|\d\d?|o|(?i:item|note|part) \w{1,3}\.?")
_MAX_HEADING_LENGTH = 150
_MAX_DEPTH = 250
_MAX_UNCLOSED = 2000
"""lxml stops reading a little past this depth, so such a file is already incomplete."""


def read(path: Path, name: str) -> Flow:
    return read_markup(text_of(path, name), name)


def read_markup(markup: str, name: str) -> Flow:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = lxml.html.document_fromstring(markup.encode(), parser)
    except etree.ParserError as error:
        raise DocumentError(f"{name} holds no text. Download or export it again.") from error
    _limit_depth(root, name)
    title = " ".join((root.findtext(".//title") or "").split())
    tags = Tags(root)
    _drop_unseen(root)
    grids, tagged = _take_tables(root, tags)
    _mark_up_prose(root)
    elements = partitioned(partition_html, text=lxml.html.tostring(root, encoding="unicode"))
    # EDGAR's titles are file names, which say nothing.
    title = title if " " in title else tags.cover.title
    return Flow(list(flow_items(elements, grids)), title=title, cover=tags.cover, tags=tagged)


def _limit_depth(root: HtmlElement, name: str) -> None:
    """Old filings never close their font tags, and the parsers drop what lies too deep without a word."""
    if root.xpath("/*" * _MAX_DEPTH) and not root.xpath("/*" * _MAX_UNCLOSED):
        etree.strip_tags(root, "font")
    if root.xpath("/*" * _MAX_DEPTH):
        raise DocumentError(
            f"{name} nests its tags more than {_MAX_DEPTH} deep. Print it to PDF and add that."
        )


def _drop_unseen(root: HtmlElement) -> None:
    for element in list(root.iterdescendants()):
        hidden = _HIDDEN.search(element.get("style", ""))
        if hidden and element.tag in ("td", "th") and hidden[0].lower().startswith("visibility"):
            element.clear(keep_tail=True)  # It still takes up its column.
        elif hidden or element.tag in _UNSEEN or element.get("hidden") is not None:
            element.drop_tree()


def _take_tables(root: HtmlElement, tags: Tags) -> tuple[list[Grid], dict[str, Tag]]:
    """Swaps each table of data for a placeholder, and turns those that only lay out text into paragraphs."""
    grids: list[Grid] = []
    tagged: dict[str, Tag] = {}
    for table in list(root.iter("table")):
        if _lays_out_text(table):
            _flatten(table)
            continue
        grid, elements = grid_of(table, f"table {len(grids) + 1}")
        grids.append(grid)
        tagged |= {locator: tag for locator, cell in elements.items() if (tag := tags.in_cell(cell))}
        table.clear(keep_tail=True)
        table.tag, table.text = "p", placeholder(len(grids) - 1)
    return grids, tagged


def _lays_out_text(table: HtmlElement) -> bool:
    if table.find(".//table") is not None:
        return True
    rows = [
        [text for cell in cells_of(row) if (text := cell.text_content().strip())] for row in rows_of(table)
    ]
    rows = [row for row in rows if row]
    listed = all(len(row) == 1 or (len(row) == 2 and _LIST_MARK.fullmatch(row[0])) for row in rows)
    return len(rows) < 2 or (
        listed and not any(len(row) == 2 and row[1][-1].isdigit() and len(row[1]) < 12 for row in rows)
    )


def _flatten(table: HtmlElement) -> None:
    """A row that only sets a bullet or a mark beside its text becomes one paragraph."""
    for row in rows_of(table):
        cells = [cell for cell in cells_of(row) if cell.text_content().strip()]
        if (
            len(cells) > 1
            and row.find(".//table") is None
            and (len(cells) > 2 or _LIST_MARK.fullmatch(cells[0].text_content().strip()))
        ):
            for inner in row.iterdescendants("td", "th", "p", "div"):
                inner.tag, inner.tail = "span", f" {inner.tail or ''}"
    for part in [part for part in table.iter(*_TABLE_PARTS) if next(part.iterancestors("table")) is table]:
        part.tag = "div"
    table.tag = "div"


def _mark_up_prose(root: HtmlElement) -> None:
    """Says in plain tags what the page says by its styles, since unstructured reads only tags."""
    for element in list(root.iterdescendants()):
        if is_raised(element) and (marks := marks_in(element)):
            element.clear(keep_tail=True)
            element.tag, element.text = "span", "".join(f" ({mark}) " for mark in marks)
        elif element.tag in _WRAPPERS:
            element.tag = "div"
        elif ":" in element.tag:
            element.tag = "span" if next(element.iterdescendants(*_BLOCKS), None) is None else "div"
        elif element.tag in ("p", "div") and _is_bold_heading(element):
            element.tag = (
                "h5" if re.match(r"(?i)\s*(?:item|part|note)\s+[\dIV]", element.text_content()) else "h6"
            )


def _is_bold_heading(element: HtmlElement) -> bool:
    if next(element.iterdescendants(*_BLOCKS), None) is not None:
        return False
    text = " ".join(element.text_content().split())
    return (
        0 < len(text) <= _MAX_HEADING_LENGTH and is_bold(element) and not (is_unit(text) or is_period(text))
    )
