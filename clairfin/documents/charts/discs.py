"""The pies of a picture: where they are, and the wedges of those that are true circles."""

import math
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from clairfin.documents.charts.pies import MIN_RADIUS, TURN
from clairfin.documents.charts.pixels import COLOUR_TOLERANCE, Pixels, patches
from clairfin.documents.pdf.geometry import XY, Rect, extent
from clairfin.documents.pdf.page import Shape

STROKE, SEAM = 1.5, 4.0
"""In points. Half the widest stroke of a letter or a leader, and half the widest gap between wedges."""
MAX_ASPECT = 2.5
ON_RIM, MOST_ON_RIM = 0.03, 0.85
RINGS = (0.82, 0.86, 0.9, 0.93, 0.96)
"""In radii. A colour is the middle one of these, so that a label on the pie does not part its wedge."""
RAYS = 1440
MIN_ARC = 1.5
"""In points."""
MAX_WEDGES = 24
SAME_PAINT = 5

Run = tuple[int, int, NDArray[np.float64]]
"""The first and last ray of a stretch of the rim, and its colour."""


def find_discs(pixels: Pixels, rect: Rect) -> tuple[list[Rect], list[Shape]]:
    """The picture's solid clumps, and wedges. Both are given where they lie on the page."""
    scale = pixels.shape[1] / (rect.width)
    ground = np.median(np.concatenate([pixels[4], pixels[-5], pixels[:, 4], pixels[:, -5]]), axis=0)
    painted = (np.abs(pixels - ground.astype(np.int16)) > COLOUR_TOLERANCE).any(axis=2)
    stroke, seam = round(STROKE * scale), round(SEAM * scale)
    solid = ~_spread(~_spread(~_spread(~painted, stroke), stroke + seam), seam)
    clumps, wedges = [], []
    for left, top, right, bottom, _ in patches(solid):
        sides = (right - left, bottom - top)
        if min(sides) < 2 * MIN_RADIUS * scale or max(sides) > MAX_ASPECT * min(sides):
            continue
        x, y = rect.left + left / scale, rect.top + top / scale
        clumps.append(Rect(x, y, x + sides[0] / scale, y + sides[1] / scale))
        if circle := _circle(solid[top:bottom, left:right]):
            (across, down), radius = circle
            arcs = _arcs(pixels, (left + across, top + down), radius, ground, MIN_ARC * scale)
            wedges += [_sector((x + across / scale, y + down / scale), radius / scale, *arc) for arc in arcs]
    return clumps, wedges


def _spread(mask: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)).astype(bool)


def _circle(mask: NDArray[np.bool_]) -> tuple[XY, float] | None:
    rows = np.flatnonzero(mask.any(axis=1))
    xs = np.concatenate([mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1)])
    ys = np.concatenate([rows, rows])
    near = np.ones(len(xs), dtype=bool)
    for _ in range(2):
        terms = np.column_stack([2 * xs, 2 * ys, np.ones(len(xs))])
        x, y, rest = np.linalg.lstsq(terms[near], (xs**2 + ys**2)[near], rcond=None)[0]
        radius = math.sqrt(rest + x * x + y * y)
        near = np.abs(np.hypot(xs - x, ys - y) - radius) < ON_RIM * radius
        if near.mean() < MOST_ON_RIM:
            return None
    return (float(x), float(y)), radius


def _arcs(
    pixels: Pixels, centre: XY, radius: float, ground: NDArray[np.float64], shortest: float
) -> list[tuple[float, float, int]]:
    """The start, end and colour of each stretch of one colour. Seams are shared between their two sides."""
    angles = np.arange(RAYS) * TURN / RAYS
    reach = np.array(RINGS)[:, None] * radius
    xs = np.rint(centre[0] + reach * np.cos(angles)).astype(int).clip(0, pixels.shape[1] - 1)
    ys = np.rint(centre[1] + reach * np.sin(angles)).astype(int).clip(0, pixels.shape[0] - 1)
    colours = np.median(pixels[ys, xs], axis=0)
    span = max(1, round(shortest / radius / TURN * RAYS / 3))
    steps = np.abs(np.roll(colours, span, axis=0) - np.roll(colours, -span, axis=0)).max(axis=1)
    edges = np.flatnonzero(steps > COLOUR_TOLERANCE * 0.6).tolist()
    runs = [
        (start, end, colour)
        for start, end in pairwise([*edges, *(edge + RAYS for edge in edges[:1])])
        if end - start > 2 * span
        if np.abs((colour := colours[(start + end) // 2 % RAYS]) - ground).max() > COLOUR_TOLERANCE
    ]
    runs = _rejoined(runs)
    if not 1 < len(runs) <= MAX_WEDGES:
        return []
    borders = [(before[1] + after[0]) / 2 for before, after in pairwise(runs)]
    first = (runs[-1][1] - RAYS + runs[0][0]) / 2
    return [
        (start * TURN / RAYS, end * TURN / RAYS, int.from_bytes(bytes(colour.astype(int).tolist())))
        for (start, end), (*_, colour) in zip(pairwise([first, *borders, first + RAYS]), runs, strict=True)
    ]


def _rejoined(runs: list[Run]) -> list[Run]:
    """A label that reaches the rim parts its wedge all the same."""
    whole = runs[:1]
    for start, end, colour in runs[1:]:
        if np.abs(colour - whole[-1][2]).max() <= SAME_PAINT:
            start = whole.pop()[0]
        whole.append((start, end, colour))
    if len(whole) > 1 and np.abs(whole[0][2] - whole[-1][2]).max() <= SAME_PAINT:
        whole[0] = (whole.pop()[0] - RAYS, *whole[0][1:])
    return whole


def _sector(centre: XY, radius: float, start: float, end: float, fill: int) -> Shape:
    angles = np.linspace(start, end, 40).tolist()
    rim = [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]
    points = [centre, *rim, centre]
    return Shape(points, extent(points), fill, None, closed=True, curved=True)
