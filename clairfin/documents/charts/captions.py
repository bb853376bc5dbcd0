"""The text around a chart: axis titles, its own title, its figure's caption, and its notes."""

import re
from dataclasses import dataclass, field

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.geometry import (
    centre_x,
    centre_y,
    distance,
    overlap_x,
    overlap_y,
    union,
    width,
)
from clairfin.documents.charts.labels import Label, joined, rows_of, without
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.page import Rect, holds_centre
from clairfin.finance.units import find_unit

MAX_TITLE_LINES = 5
FIRST_GAP = 4.5
"""In ems. The widest gap between a chart and the text over it."""
AXIS_TITLE_GAP = 6.0
NUMBERED_GAP = 7.0
LINE_GAP = 1.3
MAX_AXIS_TITLE_WORDS = 12
MAX_NOTE_LINES = 12

CAPTION = re.compile(
    r"(?:(?:text|box|annex) )?(?:figure|fig\.|chart|graph|exhibit|diagram)[ -]?[A-Z]{0,3}[.-]?[\dIVX]+\b"
    r"(?![\d.]* (?-i:[a-z]))(?![\d.A-Z]*[),])",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(?:data )?(?:sources?|notes?)\s?[:.]", re.IGNORECASE)
_MULTIPLIER = re.compile(r"1e([-−]?\d+)")
_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z])\.(?: |$)")


@dataclass(slots=True)
class Heading:
    lines: list[Label] = field(default_factory=list)
    """The panel's own title and subtitle, from the top."""
    caption: list[Label] = field(default_factory=list)
    """The title of the figure or slide that it is in."""

    @property
    def texts(self) -> list[str]:
        return [joined(part).text for part in (self.caption, self.lines) if part]


def title_axes(plot: Plot, labels: list[Label], others: list[Rect]) -> None:
    """An axis's title runs along its ticks, or is small print over its top. `others` are the other charts."""
    for axis in plot.axes:
        ticks = union(tick.printed_at for tick in axis.ticks)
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
        x
        for x in labels
        if abs(x.angle) == 90 and overlap_y(x.rect, plot.rect) > 0.6 * (x.rect.bottom - x.rect.top)
    ]
    for label in sorted(upright, key=lambda label: way * centre_x(label.rect)):
        outside = way * (centre_x(label.rect) - centre_x(axis.rect)) > 0
        gap = -overlap_x(label.rect, edge)
        nearest = gap < 1.5 * label.size or all(distance(label.rect, other) > gap for other in others)
        if outside and nearest and gap < (0.6 if lines else AXIS_TITLE_GAP) * label.size:
            lines.append(label)
            edge = union([edge, label.rect])
    return sorted(lines, key=lambda label: label.angle * label.rect.left)


def _over(plot: Plot, axis: Axis, labels: list[Label]) -> list[Label]:
    top, size, ticks = min(plot.rect.top, axis.rect.top), axis.size, axis.rect
    over = [
        label
        for label in labels
        if label.angle == 0 and overlap_x(label.rect, ticks) > -size
        if -0.5 * size < top - label.rect.bottom < max(2.5 * size, axis.pitch + size)
        if overlap_x(label.rect, union([ticks, plot.rect])) > 0
    ]
    if not over:
        return []
    label = max(over, key=lambda label: label.rect.bottom)
    aside = label.rect.left - ticks.left if axis is plot.left else label.rect.right - ticks.right
    small = label.size <= 1.05 * size and not label.bold and len(label.words) <= MAX_AXIS_TITLE_WORDS
    titled = label.figure or label.text[0] == "(" or CAPTION.match(label.text) or _NUMBERED.match(label.text)
    return (
        [label]
        if small and not titled and abs(aside) < 2.5 * size and width(label.rect) < 0.8 * width(plot.rect)
        else []
    )


def line_under(area: Rect, foot: float, labels: list[Label], size: float, reach: float = 1.8) -> list[Label]:
    """A short line centred under an axis: its title, or the name of the panel."""
    under = [
        x for x in labels if -0.2 * size < x.rect.top - foot < reach * size and overlap_x(x.rect, area) > 0
    ]
    row = next(iter(rows_of(under)), [])
    if len(row) != 1 or len(row[0].words) > MAX_AXIS_TITLE_WORDS or _NOTE.match(row[0].text):
        return []
    centred = (
        abs(centre_x(row[0].rect) - centre_x(area))
        < (0.5 if find_unit(row[0].text) and reach > 2 else 0.08) * width(area) + 1
    )
    return row if centred and width(row[0].rect) < width(area) and not CAPTION.match(row[0].text) else []


