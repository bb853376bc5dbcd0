"""White marks and white text, which show only where something darker was painted under them."""

from dataclasses import replace

from clairfin.documents.charts.lettering import Label
from clairfin.documents.pdf.geometry import Rect, holds, holds_centre
from clairfin.documents.pdf.page import WHITE, Page, Shape

SHOWN_WHITE = 0xFAFAFA
"""Stands for white on a tinted ground, as plain white is taken for paper."""
MIN_GROUND_SIDE = 60.0
MIN_SIDE = 2.0
MAX_MARK_BREADTH = 50.0
"""A white block that is broader than this both ways is itself a ground."""
MAX_GROUNDS = 12


def with_white_shown(shapes: list[Shape]) -> list[Shape]:
    grounds: list[Shape] = []
    shown = []
    for shape in shapes:
        rect = shape.rect
        breadth = 0.0 if shape.fill is None else min(rect.width, rect.height)
        if breadth > MIN_GROUND_SIDE and not shape.curved:
            grounds = [shape, *grounds[:MAX_GROUNDS]]
        elif shape.fill == WHITE and grounds and MIN_SIDE < breadth < MAX_MARK_BREADTH:
            under = next((ground for ground in grounds if holds(ground.rect, rect)), None)
            if under and under.fill != WHITE and rect.width + rect.height < _girth(under.rect):
                shape = replace(shape, fill=SHOWN_WHITE)
        shown.append(shape)
    return shown


def _girth(rect: Rect) -> float:
    return max(rect.width, rect.height)


def without_hidden(labels: list[Label], page: Page) -> list[Label]:
    """A slide's author hides an axis by making its numbers white."""
    white = [label for label in labels if label.figure and label.colour == WHITE]
    if not white:
        return labels
    grounds = page.pictures + [shape.rect for shape in page.shapes if shape.fill not in (None, WHITE)]
    hidden = {x for x in white if not any(holds_centre(ground, x.rect) for ground in grounds)}
    return [label for label in labels if label not in hidden]
