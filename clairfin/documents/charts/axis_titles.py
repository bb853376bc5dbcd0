"""The titles of a chart's axes."""

import re

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.chart_titles import CAPTION, FAR_GAP, NOTE, NUMBERED
from clairfin.documents.charts.lettering import Label, rows_of
from clairfin.documents.charts.panels import Panel
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.geometry import Rect, bounds, distance, holds_centre, overlap_x, overlap_y
from clairfin.finance.units import find_unit

AXIS_TITLE_GAP = 6.0
"""In ems."""
MAX_AXIS_TITLE_WORDS = 12
_MULTIPLIER = re.compile(r"1e([-−]?\d+)")


def title_axes(plot: Plot, labels: list[Label], others: list[Rect]) -> None:
    """An axis's title runs along its ticks, or is small print over its top. `others` are the other charts."""
    for axis in plot.axes:
        ticks = bounds(tick.printed_at for tick in axis.ticks)
        for label in labels:
            if (match := _MULTIPLIER.fullmatch(label.text)) and distance(label.rect, ticks) < 6 * axis.size:
                axis.factor = 10.0 ** int(match[1].replace("−", "-"))
        if plot.sideways:
            under = line_under(plot.area, ticks.bottom, labels, axis.size, AXIS_TITLE_GAP)
            near = [x for x in under if x.rect.top - ticks.bottom < 1.8 * axis.size or find_unit(x.text)]
            axis.titles = near if axis is plot.right else []
        else:
            axis.titles = _along(plot, axis, labels, others) or _over(plot, axis, labels)


def _along(plot: Plot, axis: Axis, labels: list[Label], others: list[Rect]) -> list[Label]:
    edge = axis.rect
    lines: list[Label] = []
    way = -1 if axis is plot.left else 1
    upright = [
        x for x in labels if abs(x.angle) == 90 and overlap_y(x.rect, plot.rect) > 0.6 * (x.rect.height)
    ]
    for label in sorted(upright, key=lambda label: way * label.rect.centre_x):
        outside = way * (label.rect.centre_x - axis.rect.centre_x) > 0
        gap = -overlap_x(label.rect, edge)
        nearest = gap < 1.5 * label.size or all(distance(label.rect, other) > gap for other in others)
        if outside and nearest and gap < (0.6 if lines else AXIS_TITLE_GAP) * label.size:
            lines.append(label)
            edge = bounds([edge, label.rect])
    return sorted(lines, key=lambda label: label.angle * label.rect.left)


def _over(plot: Plot, axis: Axis, labels: list[Label]) -> list[Label]:
    top, size, ticks = min(plot.rect.top, axis.rect.top), axis.size, axis.rect
    over = [
        label
        for label in labels
        if label.angle == 0 and overlap_x(label.rect, ticks) > -size
        if -0.5 * size < top - label.rect.bottom < max(2.5 * size, axis.pitch + size)
        if overlap_x(label.rect, bounds([ticks, plot.rect])) > 0
    ]
    if not over:
        return []
    label = max(over, key=lambda label: label.rect.bottom)
    aside = label.rect.left - ticks.left if axis is plot.left else label.rect.right - ticks.right
    small = label.size <= 1.05 * size and not label.bold and len(label.words) <= MAX_AXIS_TITLE_WORDS
    titled = label.figure or label.text[0] == "(" or CAPTION.match(label.text) or NUMBERED.match(label.text)
    return (
        [label]
        if small and not titled and abs(aside) < 2.5 * size and label.rect.width < 0.8 * plot.rect.width
        else []
    )


def line_under(area: Rect, foot: float, labels: list[Label], size: float, reach: float = 1.8) -> list[Label]:
    """A short line centred under an axis: its title, or the name of the panel."""
    under = [
        x for x in labels if -0.2 * size < x.rect.top - foot < reach * size and overlap_x(x.rect, area) > 0
    ]
    row = next(iter(rows_of(under)), [])
    if len(row) != 1 or len(row[0].words) > MAX_AXIS_TITLE_WORDS or NOTE.match(row[0].text):
        return []
    centred = (
        abs(row[0].rect.centre_x - area.centre_x)
        < (0.5 if find_unit(row[0].text) and reach > 2 else 0.08) * area.width + 1
    )
    return row if centred and row[0].rect.width < area.width and not CAPTION.match(row[0].text) else []


def take_lines_under(panels: list[Panel], free: list[Label]) -> None:
    """Gives each plot the line under its categories, unless that is the title of the chart below."""
    under = {
        panel: lines[0]
        for panel in panels
        if isinstance(panel.drawing, Plot) and panel.categories.categories and not panel.drawing.sideways
        if (lines := line_under(panel.area, _foot(panel), free, panel.size))
    }
    # If the lowest panels are named from below, so are those over them.
    lowest = [x for panel, x in under.items() if not any(_is_over(x, other) for other in panels)]
    for panel, line in under.items():
        alike = any(abs(x.size - line.size) < 0.3 and x.bold == line.bold for x in lowest)
        below = [other for other in panels if other is not panel and _is_over(line, other)]
        if not any(_is_title_of(other, line, _foot(panel), free, far=not alike) for other in below):
            panel.under = [line]
            panel.labels.append(line)


def _foot(panel: Panel) -> float:
    return max(label.rect.bottom for label in panel.categories.labels)


def _is_over(line: Label, panel: Panel) -> bool:
    return overlap_x(panel.body, line.rect) > 0 and panel.body.top > line.rect.bottom - line.size


def _is_title_of(panel: Panel, line: Label, foot: float, free: list[Label], *, far: bool) -> bool:
    """A line between two charts heads the lower one if it is prominent and close, or nearer to that one."""
    gap = panel.body.top - line.rect.bottom
    if not line.bold and line.size <= 1.1 * panel.size:
        return gap < line.rect.top - foot
    between = panel.body._replace(top=line.rect.bottom, bottom=panel.body.top)
    untitled = not any(holds_centre(between, x.rect) and not x.figure for x in free)
    return gap < (FAR_GAP if far and untitled else 2) * line.size
