"""The bars of a plot: plain, grouped, stacked or floating."""

from collections import Counter
from itertools import pairwise
from statistics import median

from clairfin.documents.charts.ink import Ink, is_grey, is_pale
from clairfin.documents.charts.traces import Mark, Plot, Style, Trace
from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import bounds, grown, holds
from clairfin.documents.pdf.page import Shape

TOUCH = 0.8
"""In points. Marks this close meet."""
NARROW = 0.7
MAX_BAR_SHARE = 0.48
"""A block wider than this share of its plot is a background or a rule."""


def read_bars(plot: Plot, ink: Ink) -> list[Trace]:
    room = grown(plot.rect, 2, 2 + (plot.axes[0].pitch if plot.axes else 0))
    blocks = [
        block
        for block in ink.blocks
        if holds(room, block.rect) and 0.3 < block.rect.width < MAX_BAR_SHARE * plot.rect.width
        if block.shows
    ]
    blocks = _without_shading(plot, blocks) if plot.axes else _without_tracks(blocks)
    bases = _bases(plot)
    marks: dict[Shape, Mark] = {}
    for base, error in bases:
        for column in _columns([block for block in blocks if block not in marks]):
            marks |= _stack(column, base, error)
    marks = _of_bar_width(marks)
    if not marks:
        return []
    _unnest(marks, blocks)
    breadth = next(iter(marks)).rect.width
    marks |= _floating([b for b in blocks if b not in marks and abs(b.rect.width - breadth) < TOUCH], marks)
    plot.shapes.update(marks)
    traces = _by_series([(block, marks[block]) for block in blocks if block in marks])
    cut = {mark for block, mark in marks.items() if _is_cut(block, mark)}
    traces += [] if cut or any(mark.floating for mark in marks.values()) else _totals(traces, bases[0][0])
    for trace in traces:
        # Narrower bars among wider ones are for shorter periods, such as the latest quarter among years.
        usual = median(mark.rect.width for mark in trace.marks)
        whole = [mark for mark in trace.marks if mark not in cut]
        trace.marks = [mark for mark in whole if mark.rect.width > NARROW * usual - 0.3]
        trace.narrow = [mark for mark in whole if mark.rect.width <= NARROW * usual - 0.3]
    return [trace for trace in traces if trace.marks]


def _without_shading(plot: Plot, blocks: list[Shape]) -> list[Shape]:
    """A tint that only ever runs the plot's full height marks a period, such as a recession."""
    short = {
        block.fill
        for block in blocks
        if 0.5 * plot.size < block.rect.width + block.rect.height - 2 * plot.size
        and block.rect.height < plot.rect.height - 1.5
    }
    return [
        block
        for block in blocks
        if block.fill in short
        or block.rect.height < plot.rect.height - 1.5
        or not (is_grey(block.fill or 0) or len(short) == 0)
    ]


def _without_tracks(blocks: list[Shape]) -> list[Shape]:
    """Bars may run in pale tracks, which are all of one length."""
    tracks = [
        block
        for block in blocks
        if is_pale(block.fill or 0)
        if any(other.fill != block.fill and holds(grown(block.rect, TOUCH), other.rect) for other in blocks)
    ]
    alike = len(tracks) > 1 and len(clusters(tracks, lambda block: block.rect.height, TOUCH)) == 1
    return [block for block in blocks if block not in tracks] if alike else blocks


def _bases(plot: Plot) -> list[tuple[float, float]]:
    """Where bars may start, and how closely that is known."""
    if plot.baseline is not None:
        return [(plot.baseline, TOUCH)]
    return [(plot.base_on(axis), TOUCH + axis.error) for axis in plot.axes]


def _columns(blocks: list[Shape]) -> list[list[Shape]]:
    return [
        column
        for group in clusters(blocks, lambda block: block.rect.centre_x, 0.25)
        for column in clusters(group, lambda block: block.rect.width, TOUCH)
    ]


def _stack(column: list[Shape], base: float, error: float) -> dict[Shape, Mark]:
    """The blocks that reach the baseline, directly or through each other."""
    marks = {}
    for way in (-1, 1):
        reached: list[float] = []
        for block in sorted(column, key=lambda block: way * (block.rect.top + block.rect.bottom)):
            rect = block.rect
            foot, end = (rect.bottom, rect.top) if way < 0 else (rect.top, rect.bottom)
            if block in marks or way * (foot + end - 2 * base) < -2 * error * (way < 0) - 1e-6:
                continue
            if way < 0 and abs(end - base) < abs(foot - base) - 1e-6:
                continue
            on_another = any(abs(foot - top) <= 2 * TOUCH for top in reached)
            nearest = min((abs(foot - top) for top in reached), default=error)
            if abs(foot - base) <= error and abs(foot - base) <= nearest:
                marks[block] = Mark(rect.centre_x, end, rect)
            elif on_another:
                marks[block] = Mark(rect.centre_x, end, rect, foot)
            else:
                continue
            reached.append(end)
    return marks


