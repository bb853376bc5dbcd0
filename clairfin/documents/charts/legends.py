"""Names for series: from a legend's swatches, or from labels placed on the plot."""

import re
from collections import defaultdict
from dataclasses import dataclass

from clairfin.documents.charts.geometry import (
    centre_y,
    distance,
    grown,
    height,
    holds_centre,
    overlap_x,
    overlap_y,
    spot,
    union,
    width,
)
from clairfin.documents.charts.ink import WHITE, Ink, is_grey, same_colour
from clairfin.documents.charts.labels import Label, joined
from clairfin.documents.charts.lines import height_at
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.pdf.page import Rect, Shape

SWATCH_GAP = 1.6
"""In ems. The widest gap between a swatch and its text."""
MAX_SWATCH_WIDTH = 5.0
MAX_NAME_WORDS = 14
TEXT_COLOUR_TOLERANCE = 28


@dataclass(slots=True, eq=False)
class Entry:
    shapes: list[Shape]
    """Its swatch: a block, a stretch of line, a marker, or several of those."""
    label: Label
    heading: Label | None = None

    @property
    def rect(self) -> Rect:
        return union([self.label.rect, *(shape.rect for shape in self.shapes)])

    @property
    def labels(self) -> list[Label]:
        return [self.label, self.heading] if self.heading else [self.label]

    @property
    def name(self) -> str:
        return " ".join(label.text for label in reversed(self.labels))


