"""Pies and doughnuts: wedges round one centre."""

import math
from dataclasses import dataclass, field
from itertools import chain, pairwise

from clairfin.documents.charts.ink import Ink, area_of
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Mark, Trace, style_of
from clairfin.documents.pdf.geometry import XY, Rect, bounds, distance, extent, spot
from clairfin.documents.pdf.page import Shape

MIN_RADIUS = 15.0
MIN_BAND = 4.0
"""In points."""
WHOLE = 0.01
"""How far from a full circle the wedges may add up."""
TURN = 2 * math.pi


@dataclass(slots=True, eq=False)
class Wedge:
    shape: Shape
    centre: XY
    radius: float
    start: float
    sweep: float
    trace: Trace
    printed: Label | None = None

    def angle_to(self, rect: Rect) -> float:
        """How far round from the wedge's middle something lies."""
        angle = math.atan2(rect.centre_y - self.centre[1], rect.centre_x - self.centre[0])
        return abs((angle - self.start - self.sweep / 2 + math.pi) % TURN - math.pi)


@dataclass(slots=True, eq=False)
class Pie:
    wedges: list[Wedge]
    groups: dict[Label, Label] = field(default_factory=dict)
    """Shares that are printed for several wedges together, with their names."""

    @property
    def area(self) -> Rect:
        return bounds(wedge.shape.rect for wedge in self.wedges)

    @property
    def traces(self) -> list[Trace]:
        return [wedge.trace for wedge in self.wedges]


def find_pies(ink: Ink) -> list[Pie]:
    patches = [
        p
        for p in (*ink.patches, *filter(None, map(_band, ink.strokes)))
        if p.fill is not None and max(p.rect.width, p.rect.height) > 0.25 * MIN_RADIUS
    ]
    pies: list[Pie] = []
    tried: set[Shape] = set()
    for patch in patches:
        if (
            patch in tried
            or max(patch.rect.width, patch.rect.height) < MIN_RADIUS
            or not (circle := _rim(patch))
        ):
            continue
        centre, radius = circle
        near = [p for p in patches if p not in tried and distance(p.rect, spot(*centre)) < radius]
        wedges = [w for p in near if (w := _wedge(p, centre, radius) or _pulled_out(p, centre, radius))]
        tried.update(wedge.shape for wedge in wedges)
        if len(wedges) > 1 and abs(sum(wedge.sweep for wedge in wedges) / TURN - 1) < WHOLE:
            pies.append(Pie(wedges))
    return pies


def _band(arc: Shape) -> Shape | None:
    """A doughnut may be drawn as thick arcs. Each is taken for the band that it paints."""
    points = arc.points
    if not arc.curved or arc.width < MIN_BAND:
        return None
    circle = _circle(points[0], points[len(points) // 2], points[-1])
    if not circle:
        return None
    (x, y), radius = circle
    outer, inner = (
        [(x + (u - x) * grow, y + (v - y) * grow) for u, v in points]
        for grow in (1 + arc.width / 2 / radius, 1 - arc.width / 2 / radius)
    )
    ring = outer + inner[::-1]
    return Shape(ring, extent(ring), arc.stroke, None, closed=True, curved=True)


def _rim(patch: Shape) -> tuple[XY, float] | None:
    """The largest circle that a long run of the outline follows."""
    points = patch.points
    if not 6 <= len(points) <= 800:
        return None
    span = max(2, len(points) // 7)
    circles = []
    for index in range(0, len(points) - 2 * span, max(1, span // 2)):
        circle = _circle(points[index], points[index + span], points[index + 2 * span])
        if circle and MIN_RADIUS <= circle[1] < 20 * max(patch.rect.width, patch.rect.height):
            centre, radius = circle
            if any(math.dist(point, centre) >= 1.01 * radius for point in chain(points[::span], points)):
                continue
            on = [point for point in points if abs(math.dist(point, centre) - radius) < 0.1 + radius / 1000]
            if len(on) >= max(5, len(points) / 3):
                circles.append(_circle(on[0], on[len(on) // 3], on[2 * len(on) // 3]) or circle)
    return max(circles, key=lambda circle: circle[1], default=None)


def _circle(a: XY, b: XY, c: XY) -> tuple[XY, float] | None:
    (bx, by), (cx, cy) = (b[0] - a[0], b[1] - a[1]), (c[0] - a[0], c[1] - a[1])
    twice = 2 * (bx * cy - by * cx)
    if abs(twice) < 1e-6:
        return None
    x = (cy * (bx * bx + by * by) - by * (cx * cx + cy * cy)) / twice
    y = (bx * (cx * cx + cy * cy) - cx * (bx * bx + by * by)) / twice
    return (a[0] + x, a[1] + y), math.hypot(x, y)


def _wedge(patch: Shape, centre: XY, radius: float) -> Wedge | None:
    """The patch as a sector of that circle or of its ring, if its area says that it is one."""
    reach = [math.dist(point, centre) for point in patch.points]
    if abs(max(reach) - radius) > 0.02 * radius + 0.3:
        return None
    hole = min(reach)
    if hole < 0.03 * radius + 0.3:
        centre, hole = patch.points[reach.index(hole)], 0.0
    angles = [
        math.atan2(y - centre[1], x - centre[0])
        for (x, y), far in zip(patch.points, reach, strict=True)
        if far > 0.97 * radius
    ]
    angles.sort()
    gap, start = max((after - before, after) for before, after in pairwise([*angles, angles[0] + TURN]))
    sweep = TURN - gap
    expected = sweep * (radius**2 - hole**2) / 2
    if hole > 0.95 * radius or abs(area_of(patch.points) - expected) > 0.06 * expected + 1:
        return None
    mark = Mark(patch.rect.centre_x, patch.rect.centre_y, patch.rect)
    return Wedge(patch, centre, radius, start, sweep, Trace("slice", style_of(patch), [mark]))


def _pulled_out(patch: Shape, centre: XY, radius: float) -> Wedge | None:
    if patch.rect.width + patch.rect.height < 0.9 * radius:
        return None  # It is too small to reach from a tip to the rim.
    tip = min(patch.points, key=lambda point: math.dist(point, centre))
    return _wedge(patch, tip, radius) if math.dist(tip, centre) < 0.6 * radius else None
