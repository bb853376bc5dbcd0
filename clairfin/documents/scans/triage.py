"""Decides which pages, and which pictures on a page, hold something that the text layer lacks."""

from typing import Any, Literal

import numpy as np

from clairfin.documents.charts.outlined import lettered_charts
from clairfin.documents.pdf.geometry import Bounded, Rect, bounds, holds_centre, overlap_x, overlap_y
from clairfin.documents.pdf.glyphs import UNMAPPED
from clairfin.documents.pdf.page import SCAN_SHARE, Page, Word

Scan = Literal["scanned", "garbled"]

GARBLED_SHARE = 0.3
MIN_JUDGED_LETTERS = 40
MIN_WORDS_TO_SPELL = 30
MIN_VOWELLED_SHARE = 0.55
MAX_STAMP_WORDS, MAX_STAMP_SIZE = 15, 14.0
"""A scan may carry a stamp or a page number as real text."""
MIN_OUTLINED_LETTERS, MAX_LETTER_AREA = 200, 200.0
"""A page with this many curved shapes, each under this many square points, has its text as outlines."""
MIN_PICTURE_SHARE, MIN_PICTURE_POINTS = 0.04, 60.0
MAX_WORDS_OVER_PICTURE = 25
BLEED_SHARE, BANNER_SHARE, MIN_WORDS_ON_ARTWORK = 0.015, 0.15, 3
MAX_TILES = 400
PREVIEW_PIXELS = 700
FLAT_SHARE, FLAT_TOLERANCE = 0.45, 14
SHARP_STEP, MIN_SHARP_EDGES = 30, 250

_VOWELS = frozenset("aeiouyAEIOUY")


def scan_kind(pdfium_document: Any, page: Page) -> Scan | None:
    if _is_garbled(page.words):
        return "garbled"
    if len(page.words) > MAX_STAMP_WORDS or any(word.size > MAX_STAMP_SIZE for word in page.words):
        return None
    whole = Rect(0, 0, page.width, page.height)
    pictured = sum(rect.area for rect in page.pictures) > SCAN_SHARE * whole.area
    outlined = (
        sum(shape.curved and shape.rect.area < MAX_LETTER_AREA for shape in page.shapes)
        > MIN_OUTLINED_LETTERS
    )
    return "scanned" if outlined or (pictured and _printed(pdfium_document, page, [whole])) else None


def unread_pictures(pdfium_document: Any, page: Page) -> list[Rect]:
    """Those large enough for a table or a chart, but no photograph or backdrop, and charts with no text."""
    large = [
        rect
        for rect in _joined(page.pictures[:MAX_TILES])
        if rect.area > MIN_PICTURE_SHARE * page.width * page.height
        and min(rect.width, rect.height) > MIN_PICTURE_POINTS
        and not _is_decoration(rect, page)
        and sum(holds_centre(rect, word) for word in page.words) <= MAX_WORDS_OVER_PICTURE
    ]
    if page.origin != "native":
        return []
    return (_printed(pdfium_document, page, large) if large else []) + lettered_charts(page)


def _is_decoration(rect: Rect, page: Page) -> bool:
    """A banner or a cover's artwork runs off the page. A slide's screenshot may too, but is bare."""
    if min(rect.left, page.width - rect.right) > BLEED_SHARE * page.width:
        return False
    banner = rect.height < BANNER_SHARE * page.height
    return banner or sum(holds_centre(rect, word) for word in page.words) >= MIN_WORDS_ON_ARTWORK


def _is_garbled(words: list[Word]) -> bool:
    """A font with no Unicode map gives unknown characters, and a wrong map unspeakable words."""
    text = "".join([word.text for word in words])
    if len(text) >= MIN_JUDGED_LETTERS and text.count(UNMAPPED) > GARBLED_SHARE * len(text):
        return True
    long = [word.text for word in words if len(word.text) > 4 and not any(map(str.isdigit, word.text[:2]))]
    latin = [word for word in long if word.isascii() and len(set(word)) > 3]
    if len(latin) < MIN_WORDS_TO_SPELL:
        return False
    return sum(not _VOWELS.isdisjoint(word) for word in latin) < MIN_VOWELLED_SHARE * len(latin)


def _joined(tiles: list[Rect]) -> list[Rect]:
    """Some writers cut a picture into strips."""
    joined: list[Rect] = []
    for tile in tiles:
        for index, rect in enumerate(joined):
            if min(overlap_x(tile, rect), overlap_y(tile, rect)) > -1:
                joined[index] = bounds([rect, tile])
                break
        else:
            joined.append(tile)
    return joined


def _printed(pdfium_document: Any, page: Page, rects: list[Rect]) -> list[Rect]:
    """Print has a flat background and many sharp edges. A photograph or a blank sheet lacks one of them."""
    scale = PREVIEW_PIXELS / max(page.width, page.height)
    pdfium_page = pdfium_document[page.number - 1]
    bitmap = pdfium_page.render(scale=scale, rotation=page.turn, grayscale=True)
    grey = bitmap.to_numpy().astype(np.int16).reshape(bitmap.height, -1)
    pdfium_page.close()
    edges = np.abs(np.diff(grey, axis=1)) > SHARP_STEP

    def pixels(area: Bounded) -> tuple[slice, slice]:
        rows = slice(max(int(area.top * scale), 0), int(area.bottom * scale) + 1)
        return rows, slice(max(int(area.left * scale), 0), int(area.right * scale) + 1)

    for word in page.words:
        edges[pixels(word)] = False
    return [
        rect
        for rect in rects
        if edges[pixels(rect)].sum() >= MIN_SHARP_EDGES and _is_flat(grey[pixels(rect)])
    ]


def _is_flat(grey: Any) -> bool:
    counts = np.bincount(grey.ravel(), minlength=256)
    return bool(np.convolve(counts, np.ones(2 * FLAT_TOLERANCE + 1)).max() >= FLAT_SHARE * grey.size)
