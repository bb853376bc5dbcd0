"""Legends: swatches with their text, and the series that each one shows."""

import re
from dataclasses import dataclass

from clairfin.documents.charts.ink import Ink, is_grey, same_colour
from clairfin.documents.charts.lettering import Label, joined
from clairfin.documents.charts.traces import Trace
from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.geometry import Rect, bounds, distance, grown, holds, holds_centre, overlap_x
from clairfin.documents.pdf.page import Shape

SWATCH_GAP = 2.2
"""In ems. The widest gap between a swatch and its text."""
COLUMN_GAP = 11.0
"""In ems. The widest gap within a row of a legend that is set in columns."""
MAX_SWATCH_WIDTH = 5.0
BAND_POINTS = 8
"""Shapes are indexed by bands of this height, so that a label looks only at those level with it."""
MAX_KEYS = 80
MAX_NAME_WORDS = 14
_WORD = re.compile(r"[a-z]{4}")
_WORDING = re.compile(r"[^\W_]")


@dataclass(slots=True, eq=False)
class Entry:
    shapes: list[Shape]
    """Its swatch: a block, a stretch of line, a marker, or several of those."""
    label: Label
    heading: Label | None = None

    @property
    def rect(self) -> Rect:
        return bounds([self.label.rect, *(shape.rect for shape in self.shapes)])

    @property
    def labels(self) -> list[Label]:
        return [self.label, self.heading] if self.heading else [self.label]

    @property
    def name(self) -> str:
        return " ".join(label.text for label in reversed(self.labels))


