"""Pies and doughnuts: wedges round one centre, named by a legend or by the text beside each."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from clairfin.documents.charts.geometry import centre_x, centre_y, distance, grown, height, spot, union, width
from clairfin.documents.charts.ink import Ink, area_of
from clairfin.documents.charts.labels import Label, joined, label_of, rect_of
from clairfin.documents.charts.printed import rounding_of, value_of
from clairfin.documents.charts.series import rounded_to_error, status_of, title_period, unit_from
from clairfin.documents.charts.traces import Mark, Trace, style_of
from clairfin.documents.model import Point, Series
from clairfin.documents.pdf.page import XY, Page, Rect, Shape
from clairfin.finance.figures import parse_figure
from clairfin.finance.period_parser import period_of
from clairfin.finance.units import Unit

MIN_RADIUS = 15.0
ARC_ERROR = 0.3
"""In points, along the rim."""
WHOLE = 0.01
"""How far from a full circle the wedges may add up."""
LABEL_REACH = 2.1
"""In radii from the centre."""
TURN = 2 * math.pi


@dataclass(slots=True, eq=False)
class Wedge:
    shape: Shape
    centre: XY
    radius: float
    start: float
    sweep: float
    trace: Trace
    printed: Label | None = None

    def angle_to(self, rect: Rect) -> float:
        """How far round from the wedge's middle something lies."""
        angle = math.atan2(centre_y(rect) - self.centre[1], centre_x(rect) - self.centre[0])
        return abs((angle - self.start - self.sweep / 2 + math.pi) % TURN - math.pi)


@dataclass(slots=True, eq=False)
class Pie:
    wedges: list[Wedge]

    @property
    def area(self) -> Rect:
        return union(wedge.shape.rect for wedge in self.wedges)

    @property
    def traces(self) -> list[Trace]:
        return [wedge.trace for wedge in self.wedges]


def find_pies(ink: Ink) -> list[Pie]:
    patches = [
        p
        for p in ink.patches
        if p.fill is not None and max(width(p.rect), height(p.rect)) > 0.25 * MIN_RADIUS
    ]
    pies: list[Pie] = []
    tried: set[Shape] = set()
    for patch in patches:
        if (
            patch in tried
            or max(width(patch.rect), height(patch.rect)) < MIN_RADIUS
            or not (circle := _rim(patch))
        ):
            continue
        centre, radius = circle
        near = [p for p in patches if p not in tried and distance(p.rect, spot(*centre)) < radius]
        wedges = [w for p in near if (w := _wedge(p, centre, radius) or _pulled_out(p, centre, radius))]
        tried.update(wedge.shape for wedge in wedges)
        if len(wedges) > 1 and abs(sum(wedge.sweep for wedge in wedges) / TURN - 1) < WHOLE:
            pies.append(Pie(wedges))
    return pies


