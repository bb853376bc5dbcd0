"""Names printed on the plot itself: in a series' colour, at its end, or close to it alone."""

import re
from typing import Literal

from clairfin.documents.charts.geometry import (
    centre_x,
    centre_y,
    distance,
    grown,
    height,
    overlap_x,
    overlap_y,
    width,
)
from clairfin.documents.charts.ink import Ink, is_grey, same_colour
from clairfin.documents.charts.labels import Label, joined
from clairfin.documents.charts.legends import MAX_NAME_WORDS
from clairfin.documents.charts.lines import height_at
from clairfin.documents.charts.traces import Plot, Trace

TEXT_COLOUR_TOLERANCE = 38
NEAR = 1.5
"""In ems. The widest gap between a line and a name that is not in its colour."""
_NAME = re.compile(r"[^\W\d]{2}|[A-Z]\.[A-Z]|^\d{4}$")


def name_in_place(plot: Plot, labels: list[Label], ink: Ink) -> list[Label]:
    """Names the traces that no legend did, and gives the text used."""
    drawn = [trace for trace in plot.traces if not trace.total and not trace.projected]
    if len(drawn) < 2 or all(trace.name for trace in drawn):
        return []
    room = grown(plot.area, 0, plot.size)._replace(right=plot.area.right + 2 * plot.size)
    texts = _paragraphs(
        [
            x
            for x in labels
            if x.angle == 0 and x.size < 1.5 * plot.size and _NAME.search(x.text)
            if distance(room, x.rect) == 0 and overlap_y(grown(plot.area, 0, plot.size / 2), x.rect) > 0
        ]
    )
    used: list[Label] = []
    for rule in (_in_its_colour, _at_its_end, _beside_it_alone):
        for trace in drawn:
            own = [] if trace.name else rule(trace, drawn, [text for text in texts if text not in used])
            if len(own) == 1 and len(own[0].words) <= MAX_NAME_WORDS:
                trace.name, trace.side = own[0].text, _arrow(own[0], ink)
                used.append(own[0])
    return used


def _in_its_colour(trace: Trace, traces: list[Trace], texts: list[Label]) -> list[Label]:
    """Black text may be any remark, so it must also be near."""
    if sum(same_colour(other.colour, trace.colour) for other in traces) > 1:
        return []
    own = [x for x in texts if same_colour(x.colour, trace.colour, TEXT_COLOUR_TOLERANCE)]
    if is_grey(trace.colour or 0):
        coloured = all(other.name for other in traces if other is not trace)
        return [x for x in own if coloured and _gap(x, trace) < 4 * x.size]
    return own


def _at_its_end(trace: Trace, traces: list[Trace], texts: list[Label]) -> list[Label]:
    def miss(label: Label, line: Trace) -> float:
        after = -0.2 * label.size <= label.rect.left - line.marks[-1].x <= 2 * label.size
        return abs(line.marks[-1].end - centre_y(label.rect)) / label.size if after else float("inf")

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
    for x in (rect.left, centre_x(rect), rect.right):
        if trace.marks[0].x <= x <= trace.marks[-1].x:
            gaps.append(max(0.0, abs(height_at(trace.marks, x) - centre_y(rect)) - height(rect) / 2))
    return min(gaps)


def _arrow(label: Label, ink: Ink) -> Literal["left", "right", ""]:
    """The way that a level arrow by a name points, which is to the series' axis."""
    heads = [
        patch
        for patch in ink.patches
        if len(patch.points) <= 5 and height(patch.rect) < width(patch.rect) < label.size
        if overlap_y(patch.rect, label.rect) > -label.size
        and overlap_x(patch.rect, label.rect) > -4 * label.size
    ]
    tips = {
        x > centre_x(head.rect)
        for head in heads
        for x, y in head.points
        if abs(y - centre_y(head.rect)) < 0.15 and min(x - head.rect.left, head.rect.right - x) < 0.15
    }
    return "" if len(tips) != 1 else "right" if True in tips else "left"


def _paragraphs(labels: list[Label]) -> list[Label]:
    blocks: list[Label] = []
    for label in sorted(labels, key=lambda label: label.rect.top):
        for index, block in enumerate(blocks):
            close = -0.4 < (label.rect.top - block.rect.bottom) / label.size < 0.3
            if close and block.colour == label.colour and overlap_x(block.rect, label.rect) > 0:
                blocks[index] = joined([block, label])
                break
        else:
            blocks.append(label)
    return blocks
