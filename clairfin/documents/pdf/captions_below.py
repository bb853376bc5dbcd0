"""Captions that are printed under their table."""

from collections.abc import Sequence
from dataclasses import replace

from clairfin.documents.pdf.page_contents import Item, PageContents, item_box
from clairfin.documents.pdf.tables.continued import runs_on
from clairfin.documents.pdf.tables.titles_and_notes import is_numbered_title
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.tables.raw_grid import Grid

MAX_GAP = 0.04
"""In fractions of the page."""


def take_captions_from_below(pages: Sequence[PageContents]) -> None:
    """A table with no title takes the one under it, for every page that it runs over."""
    items = [item for page in pages for item in page.items]
    parts: list[list[Grid]] = []
    for index, item in enumerate(items):
        if isinstance(item, list):
            parts = [*parts, item] if parts and runs_on(parts[-1][0], item[0]) else [item]
            continue
        if parts and isinstance(item, Block) and _is_caption_of(parts, item, items[index + 1 : index + 4]):
            for readings in parts:
                readings[:] = [replace(grid, above=(*grid.above, item.text)) for grid in readings]
        parts = []


def _is_caption_of(parts: list[list[Grid]], block: Block, following: list[Item]) -> bool:
    if not is_numbered_title(block.text) or not block.text.lower().startswith("table"):
        return False
    if any(is_numbered_title(text) for text in parts[0][0].above):
        return False
    heads_another = any(not isinstance(item, Block) for item in following)
    return not heads_another and abs(block.box.top - item_box(parts[-1]).bottom) < MAX_GAP
