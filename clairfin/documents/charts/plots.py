"""Where the plots of a page are: beside value axes, or around bars and lines that have none."""

from bisect import bisect
from collections import defaultdict
from itertools import pairwise
from statistics import median

from clairfin.documents.charts.axes import MIN_TICKS, Axis, find_axes
from clairfin.documents.charts.bars import TOUCH
from clairfin.documents.charts.ink import Ink, bar_rows, is_slanted
from clairfin.documents.charts.lanes import LANE_REACH
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.clustering import clusters, runs_of
from clairfin.documents.pdf.geometry import (
    Rect,
    Rule,
    bounds,
    grown,
    holds,
    holds_centre,
    overlap_x,
    overlap_y,
    turned,
)

MIN_PLOT_WIDTH = 30.0
AXIS_REACH = 3.0
"""In ems. The widest gap between an axis's labels and its plot."""
MAX_ROWS = 24


def plots_with_axes(ink: Ink, labels: list[Label], sideways: bool) -> list[Plot]:
    axes = find_axes(labels, ink.level, sideways)
    rules = _long_rules(ink.level) if axes else []
    plots: list[Plot] = []
    for axis in axes:
        own = _short_of_neighbours(axis, axes, _on_spine_side(axis, rules, ink))
        span = _ruled_span(axis, own) or _marked_span(axis, axes, ink)
        if span is None:
            continue
        rect = _calibrated_rect(axis, span, ink, rules)
        on_left = axis.rect.centre_x < rect.centre_x
        plot = next((plot for plot in plots if _same_area(plot.rect, rect)), None)
        if plot is None:
            plot = Plot(rect, axis.size, sideways)
            plots.append(plot)
        if on_left and plot.left is None:
            plot.left = axis
        elif not on_left and plot.right is None:
            plot.right = axis
        else:
            continue
        plot.rect = bounds([plot.rect, rect, *(rect._replace(bottom=x.rect.centre_y) for x in axis.uneven)])
    return plots


def _same_area(first: Rect, second: Rect) -> bool:
    wide = overlap_x(first, second) > 0.8 * max(first.width, second.width)
    return wide and overlap_y(first, second) > 0.6 * min(first.height, second.height)


def _long_rules(rules: list[Rule]) -> list[Rule]:
    """Pieces that follow on from each other count as one rule."""
    whole: list[Rule] = []
    for row in clusters(rules, lambda rule: rule.at, 0.05):
        row.sort(key=lambda rule: rule.start)
        whole.append(row[0])
        for rule in row[1:]:
            last = whole[-1]
            if abs(rule.start - last.end) < TOUCH:
                whole[-1] = Rule(last.at, last.start, max(last.end, rule.end))
            else:
                whole.append(rule)
    return [rule for rule in whole if rule.end - rule.start >= MIN_PLOT_WIDTH]


def _on_spine_side(axis: Axis, rules: list[Rule], ink: Ink) -> list[Rule]:
    """Labels between two plots are for the one whose spine they stand beside."""
    column, reach = axis.rect, 1.5 * axis.size
    spines = [
        rule.at
        for rule in ink.upright
        if rule.start < column.top + axis.size and rule.end > column.bottom - axis.size
        if column.left - reach < rule.at < column.right + reach
        and rule.end - rule.start < column.height + 2 * axis.pitch
    ]
    # A chart's outer border is no spine: it has no ticks.
    ticks = [
        rule for rule in ink.level if column.top < rule.at < column.bottom and rule.end - rule.start < reach
    ]
    spines = [at for at in spines if sum(tick.start - TOUCH <= at <= tick.end + TOUCH for tick in ticks) > 1]
    if spines and all(at > column.right for at in spines):
        return [rule for rule in rules if rule.end > column.left]
    if spines and all(at < column.left for at in spines):
        return [rule for rule in rules if rule.start < column.right]
    return rules


def _short_of_neighbours(axis: Axis, axes: list[Axis], rules: list[Rule]) -> list[Rule]:
    """A rule that runs on past the axis of the next chart is the page's."""
    beside = [
        grown(other.rect, MIN_PLOT_WIDTH + AXIS_REACH * other.size, 0)
        for other in axes
        if other is not axis and len(other.ticks) > MIN_TICKS
        if overlap_y(other.rect, axis.rect) > axis.rect.height / 2
    ]
    return [r for r in rules if not any(r.start < other.left and other.right < r.end for other in beside)]


