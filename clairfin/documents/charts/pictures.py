"""A chart that is a picture. Only its printed labels are read, and only where they agree with a bar."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clairfin.documents.charts.finder import find_charts
from clairfin.documents.charts.geometry import grown, holds, width
from clairfin.documents.model import Chart
from clairfin.documents.pdf.page import Page, Rect, Shape, holds_centre

MAX_COLOURS = 10
COLOUR_TOLERANCE = 14
"""In each channel, of 255. Compression blurs a flat colour by about this much."""
MIN_SIDE = 2.0
"""In points."""
MIN_FILLED = 0.62
"""A bar fills this much of its bounds even with a label printed on it."""
MIN_COMB, MAX_COMB, MIN_COMB_PIXELS = 0.05, 0.8, 2000
FULL_LINE, MAX_BASELINE = 0.97, 0.08
PAPER = 240
MAX_RUNS = 60_000
"""A colour in more runs of pixels than this is a photograph's."""


def chart_from_labels(page: Page, rect: Rect, image: Any) -> Chart | None:
    """The chart in the RGB Pillow image of `rect`, or None. `page` holds the words that OCR found there."""
    blocks = _blocks(np.asarray(image), rect)
    rules = [shape for shape in page.shapes if holds(grown(rect, 1), shape.rect)]
    # The strokes of large letters pass for blocks.
    letters = [Rect(word.left, word.top, word.right, word.bottom) for word in page.words]
    blocks = [block for block in blocks if not any(holds(grown(box, 1), block.rect) for box in letters)]
    seen = replace(page, shapes=[*rules, *blocks], pictures=[rect], origin="ocr")
    found = [one.chart for one in find_charts(seen) if holds_centre(rect, one.rect)]
    if len(found) != 1:
        return None
    printed = [replace(s, points=tuple(p for p in s.points if p.printed)) for s in found[0].series]
    series = tuple(one for one in printed if one.points)
    reason = "" if series else "it is a picture, and no printed value could be tied to its marks"
    return replace(found[0], series=series, unreadable=reason)


def _blocks(pixels: NDArray[np.uint8], rect: Rect) -> list[Shape]:
    scale = width(rect) / pixels.shape[1]
    blocks = []
    for colour in _flat_colours(pixels):
        mask = (np.abs(pixels.astype(np.int16) - colour) <= COLOUR_TOLERANCE).all(axis=2)
        for left, top, right, bottom, count in _patches_off_baselines(mask):
            across, down = right - left, bottom - top
            if min(across, down) * scale >= MIN_SIDE and count >= MIN_FILLED * across * down:
                sides = (mask[top + 1, left:right], mask[bottom - 2, left:right], mask[top:bottom, left + 1])
                if min(side.mean() for side in sides) > 0.6:
                    # The blurred pixel at each edge is half the bar's.
                    x, y = rect.left + (left - 0.5) * scale, rect.top + (top - 0.5) * scale
                    area = Rect(x, y, x + (across + 1) * scale, y + (down + 1) * scale)
                    blocks.append(_block(area, int.from_bytes(bytes(colour.tolist()))))
    return blocks


def _patches_off_baselines(mask: NDArray[np.bool_]) -> list[list[int]]:
    """A baseline in the bars' own colour joins them into one comb, so it is rubbed out."""
    patches = _patches(mask)
    combs = [
        p
        for p in patches
        if MIN_COMB < p[4] / ((p[2] - p[0]) * (p[3] - p[1])) < MAX_COMB and p[4] > MIN_COMB_PIXELS
    ]
    for left, top, right, bottom, _ in combs:
        part = mask[top:bottom, left:right]
        for lines in (part, part.T):
            full = lines.mean(axis=1) > FULL_LINE
            if 0 < full.sum() < MAX_BASELINE * len(full):
                # Its blurred edges go with it.
                lines[np.convolve(full, np.ones(3), "same") > 0] = False
                break
    return _patches(mask) if combs else patches


def _block(area: Rect, fill: int) -> Shape:
    left, top, right, bottom = area
    return Shape([(left, top), (right, top), (right, bottom), (left, bottom)], area, fill, None, closed=True)


def _flat_colours(pixels: NDArray[np.uint8]) -> list[NDArray[np.int16]]:
    """The commonest colours of areas that are flat, as the edges of letters and lines are not."""
    coarse = pixels[::4, ::4].astype(np.int16)
    middle = coarse[:-1, :-1]
    flat = (np.abs(middle - coarse[1:, :-1]) + np.abs(middle - coarse[:-1, 1:])).max(axis=2) < 8
    rest = middle[flat & (middle.min(axis=2) < PAPER)]
    colours: list[NDArray[np.int16]] = []
    while len(rest) > 12 and len(colours) < MAX_COLOURS:
        codes = (rest // 8).astype(np.int32) @ np.array([1024, 32, 1])
        colour = np.median(rest[codes == np.bincount(codes).argmax()], axis=0).astype(np.int16)
        colours.append(colour)
        rest = rest[(np.abs(rest - colour) > COLOUR_TOLERANCE).any(axis=1)]
    return colours


def _patches(mask: NDArray[np.bool_]) -> list[list[int]]:
    """The left, top, right, bottom and pixel count of each connected patch."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    if len(rows) > 2 * MAX_RUNS:
        return []
    patches: dict[int, list[int]] = {}
    merged: list[int] = []
    above: list[tuple[int, int, int]] = []
    current: list[tuple[int, int, int]] = []
    last_row = -1
    for row, start, end in zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True):
        if row != last_row:
            above, current, last_row = current if row == last_row + 1 else [], [], row
        own = len(merged)
        merged.append(own)
        box = patches[own] = [start, row, end, row + 1, end - start]
        for other in [patch for left, right, patch in above if left < end and start < right]:
            while merged[other] != other:
                other = merged[other]
            if other != own:
                left, top, right, _, count = patches.pop(other)
                box[:] = min(box[0], left), min(box[1], top), max(box[2], right), row + 1, box[4] + count
                merged[other] = own
        current.append((start, end, own))
    return list(patches.values())
