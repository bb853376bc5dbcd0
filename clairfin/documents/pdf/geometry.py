"""Rectangles and straight lines, in points from the top left corner of the page."""

import math
from collections.abc import Iterable
from itertools import combinations, pairwise
from statistics import median
from typing import NamedTuple, Protocol

XY = tuple[float, float]

MAX_FITTED = 40


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def area(self) -> float:
        return self.width * self.height


class Bounded(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Rule(NamedTuple):
    """A straight line: `at` is its y when it is level, and its x when it is upright."""

    at: float
    start: float
    end: float


def bounds(items: Iterable[Bounded]) -> Rect:
    first, *others = items
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    # Most calls have an item or two, and for those `min` and `max` cost several times as much.
    for item in others:
        left = item.left if item.left < left else left
        top = item.top if item.top < top else top
        right = item.right if item.right > right else right
        bottom = item.bottom if item.bottom > bottom else bottom
    return Rect(left, top, right, bottom)


def extent(points: Iterable[XY]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def spot(x: float, y: float) -> Rect:
    return Rect(x, y, x, y)


def grown(rect: Rect, across: float, down: float | None = None) -> Rect:
    down = across if down is None else down
    return Rect(rect.left - across, rect.top - down, rect.right + across, rect.bottom + down)


def holds(outer: Rect, inner: Rect) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def holds_centre(outer: Bounded, inner: Bounded) -> bool:
    return (
        outer.top <= (inner.top + inner.bottom) / 2 <= outer.bottom
        and outer.left <= (inner.left + inner.right) / 2 <= outer.right
    )


def overlap_x(first: Bounded, second: Bounded) -> float:
    """Negative for a gap."""
    return min(first.right, second.right) - max(first.left, second.left)


def overlap_y(first: Bounded, second: Bounded) -> float:
    return min(first.bottom, second.bottom) - max(first.top, second.top)


def distance(first: Bounded, second: Bounded) -> float:
    across = max(first.left - second.right, second.left - first.right, 0.0)
    down = max(first.top - second.bottom, second.top - first.bottom, 0.0)
    return math.hypot(across, down)


def with_merged(areas: list[Rect], new: Rect, gap: float) -> list[Rect]:
    """The areas and a new one, which takes in those that are no further off than the gap."""
    touching = [area for area in areas if distance(area, new) <= gap]
    return [*(area for area in areas if area not in touching), bounds([new, *touching])]


def turned(rect: Rect) -> Rect:
    """A quarter turn anticlockwise: the page's right is now up, and its top is on the left."""
    return Rect(rect.top, -rect.right, rect.bottom, -rect.left)


def turned_back(rect: Rect) -> Rect:
    return Rect(-rect.bottom, rect.left, -rect.top, rect.right)


def nearest_to(x: float, places: Iterable[float]) -> float:
    return min(places, key=lambda place: abs(place - x))


def pitch_of(places: list[float]) -> float:
    """The usual step between sorted places, or zero where there is only one."""
    return median(after - before for before, after in pairwise(places)) if len(places) > 1 else 0.0


def straight_fit(pairs: list[XY]) -> tuple[float, float, float]:
    """The least-squares slope and intercept of y on x, and the worst miss in y."""
    mean_x, mean_y = (sum(part) / len(pairs) for part in zip(*pairs, strict=True))
    spread = sum((x - mean_x) ** 2 for x, _ in pairs)
    slope = sum((x - mean_x) * (y - mean_y) for x, y in pairs) / spread if spread else 0.0
    intercept = mean_y - slope * mean_x
    return slope, intercept, max(abs(slope * x + intercept - y) for x, y in pairs)


def median_fit(pairs: list[XY]) -> tuple[float, float]:
    """A slope and an intercept that a few stray pairs do not move."""
    slopes = [(d - c) / (b - a) for (a, c), (b, d) in combinations(pairs[:MAX_FITTED], 2) if a != b]
    slope = median(slopes or [0.0])
    return slope, median(y - slope * x for x, y in pairs)