def _of_bar_width(marks: dict[Shape, Mark]) -> dict[Shape, Mark]:
    """Ticks, markers and swatches may touch the baseline too, but a set of bars has several lengths."""
    kept: list[Shape] = []
    for alike in clusters(marks, lambda block: block.rect.width, 0.5):
        lengths = [block.rect.height for block in alike]
        varied = max(lengths) - min(lengths) > 0.3 and max(lengths) > 3
        if (len(alike) > 1 and (varied or min(lengths) > 15)) or (len(marks) > 1 and min(lengths) > 15):
            kept += alike
    fills = {block.fill for block in kept if not is_grey(block.fill or 0)}
    narrowest = min((block.rect.width for block in kept), default=0)
    # The latest quarter may have a narrow bar or two of its own.
    kept += [b for b in marks if b not in kept and b.fill in fills and b.rect.width < NARROW * narrowest]
    return {block: marks[block] for block in kept}


def _unnest(marks: dict[Shape, Mark], blocks: list[Shape]) -> None:
    """A stack may be painted as ever shorter bars from the baseline. Each counts for what shows of it."""
    order = {block: index for index, block in enumerate(blocks)}
    pairs = []
    for column in _columns([block for block, mark in marks.items() if mark.start is None]):
        for rising in (True, False):
            side = [b for b in column if (marks[b].end == b.rect.top) == rising and b.rect.height > TOUCH]
            pairs += list(pairwise(sorted(side, key=order.__getitem__)))
    if len(pairs) > 1 and all(under.rect.height >= over.rect.height for under, over in pairs):
        for under, over in pairs:
            marks[under].start = marks[over].end


def _floating(blocks: list[Shape], marks: dict[Shape, Mark]) -> dict[Shape, Mark]:
    """The steps of a waterfall, each in a column of its own. Only a printed label can give one its sign."""
    return {
        block: Mark(block.rect.centre_x, block.rect.top, block.rect, block.rect.bottom, floating=True)
        for block in blocks
        if block.rect.width > 12
        and all(abs(block.rect.centre_x - m.x) > m.rect.width for m in marks.values())
    }


def _is_cut(block: Shape, mark: Mark) -> bool:
    """A bar that runs off the plot does not show its value."""
    ys = [y for _, y in block.points]
    drawn = min(ys) if mark.end == block.rect.top else max(ys)
    return abs(drawn - mark.end) > TOUCH and block.rect.height > TOUCH


def _by_series(painted: list[tuple[Shape, Mark]]) -> list[Trace]:
    """Bars of one style are one series, unless a column has two: hatchings all come as the same colour."""
    traces: list[Trace] = []
    latest: dict[Style, Trace] = {}
    columns: dict[Trace, set[int]] = {}
    for block, mark in painted:
        style = Style(block.fill, None if block.stroke == block.fill else block.stroke, block.dashed)
        trace = latest.get(style)
        if trace and block.rect.height < 0.05 and round(mark.x * 2) in columns[trace]:
            continue
        if trace is None or round(mark.x * 2) in columns[trace]:
            trace = latest[style] = Trace("bar", style, [])
            traces.append(trace)
            columns[trace] = set()
        trace.marks.append(mark)
        columns[trace].add(round(mark.x * 2))
    for trace in traces:
        trace.marks.sort(key=lambda mark: mark.x)
    return traces


def _totals(traces: list[Trace], base: float) -> list[Trace]:
    """The top of each stack, where no part of any is negative."""
    marks = [mark for trace in traces for mark in trace.marks]
    if all(mark.start is None for mark in marks) or any(mark.end > base + TOUCH for mark in marks):
        return []
    columns = clusters(marks, lambda mark: mark.x, 0.25)
    rects = [bounds(mark.rect for mark in column) for column in columns]
    if Counter(round(rect.top) for rect in rects).most_common(1)[0][1] == len(rects):
        return []
    tops = [Mark(rect.centre_x, rect.top, rect) for rect in rects]
    return [Trace("bar", Style(None, None), tops, "Total", total=True)]
