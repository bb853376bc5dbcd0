"""Names printed on the plot itself: in a series' colour, at its end, or close to it alone."""

import math
import re
from functools import partial
from itertools import product
from typing import Literal

from clairfin.documents.charts.ink import Ink, is_grey, same_colour
from clairfin.documents.charts.legends import MAX_NAME_WORDS
from clairfin.documents.charts.lettering import Label, joined
from clairfin.documents.charts.line_traces import height_at
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.pdf.geometry import XY, distance, grown, holds, overlap_x, overlap_y, spot
from clairfin.finance.units import find_unit

TEXT_COLOUR_TOLERANCE = 38
NEAR = 1.5
"""In ems. The widest gap between a line and a name that is not in its colour."""
HEADROOM = 2.5
"""In ems. How far over the top tick a name may be."""
STACK_GAP = 4.0
MAX_STACK_NAME_WORDS = 6
LEADER_GAP = 0.9
MAX_LEADER = 0.8
LEADING, WIDE_LEADING = 0.3, 0.6
_BAND = re.compile(r"\b(?:range|band|interval)\b", re.IGNORECASE)
"""The name of a band is not that of the edge that it stands by."""
_NAME = re.compile(r"[^\W\d]{2}|[A-Z]\.[A-Z]|^\d{4}$")


def name_in_place(plot: Plot, labels: list[Label], ink: Ink) -> list[Label]:
    """Names the traces that no legend did, and gives the text used."""
    drawn = [trace for trace in plot.traces if not trace.total and not trace.projected]
    if len(drawn) < 2 or all(trace.name for trace in drawn):
        return []
    area, size = plot.area, plot.size
    room = grown(area, 0, size)._replace(top=area.top - HEADROOM * size, right=area.right + 2 * size)
    near = [
        x
        for x in labels
        if x.angle == 0
        and x.size < 1.5 * size
        and distance(room, x.rect) == 0
        and x.rect.top < area.bottom + size / 2
        if _NAME.search(x.text) and (x.rect.bottom > area.top - size / 2 or _floats_over(plot, x))
    ]
    texts = [x for x in _paragraphs(near) if x.rect.bottom > area.top - size / 2 or _is_by_a_line(x, drawn)]
    texts = [text for text in texts if not _BAND.search(text.text)]
    used: list[Label] = []
    for rule in (
        _in_its_colour,
        partial(_pointed_at, leaders=_leaders(plot, ink)),
        _at_its_end,
        _beside_it_alone,
    ):
        for trace in drawn:
            own = [] if trace.name else rule(trace, drawn, [text for text in texts if text not in used])
            if len(own) == 1 and len(own[0].words) <= MAX_NAME_WORDS:
                trace.name, trace.side = own[0].text, _arrow(own[0], ink)
                used.append(own[0])
    return used


def name_stacks(plot: Plot, labels: list[Label]) -> list[Label]:
    """The parts of a stack may be named beside the last bar, or the first, each level with its part."""
    parts = [trace for trace in plot.traces if trace.kind == "bar" and not trace.total]
    stacked = any(mark.start is not None and not mark.floating for part in parts for mark in part.marks)
    if not stacked or any(part.name for part in parts):
        return []
    area, size = plot.area, plot.size
    for end, edge in ((-1, area.right), (0, area.left)):
        side = grown(area._replace(left=edge, right=edge), STACK_GAP * size, 0)
        near = [x for x in labels if not x.figure and x.size < 1.5 * size and distance(side, x.rect) == 0]
        texts = [
            x for x in _paragraphs(near) if _NAME.search(x.text) and len(x.words) <= MAX_STACK_NAME_WORDS
        ]
        names = [
            [x for x in texts if abs(x.rect.centre_y - rect.centre_y) < min(rect.height / 2 + 1, 1.5 * size)]
            for rect in (part.marks[end].rect for part in parts)
        ]
        if all(len(own) == 1 for own in names) and len(texts) == len({own[0] for own in names}) == len(parts):
            for part, [name] in zip(parts, names, strict=True):
                part.name = name.text
            return texts
    return []


def _floats_over(plot: Plot, label: Label) -> bool:
    """A name may be above the top tick. A title or a unit there is bold, flush with a side, or centred."""
    area, rect = plot.area, label.rect
    offsets = (rect.left - area.left, area.right - rect.right, 3 * abs(rect.centre_x - area.centre_x))
    return min(offsets) > label.size and not label.bold and not find_unit(label.text)


def _is_by_a_line(label: Label, traces: list[Trace]) -> bool:
    return any(trace.kind == "line" and _gap(label, trace) < NEAR * label.size for trace in traces)