def _ruled_span(axis: Axis, rules: list[Rule]) -> tuple[float, float] | None:
    """The ends of the gridlines, baseline or frame that run from the axis."""
    column, size, places, pitch = axis.rect, axis.size, axis.places, axis.pitch
    votes: dict[tuple[int, int], float] = defaultdict(float)
    spans: dict[tuple[int, int], tuple[float, float]] = {}
    for at, start, end in rules:
        if not places[0] - 1.1 * pitch <= at <= places[-1] + 1.1 * pitch + size:
            continue
        on_left = column.centre_x < (start + end) / 2
        gap = start - column.right if on_left else column.left - end
        inside = gap < -min(size, 0.8 * column.width)
        if not -column.width - 0.7 * size <= gap <= AXIS_REACH * size:
            continue
        on_tick = any(-0.4 * size <= at - place <= (0.9 if inside else 0.4) * size for place in places)
        if inside:
            weight = 3.5 if on_tick else 0.4 if at > places[-1] else 0.1
        else:
            weight = 3 if on_tick else 1 if at > places[-1] else 0.3
        key = (round(start / 2), round(end / 2))
        votes[key] += weight / (1 + max(0, gap) / size)
        spans[key] = (start, end)
    return spans[max(votes, key=votes.__getitem__)] if votes else None


def _marked_span(axis: Axis, axes: list[Axis], ink: Ink) -> tuple[float, float] | None:
    """With no line to go by, the plot runs right from the axis for as long as marks follow each other."""
    column = axis.rect
    beside = [other.rect.left for other in axes if overlap_y(other.rect, column) > column.height / 2]
    limit = min((left for left in beside if left > column.right), default=float("inf"))
    band = Rect(column.right, column.top - axis.pitch, limit, column.bottom + axis.pitch)
    marks = [shape.rect for shape in (*ink.blocks, *filter(is_slanted, ink.strokes), *ink.patches)]
    marks = sorted(r for r in marks if r.left >= band.left and r.right <= limit and holds_centre(band, r))
    end = column.right
    for rect in marks:
        if rect.left - end > max(8 * axis.size, 4 * rect.width):
            break
        end = max(end, rect.right)
    return (column.right + 1, end + 1) if end - column.right >= MIN_PLOT_WIDTH else None


def _calibrated_rect(axis: Axis, span: tuple[float, float], ink: Ink, rules: list[Rule]) -> Rect:
    start, end = span
    size, pitch = axis.size, axis.pitch
    edge = start if axis.rect.centre_x < (start + end) / 2 else end
    high, low = axis.places[0] - 1.1 * pitch - size, axis.places[-1] + 1.1 * pitch + 1.5 * size
    spines = [
        rule
        for rule in ink.upright
        if abs(rule.at - edge) < 1.5 * size and high <= rule.start and rule.end <= low
        if rule.end - rule.start > 0.8 * (axis.places[-1] - axis.places[0])
    ]
    ticks = [r.at for r in ink.level if high <= r.at <= low and r.start - size <= edge <= r.end + size]
    spine_ends = [place for rule in spines for place in rule[1:]]
    feet = [
        row[0].bottom
        for row in bar_rows(r for r in ink.solids if start <= r.left <= end and high <= r.bottom <= low)
        if abs(row[0].bottom - row[1].bottom) < TOUCH
    ]
    # The ends of a spine and the feet of bars stand in for ticks only where there are none.
    axis.calibrate(sorted(set(ticks if len(ticks) >= len(axis.ticks) - 1 else ticks + spine_ends + feet)))
    places = axis.places
    frame = [r.at for r in rules if high <= r.at <= low and abs(r.start - start) + abs(r.end - end) < size]
    if spines:
        spine = min(spines, key=lambda rule: abs(rule.at - edge) + (rule.end - rule.start) / 100)
        return Rect(start, min(places[0], spine.start), end, max(places[-1], spine.end))
    floors = [at for at in frame if at > places[-1] + TOUCH] or [at for at in feet if at > places[-1] - TOUCH]
    return Rect(start, places[0], end, min(floors, default=places[-1]))