def read_heading(body: Rect, size: float, labels: list[Label], others: list[Rect], *, slide: bool) -> Heading:
    """`others` are the bodies of the page's other charts."""
    ceiling = max(
        (o.bottom for o in others if overlap_x(o, body) > size and o.bottom < centre_y(body)), default=-1e9
    )
    above = [x for x in labels if x.angle == 0 and centre_y(x.rect) < body.top + size]
    lines = _title_lines(body, size, [x for x in above if centre_y(x.rect) > ceiling], others)
    if any(CAPTION.match(label.text) for label in lines):
        return Heading(lines)
    rest = without(above, lines)
    top = lines[0].rect.top if lines else body.top
    caption = _caption(body._replace(top=top), size, rest, others) or (
        _slide_title(size, rest, lines) if slide else []
    )
    return Heading(lines, caption or ([] if lines else _caption_under(body, size, labels)))


def _title_lines(body: Rect, size: float, above: list[Label], others: list[Rect]) -> list[Label]:
    beside = [other for other in others if overlap_y(other, body) > 0 and overlap_x(other, body) < size]
    own = [
        x
        for x in above
        if overlap_x(x.rect, body) > min(0.3 * width(x.rect), 0.3 * width(body))
        if all(
            overlap_x(x.rect, other) < overlap_x(x.rect, body) or width(x.rect) > width(body)
            for other in beside
        )
    ]
    lines: list[Label] = []
    top = body.top
    for count, row in enumerate(rows_of(own)[::-1][:MAX_TITLE_LINES]):
        line = joined(row)
        gap = (top - line.rect.bottom) / max(size, line.size)
        shared = any(overlap_x(line.rect, other) > 2 * size for other in beside)
        if gap > (LINE_GAP + 0.5 * (count == 1) if lines else FIRST_GAP) or shared or _NOTE.match(line.text):
            break
        if lines and not _continues_upwards(lines[0], line):
            break
        if sum(label.figure is not None and not label.is_year for label in row) > 1:
            break
        lines[:0] = row
        top = line.rect.top
        if CAPTION.match(line.text) or _NUMBERED.match(line.text):
            return lines
    return _without_prose(lines, body)


def _continues_upwards(below: Label, line: Label) -> bool:
    """A title is at least as prominent as the lines under it."""
    if CAPTION.match(line.text):
        return True
    return line.size > below.size - 0.3 and (line.bold or not below.bold or line.size > below.size + 1)


def _without_prose(lines: list[Label], body: Rect) -> list[Label]:
    """The end of a paragraph over a chart is not its title."""
    for index in range(len(lines) - 1, -1, -1):
        line = lines[index]
        sentence = (
            line.text.endswith(".")
            and len(line.words) > 1
            and not line.text.endswith("..")
            and (len(line.words) > 3 or index < len(lines) - 1)
        )
        if not line.bold and (sentence or (width(line.rect) > 1.3 * width(body) and len(line.words) > 12)):
            return lines[index + 1 :]
    return lines


def _caption(body: Rect, size: float, above: list[Label], others: list[Rect]) -> list[Label]:
    """The nearest "Figure 3" over a panel or its neighbours, with only panels in between."""
    span = union([body, *(other for other in others if overlap_y(other, body) > 0)])
    # A bare number at the right margin belongs to the title on its line, however far that is.
    over = [
        x
        for x in above
        if overlap_x(x.rect, span) > 0 or (x.rect.left > span.right and CAPTION.fullmatch(x.text))
    ]
    loose = [x for x in over if CAPTION.match(x.text) or not any(holds_centre(o, x.rect) for o in others)]
    rows = rows_of(x for x in loose if x.rect.bottom < body.top + size)
    rows = [row for row in rows if overlap_x(row[0].rect, span) > 0]
    tops = [rect.top for rect in (body, *others) if overlap_x(rect, span) > 0]
    for index in range(len(rows) - 1, -1, -1):
        row = rows[index]
        if any(_NOTE.match(label.text) and overlap_x(label.rect, body) > 0 for label in row):
            return []
        gap = min(top - row[0].rect.bottom for top in tops if top > row[0].rect.top - size)
        named = [label for label in row if CAPTION.match(label.text)]
        if gap > 10 * size:
            return []
        if len(named) == 1 or (gap < NUMBERED_GAP * size and _heads_panels(row, body, others)):
            return _with_neighbours(rows, index, named[0] if named else row[0])
    return []