def _rim(patch: Shape) -> tuple[XY, float] | None:
    """The largest circle that a long run of the outline follows."""
    points = patch.points
    if not 6 <= len(points) <= 800:
        return None
    span = max(2, len(points) // 7)
    circles = []
    for index in range(0, len(points) - 2 * span, max(1, span // 2)):
        circle = _circle(points[index], points[index + span], points[index + 2 * span])
        if circle and MIN_RADIUS <= circle[1] < 20 * max(width(patch.rect), height(patch.rect)):
            on = [p for p in points if abs(math.dist(p, circle[0]) - circle[1]) < 0.1 + circle[1] / 1000]
            if (
                len(on) >= max(5, len(points) / 3)
                and max(math.dist(p, circle[0]) for p in points) < 1.01 * circle[1]
            ):
                circles.append(_circle(on[0], on[len(on) // 3], on[2 * len(on) // 3]) or circle)
    return max(circles, key=lambda circle: circle[1], default=None)


def _circle(a: XY, b: XY, c: XY) -> tuple[XY, float] | None:
    (bx, by), (cx, cy) = (b[0] - a[0], b[1] - a[1]), (c[0] - a[0], c[1] - a[1])
    twice = 2 * (bx * cy - by * cx)
    if abs(twice) < 1e-6:
        return None
    x = (cy * (bx * bx + by * by) - by * (cx * cx + cy * cy)) / twice
    y = (bx * (cx * cx + cy * cy) - cx * (bx * bx + by * by)) / twice
    return (a[0] + x, a[1] + y), math.hypot(x, y)


def _wedge(patch: Shape, centre: XY, radius: float) -> Wedge | None:
    """The patch as a sector of that circle or of its ring, if its area says that it is one."""
    reach = [math.dist(point, centre) for point in patch.points]
    if abs(max(reach) - radius) > 0.02 * radius + 0.3:
        return None
    hole = min(reach)
    if hole < 0.03 * radius + 0.3:
        centre, hole = patch.points[reach.index(hole)], 0.0
    angles = [
        math.atan2(y - centre[1], x - centre[0])
        for (x, y), far in zip(patch.points, reach, strict=True)
        if far > 0.97 * radius
    ]
    angles.sort()
    gap, start = max((after - before, after) for before, after in pairwise([*angles, angles[0] + TURN]))
    sweep = TURN - gap
    expected = sweep * (radius**2 - hole**2) / 2
    if hole > 0.95 * radius or abs(area_of(patch.points) - expected) > 0.06 * expected + 1:
        return None
    mark = Mark(centre_x(patch.rect), centre_y(patch.rect), patch.rect)
    return Wedge(patch, centre, radius, start, sweep, Trace("slice", style_of(patch), [mark]))


def _pulled_out(patch: Shape, centre: XY, radius: float) -> Wedge | None:
    tip = min(patch.points, key=lambda point: math.dist(point, centre))
    return _wedge(patch, tip, radius) if math.dist(tip, centre) < 0.6 * radius else None


def label_wedges(pie: Pie, labels: list[Label]) -> list[Label]:
    """Ties numbers that agree with the wedges' angles, then the names beside them. Gives the text used."""
    radius = pie.wedges[0].radius
    middle = spot(centre_x(pie.area), centre_y(pie.area))
    near = [
        x
        for x in labels
        if x.angle == 0 and distance(x.rect, middle) < LABEL_REACH * radius and x.size < radius / 2
    ]
    parts = [name_and_numbers(label) for label in near]
    numbers = [number for _, own in parts for number in own]
    _tie_numbers(pie, numbers)
    used = [wedge.printed for wedge in pie.wedges if wedge.printed]
    names = [name for name, _ in parts if name]
    unnamed = [wedge for wedge in pie.wedges if not wedge.trace.name]
    blocks = _blocks(names, used)
    costs = sorted(
        (
            (cost, index, at)
            for index, wedge in enumerate(unnamed)
            for at, block in enumerate(blocks)
            if (cost := _cost(wedge, block, pie)) is not None
        ),
    )
    taken: set[int] = set()
    for _, index, at in costs:
        if not unnamed[index].trace.name and at not in taken:
            unnamed[index].trace.name = blocks[at].text.strip(" ,;:(")
            taken.add(at)
    used += [blocks[at] for at in taken]
    return used + [x for x in numbers if any(distance(x.rect, other.rect) < x.size / 2 for other in used)]


def name_and_numbers(label: Label) -> tuple[Label | None, list[Label]]:
    """ "Banks, 12.8%" holds a name and a number."""
    if label.figure and not label.is_year:
        return None, [label]
    words, numbers = list(label.words), []
    for end in (-1, -1, 0):
        if len(words) > 1 and (end == -1 or words[0].text.endswith("%")):
            bare = re.sub(r"^\((.*)\)$|[,;]$", r"\1", words[end].text)
            number = Label(bare, rect_of(words[end]), [words[end]], parse_figure(bare))
            if number.figure and not number.is_year:
                numbers.append(number)
                words.pop(end)
    name = label_of(words)
    return (name if not name.figure or name.is_year else None), numbers + [name] * bool(
        name.figure and not name.is_year
    )


def _tie_numbers(pie: Pie, numbers: list[Label]) -> None:
    """Amounts are preferred to shares, which the angles give anyway. Amounts must share one total."""
    shares = [x for x in numbers if x.figure and x.figure.unit.scale == "percent"]
    amounts = [x for x in numbers if x not in shares and value_of(x) > 0]
    largest = max(pie.wedges, key=lambda wedge: wedge.sweep)
    totals = [
        value_of(x) * TURN / largest.sweep
        for x in amounts
        if largest.angle_to(x.rect) < largest.sweep / 2 + 0.2
    ]
    by_amount = max((_agreeing(pie, amounts, total) for total in totals), key=len, default={})
    tied = by_amount if len(by_amount) >= max(2, 0.7 * len(pie.wedges)) else _agreeing(pie, shares, 100)
    for wedge, label in tied.items():
        wedge.printed = label


def _agreeing(pie: Pie, numbers: list[Label], total: float) -> dict[Wedge, Label]:
    pairs = [
        (wedge.angle_to(label.rect), wedge, label)
        for wedge in pie.wedges
        for label in numbers
        if wedge.angle_to(label.rect) < wedge.sweep / 2 + 0.7
        if abs(value_of(label) - total * wedge.sweep / TURN)
        <= 1.2 * rounding_of(label) + total * _share_error(wedge) * 2
    ]
    tied: dict[Wedge, Label] = {}
    for _, wedge, label in sorted(pairs, key=lambda pair: pair[0]):
        if wedge not in tied and label not in tied.values():
            tied[wedge] = label
    return tied


def _share_error(wedge: Wedge) -> float:
    return 2 * ARC_ERROR / (TURN * wedge.radius)


def _blocks(names: list[Label], numbers: list[Label]) -> list[Label]:
    """Lines of one name are close, and aligned. A line that ends in its number ends the name."""
    blocks: list[Label] = []
    for label in sorted(names, key=lambda label: label.rect.top):
        for index, block in enumerate(blocks):
            last = block.words[-1]
            ended = any(
                abs(x.rect.bottom - last.bottom) < 1 and 0 <= x.rect.left - last.right < x.size
                for x in numbers
            )
            whole = union(
                [
                    label.rect,
                    *(
                        x.rect
                        for x in numbers
                        if distance(x.rect, label.rect) < x.size and abs(x.rect.top - label.rect.top) < 1
                    ),
                ]
            )
            aligned = (
                min(abs(centre_x(block.rect) - centre_x(whole)), abs(block.rect.left - whole.left))
                < 0.4 * label.size
            )
            if aligned and not ended and -0.3 < (label.rect.top - block.rect.bottom) / label.size < 0.4:
                blocks[index] = joined([block, label])
                break
        else:
            blocks.append(label)
    return blocks


def _cost(wedge: Wedge, name: Label, pie: Pie) -> float | None:
    """A name beside the wedge's number is its name. Otherwise it must stand over the wedge's middle."""
    if wedge.printed and (gap := distance(wedge.printed.rect, name.rect)) < 0.6 * name.size:
        return (gap + (name.rect.top > wedge.printed.rect.top + 1) * name.size) / name.size - 10
    x, y = wedge.centre
    angle = wedge.start + wedge.sweep / 2
    ray = [
        spot(x + far * wedge.radius * math.cos(angle), y + far * wedge.radius * math.sin(angle))
        for far in (0.6, 0.8, 1.1, 1.25, 1.4)
    ]
    gap = min(distance(place, name.rect) for place in ray)
    outside = distance(grown(pie.area, -1), name.rect)
    return (gap + outside / 10) / name.size if gap < 1.2 * name.size else None


def pie_series(page: Page, pie: Pie, titles: list[str]) -> list[Series]:
    """The printed amounts if there are any, and each wedge's share of the whole."""
    amounts, shares = [], []
    stated = Unit()
    for wedge in pie.wedges:
        name, label = wedge.trace.name, wedge.printed
        if not name:
            continue
        period = period_of([name]) or title_period(titles)
        status = status_of(period, name)
        if label and label.figure:
            point = Point(
                name, label.figure.value, page.place(label.rect), Decimal(0), label.text, period, status
            )
            total = sum(value_of(other.printed) for other in pie.wedges if other.printed)
            in_percent = abs(total - 100) < 1 and unit_from(titles, label.figure.unit).scale == "percent"
            if label.figure.unit.scale == "percent" or in_percent:
                shares.append(point)
                continue
            amounts.append(point)
            stated = label.figure.unit
        value, error = rounded_to_error(100 * wedge.sweep / TURN, 100 * _share_error(wedge))
        shares.append(Point(name, value, page.place(wedge.shape.rect), error, "", period, status))
    series = [
        Series("", "slice", unit_from(titles, stated), tuple(amounts)),
        Series("Share of total" if amounts else "", "slice", Unit("percent"), tuple(shares)),
    ]
    return [one for one in series if one.points]
