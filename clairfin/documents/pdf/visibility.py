"""Drops what is in the text layer but not on the page: unpainted, clipped, covered, blank or doubled text."""

import ctypes
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from clairfin.documents.model import Origin
from clairfin.documents.pdf.page import SCAN_SHARE, WHITE, Rect, Shape, Word
from clairfin.documents.pdf.shapes import Painting
from clairfin.documents.pdf.words import Drawn

SAME_COLOUR = 12
"""The largest difference in a channel, of 255, that a reader cannot see."""
MIN_COVER_POINTS = 3.0
DOUBLE_OFFSET = 0.2
TEST_RENDER_PIXELS = 900
PAIRS_AT_ONCE = 2_000_000


def visible_words(pdfium_page: Any, drawn: list[Drawn], painting: Painting) -> tuple[list[Word], Origin]:
    drawn = _unclipped(drawn, painting)
    painted = [piece for piece in drawn if piece.style.painted]
    hidden = _unseen(pdfium_page, painted, painting)
    shown = [piece.word for piece in painted if piece not in hidden]
    # Unseen text on a scan is its OCR layer.
    scanned = sum(rect.area for rect in painting.pictures) > SCAN_SHARE * painting.page_rect.area
    if scanned and len(shown) < len(drawn) / 2:
        return _without_doubles([piece.word for piece in drawn]), "ocr"
    return _without_doubles(shown), "native"


def _unclipped(drawn: list[Drawn], painting: Painting) -> list[Drawn]:
    kept = []
    item, window = None, None
    for piece in drawn:
        if piece.style.item != item:
            item = piece.style.item
            window = painting.window_of(item)
        word = piece.word
        if (
            window
            and word.text
            and window[0] <= (word.left + word.right) / 2 <= window[2]
            and window[1] <= (word.top + word.bottom) / 2 <= window[3]
        ):
            kept.append(piece)
    return kept


def _unseen(pdfium_page: Any, drawn: list[Drawn], painting: Painting) -> set[Drawn]:
    """Geometry names the suspects. Only drawing can tell if a cover is opaque, so that decides."""
    if not drawn:
        return set()
    fills = [(order, shape) for order, shape in enumerate(painting.shapes) if _could_cover(shape)]
    if not fills and not painting.pictures:
        paper = {colour for colour in {piece.word.colour for piece in drawn} if _is_white(colour)}
        return {piece for piece in drawn if piece.word.colour in paper} if paper else set()
    centres = np.array([(p.word.left + p.word.right, p.word.top + p.word.bottom) for p in drawn]) / 2
    shapes_before, pictures_before = np.array([painting.painted_before(p.style.item) for p in drawn]).T
    top_fill = _topmost(centres, [shape.rect for _, shape in fills])
    top_picture = _topmost(centres, painting.pictures)
    # Index -1, for no fill, is the paper.
    order = np.array([*(order for order, _ in fills), -1])[top_fill]
    boxy = np.array([*(len(shape.points) <= 5 for _, shape in fills), False])[top_fill]
    backdrop = np.array([*(shape.fill for _, shape in fills), WHITE])[top_fill]
    colours = np.array([piece.word.colour for piece in drawn])
    contrast = np.max([np.abs((colours >> s & 255) - (backdrop >> s & 255)) for s in (0, 8, 16)], axis=0)
    blank = (contrast <= SAME_COLOUR) & (top_picture < 0)
    on_paper = blank & (top_fill < 0)
    suspect = (blank | (boxy & (order >= shapes_before)) | (top_picture >= pictures_before)) & ~on_paper
    suspects = [drawn[index] for index in np.flatnonzero(suspect)]
    return {drawn[index] for index in np.flatnonzero(on_paper)} | _leave_no_trace(pdfium_page, suspects)


def _is_white(colour: int) -> bool:
    return min(colour.to_bytes(3)) >= 255 - SAME_COLOUR


def _could_cover(shape: Shape) -> bool:
    left, top, right, bottom = shape.rect
    return shape.fill is not None and bottom - top >= MIN_COVER_POINTS and right - left >= MIN_COVER_POINTS


def _topmost(points: Any, rects: list[Rect]) -> Any:
    """The index of the last rectangle that holds each point, or -1."""
    found = np.full(len(points), -1)
    x, y = points[:, :1], points[:, 1:]
    step = max(PAIRS_AT_ONCE // len(points), 1)
    for start in range(0, len(rects), step):
        left, top, right, bottom = np.array(rects[start : start + step][::-1]).T
        inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
        found = np.where(inside.any(axis=1), start + len(left) - 1 - inside.argmax(axis=1), found)
    return found


def _leave_no_trace(pdfium_page: Any, suspects: list[Drawn]) -> set[Drawn]:
    """Those whose place looks the same when the page is drawn without them."""
    if not suspects:
        return set()
    width, height = pdfium_page.get_size()
    scale = TEST_RENDER_PIXELS / max(width, height)
    top = max(min(piece.word.top for piece in suspects) - 2, 0)
    below = max(height - max(piece.word.bottom for piece in suspects) - 2, 0)
    if (height - top - below) * scale < 3 or width * scale < 3:
        return set()

    def draw() -> Any:
        bitmap = pdfium_page.render(scale=scale, crop=(0, below, 0, top), draw_annots=False)
        return bitmap.to_numpy().astype(np.int16)

    objects = [ctypes.cast(item, pdfium.FPDF_PAGEOBJECT) for item in {p.style.item for p in suspects}]
    with_them = draw()
    for item in objects:
        pdfium.FPDFPageObj_SetIsActive(item, False)
    changed = np.abs(with_them - draw()) > SAME_COLOUR
    for item in objects:
        pdfium.FPDFPageObj_SetIsActive(item, True)

    def shows(word: Word) -> bool:
        rows = slice(max(int((word.top - top) * scale), 0), int((word.bottom - top) * scale) + 1)
        return bool(changed[rows, max(int(word.left * scale), 0) : int(word.right * scale) + 1].any())

    return {piece for piece in suspects if not shows(piece.word)}


def _any_overlap(words: list[Word]) -> bool:
    """Whether two words might start at one spot. Most pages have none, and are spared the search."""
    if len(words) < 2:
        return False
    tops, lefts = np.array([word.top for word in words]), np.array([word.left for word in words])
    slack = DOUBLE_OFFSET * max([word.size for word in words])
    order = tops.argsort()
    lines = np.concatenate(([0], np.cumsum(np.diff(tops[order]) >= slack)))
    lefts = lefts[order]
    order = np.lexsort((lefts, lines))
    return bool(((np.diff(lefts[order]) < slack) & (np.diff(lines[order]) == 0)).any())


def _without_doubles(words: list[Word]) -> list[Word]:
    """Bold is sometimes imitated by drawing a word again, slightly offset."""
    if not _any_overlap(words):
        return words
    seen: dict[tuple[str, int], list[Word]] = {}
    kept = []
    for word in words:
        band = int(word.top) >> 3
        slack = DOUBLE_OFFSET * word.size
        same = seen.setdefault((word.text, band), [])
        nearby = seen.get((word.text, band + 1 if word.top % 8 > 4 else band - 1))
        for other in same + nearby if nearby else same:
            if abs(other.left - word.left) < slack and abs(other.top - word.top) < slack:
                other.bold = other.bold or other.left != word.left
                break
        else:
            same.append(word)
            kept.append(word)
    return kept
