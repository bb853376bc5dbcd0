"""The order in which a slide is read, and which table or chart each text belongs to."""

from itertools import combinations

from clairfin.documents.formats.office.blocks import Table
from clairfin.documents.formats.slides.shape_contents import Content
from clairfin.documents.formats.slides.shapes import TITLES, Area

_SHARED = 0.3
"""The share of the narrower shape's width that two must have in common, to stand in one column."""
_MAX_EXHIBITS = 24
"""More than this on one slide are ornaments, which nothing is a caption for."""


def is_exhibit(content: Content) -> bool:
    return content.chart is not None or any(isinstance(block, Table) for block in content.blocks)


def panels(contents: list[Content]) -> list[list[Content]]:
    """The title, then the rest from the top down. Each exhibit comes with its own captions and notes."""
    ordered = sorted(contents, key=lambda one: (one.shape.area.top, one.shape.area.left))
    exhibits = list(filter(is_exhibit, ordered))[:_MAX_EXHIBITS]
    found: dict[int, list[Content]] = {}
    for content in sorted(ordered, key=lambda one: one.shape.role not in TITLES):
        alone = content.shape.role in TITLES or is_exhibit(content)
        owner = content if alone else _owner(content.shape.area, exhibits) or content
        found.setdefault(id(owner), []).append(content)
    return list(found.values())


def _owner(area: Area, exhibits: list[Content]) -> Content | None:
    """The exhibit that it lies on, or else the next below it, or else the last above it."""
    column = [one for one in exhibits if in_column(area, one.shape.area)]
    if any(not in_column(a.shape.area, b.shape.area) for a, b in combinations(column, 2)):
        return None
    middle = area.top + area.height / 2
    lower = (one for one in column if middle < one.shape.area.top + one.shape.area.height)
    return next(lower, column[-1] if column else None)


def in_column(first: Area, second: Area) -> bool:
    return first.across(second) >= _SHARED * min(first.width, second.width)
