"""A chart that is a picture. Only its printed labels are read, and only where they fit its marks."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clairfin.documents.charts.chart_finder import find_charts
from clairfin.documents.charts.discs import find_discs
from clairfin.documents.charts.ink import RULE_THICKNESS
from clairfin.documents.charts.pixels import COLOUR_TOLERANCE, Pixels, patches
from clairfin.documents.model import Chart
from clairfin.documents.pdf.geometry import Rect, grown, holds, holds_centre
from clairfin.documents.pdf.page import Page, Shape, block_of

MAX_COLOURS = 10
MIN_SIDE = 2.0
"""In points."""
MIN_FILLED = 0.62
"""A bar fills this much of its bounds even with a label printed on it."""
MIN_COMB, MAX_COMB, MIN_COMB_PIXELS = 0.05, 0.8, 2000
FULL_LINE, MAX_BASELINE = 0.97, 0.08
PAPER = 240


def charts_from_labels(page: Page, rect: Rect, image: Any) -> list[Chart]:
    """The charts in the RGB Pillow image of `rect`. `page` holds the words that OCR found there."""
    pixels = np.asarray(image)
    clumps, wedges = find_discs(pixels, rect)
    # The strokes of large letters pass for blocks, and so does a quarter of a pie.
    taken = [each.rect for each in page.words] + [wedge.rect for wedge in wedges]
    blocks = [b for b in _blocks(pixels, rect) if not any(holds(grown(box, 1), b.rect) for box in taken)]
    rules = [shape for shape in page.shapes if holds(grown(rect, 1), shape.rect) and _is_rule(shape)]
    seen = replace(page, shapes=[*rules, *blocks, *wedges], pictures=clumps or [rect], origin="ocr")
    found = _printed(seen, rect)
    if not any(chart.series for chart in found):
        # What passed for marks may be parts of shaded ones, and the labels may be enough without them.
        bare = _printed(replace(seen, shapes=[]), rect)
        return bare if any(chart.series for chart in bare) else found[:1]
    return found


def _is_rule(shape: Shape) -> bool:
    return shape.fill is None or min(shape.rect.width, shape.rect.height) <= RULE_THICKNESS


def _printed(page: Page, rect: Rect) -> list[Chart]:
    charts = []
    for chart in (one.chart for one in find_charts(page) if holds_centre(rect, one.rect)):
        printed = [replace(s, points=tuple(p for p in s.points if p.printed)) for s in chart.series]
        series = tuple(one for one in printed if one.points)
        reason = "" if series else "it is a picture, and no printed value could be tied to its marks"
        charts.append(replace(chart, series=series, unreadable=reason))
    return charts


def _blocks(pixels: Pixels, rect: Rect) -> list[Shape]:
    scale = rect.width / pixels.shape[1]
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
                    blocks.append(block_of(area, int.from_bytes(bytes(colour.tolist()))))
    return blocks


def _patches_off_baselines(mask: NDArray[np.bool_]) -> list[list[int]]:
    """A baseline in the bars' own colour joins them into one comb, so it is rubbed out."""
    found = patches(mask)
    combs = [
        p
        for p in found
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
    return patches(mask) if combs else found


def _flat_colours(pixels: Pixels) -> list[NDArray[np.int16]]:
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