def find_legends(ink: Ink, labels: list[Label], data: set[Shape]) -> list[list[Entry]]:
    """Entries that stand together, for every legend on the page."""
    by_band: dict[int, list[Shape]] = defaultdict(list)
    for shape in (*ink.blocks, *ink.strokes, *ink.patches):
        rect = shape.rect
        if (
            1.5 < rect.right - rect.left < 70
            and rect.bottom - rect.top < 32
            and shape not in data
            and _shows(shape)
        ):
            by_band[int(centre_y(rect) // 8)].append(shape)
    level = [
        x
        for x in labels
        if x.angle == 0
        and len(x.words) <= MAX_NAME_WORDS
        and (not x.figure or x.is_year or "%" not in x.text)
    ]
    entries = []
    for label in level:
        middle, size = centre_y(label.rect), label.size
        bands = range(int((middle - size) // 8), int((middle + size) // 8) + 1)
        shapes = _swatch(label, [shape for band in bands for shape in by_band.get(band, ())])
        if shapes and not any(set(shapes) & set(entry.shapes) for entry in entries[-1:]):
            entries.append(Entry(shapes, label))
    entries = _one_to_a_swatch(entries)
    named = {entry.label for entry in entries}
    free = [label for label in level if label not in named]
    for entry in entries:
        _wrap(entry, free)
    legends = _grouped(entries)
    for legend in legends:
        _head(legend, free)
    return legends


def _shows(shape: Shape) -> bool:
    return shape.fill not in (None, WHITE) or shape.stroke not in (None, WHITE)


def _swatch(label: Label, shapes: list[Shape]) -> list[Shape]:
    rect, size = label.rect, label.size
    before = [
        shape
        for shape in shapes
        if shape.rect.right <= rect.left + 0.2 * size
        and abs(centre_y(shape.rect) - centre_y(rect)) < 0.7 * size
        if width(shape.rect) < MAX_SWATCH_WIDTH * size and height(shape.rect) < 1.8 * size
        if shape.rect.left > rect.left - (MAX_SWATCH_WIDTH + SWATCH_GAP) * size
    ]
    close = [shape for shape in before if rect.left - shape.rect.right < SWATCH_GAP * size]
    if not close:
        return []
    last = min(close, key=lambda s: rect.left - s.rect.right + 3 * abs(centre_y(s.rect) - centre_y(rect)))
    return [
        s
        for s in before
        if overlap_x(s.rect, last.rect) > -1 and abs(centre_y(s.rect) - centre_y(last.rect)) < 1.5
    ]


def _one_to_a_swatch(entries: list[Entry]) -> list[Entry]:
    """A swatch between two lines of text goes with the upper one."""
    first: dict[Shape, Entry] = {}
    for entry in sorted(entries, key=lambda entry: (round(entry.label.rect.top), entry.label.rect.left)):
        first.setdefault(entry.shapes[0], entry)
    return [entry for entry in entries if first[entry.shapes[0]] is entry]


def _wrap(entry: Entry, free: list[Label]) -> None:
    for label in sorted(
        (x for x in free if abs(x.rect.left - entry.label.rect.left) < 1), key=lambda x: x.rect.top
    ):
        if (
            abs(label.size - entry.label.size) < 0.2
            and -0.3 < (label.rect.top - entry.label.rect.bottom) / label.size < 0.45
        ):
            entry.label = joined([entry.label, label])
            free.remove(label)


def _grouped(entries: list[Entry]) -> list[list[Entry]]:
    legends: list[list[Entry]] = []
    for entry in entries:
        size = entry.label.size
        reach = grown(entry.rect, 3.5 * size, 1.4 * size)
        near = [
            legend
            for legend in legends
            if any(
                distance(reach, other.rect) == 0 and abs(other.label.size - size) < 0.5 for other in legend
            )
        ]
        legends = [legend for legend in legends if legend not in near]
        legends.append([other for legend in near for other in legend] + [entry])
    return [sorted(legend, key=entries.index) for legend in legends]


def _head(legend: list[Entry], free: list[Label]) -> None:
    """A heading such as "Lhs:" or "Exports:" is before the entries that it covers, or over them."""
    area = grown(union(entry.rect for entry in legend), 10 * legend[0].label.size, 2 * legend[0].label.size)
    headings = [label for label in free if label.text.endswith(":") and holds_centre(area, label.rect)]
    for entry in legend:
        rect, size = entry.rect, entry.label.size
        over = [
            label
            for label in headings
            if label.rect.left < rect.left + size and label.rect.top < rect.top + 0.5 * size
            if not re.match("source|note", label.text, re.IGNORECASE) and rect.top - label.rect.top < 4 * size
        ]
        if over:
            entry.heading = min(over, key=lambda x: (round((rect.top - x.rect.top) / size), -x.rect.left))


def fit(trace: Trace, entry: Entry) -> int:
    """How well a swatch shows a trace's style. Zero if it does not."""
    style = trace.style
    lines = [
        s
        for s in entry.shapes
        if height(s.rect) < 0.3 * width(s.rect) and (not s.closed or height(s.rect) < 2.5)
    ]
    solids = [shape for shape in entry.shapes if shape not in lines]
    if trace.kind == "line":
        alike = [s for s in lines if same_colour(s.fill if s.closed else s.stroke, style.stroke)]
        if not alike:
            return int(any(same_colour(s.fill or s.stroke, style.stroke) for s in solids))
        marker = trace.marker and any(same_colour(s.fill, trace.marker.fill) for s in solids)
        dashes = 4 * (alike[0].dashed == style.dashed)
        return (
            2
            + dashes
            + (abs(alike[0].width - style.width) < 0.15)
            + bool(marker or not (solids or trace.marker))
        )
    swatches = solids if trace.kind == "marker" else [s for s in entry.shapes if s.closed]
    alike = [
        s
        for s in swatches
        if same_colour(s.fill, style.fill) and (s.fill is not None or s.stroke == style.stroke)
    ]
    if not alike:
        return 0
    return 4 + 2 * any(same_colour(s.stroke, style.stroke) for s in alike) + (len(entry.shapes) == 1)


def name_by_legend(traces: list[Trace], legend: list[Entry]) -> list[Entry]:
    """Names each trace that one entry fits best, and gives the entries used. Ties are left unnamed."""
    fits = {(trace, entry): fit(trace, entry) for trace in traces if not trace.name for entry in legend}
    used: list[Entry] = []
    for level in sorted(set(fits.values()) - {0}, reverse=True):
        pairs = [
            pair
            for pair, score in fits.items()
            if score == level and not pair[0].name and pair[1] not in used
        ]
        for trace, entry in pairs:
            if sum(trace is other or entry is rival for other, rival in pairs) == 1:
                trace.name = entry.name
                used.append(entry)
        if tied := [pair for pair in pairs if not pair[0].name]:
            used += _name_in_order(traces, legend, tied)
    return used


def _name_in_order(traces: list[Trace], legend: list[Entry], tied: list[tuple[Trace, Entry]]) -> list[Entry]:
    """Look-alike series follow the legend's order, if the series that were told apart show which way."""
    alike = [trace for trace in traces if any(trace is other for other, _ in tied)]
    entries = [entry for entry in legend if any(entry is other for _, other in tied)]
    kin = [trace for trace in traces if trace.kind == alike[0].kind and not trace.total]
    listed = [entry for entry in legend if any(fit(trace, entry) > 1 for trace in kin)]
    if len(kin) == len(listed) and len(alike) == len(entries):
        orders = [
            order
            for order in (listed, listed[::-1])
            if all(
                fit(trace, entry) and trace.name in ("", entry.name)
                for trace, entry in zip(kin, order, strict=True)
            )
        ]
        if len(orders) == 1:
            for trace, entry in zip(kin, orders[0], strict=True):
                trace.name = entry.name
    return entries


def name_in_place(plot: Plot, labels: list[Label]) -> list[Label]:
    """Names lines by text of their own colour on or just beside the plot, or by text at their ends."""
    room = grown(plot.area, 0, plot.size)._replace(right=plot.area.right + 2 * plot.size)
    texts = _paragraphs(
        [
            x
            for x in labels
            if x.angle == 0
            and distance(room, x.rect) == 0
            and overlap_y(plot.area, x.rect) > 0
            and re.search(r"[^\W\d]{2}|^\d{4}$", x.text)
            and x.size < 1.5 * plot.size
        ]
    )
    unnamed = [trace for trace in plot.traces if not trace.name and trace.kind in ("line", "area")]
    used = []
    for trace in unnamed:
        colour = trace.style.stroke if trace.kind == "line" else trace.style.fill
        rivals = [t for t in plot.traces if t.kind == trace.kind and _colour_of(t) == colour]
        own = [x for x in texts if same_colour(x.colour, colour, TEXT_COLOUR_TOLERANCE)]
        if (
            len(own) != 1
            or len(rivals) > 1
            or (is_grey(colour or 0) and len(unnamed) == 1 == len(plot.traces))
        ):
            own = [x for x in texts if _line_ending_at(x, plot) is trace]
        elif is_grey(colour or 0) and _gap_to(own[0], trace) > 4 * plot.size:
            own = []
        if len(own) == 1 and len(own[0].words) <= MAX_NAME_WORDS:
            trace.name = own[0].text
            used.append(own[0])
    return used


def _colour_of(trace: Trace) -> int | None:
    return trace.style.stroke if trace.kind == "line" else trace.style.fill


def _gap_to(label: Label, trace: Trace) -> float:
    return min(distance(label.rect, mark.rect) for mark in trace.marks)


def _line_ending_at(label: Label, plot: Plot) -> Trace | None:
    start = spot(label.rect.left, centre_y(label.rect))
    gaps = sorted(
        (abs(height_at(trace.marks, start.left) - start.top), index)
        for index, trace in enumerate(plot.traces)
        if trace.kind == "line" and -0.2 * label.size <= start.left - trace.marks[-1].x <= 2 * label.size
    )
    if (
        gaps
        and gaps[0][0] < 0.8 * label.size
        and (len(gaps) == 1 or gaps[1][0] > gaps[0][0] + 0.4 * label.size)
    ):
        return plot.traces[gaps[0][1]]
    return None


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
