"""The text around a chart: its own title, its figure's caption, and its notes."""

import re
from dataclasses import dataclass, field

from clairfin.documents.charts.lettering import Label, joined, rows_of, without
from clairfin.documents.pdf.geometry import Rect, bounds, holds_centre, overlap_x, overlap_y
from clairfin.finance.units import find_unit

MAX_TITLE_LINES = 5
FIRST_GAP = 4.5
"""In ems. The widest gap between a chart and the text over it."""
FAR_GAP = 10.0
"""In ems. The same for a prominent title in line with the chart, as short bars leave room under theirs."""
INDENT = 8.0
"""In ems."""
HEADLINE = 1.5
"""A figure this many times the size of a chart's print is its headline."""
NUMBERED_GAP = 7.0
LINE_GAP = 1.3
MAX_NOTE_LINES = 12

CAPTION = re.compile(
    r"(?:(?:text|box|annex) )?(?:figure|fig\.|chart|graph|exhibit|diagram)[ -]?[A-Z]{0,3}[.-]?[\dIVX]+\b"
    r"(?![\d.]* (?-i:[a-z]))(?![\d.A-Z]*[),])",
    re.IGNORECASE,
)
NOTE = re.compile(r"(?:data )?(?:sources?|notes?)\s?[:.]", re.IGNORECASE)
NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z])\.(?: |$)")


@dataclass(slots=True)
class Heading:
    lines: list[Label] = field(default_factory=list)
    """The panel's own title and subtitle, from the top."""
    caption: list[Label] = field(default_factory=list)
    """The title of the figure or slide that it is in."""
    headlines: list[Label] = field(default_factory=list)
    """Large figures between its title and the drawing, such as the latest value."""

    @property
    def texts(self) -> list[str]:
        return [joined(part).text for part in (self.caption, self.lines) if part]


def read_heading(body: Rect, size: float, labels: list[Label], others: list[Rect], *, slide: bool) -> Heading:
    """`others` are the bodies of the page's other charts."""
    ceiling = max(
        (o.bottom for o in others if overlap_x(o, body) > size and o.bottom < body.centre_y), default=-1e9
    )
    above = [x for x in labels if x.angle == 0 and x.rect.centre_y < body.top + size]
    clear = [x for x in above if x.rect.centre_y > ceiling]
    headlines = _headlines(body, size, clear)
    named = []
    if headlines:
        # What is under the figure may name it, but "up 4%" and "5-year CAGR" do not name the chart.
        under = [x for x in clear if x.rect.top > headlines[0].rect.bottom - size]
        named = [x for x in _title_lines(body, size, under, others) if not re.search(r"\d", x.text)]
        body = body._replace(top=headlines[-1].rect.top)
        clear = [x for x in clear if x.rect.bottom < body.top + size]
    lines = _title_lines(body, size, clear, others) + named
    if slide and not lines and (upper := _panel_over(body, size, clear, others)):
        return read_heading(upper, size, labels, [other for other in others if other != upper], slide=slide)
    if any(CAPTION.match(label.text) for label in lines):
        return Heading(lines)
    rest = without(above, lines)
    top = lines[0].rect.top if lines else body.top
    caption = _caption(body._replace(top=top), size, rest, others) or (
        _slide_title(size, rest, lines) if slide else []
    )
    return Heading(lines, caption or ([] if lines else _caption_under(body, size, labels)), headlines)


def _headlines(body: Rect, size: float, above: list[Label]) -> list[Label]:
    """The large figures over a chart, from the lowest. Each may have one short line under it."""
    own = [x for x in above if overlap_x(x.rect, body) > 0.5 * x.rect.width]
    found: list[Label] = []
    top, passed = body.top, 0
    for row in rows_of(own)[::-1]:
        line = joined(row)
        if top - line.rect.bottom > FIRST_GAP * max(size, row[-1].size) or passed > 1 or line.text[-1] == ".":
            break
        first = row[0]
        if first.figure and not first.is_year and first.size > HEADLINE * size:
            found.append(first)
            passed = 0
        else:
            passed += 1
        top = line.rect.top
    return found


def _panel_over(body: Rect, size: float, between: list[Label], others: list[Rect]) -> Rect | None:
    """In a grid of panels, a title heads its whole column."""
    column = [
        other
        for other in others
        if overlap_x(other, body) > 0.8 * max(other.width, body.width)
        if 0 < body.top - other.bottom < 1.5 * FAR_GAP * size
    ]
    parted = any(overlap_x(x.rect, body) > 0 and not x.figure for x in between)
    return None if parted else max(column, key=lambda other: other.bottom, default=None)


