"""HTML, SEC filings included."""

import re
from dataclasses import replace
from pathlib import Path

import lxml.html
from lxml import etree
from lxml.html import HtmlElement
from unstructured.partition.html import partition_html

from clairfin.documents.formats.decoding import text_of
from clairfin.documents.formats.flow import Flow, Text
from clairfin.documents.formats.footnote_marks import marks_in_brackets, marks_typed, raised_text
from clairfin.documents.formats.html.boxes import holds_blocks, part_unstyled_digits, tag_boxes, text_before
from clairfin.documents.formats.html.cascade import links_styles
from clairfin.documents.formats.html.layout_tables import flatten_layout
from clairfin.documents.formats.html.looks import BLOCKS
from clairfin.documents.formats.html.shown import Looks, show
from clairfin.documents.formats.html.table_grids import grid_of, is_bold
from clairfin.documents.formats.named_figures import MOST_LINES, is_amount, named_figure
from clairfin.documents.formats.prose import PAGE_FURNITURE, flow_items, partitioned, placeholder
from clairfin.documents.formats.regions import sheet_items
from clairfin.documents.formats.text import paragraphs_of
from clairfin.documents.formats.xbrl import Tags
from clairfin.documents.model import Place, Problem
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.errors import DocumentError

# unstructured leaves out what these hold, or for `main` all else.
_WRAPPERS = frozenset(
    {"form", "fieldset", "legend", "figure", "figcaption", "details", "summary"}
    | {"dl", "dt", "dd", "dialog", "main"}
)
_EDGAR_COLUMNS = re.compile(r"<S>(?=\s+<C>)")
"""It marks a column of an old filing, and strikes nothing out."""
_MAX_HEADING_LENGTH = 150
_MAX_DEPTH = 250
_MAX_UNCLOSED = 2000
"""lxml stops reading a little past this depth, so such a file is already incomplete."""


def read(path: Path, name: str) -> Flow:
    return read_markup(text_of(path, name), name)


def read_markup(markup: str, name: str) -> Flow:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = lxml.html.document_fromstring(_EDGAR_COLUMNS.sub("", markup).encode(), parser)
    except etree.ParserError as error:
        raise DocumentError(f"{name} holds no text. Download or export it again.") from error
    _limit_depth(root, name)
    title = " ".join((root.findtext(".//title") or "").split())
    tags = Tags(root)
    # EDGAR's titles are file names, which say nothing.
    flow = Flow(problems=_unread(root), title=title if " " in title else tags.cover.title, cover=tags.cover)
    looks = show(root, flow.left_out)
    tag_boxes(looks)
    if links_styles(root):
        part_unstyled_digits(root)
    flatten_layout(root)
    _fence_marks(root)
    grids = _take_tables(root, tags, looks, flow)
    _mark_up_prose(root)
    _join_cards(root)
    _take_typed_tables(root, grids)
    # These have had their say, and would only slow what follows.
    etree.strip_tags(root, "span", "font", "a")
    etree.strip_attributes(root, "style")
    elements = partitioned(partition_html, text=lxml.html.tostring(root, encoding="unicode"))
    flow.items += (
        replace(item, text=marks_in_brackets(item.text)) if isinstance(item, Text) else item
        for item in flow_items(elements, grids)
    )
    return flow


def _unread(root: HtmlElement) -> list[Problem]:
    messages = []
    if root.find(".//frame") is not None:
        messages.append("The page shows other files in frames, such as a workbook's sheets. Add those files.")
    if any(re.search(r"\d", text.text_content()) for svg in root.iter("svg") for text in svg.iter("text")):
        messages.append("The figures in an SVG drawing were not read. Print the page to PDF and add that.")
    if links_styles(root):
        messages.append(
            "The page links a style sheet, which was not applied, so text that it hides or strikes out may "
            "have been read. Print the page to PDF and add that."
        )
    return [Problem(None, message) for message in messages]


def _limit_depth(root: HtmlElement, name: str) -> None:
    """Old filings never close their font tags, and the parsers drop what lies too deep without a word."""
    if root.xpath("/*" * _MAX_DEPTH) and not root.xpath("/*" * _MAX_UNCLOSED):
        etree.strip_tags(root, "font")
    if root.xpath("/*" * _MAX_DEPTH):
        raise DocumentError(
            f"{name} nests its tags more than {_MAX_DEPTH} deep. Print it to PDF and add that."
        )


