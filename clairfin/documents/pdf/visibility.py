"""Drops what is in the text layer but not on the page: unpainted, clipped, covered, blank or switched off."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clairfin.documents.model import Origin
from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.doubles import DOUBLE_OFFSET, without_doubles
from clairfin.documents.pdf.geometry import Rect, grown, overlap_x, overlap_y
from clairfin.documents.pdf.page import SCAN_SHARE, WHITE, Shape, Word
from clairfin.documents.pdf.painting import Painting
from clairfin.documents.pdf.repainting import SAME_COLOUR, Repainting, switched_off
from clairfin.documents.pdf.words import Drawn, read_words

MIN_COVER_POINTS = 3.0
MAX_PATCH_POINTS = 30.0
"""A shape no taller than this may be a cover whatever its outline. Larger ones are mostly a chart's."""
PAIRS_AT_ONCE = 2_000_000
PROBES = (0.1, 0.3, 0.7, 0.9)
"""Besides its centre, where along a figure a cover is looked for."""
MISSING_DIGIT = 0.5
"""In ems. A figure that leaves no trace for this long has a digit covered."""
MAX_REPAINTINGS = 12
ROW_POINTS = 6


def visible_words(
    pdfium_page: Any, drawn: list[Drawn], painting: Painting, groups: Mapping[int, int]
) -> tuple[list[Word], Origin, bool]:
    """With their origin, and whether any are hidden. `groups` has each text object's layer or form."""
    unclipped = _unclipped(drawn, painting)
    shown, patched = _shown(pdfium_page, unclipped, painting, groups)
    # Unseen text on a scan is its OCR layer.
    scanned = sum(rect.area for rect in painting.pictures) > SCAN_SHARE * painting.page_rect.area
    if scanned and len(shown) < len(unclipped) / 2:
        return without_doubles([piece.word for piece in unclipped]), "ocr", False
    lost = set(drawn).difference(shown) if len(shown) < len(drawn) else ()
    hiding = {item for piece in lost if any(map(str.isalnum, piece.word.text)) for item in piece.items}
    if hiding:
        # PDFium drops a character that repeats the one under it, so 1,385 laid over 1,250 came as 385.
        with switched_off(hiding):
            again = _unclipped(read_words(pdfium_page, painting.display), painting)
            uncovered, _ = _shown(pdfium_page, again, painting, groups)
        kept = [piece for piece in shown if piece.items & hiding]
        parts = {*_overlaid(uncovered, patched), *_overlaid(uncovered, kept)}
        shown = kept + [piece for piece in uncovered if piece not in parts]
    return without_doubles([piece.word for piece in shown]), "native", bool(hiding)


def _shown(
    pdfium_page: Any, drawn: list[Drawn], painting: Painting, groups: Mapping[int, int]
) -> tuple[list[Drawn], list[Drawn]]:
    """Those that show, and the figures that are covered in part."""
    painted = [piece for piece in drawn if piece.style.painted]
    blank, suspects = _suspects(painted, painting)
    layered = [piece for piece in painted if piece.style.item in groups and piece not in blank]
    members = grouped(layered, lambda piece: groups[piece.style.item])
    # PDFium does not say whether a layer or a form is switched off, so one word of each is looked for.
    samples = _traces(pdfium_page, {pieces[0] for pieces in members.values()}, painted, painting, groups)
    suspects.update(piece for pieces in members.values() if not samples[pieces[0]].any() for piece in pieces)
    traces = _traces(pdfium_page, suspects, painted, painting, groups)
    patched = [piece for piece, trace in traces.items() if _lacks_a_digit(piece.word, trace)]
    hidden = blank.union(patched, (piece for piece, trace in traces.items() if not trace.any()))
    return [piece for piece in painted if piece not in hidden], patched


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
            and (window[0] <= (word.left + word.right) / 2 <= window[2] or _starts_in(word, window))
            and window[1] <= (word.top + word.bottom) / 2 <= window[3]
        ):
            kept.append(piece)
    return kept


def _starts_in(word: Word, window: Rect) -> bool:
    """The rest of a plain word may be another object's, with another clip."""
    return word.text.isalpha() and window.left <= word.left <= window.right - word.size / 4