def find_legends(ink: Ink, labels: list[Label], data: set[Shape]) -> list[list[Entry]]:
    """Entries that stand together, for every legend on the page."""
    marks = (shape for shape in ink.swatches if shape not in data)
    by_band = grouped(marks, lambda shape: int(shape.rect.centre_y // BAND_POINTS))
    level = [
        x
        for x in labels
        if x.angle == 0
        and len(x.words) <= MAX_NAME_WORDS
        and (x.is_year or (_WORD if x.figure else _WORDING).search(x.text))
    ]
    entries: list[Entry] = []
    for label in level:
        middle, size = label.rect.centre_y, label.size
        bands = range(int((middle - size) // BAND_POINTS), int((middle + size) // BAND_POINTS) + 1)
        shapes = _swatch(label, [shape for band in bands for shape in by_band.get(band, ())])
        if shapes and not any(set(shapes) & set(entry.shapes) for entry in entries[-1:]):
            entries.append(Entry(shapes, label))
    entries = _one_to_a_swatch(entries)
    small = [shape for shapes in by_band.values() for shape in shapes]
    entries = _with_trailing_swatches(entries, small, level, data)
    named = {entry.label for entry in entries}
    free = [label for label in level if label not in named]
    for entry in entries:
        _wrap(entry, free)
    used = {shape for entry in entries for shape in entry.shapes}
    spare = [shape for shape in small if shape not in used]
    legends = _grouped(entries)
    for legend in legends:
        _head(legend, free)
    rows = ([e for entry in legend for e in _row(entry, spare, free, labels)] for legend in legends)
    return list(filter(None, rows))


def _row(entry: Entry, spare: list[Shape], free: list[Label], labels: list[Label]) -> list[Entry]:
    """A legend may be a grid: several swatches before one name, under headings that tell them apart."""
    own, size = bounds(shape.rect for shape in entry.shapes), entry.label.size
    band = Rect(own.left - 6.5 * size, own.top, own.left - 0.5 * size, own.bottom)
    room = grown(band, 0, 0.5)
    more = [
        shape
        for shape in spare
        if holds(room, shape.rect) and abs(shape.rect.width - own.width) < 0.5
        if not any(
            holds_centre(grown(band._replace(left=shape.rect.right), 0, size / 2), x.rect) for x in labels
        )
    ]
    if not more:
        return [entry]
    row = []
    for shapes in (entry.shapes, *([shape] for shape in more)):
        swatch = shapes[0].rect
        over = [x for x in free if overlap_x(x.rect, swatch) > 0 and 0 < swatch.top - x.rect.top < 7 * size]
        if not over or abs(max(over, key=lambda x: x.rect.top).size - size) > 0.3:
            return []
        row.append(Entry(shapes, entry.label, _with_line_above(max(over, key=lambda x: x.rect.top), free)))
    return row


def _with_line_above(heading: Label, free: list[Label]) -> Label:
    """A heading that starts in lower case has wrapped."""
    above = [
        x
        for x in free
        if overlap_x(x.rect, heading.rect) > 0 and -0.3 < (heading.rect.top - x.rect.bottom) / x.size < 0.45
    ]
    return joined([above[0], heading]) if len(above) == 1 and heading.text[0].islower() else heading


def _swatch(label: Label, shapes: list[Shape]) -> list[Shape]:
    rect, size = label.rect, label.size
    before = [
        shape
        for shape in shapes
        if shape.rect.right <= rect.left + 0.2 * size
        and abs(shape.rect.centre_y - rect.centre_y) < 0.7 * size
        if shape.rect.width < MAX_SWATCH_WIDTH * size and shape.rect.height < 1.8 * size
        if shape.rect.left > rect.left - (MAX_SWATCH_WIDTH + SWATCH_GAP) * size
    ]
    close = [
        shape
        for shape in before
        if rect.left - shape.rect.right < SWATCH_GAP * size
        if shape.closed or abs(shape.rect.centre_y - rect.centre_y) < 0.42 * size
    ]
    if not close:
        return []
    last = min(close, key=lambda s: rect.left - s.rect.right + 3 * abs(s.rect.centre_y - rect.centre_y))
    return [
        s
        for s in before
        if overlap_x(s.rect, last.rect) > -1 and abs(s.rect.centre_y - last.rect.centre_y) < 1.5
    ]


def _one_to_a_swatch(entries: list[Entry]) -> list[Entry]:
    """A swatch between two lines of text goes with the upper one."""
    first: dict[Shape, Entry] = {}
    for entry in sorted(entries, key=lambda entry: (round(entry.label.rect.top), entry.label.rect.left)):
        first.setdefault(entry.shapes[0], entry)
    return [entry for entry in entries if first[entry.shapes[0]] is entry]


def _with_trailing_swatches(
    entries: list[Entry], shapes: list[Shape], labels: list[Label], data: set[Shape]
) -> list[Entry]:
    """Some programs put each swatch after its name. Such a row ends in a swatch that has no text after it."""
    palette = {shape.fill if shape.closed else shape.stroke for shape in data}
    keys = [
        shape
        for shape in shapes
        if (shape.fill if shape.closed else shape.stroke) in palette and shape.rect.width > 4
        if (shape.closed and len(shape.points) <= 6)
        or (shape.rect.height < 0.1 and not is_grey(shape.stroke or 0))
    ]
    used = {shape for entry in entries for shape in entry.shapes}
    named = {entry.label for entry in entries}
    trailing: list[Entry] = []
    for last in keys if len(keys) < MAX_KEYS else ():
        if last not in used:
            row = _names_before(last, keys, labels)
            if row and row[-1].label not in named and not row[-1].label.text.endswith(":"):
                trailing += [
                    entry for entry in row[::-1] if all(entry.label is not e.label for e in trailing)
                ]
    if len({(entry.shapes[0].fill, entry.shapes[0].stroke) for entry in trailing}) < 2:
        return entries
    taken = {entry.label for entry in trailing}
    return [entry for entry in entries if entry.label not in taken] + trailing


def _names_before(last: Shape, keys: list[Shape], labels: list[Label]) -> list[Entry]:
    """From the right, for as long as swatches and names alternate."""
    y = last.rect.centre_y
    row: list[Shape | Label] = [x for x in labels if abs(x.rect.centre_y - y) < 0.5 * x.size]
    row += [
        key for key in keys if abs(key.rect.centre_y - y) < 1 and abs(key.rect.width - last.rect.width) < 0.5
    ]
    row = sorted((x for x in row if x.rect.left <= last.rect.left), key=lambda x: -x.rect.left)
    entries: list[Entry] = []
    for swatch, name in zip(row[::2], row[1::2], strict=False):
        if not (isinstance(swatch, Shape) and isinstance(name, Label)):
            break
        edge = entries[-1].rect.left if entries else swatch.rect.right
        if max(swatch.rect.left - name.rect.right, edge - swatch.rect.right) > COLUMN_GAP * name.size:
            break
        entries.append(Entry([swatch], name))
    return entries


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
        reach, row = grown(entry.rect, 3.5 * size, 1.4 * size), grown(entry.rect, 8 * size, -0.3 * size)
        near = [
            legend
            for legend in legends
            if any(
                min(distance(reach, other.rect), distance(row, other.rect)) == 0
                and abs(other.label.size - size) < 0.5
                for other in legend
            )
        ]
        legends = [legend for legend in legends if legend not in near]
        legends.append([other for legend in near for other in legend] + [entry])
    return [sorted(legend, key=entries.index) for legend in legends]


def _head(legend: list[Entry], free: list[Label]) -> None:
    """A heading such as "Lhs:" or "Exports:" is before the entries that it covers, or over them."""
    area = grown(bounds(entry.rect for entry in legend), 10 * legend[0].label.size, 2 * legend[0].label.size)
    headings = [label for label in free if label.text.endswith(":") and holds_centre(area, label.rect)]
    for entry in legend:
        rect, size = entry.rect, entry.label.size
        over = [
            label
            for label in headings
            if area.left + 6 * size < label.rect.right
            and label.rect.left < rect.left + size
            and label.rect.top < rect.top + 0.5 * size
            if not re.match("source|note", label.text, re.IGNORECASE) and rect.top - label.rect.top < 4 * size
        ]
        if over:
            nearest = min(over, key=lambda x: (round((rect.top - x.rect.top) / size), -x.rect.left))
            entry.heading = _with_line_above(nearest, free)


def fit(trace: Trace, entry: Entry) -> int:
    """How well a swatch shows a trace's style. Zero if it does not."""
    style = trace.style
    lines = [
        s
        for s in entry.shapes
        if s.rect.height < 0.3 * s.rect.width and (not s.closed or s.rect.height < 2.5)
    ]
    solids = [shape for shape in entry.shapes if shape not in lines]
    if trace.kind == "line":
        alike = [s for s in lines if same_colour(s.fill if s.closed else s.stroke, style.stroke)]
        if not alike:
            return int(
                any(same_colour(colour, style.stroke) for s in solids for colour in (s.fill, s.stroke))
            )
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
    kin = [t for t in traces if t.kind == alike[0].kind and any(fit(t, entry) for entry in legend)]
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
