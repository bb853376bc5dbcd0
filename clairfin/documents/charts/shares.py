"""A pie that cannot be measured, being tilted or a picture, but whose labels name each share of it."""

from dataclasses import dataclass
from decimal import Decimal

from clairfin.documents.charts.geometry import centre_x, centre_y, distance, grown, height, union, width
from clairfin.documents.charts.ink import SMALL_MARK, Ink
from clairfin.documents.charts.labels import Label
from clairfin.documents.charts.legends import SWATCH_GAP
from clairfin.documents.charts.printed import rounding_of, value_of
from clairfin.documents.charts.series import status_of, title_period
from clairfin.documents.charts.slice_labels import Line, is_share, lines_of, name_text, names_of
from clairfin.documents.model import Point, Series
from clairfin.documents.pdf.page import Page, Rect, holds_centre
from clairfin.finance.units import Unit

MIN_SHARES = 3
MIN_SIDE = 40.0
REACH = 1.2
"""How far its labels may be from a pie, as a share of its width."""
KEY_REACH = 2.0
ROUND = 0.1
HOLE = 0.22
"""The hole of a doughnut starts this share of its width inside it."""


@dataclass(frozen=True, slots=True)
class LabelledPie:
    area: Rect
    shares: list[tuple[Label, Label]]
    """Each name with its percentage."""

    @property
    def labels(self) -> list[Label]:
        return [label for share in self.shares for label in share]

    def series(self, page: Page, titles: list[str]) -> Series:
        period = title_period(titles)
        points = [
            Point(
                name_text(name),
                share.figure.value,
                page.place(share.rect),
                Decimal(0),
                share.text,
                period,
                status_of(period),
            )
            for name, share in self.shares
            if share.figure
        ]
        return Series("", "slice", Unit("percent"), tuple(points))


def possible_pies(page: Page, ink: Ink) -> list[Rect]:
    """Pictures and clumps of filled shapes, on a page with enough percentages to label one."""
    parts = page.pictures + [
        p.rect for p in ink.patches if p.fill is not None and width(p.rect) > MIN_SIDE / 3
    ]
    if not parts or sum("%" in word.text for word in page.words) < MIN_SHARES:
        return []
    clumps: list[Rect] = []
    for part in [part for part in parts if width(part) < 0.9 * page.width][:200]:
        touching = [clump for clump in clumps if distance(clump, part) < 2]
        clumps = [*(clump for clump in clumps if clump not in touching), union([part, *touching])]
    return [clump for clump in clumps if min(width(clump), height(clump)) > MIN_SIDE]


def labelled_pie(area: Rect, labels: list[Label], others: list[Rect]) -> LabelledPie | None:
    """The nearest shares that add up to 100. They must stand all round the pie, and each must have a name."""
    reach = REACH * min(width(area), height(area))
    lines = lines_of([x for x in labels if distance(x.rect, area) < reach + 4 * x.size])
    gaps = {
        share: gap
        for line in lines
        for share in filter(is_share, line.numbers)
        if (gap := distance(line.rect, area)) < reach
        if all(gap <= distance(line.rect, other) for other in others)
    }
    nearest = sorted(gaps, key=gaps.__getitem__)
    # The hole of a doughnut may hold a subtotal.
    hole = grown(area, -HOLE * width(area), -HOLE * height(area))
    shares = _whole(nearest) or _whole([x for x in nearest if not holds_centre(hole, x.rect)])
    names = names_of(lines, shares)
    sides = {(centre_x(x.rect) > centre_x(area), centre_y(x.rect) > centre_y(area)) for x in shares}
    columns = {round(x.rect.right / 3) for x in shares}
    if len(names) < len(shares) or min(len(sides), len(columns)) < MIN_SHARES:
        return None
    return LabelledPie(area, [(name, share) for share, name in names.items()])


def keyed_pie(area: Rect, labels: list[Label], page: Page) -> LabelledPie | None:
    """A round picture beside a legend whose every row has a swatch and a share, which add up to 100."""
    if abs(width(area) - height(area)) > ROUND * width(area):
        return None
    room = grown(area, KEY_REACH * width(area), height(area) / 2)
    near = [x for x in labels if holds_centre(room, x.rect)]
    lines = [x for x in lines_of(near) if x.name and len(x.numbers) == 1 and distance(x.rect, area) > 0]
    swatches = [
        rect
        for rect in (*page.pictures, *(shape.rect for shape in page.shapes if shape.closed))
        if holds_centre(room, rect) and max(width(rect), height(rect)) < SMALL_MARK
    ]
    keyed = [line for line in lines if any(_is_swatch_of(line, rect) for rect in swatches)]
    shares = [line.numbers[0] for line in keyed]
    stated = any("%" in x.text and x.rect.top < area.top for x in near) or all(map(is_share, shares))
    if not stated or not len(_whole(shares)) == len(shares) > 0:
        return None
    return LabelledPie(area, [(line.name, line.numbers[0]) for line in keyed if line.name])


def _is_swatch_of(line: Line, rect: Rect) -> bool:
    level = line.rect.top < centre_y(rect) < line.rect.bottom
    return level and 0 < line.rect.left - rect.right < SWATCH_GAP * line.size


def _whole(shares: list[Label]) -> list[Label]:
    for count in range(len(shares), MIN_SHARES - 1, -1):
        total, slack = sum(map(value_of, shares[:count])), sum(map(rounding_of, shares[:count]))
        if abs(total - 100) <= min(slack, 2) + 0.05:
            return shares[:count]
    return []