def _leaders(plot: Plot, ink: Ink) -> list[list[XY]]:
    """Single strokes on the plot, but for its spines and rules that mark a date."""
    room = grown(plot.area, -1, HEADROOM * plot.size)
    return [
        list(shape.knots or shape.points)
        for shape in ink.strokes
        if len(shape.knots or shape.points) == 2 and shape not in plot.shapes and holds(room, shape.rect)
        if shape.rect.height < MAX_LEADER * plot.area.height
    ]


def _pointed_at(
    trace: Trace, traces: list[Trace], texts: list[Label], leaders: list[list[XY]]
) -> list[Label]:
    """A leader runs from a name to one line, and ends near no other."""
    lines = [other for other in traces if other.kind == "line"]
    ends = leaders if trace in lines else []
    named = []
    for label, ((x, y), (u, v)) in product(texts, [*ends, *(pair[::-1] for pair in ends)]):
        size = label.size
        if distance(label.rect, spot(x, y)) > LEADER_GAP * size or abs(v - y) < size:
            continue
        misses = {line: _miss(line, u, v) for line in lines}
        own = misses.pop(trace)
        if own < LEADER_GAP * size and all(miss > 2 * own + 1 for miss in misses.values()):
            named.append(label)
    return list(dict.fromkeys(named))


def _miss(line: Trace, x: float, y: float) -> float:
    passing = abs(height_at(line.marks, x) - y) if line.marks[0].x <= x <= line.marks[-1].x else math.inf
    return min(passing, *(math.hypot(mark.x - x, mark.end - y) for mark in line.marks))


def _in_its_colour(trace: Trace, traces: list[Trace], texts: list[Label]) -> list[Label]:
    """Black text may be any remark, so it must also be near."""
    if sum(same_colour(other.colour, trace.colour) for other in traces) > 1:
        return []
    own = [x for x in texts if same_colour(x.colour, trace.colour, TEXT_COLOUR_TOLERANCE)]
    if is_grey(trace.colour or 0):
        coloured = all(other.name for other in traces if other is not trace)
        return [x for x in own if coloured and _gap(x, trace) < 4 * x.size]
    return [x for x in own if not is_grey(x.colour)]


def _at_its_end(trace: Trace, traces: list[Trace], texts: list[Label]) -> list[Label]:
    def miss(label: Label, line: Trace) -> float:
        after = -0.2 * label.size <= label.rect.left - line.marks[-1].x <= 2 * label.size
        return abs(line.marks[-1].end - label.rect.centre_y) / label.size if after else float("inf")

    lines = [other for other in traces if other.kind == "line"]
    return [
        x
        for x in texts
        if trace in lines and miss(x, trace) < 0.8
        if all(miss(x, other) > miss(x, trace) + 0.4 for other in lines if other is not trace)
    ]


def _beside_it_alone(trace: Trace, traces: list[Trace], texts: list[Label]) -> list[Label]:
    others = [other for other in traces if other is not trace and other.kind == "line"]
    return [
        x
        for x in texts
        if trace.kind == "line" and is_grey(x.colour) and _gap(x, trace) < NEAR * x.size
        if all(_gap(x, other) > 2 * _gap(x, trace) + 0.5 * x.size for other in others)
    ]


def _gap(label: Label, trace: Trace) -> float:
    rect = label.rect
    gaps = [distance(rect, mark.rect) for mark in trace.marks]
    for x in (rect.left, rect.centre_x, rect.right):
        if trace.marks[0].x <= x <= trace.marks[-1].x:
            gaps.append(max(0.0, abs(height_at(trace.marks, x) - rect.centre_y) - rect.height / 2))
    return min(gaps)


def _arrow(label: Label, ink: Ink) -> Literal["left", "right", ""]:
    """The way that a level arrow by a name points, which is to the series' axis."""
    heads = [
        patch
        for patch in ink.patches
        if len(patch.points) <= 5 and patch.rect.height < patch.rect.width < label.size
        if overlap_y(patch.rect, label.rect) > -label.size
        and overlap_x(patch.rect, label.rect) > -4 * label.size
    ]
    tips = {
        x > head.rect.centre_x
        for head in heads
        for x, y in head.points
        if abs(y - head.rect.centre_y) < 0.15 and min(x - head.rect.left, head.rect.right - x) < 0.15
    }
    return "" if len(tips) != 1 else "right" if True in tips else "left"


def _paragraphs(labels: list[Label]) -> list[Label]:
    blocks: list[Label] = []
    for label in sorted(labels, key=lambda label: label.rect.top):
        for index, block in enumerate(blocks):
            leading = WIDE_LEADING if label.text[0].islower() else LEADING
            close = -0.4 < (label.rect.top - block.rect.bottom) / label.size < leading
            if close and block.colour == label.colour and overlap_x(block.rect, label.rect) > 0:
                blocks[index] = joined([block, label])
                break
        else:
            blocks.append(label)
    return blocks
