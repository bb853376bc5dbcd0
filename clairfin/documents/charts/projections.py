"""The part of a plot that shading, a divider or a rule marks as a forecast."""

import re

from clairfin.documents.charts.ink import Ink
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.panels import Panel
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.geometry import overlap_x, overlap_y
from clairfin.documents.pdf.page import WHITE

FULL_HEIGHT = 0.8
"""The share of a plot's height that a band or a divider must span."""
EDGE = 1.0
"""In points. A point this near to where shading starts is the last before it."""
_WORD = r"(?:forecasts?|projections?|projected|proj|outlook)"
_ALONE = re.compile(rf"(?:\w+[- ]){{0,2}}{_WORD}(?: period| horizon)?\W*", re.IGNORECASE)
_EXPLAINED = re.compile(rf"\bshad\w+[^.]*\b{_WORD}\b|\b{_WORD}\b[^.]*\bshad", re.IGNORECASE)


def mark_projections(plot: Plot, panel: Panel, ink: Ink, texts: list[str]) -> None:
    """`texts` are its titles and notes."""
    names = {trace.name for trace in plot.traces}
    said = [x for x in panel.labels if _ALONE.fullmatch(x.text) and not any(x.text in name for name in names)]
    if plot.sideways or not (said or any(map(_EXPLAINED.search, texts))):
        return
    start = _shaded_from(plot, ink)
    on_plot = [label for label in said if label in panel.remarks]
    if on_plot and (start is None or on_plot[0].rect.centre_x < start):
        start = _ruled_from(plot, ink, on_plot[0])
    for mark in plot.marks:
        mark.projected = start is not None and mark.x > start + EDGE


def _shaded_from(plot: Plot, ink: Ink) -> float | None:
    """Where the bands start that run on, one after another, to the last point."""
    bands = [
        block.rect
        for block in ink.blocks
        if block.fill not in (None, WHITE) and block not in plot.shapes
        if overlap_y(block.rect, plot.rect) > FULL_HEIGHT * plot.rect.height
        if 0 < overlap_x(block.rect, plot.rect) < plot.rect.width - plot.size
    ]
    start = last = max((trace.marks[-1].x for trace in plot.traces if trace.marks), default=0.0)
    for band in sorted(bands, key=lambda band: -band.right):
        if band.right > start - EDGE:
            start = min(start, band.left)
    return start if start < last else None


def _ruled_from(plot: Plot, ink: Ink, label: Label) -> float | None:
    """The start of a rule that leads to the word, or else the plot's one divider."""
    rect = label.rect
    leading = [
        rule.left - 2 * EDGE  # Such a rule starts over the first point that it marks.
        for rule in (stroke.rect for stroke in ink.strokes)
        if rect.top < rule.top <= rule.bottom < rect.bottom and rule.right > rect.left - label.size
        if plot.rect.left + plot.size < rule.left < rect.left
    ]
    dividers = {
        round(rule.at)
        for rule in ink.upright
        if plot.rect.left + plot.size < rule.at < plot.rect.right - plot.size
        if min(rule.end, plot.rect.bottom) - max(rule.start, plot.rect.top) > FULL_HEIGHT * plot.rect.height
    }
    starts = leading or [at for at in dividers if len(dividers) == 1 and at < rect.centre_x]
    return min(starts, default=None)
