"""Rectangles, and the quarter turn that lets horizontal bars be read as upright ones."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from statistics import median
from typing import TypeVar

from clairfin.documents.pdf.page import XY, Rect

Item = TypeVar("Item")


def centre_x(rect: Rect) -> float:
    return (rect.left + rect.right) / 2


def centre_y(rect: Rect) -> float:
    return (rect.top + rect.bottom) / 2


def width(rect: Rect) -> float:
    return rect.right - rect.left


def height(rect: Rect) -> float:
    return rect.bottom - rect.top


def union(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def grown(rect: Rect, across: float, down: float | None = None) -> Rect:
    down = across if down is None else down
    return Rect(rect.left - across, rect.top - down, rect.right + across, rect.bottom + down)


def holds(outer: Rect, inner: Rect) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def overlap_x(first: Rect, second: Rect) -> float:
    """Negative for a gap."""
    return min(first.right, second.right) - max(first.left, second.left)


def overlap_y(first: Rect, second: Rect) -> float:
    return min(first.bottom, second.bottom) - max(first.top, second.top)


def distance(first: Rect, second: Rect) -> float:
    return float((min(0.0, overlap_x(first, second)) ** 2 + min(0.0, overlap_y(first, second)) ** 2) ** 0.5)


def spot(x: float, y: float) -> Rect:
    return Rect(x, y, x, y)


def turned(rect: Rect) -> Rect:
    """A quarter turn anticlockwise: the page's right is now up, and its top is on the left."""
    return Rect(rect.top, -rect.right, rect.bottom, -rect.left)


def turned_back(rect: Rect) -> Rect:
    return Rect(-rect.bottom, rect.left, -rect.top, rect.right)


def clusters(items: Iterable[Item], key: Callable[[Item], float], gap: float) -> list[list[Item]]:
    """The items in order of their keys, split wherever two keys are further apart than the gap."""
    groups: list[list[Item]] = []
    last = 0.0
    for item in sorted(items, key=key):
        at = key(item)
        if not groups or at - last > gap:
            groups.append([])
        groups[-1].append(item)
        last = at
    return groups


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
