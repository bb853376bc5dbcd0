"""The lines, areas and markers of a plot."""

import math
from bisect import bisect_left, insort
from itertools import pairwise

from clairfin.documents.charts.ink import SMALL_MARK, Ink, is_grey, is_slanted
from clairfin.documents.charts.ribbons import centreline
from clairfin.documents.charts.traces import Mark, Plot, Style, Trace, style_of
from clairfin.documents.pdf.clustering import clusters, grouped
from clairfin.documents.pdf.geometry import XY, Rect, bounds, grown, holds, holds_centre
from clairfin.documents.pdf.page import WHITE, Shape

JOIN = 0.3
"""In points. A piece of line that starts this close to another's end continues it."""
MIN_SHARE = 0.08
"""A series spans at least this share of its plot."""
MAX_ALIKE = 40
"""More lines of one style than this are a fan or a hatching."""
POINT_RADIUS = 2.0
OVER_BARS = 8.0
"""In ems. How far over bars with no axis their line may run."""
FAINT = 0xE4
"""A line as pale as this in every channel is part of the page's pattern."""


def read_lines(plot: Plot, ink: Ink) -> list[Trace]:
    room = grown(plot.rect, 3, 3 + (plot.axes[0].pitch if plot.axes else 0))
    if plot.baseline is not None:
        room = room._replace(top=room.top - OVER_BARS * plot.size)
    strokes = [s for s in ink.strokes if holds(room, s.rect) and min((s.stroke or 0).to_bytes(3)) < FAINT]
    traces = []
    for style, shapes in grouped(strokes, lambda shape: style_of(shape)._replace(fill=None)).items():
        paths = [(points, parts) for points, parts in _chained(shapes) if _is_series(plot, style, points)]
        for points, parts in _gaps_bridged(paths):
            plot.shapes.update(parts)
            left, top, right, bottom = grown(bounds(part.rect for part in parts), JOIN)
            marks = [_point(x, y) for x, y in points if left <= x <= right and top <= y <= bottom]
            if len(marks) > 1:
                traces.append(Trace("line", style, marks))
    return traces + _read_ribbons(plot, ink, room)


def _read_ribbons(plot: Plot, ink: Ink, room: Rect) -> list[Trace]:
    """Among areas, a thin patch is one more area."""
    if not plot.axes or any(trace.kind == "area" for trace in plot.traces):
        return []
    traces = []
    for patch in ink.patches:
        if holds(room, patch.rect) and (line := centreline(patch)):
            plot.shapes.add(patch)
            marks = [_point(x, y) for x, y in line.points]
            traces.append(Trace("line", style_of(line), marks, blur=line.width))
    return traces


def _point(x: float, y: float, start: float | None = None) -> Mark:
    return Mark(x, y, Rect(x - POINT_RADIUS, y - POINT_RADIUS, x + POINT_RADIUS, y + POINT_RADIUS), start)


def _chained(shapes: list[Shape]) -> list[tuple[list[XY], list[Shape]]]:
    """Some programs draw a line in pieces, in either direction. Each path is given left to right."""
    paths: list[tuple[list[XY], list[Shape]]] = []
    for shape in shapes:
        points = list(shape.knots or shape.points)
        path, parts = paths[-1] if paths else ([], [])
        if len(parts) == 1 and not _meets(path[-1], points) and _meets(path[0], points):
            path.reverse()
        if path and _meets(path[-1], points):
            path += points[1:] if math.dist(path[-1], points[0]) < JOIN else points[-2::-1]
            parts.append(shape)
        else:
            paths.append((points, [shape]))
    return [(path if path[0][0] <= path[-1][0] else path[::-1], parts) for path, parts in paths]


def _meets(end: XY, points: list[XY]) -> bool:
    return math.dist(end, points[0]) < JOIN or math.dist(end, points[-1]) < JOIN


def _is_series(plot: Plot, style: Style, points: list[XY]) -> bool:
    """It runs left to right, and is no gridline, frame, swatch or arrow."""
    span = points[-1][0] - points[0][0]
    if any(after[0] < before[0] - JOIN for before, after in pairwise(points)):
        return False
    if span < MIN_SHARE * plot.rect.width and len(points) < 6:
        return False
    ys = [y for _, y in points]
    plain = is_grey(style.stroke or 0)
    if max(ys) - min(ys) < 0.05:
        return len(points) > 3 and span > plot.rect.width / 2 and not plain
    if all(abs(x - u) < 0.05 or abs(y - v) < 0.05 for (x, y), (u, v) in pairwise(points)):
        return len(points) > 5 and span > plot.rect.width / 4
    return len(points) > 3 or not plain or style.width >= 1 or span > plot.rect.width / 3


def _gaps_bridged(paths: list[tuple[list[XY], list[Shape]]]) -> list[tuple[list[XY], list[Shape]]]:
    """Stretches of one style that follow each other are one series with missing points."""
    whole: list[tuple[list[XY], list[Shape]]] = []
    for points, parts in sorted(paths, key=lambda path: path[0][0][0]):
        before = [path for path in whole if points[0][0] > path[0][-1][0] - JOIN]
        if before:
            path = min(before, key=lambda path: math.dist(path[0][-1], points[0]))
            path[0].extend(points)
            path[1].extend(parts)
        elif all(points != other for other, _ in whole):
            whole.append((points, parts))
        if len(whole) > MAX_ALIKE:
            return []
    return whole