def _heads_panels(row: list[Label], body: Rect, others: list[Rect]) -> bool:
    """Whether a line that opens with "3." or "B." is a figure's title, and not that of one panel."""
    if len(row) > 2 or not _NUMBERED.match(row[0].text) or (len(row) == 2 and len(row[0].words) > 1):
        return False
    line = union(label.rect for label in row)
    under = [
        p
        for p in (body, *others)
        if overlap_x(line, p) > 0 and 0 < p.top - line.top < NUMBERED_GAP * row[0].size
    ]
    return len(row) == 2 or (len(under) > 1 and not row[0].text.endswith("."))


def _with_neighbours(rows: list[list[Label]], index: int, number: Label) -> list[Label]:
    """A caption may wrap. If its number is set to the right, the title is before it and may start higher."""
    lines = list(rows[index])
    if number is lines[0]:
        for row in rows[index + 1 : index + 3]:
            last = lines[-1]
            if len(row) > 1 or row[0].rect.top - last.rect.bottom > 0.6 * last.size:
                break
            if abs(row[0].size - last.size) < 0.3 or row[0].text.startswith("("):
                lines += row
        return lines
    for row in rows[max(0, index - 2) : index][::-1]:
        first = lines[0]
        if len(row) > 1 or first.rect.top - row[0].rect.bottom > 1.2 * first.size or row[0].size < first.size:
            break
        lines[:0] = row
    return lines


def _slide_title(size: float, above: list[Label], own: list[Label]) -> list[Label]:
    """On a slide, the largest text is the title of every chart, and the line under it may give the unit."""
    largest = max(above, key=lambda label: label.size, default=None)
    if largest is None or largest.size < max(16, 1.4 * size) or any(x.size >= largest.size for x in own):
        return []
    lines = [largest]
    for label in sorted(above, key=lambda label: label.rect.top):
        last = lines[-1]
        if (
            abs(label.rect.left - last.rect.left) < last.size
            and -0.3 < (label.rect.top - last.rect.bottom) / last.size < 0.8
        ):
            lines.append(label)
    return lines[:3]


def _caption_under(body: Rect, size: float, labels: list[Label]) -> list[Label]:
    under = [x for x in labels if -size < x.rect.top - body.bottom < 4 * size and overlap_x(x.rect, body) > 0]
    return next((row for row in rows_of(under)[:2] if CAPTION.match(row[0].text)), [])


def read_notes(body: Rect, size: float, labels: list[Label], others: list[Rect]) -> tuple[str, ...]:
    """The source and notes under a chart or its figure, with the small print that leads down to them."""
    span = union([body, *(other for other in others if overlap_y(other, body) > 0)])
    feet = [rect.bottom for rect in (body, *others) if overlap_x(rect, span) > 0]
    under = [x for x in labels if x.rect.top > body.bottom - size and overlap_x(x.rect, span) > 0]
    notes: list[Label] = []
    found = False
    for row in rows_of(under):
        own = [label for label in row if overlap_x(label.rect, body) > 0]
        line = joined(own if own and any(_NOTE.match(label.text) for label in own) else row)
        gap = line.rect.top - notes[-1].rect.bottom if notes else float("inf")
        follows = gap < 1.3 * line.size and line.size < notes[0].size + 0.3
        near = min(abs(line.rect.top - foot) for foot in feet) < 9 * size
        if CAPTION.match(line.text) or len(notes) >= MAX_NOTE_LINES or not (follows or (near and not found)):
            break
        found = found or bool(_NOTE.match(line.text))
        if not follows:
            notes = []
        if _NOTE.match(line.text) or follows or (line.size < 1.1 * size and len(line.words) > 3):
            notes.append(line)
    text = " ".join(note.text for note in notes) if found else ""
    return tuple(part.strip() for part in re.split(r" (?=(?i:sources?|notes?):|\d/ )", text) if part)