def _fence_marks(root: HtmlElement) -> None:
    """A lowered digit after a figure is no part of it either."""
    for element in reversed(list(root.iter("sup", "sub"))):
        text, before = element.text_content(), text_before(element)
        if (element.tag == "sup" or before[-1:].isdigit()) and (marked := raised_text(text, before)) != text:
            element.clear(keep_tail=True)
            element.tag, element.text = "span", marked


def _take_tables(root: HtmlElement, tags: Tags, looks: Looks, flow: Flow) -> list[Grid]:
    """Swaps each table for a placeholder."""
    grids: list[Grid] = []
    is_sheet = bool(root.xpath("//meta[@content='Excel.Sheet']"))
    for number, table in enumerate(list(root.iter("table")), 1):
        grid, elements = grid_of(table, f"table {number}", looks, flow.left_out)
        flow.tags |= {locator: tag for locator, cell in elements.items() if (tag := tags.in_cell(cell))}
        table.clear(keep_tail=True)
        table.tag = "div"
        # Excel saves a whole sheet as one table, with its titles and notes.
        for item in sheet_items(list(grid.cells)) if is_sheet else [grid]:
            etree.SubElement(table, "p").text = (
                placeholder(len(grids)) if isinstance(item, Grid) else item.text
            )
            grids += [item] if isinstance(item, Grid) else []
    return grids


def _take_typed_tables(root: HtmlElement, grids: list[Grid]) -> None:
    """Preformatted text is read as a text file is."""
    for block in root.xpath("//pre[not(ancestor::pre)]"):
        for line_break in block.iter("br", "p", "div"):
            line_break.tail = f"\n{line_break.tail or ''}"
        known = len(grids)
        paragraphs = paragraphs_of(marks_typed(block.text_content()).removeprefix("\n"), grids)
        for number in range(known, len(grids)):
            grids[number] = _located(grids[number], f"table {number + 1}")
        block.clear(keep_tail=True)
        block.tag = "div"
        for paragraph in filter(str.strip, paragraphs.splitlines()):
            etree.SubElement(block, "p").text = paragraph


def _located(grid: Grid, locator: str) -> Grid:
    top = grid.cells[0].row
    cells = (
        replace(cell, place=Place(locator=f"{locator}, line {cell.row - top + 1}")) for cell in grid.cells
    )
    return replace(grid, cells=tuple(cells), place=Place(locator=locator))


def _mark_up_prose(root: HtmlElement) -> None:
    """Says in plain tags what the page says by its styles, since unstructured reads only tags."""
    for element in list(root.iterdescendants()):
        if element.tag == "br" and _parts_figures(element):
            element.tail = f"; {element.tail}"
        elif element.tag in ("label", "del"):
            element.tag = "span"
        elif element.tag in _WRAPPERS:
            element.tag = "div"
        elif ":" in element.tag:
            element.tag = "div" if holds_blocks(element) else "span"
        elif element.tag in ("p", "div") and _is_bold_heading(element):
            element.tag = (
                "h5" if re.match(r"(?i)\s*(?:item|part|note)\s+[\dIV]", element.text_content()) else "h6"
            )


def _join_cards(root: HtmlElement) -> None:
    """A box of only a few lines, with a key figure among them, becomes one paragraph."""
    for card in list(root.iter("div", "li", "article", "section", "a")):
        if not 1 < len(card) <= MOST_LINES or card.xpath("text()[normalize-space()]"):
            continue
        if any(line.tag not in BLOCKS or line.tag == "pre" or holds_blocks(line) for line in card):
            continue
        lines = [line.text_content().strip() for line in card]
        # A long filing's page numbers have three digits.
        if (text := named_figure(lines)) and not all(map(PAGE_FURNITURE.fullmatch, filter(is_amount, lines))):
            card.clear(keep_tail=True)
            card.tag, card.text = "p", text


def _parts_figures(line_break: HtmlElement) -> bool:
    """A space alone would make one figure of "12" over "345"."""
    return bool(
        re.match(r"\s*\d{3}(?!\d)", line_break.tail or "")
        and re.search(r"(?<!\d)\d{1,3}$", text_before(line_break).rstrip()[-4:])
        and next(line_break.iterancestors("pre"), None) is None
    )


def _is_bold_heading(element: HtmlElement) -> bool:
    if holds_blocks(element):
        return False
    text = " ".join(element.text_content().split())
    return (
        0 < len(text) <= _MAX_HEADING_LENGTH and is_bold(element) and not (is_unit(text) or is_period(text))
    )