def _suspects(drawn: list[Drawn], painting: Painting) -> tuple[set[Drawn], set[Drawn]]:
    """Those that are white on bare paper, and those that may be covered or blend in."""
    fills = [(order, shape) for order, shape in enumerate(painting.shapes) if _could_cover(shape)]
    if not drawn or not (fills or painting.pictures):
        paper = {colour for colour in {piece.word.colour for piece in drawn} if _is_white(colour)}
        return {piece for piece in drawn if piece.word.colour in paper} if paper else set(), set()
    figures = [index for index, piece in enumerate(drawn) if is_figure(piece.word)]
    owners = np.array([*range(len(drawn)), *figures * len(PROBES)])
    along = np.concatenate([np.full(len(drawn), 0.5), np.repeat(PROBES, len(figures))])
    left, right, middle = np.array(
        [(w.left, w.right, (w.top + w.bottom) / 2) for w in (p.word for p in drawn)]
    )[owners].T
    points = np.column_stack([left + along * (right - left), middle])
    shapes_before, pictures_before = np.array([painting.painted_before(p.style.item) for p in drawn])[
        owners
    ].T
    top_fill = _topmost(points, [_inked(shape) for _, shape in fills])
    top_picture = _topmost(points, painting.pictures)
    # Index -1, for no fill, is the paper.
    order = np.array([*(order for order, _ in fills), -1])[top_fill]
    boxy = np.array([*(_is_boxy(shape) for _, shape in fills), False])[top_fill]
    backdrop = np.array([*(_colour(shape) for _, shape in fills), WHITE])[top_fill]
    colours = np.array([piece.word.colour for piece in drawn])[owners]
    contrast = np.max([np.abs((colours >> s & 255) - (backdrop >> s & 255)) for s in (0, 8, 16)], axis=0)
    blends = (contrast <= SAME_COLOUR) & (along == 0.5)
    on_paper = blends & (top_fill < 0) & (top_picture < 0)
    # A picture's colour is not known, so a white figure on one is looked at.
    blends &= (top_picture < 0) | np.isin(owners, figures)
    suspect = blends | (boxy & (order >= shapes_before)) | (top_picture >= pictures_before)
    blank = {drawn[index] for index in owners[on_paper]}
    return blank, {drawn[index] for index in owners[suspect]} - blank


def is_figure(word: Word) -> bool:
    return len(word.text) > 1 and not word.angle and word.text.strip("$€£(-−)%.,")[-1:].isdecimal()


def _is_white(colour: int) -> bool:
    return min(colour.to_bytes(3)) >= 255 - SAME_COLOUR


def _inked(shape: Shape) -> Rect:
    """A broad stroke covers as a box does."""
    return grown(shape.rect, shape.width / 2) if shape.fill is None else shape.rect


def _colour(shape: Shape) -> int:
    return (shape.stroke if shape.fill is None else shape.fill) or 0


def _could_cover(shape: Shape) -> bool:
    if shape.fill is None:
        return shape.width > MIN_COVER_POINTS and shape.rect.height < shape.width
    return shape.rect.height >= MIN_COVER_POINTS and shape.rect.width >= MIN_COVER_POINTS


def _is_boxy(shape: Shape) -> bool:
    return len(shape.points) <= 5 or shape.rect.height <= MAX_PATCH_POINTS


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


def _traces(
    pdfium_page: Any, suspects: set[Drawn], drawn: list[Drawn], painting: Painting, groups: Mapping[int, int]
) -> dict[Drawn, Any]:
    """Along each word, where the page looks different without it."""
    if not suspects:
        return {}
    repainting = Repainting(pdfium_page, [piece.word for piece in suspects])
    items = {item for piece in suspects for item in piece.items}
    picture = repainting.without(items)
    traces = {piece: repainting.traces(picture, piece.word) for piece in suspects}
    # Where two words lie in one place, the trace may be the other's. So each coat is taken off alone.
    removed = [piece for piece in drawn if piece.style.item in items]
    doubled = _overlaid([each for each in removed if each in suspects and traces[each].any()], removed)
    coats = grouped(doubled, lambda p: (groups.get(p.style.item), painting.painted_before(p.style.item)))
    for coat in list(coats.values())[:MAX_REPAINTINGS]:
        picture = repainting.without(item for piece in coat for item in piece.items)
        traces |= {piece: repainting.traces(picture, piece.word) for piece in coat}
    return traces


def _lacks_a_digit(word: Word, trace: Any) -> bool:
    if not is_figure(word) or not trace.any():
        return False
    longest_gap = np.diff(np.flatnonzero(np.concatenate(([True], trace, [True])))).max() - 1
    return bool(longest_gap / len(trace) * (word.right - word.left) > MISSING_DIGIT * word.size)


def _overlaid(pieces: list[Drawn], others: list[Drawn]) -> list[Drawn]:
    """Those that share their place with another that says something else."""
    rows = grouped((other.word for other in others), lambda word: round(word.baseline / ROW_POINTS))

    def meets(word: Word, other: Word) -> bool:
        across, down = overlap_x(word, other), overlap_y(word, other)
        return across > DOUBLE_OFFSET * word.size and down > word.size / 2 and word.text != other.text

    def is_overlaid(word: Word) -> bool:
        row = round(word.baseline / ROW_POINTS)
        return any(meets(word, other) for step in (-1, 0, 1) for other in rows.get(row + step, ()))

    return [piece for piece in pieces if is_overlaid(piece.word)] if rows else []
