"""Reads what the text layer lacks: by the vision model if there is one, else by OCR, else names why not."""

from dataclasses import replace
from pathlib import Path

from clairfin.documents import limits
from clairfin.documents.model import WHOLE_PAGE, Box
from clairfin.documents.pdf.page_contents import Item, PageContents
from clairfin.documents.pdf.render import render_page
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.scans.confirm import Line
from clairfin.documents.scans.images import (
    Recovered,
    check_text_layer,
    put_in_place,
    read_pictures,
    read_text_layer,
    read_whole,
)
from clairfin.documents.scans.page_reader import PageReader
from clairfin.documents.scans.seen import read_seen
from clairfin.documents.workers import WorkerLost, in_child
from clairfin.errors import DocumentError, ModelCallError

_CAUSES = {"scanned": "it is a scan", "garbled": "its fonts do not say which characters they draw"}
_INSTALL_OCR = "Install clairfin[ocr]"
CAPTION_REACH = 0.06
"""How far above a picture its caption may stand, as a share of the page."""


def recover(path: Path, page: PageContents, vision: PageReader | None, *, ocr: bool) -> PageContents:
    by_ocr, trouble = None, ""
    try:
        by_ocr = _by_ocr(path, page) if ocr else None
    except (WorkerLost, DocumentError) as error:
        trouble = f"OCR failed on it: {str(error).rstrip('.')}."
    if not page.scan and not page.unread:
        return by_ocr.contents if by_ocr else replace(page, problems=[trouble])
    if vision:
        try:
            return _by_vision(path, page, vision, by_ocr)
        except (ModelCallError, WorkerLost, DocumentError) as error:
            trouble = f"the vision model could not read it: {str(error).rstrip('.')}."
    if by_ocr and by_ocr.lines:
        by_ocr.contents.problems += [f"{trouble} OCR read it instead."] * bool(trouble)
        return by_ocr.contents
    if by_ocr and not trouble and not page.scan:
        return page
    remedy = "Set CLAIRFIN_VISION_MODEL." if ocr else f"{_INSTALL_OCR}, or set CLAIRFIN_VISION_MODEL."
    if page.scan:
        found_none = ", and OCR found no text on it" if by_ocr else ""
        return PageContents(page.number, failure=trouble or f"{_CAUSES[page.scan]}{found_none}. {remedy}")
    return replace(page, problems=[trouble or f"a picture that may hold figures was not read. {remedy}"])


def _by_ocr(path: Path, page: PageContents) -> Recovered:
    seconds = limits.MAX_OCR_SECONDS
    if page.scan:
        [recovered] = in_child(read_whole, path, page.number, seconds=seconds)
    elif page.layered:
        [recovered] = in_child(check_text_layer, path, page.number, seconds=seconds)
    else:
        [recovered] = in_child(
            read_pictures, path, page.number, list(page.unread), page.outlined, seconds=seconds
        )
    return recovered


def _by_vision(path: Path, page: PageContents, vision: PageReader, by_ocr: Recovered | None) -> PageContents:
    number = page.number
    [lines] = [by_ocr.lines] if by_ocr else in_child(read_text_layer, path, number)
    if page.scan:
        items = read_seen(vision, render_page(path, number), lines, number, WHOLE_PAGE, strong=False)
        read = PageContents(number, items)
    else:
        read = replace(page, items=list(page.items))
        for area in page.unread.values():
            png = render_page(path, number, scale=3.0, crop=area)
            items = read_seen(vision, png, _inside(lines, area), number, area, strong=True)
            put_in_place(read, area, [_captioned(item, page, area) for item in items])
    if by_ocr is None and (page.scan or len(read.items) > len(page.items)):
        read.problems = [
            f"figures that only the vision model saw are not used. {_INSTALL_OCR} to confirm them."
        ]
    return read


def _inside(lines: list[Line], area: Box) -> list[Line]:
    return [[word for word in line if area.holds(word.box)] for line in lines]


def _captioned(item: Item, page: PageContents, area: Box) -> Item:
    """A pictured table's title is often real text above the picture."""
    if not isinstance(item, list):
        return item
    blocks = [block for block in page.items if isinstance(block, Block) and block.lines <= 2]
    caption = [block.text for block in blocks if -0.01 < area.top - block.box.bottom < CAPTION_REACH]
    return [replace(grid, above=(*caption, *grid.above)) for grid in item]
