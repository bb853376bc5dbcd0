"""Lines that are painted as their filled outlines, as spreadsheets print them to PDF."""

import math
from itertools import pairwise
from statistics import mean

from clairfin.documents.charts.geometry import clusters, width
from clairfin.documents.charts.ink import area_of
from clairfin.documents.pdf.page import XY, Shape

MAX_THICKNESS = 3.5
MIN_WIDTH = 60.0
"""In points."""
MIN_CORNERS = 4


def centreline(patch: Shape) -> Shape | None:
    """The line through the middle of each corner, if the patch is thin and runs from left to right."""
    ring = patch.points
    if patch.fill is None or width(patch.rect) < MIN_WIDTH or len(ring) < 2 * MIN_CORNERS:
        return None
    thickness = 2 * area_of(ring) / sum(math.dist(*ends) for ends in pairwise([*ring, ring[0]]))
    if not 0 < thickness < MAX_THICKNESS:
        return None
    corners = clusters(ring, lambda point: point[0], 1.5 * thickness)
    if len(corners) < MIN_CORNERS or not all(_is_corner(corner, thickness) for corner in corners):
        return None
    points = [(_middle([x for x, _ in own]), _middle([y for _, y in own])) for own in corners]
    return Shape(points, patch.rect, None, patch.fill, thickness)


def _middle(places: list[float]) -> float:
    return mean((min(places), max(places)))


def _is_corner(points: list[XY], thickness: float) -> bool:
    """Both edges of the line turn there, and nothing else does."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    across, down = max(xs) - min(xs), max(ys) - min(ys)
    return across < 2 * thickness and down < 4 * thickness and max(across, down) > thickness / 2