def _title_lines(body: Rect, size: float, above: list[Label], others: list[Rect]) -> list[Label]:
    beside = [other for other in others if overlap_y(other, body) > 0 and overlap_x(other, body) < size]
    own = [
        x
        for x in above
        if overlap_x(x.rect, body) > min(0.3 * x.rect.width, 0.3 * body.width)
        if all(
            overlap_x(x.rect, other) < overlap_x(x.rect, body) or x.rect.width > body.width
            for other in beside
        )
    ]
    own += _flush_left(body, size, without(above, own), own, beside)
    lines: list[Label] = []
    top = body.top
    for count, row in enumerate(rows_of(own)[::-1][:MAX_TITLE_LINES]):
        line = joined(row)
        if not lines and all(x.figure and not x.is_year and len(x.words) == 1 for x in row):
            continue  # Values that were not tied to a mark.
        gap = (top - line.rect.bottom) / max(size, line.size)
        shared = any(overlap_x(line.rect, other) > 2 * size for other in beside)
        first = FAR_GAP if _stands_out(line, body, size) else FIRST_GAP
        if gap > (LINE_GAP + 0.5 * (count == 1) if lines else first) or shared or NOTE.match(line.text):
            break
        if lines and not _continues_upwards(lines[0], line):
            break
        if sum(label.figure is not None and not label.is_year for label in row) > 1:
            break
        lines[:0] = row
        top = line.rect.top
        if CAPTION.match(line.text) or NUMBERED.match(line.text):
            return lines
    return _without_prose(lines, body)


def _flush_left(
    body: Rect, size: float, rest: list[Label], own: list[Label], beside: list[Rect]
) -> list[Label]:
    """Short lines at the margin of a column whose chart is indented: a title, or its unit or date."""
    margins = [x for x in own if x.bold and x.rect.left < body.left]
    return [
        x
        for x in rest
        if x.rect.left < body.left
        and not x.figure
        and all(overlap_x(x.rect, other) < -3 * size for other in beside)
        if (body.left - x.rect.left < INDENT * size and (x.bold or find_unit(x.text)))
        or any(
            abs(x.rect.left - y.rect.left) < 1 and 0 < x.rect.top - y.rect.top < 2 * y.size for y in margins
        )
    ]


def _stands_out(line: Label, body: Rect, size: float) -> bool:
    centred = abs(line.rect.centre_x - body.centre_x) < 3 * size
    in_line = centred or -3 * size < body.left - line.rect.left < INDENT * size
    prominent = line.bold or line.size > 1.1 * size or find_unit(line.text) is not None
    return prominent and in_line and line.rect.width < 1.3 * body.width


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
        if not line.bold and (sentence or (line.rect.width > 1.3 * body.width and len(line.words) > 12)):
            return lines[index + 1 :]
    return lines


def _caption(body: Rect, size: float, above: list[Label], others: list[Rect]) -> list[Label]:
    """The nearest "Figure 3" over a panel or its neighbours, with only panels in between."""
    span = bounds([body, *(other for other in others if overlap_y(other, body) > 0)])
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
        if any(NOTE.match(label.text) and overlap_x(label.rect, body) > 0 for label in row):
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
    if len(row) > 2 or not NUMBERED.match(row[0].text) or (len(row) == 2 and len(row[0].words) > 1):
        return False
    line = bounds(label.rect for label in row)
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
    largest = max((x for x in above if not x.figure), key=lambda label: label.size, default=None)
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
    span = bounds([body, *(other for other in others if overlap_y(other, body) > 0)])
    feet = [rect.bottom for rect in (body, *others) if overlap_x(rect, span) > 0]
    under = [x for x in labels if x.rect.top > body.bottom - size and overlap_x(x.rect, span) > 0]
    notes: list[Label] = []
    found = False
    for row in rows_of(under):
        own = [label for label in row if overlap_x(label.rect, body) > 0]
        line = joined(own if own and any(NOTE.match(label.text) for label in own) else row)
        gap = line.rect.top - notes[-1].rect.bottom if notes else float("inf")
        follows = gap < 1.3 * line.size and line.size < notes[0].size + 0.3
        near = min(abs(line.rect.top - foot) for foot in feet) < 9 * size
        if CAPTION.match(line.text) or len(notes) >= MAX_NOTE_LINES or not (follows or (near and not found)):
            break
        found = found or bool(NOTE.match(line.text))
        if not follows:
            notes = []
        if NOTE.match(line.text) or follows or (line.size < 1.1 * size and len(line.words) > 3):
            notes.append(line)
    text = " ".join(note.text for note in notes) if found else ""
    return tuple(part.strip() for part in re.split(r" (?=(?i:sources?|notes?):|\d/ )", text) if part)