def height_at(marks: list[Mark], x: float) -> float:
    """Where a line passes `x`. Beyond its ends, where it ends."""
    index = bisect_left(marks, x, key=lambda mark: mark.x)
    if index in (0, len(marks)):
        return marks[min(index, len(marks) - 1)].end
    before, after = marks[index - 1], marks[index]
    return before.end + (after.end - before.end) * (x - before.x) / max(after.x - before.x, 1e-9)


def read_areas(plot: Plot, ink: Ink) -> list[Trace]:
    """Areas that rest on the baseline or on each other. A band that floats has no one value."""
    if not plot.axes:
        return []
    axis = plot.axes[0]
    base = plot.base_on(axis)
    room = grown(plot.rect, 3, 3 + axis.pitch)
    edges = {
        patch: edge
        for patch in ink.patches
        if patch.fill not in (None, WHITE)
        and holds(room, patch.rect)
        and patch.rect.width > plot.rect.width / 2
        if (edge := _edges(patch))
    }
    plot.shapes.update(edges)
    resting: dict[Shape, list[Mark]] = {}
    grounded = []
    for patch in sorted(edges, key=lambda patch: -sum(y for _, y, _ in edges[patch]) / len(edges[patch])):
        edge = edges[patch]
        if all(min(abs(top - base), abs(foot - base)) < 1 + axis.error for _, top, foot in edge):
            resting[patch] = [_point(x, max(ends, key=lambda y: abs(y - base))) for x, *ends in edge]
            grounded.append(patch)
        elif any(
            all(abs(height_at(under, x) - foot) < 1 for x, _, foot in edge) for under in resting.values()
        ):
            resting[patch] = [_point(*place) for place in edge]
    # A stack may be painted as ever lower areas from the baseline.
    for under, over in pairwise(patch for patch in edges if patch in grounded):
        if all(mark.end <= height_at(resting[over], mark.x) + 0.1 for mark in resting[under]):
            for mark in resting[under]:
                mark.start = height_at(resting[over], mark.x)
    return [Trace("area", style_of(patch), resting[patch]) for patch in edges if patch in resting]


def _edges(patch: Shape) -> list[tuple[float, float, float]]:
    """An area's top and foot at each of its points, or nothing if it is not two runs from side to side."""
    ring = patch.knots or patch.points
    first = min(range(len(ring)), key=lambda index: ring[index][0])
    ring = [*ring[first:], *ring[: first + 1]]
    turn = max(range(len(ring)), key=lambda index: ring[index][0])
    runs = [ring[: turn + 1], ring[turn:][::-1]]
    sides = []
    for run in runs:
        while len(run) > 2 and run[1][0] - run[0][0] < 0.01:
            run = run[1:]
        while len(run) > 2 and run[-1][0] - run[-2][0] < 0.01:
            run = run[:-1]
        if len(run) < 2 or any(after[0] < before[0] - JOIN for before, after in pairwise(run)):
            return []
        sides.append([_point(x, y) for x, y in run])
    places = [group[0].x for group in clusters(sides[0] + sides[1], lambda mark: mark.x, 0.05)]
    heights = [sorted(height_at(side, x) for side in sides) for x in places]
    return [(x, top, foot) for x, (top, foot) in zip(places, heights, strict=True)] if len(places) > 2 else []


def _restore_points(line: Trace, markers: list[Mark]) -> None:
    """A program may leave out a point that is in line with its neighbours. Its marker is still drawn."""
    for marker in markers if len(line.marks) < len(markers) else ():
        if (
            all(abs(mark.x - marker.x) > 1 for mark in line.marks)
            and abs(height_at(line.marks, marker.x) - marker.end) < 1
        ):
            insort(line.marks, marker, key=lambda mark: mark.x)


def is_marker(shape: Shape) -> bool:
    across, down = shape.rect.width, shape.rect.height
    return 1.2 < across < SMALL_MARK and 0.7 < down / across < 1.4 and (shape.closed or is_slanted(shape))


def read_markers(plot: Plot, ink: Ink, swatches: set[Shape]) -> list[Trace]:
    """Markers on a line belong to it. Others of one style and size are a series if no two share a place."""
    room = grown(plot.rect, 2)
    markers = [s for s in (*ink.patches, *ink.blocks) if holds_centre(room, s.rect) and is_marker(s)]
    free = [shape for shape in markers if shape not in plot.shapes and shape not in swatches]
    sets = grouped(free, lambda shape: (style_of(shape), len(shape.points) // 4, round(shape.rect.width)))
    traces = []
    for (style, _, _), shapes in sets.items():
        marks = [Mark(s.rect.centre_x, s.rect.centre_y, s.rect) for s in sorted(shapes, key=lambda s: s.rect)]
        lines = [
            trace
            for trace in plot.traces
            if trace.kind == "line"
            and sum(abs(height_at(trace.marks, m.x) - m.end) < 1.5 for m in marks) >= 0.8 * len(marks)
        ]
        if lines:
            lines[0].marker = lines[0].marker or style
            _restore_points(lines[0], marks)
        elif len(marks) > 1 + (style.stroke is None and is_grey(style.fill or 0)) and all(
            after.x - before.x > 1 for before, after in pairwise(marks)
        ):
            traces.append(Trace("marker", style, marks))
    return traces