def plots_of_bars(ink: Ink, labels: list[Label], taken: list[Rect], sideways: bool) -> list[Plot]:
    """Rows of bars with no value axis, the fullest first. They may overlap: not every row is a baseline."""
    numbers = [label for label in labels if label.figure]
    areas = [grown(turned(area) if sideways else area, 2, 20) for area in taken]
    solids = [rect for rect in ink.solids if not any(holds(area, rect) for area in areas)]
    rows = bar_rows(solids) if len(numbers) > 1 else []
    plots = []
    for row in sorted(rows, key=lambda row: (-len(row), -row[0].bottom))[:MAX_ROWS]:
        first, second = row[0], row[1]
        base = min(first[1::2], key=lambda y: min(abs(y - second.top), abs(y - second.bottom)))
        alike = [block.rect for block in ink.blocks if abs(block.rect.width - first.width) < 1.5]
        standing = sorted(r for r in alike if min(abs(r.top - base), abs(r.bottom - base)) < TOUCH)
        rules = _long_rules([rule for rule in ink.level if abs(rule.at - base) < 2])
        for group in _panels(standing, rules):
            rect = _with_stacks(bounds(group), group, alike)
            near = [label for label in numbers if holds_centre(grown(rect, 0, 3 * label.size), label.rect)]
            near = [x for x in near if not x.is_year] or [
                x
                for x in numbers
                if holds_centre(grown(rect, 0, LANE_REACH * x.size), x.rect) and not x.is_year
            ]
            # A table has many more numbers than shaded blocks.
            if len(group) > 1 and 1 < len(near) <= 2 + 3 * sum(holds(rect, other) for other in alike):
                size = median(label.size for label in near)
                plots.append(Plot(grown(rect, first.width / 4, 0), size, sideways, baseline=base))
    return plots


def _panels(bars: list[Rect], baselines: list[Rule]) -> list[list[Rect]]:
    """Bars on one line belong to separate panels where the baseline breaks or a gap is out of step."""
    gaps = [after.left - before.right for before, after in pairwise(bars)]
    usual = median([gap for gap in gaps if gap > 0.3 * bars[0].width] or [0])

    def goes_on(run: list[Rect], bar: Rect) -> bool:
        if under := [rule for rule in baselines if rule.start <= run[-1].centre_x <= rule.end]:
            return any(rule.end >= bar.centre_x for rule in under)
        return bar.left - run[-1].right <= max(2.2 * usual, 1.5 * bar.width)

    return runs_of(bars, goes_on)


def _with_stacks(rect: Rect, standing: list[Rect], alike: list[Rect]) -> Rect:
    """The area, grown over blocks that continue the bars upwards or downwards."""
    by_left = sorted(alike)
    for bar in standing:
        first, last = (bisect(by_left, (bar.left + way * TOUCH,)) for way in (-1, 1))
        column = sorted(by_left[first:last], key=lambda other: abs(other.centre_y - bar.centre_y))
        for other in column:
            if overlap_y(bar, other) > -2 * TOUCH:
                bar = bounds([bar, other])
        rect = bounds([rect, bar])
    # Each step of a waterfall starts level with an end of the block before it.
    level = standing[0]
    for step in sorted(other for other in alike if level.right < other.centre_x < rect.right):
        if (
            step.left > level.right - TOUCH
            and min(abs(a - b) for a in step[1::2] for b in level[1::2]) < TOUCH
        ):
            rect, level = bounds([rect, step]), step
    return rect


def plots_of_lines(ink: Ink, labels: list[Label]) -> list[Plot]:
    """Lines with no value axis but a number at most of their points, over a baseline."""
    numbers = [label for label in labels if label.figure and not label.is_year]
    plots = []
    for line in ink.strokes:
        rect, points = line.rect, line.knots or line.points
        if not is_slanted(line) or not 3 <= len(points) <= len(numbers) or rect.width < MIN_PLOT_WIDTH:
            continue
        near = [label for label in numbers if holds_centre(grown(rect, 2 * label.size), label.rect)]
        floors = [
            rule
            for rule in ink.level
            if rule.start <= rect.left + 1 and rect.right - 1 <= rule.end < rule.start + 2 * rect.width
            if rect.bottom - 1 <= rule.at < rect.bottom + rect.width
        ]
        if floors and len(near) >= len(points):
            floor = min(floors)
            over = Rect(floor.start, floor.at - (floor.end - floor.start), floor.end, floor.at)
            fellows = [
                s.rect
                for s in ink.strokes
                if len(s.points) == len(line.points) and holds_centre(over, s.rect)
            ]
            top = min(other.top for other in (rect, *fellows))
            plots.append(Plot(Rect(floor.start, top, floor.end, floor.at), near[0].size))
    return plots
