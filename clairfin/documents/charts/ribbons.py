"""Lines that are painted as their filled outlines, as spreadsheets print them to PDF."""

import math
from itertools import pairwise

from clairfin.documents.charts.ink import area_of
from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import Rect, extent
from clairfin.documents.pdf.page import Shape

MAX_THICKNESS = 3.5
MIN_WIDTH = 60.0
"""In points."""
MIN_CORNERS = 4


def centreline(patch: Shape) -> Shape | None:
    """The line through the middle of each corner, if the patch is thin and runs from left to right."""
    ring = patch.points
    if patch.fill is None or patch.rect.width < MIN_WIDTH or len(ring) < 2 * MIN_CORNERS:
        return None
    thickness = 2 * area_of(ring) / sum(math.dist(*ends) for ends in pairwise([*ring, ring[0]]))
    if not 0 < thickness < MAX_THICKNESS:
        return None
    corners = [extent(own) for own in clusters(ring, lambda point: point[0], 1.5 * thickness)]
    if len(corners) < MIN_CORNERS or not all(_is_corner(corner, thickness) for corner in corners):
        return None
    points = [(corner.centre_x, corner.centre_y) for corner in corners]
    return Shape(points, patch.rect, None, patch.fill, thickness)


def _is_corner(corner: Rect, thickness: float) -> bool:
    """Both edges of the line turn there, and nothing else does."""
    across, down = corner.width, corner.height
    return across < 2 * thickness and down < 4 * thickness and max(across, down) > thickness / 2
