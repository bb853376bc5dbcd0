"""A pie that cannot be measured, being tilted or a picture, but whose labels name each share of it."""

from dataclasses import dataclass
from decimal import Decimal

from clairfin.documents.charts.geometry import centre_x, centre_y, distance, height, union, width
from clairfin.documents.charts.ink import Ink
from clairfin.documents.charts.labels import Label, joined
from clairfin.documents.charts.pies import name_and_numbers
from clairfin.documents.charts.printed import rounding_of, value_of
from clairfin.documents.charts.series import status_of, title_period
from clairfin.documents.model import Point, Series
from clairfin.documents.pdf.page import Page, Rect
from clairfin.finance.units import Unit

MIN_SHARES = 3
MIN_SIDE = 40.0
REACHES = (0.2, 0.3, 0.45, 0.7)
"""How far its labels may be from a pie, as shares of its width. The least that takes them all in is used."""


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
                name.text.strip(" ,;:"),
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
    if not parts or sum(word.text.endswith("%") for word in page.words) < MIN_SHARES:
        return []
    clumps: list[Rect] = []
    for part in [part for part in parts if width(part) < 0.9 * page.width][:200]:
        touching = [clump for clump in clumps if distance(clump, part) < 2]
        clumps = [*(clump for clump in clumps if clump not in touching), union([part, *touching])]
    return [clump for clump in clumps if min(width(clump), height(clump)) > MIN_SIDE]


def labelled_pie(area: Rect, labels: list[Label]) -> LabelledPie | None:
    level = [label for label in labels if label.angle == 0]
    return next(filter(None, (_pie_within(area, level, reach * width(area)) for reach in REACHES)), None)


def _pie_within(area: Rect, labels: list[Label], reach: float) -> LabelledPie | None:
    """The shares must stand all round the pie, each must have a name, and they must add up to 100."""
    near = [x for x in labels if distance(x.rect, area) < reach + 4 * x.size]
    shares = []
    for index, label in enumerate(near):
        name, numbers = name_and_numbers(label)
        share = next((x for x in numbers if x.figure and x.figure.unit.scale == "percent"), None)
        if share and distance(label.rect, area) < reach:
            lines = [*_lines_over(label, near[:index]), *filter(None, [name])]
            if not lines:
                return None
            shares.append((joined(lines), share))
    total, slack = sum(value_of(x) for _, x in shares), sum(rounding_of(x) for _, x in shares)
    sides = {(centre_x(x.rect) > centre_x(area), centre_y(x.rect) > centre_y(area)) for _, x in shares}
    columns = {round(x.rect.right / 3) for _, x in shares}
    whole = len(shares) >= MIN_SHARES and abs(total - 100) <= min(slack, 2) + 0.05
    return LabelledPie(area, shares) if whole and min(len(sides), len(columns)) >= MIN_SHARES else None


def _lines_over(label: Label, before: list[Label]) -> list[Label]:
    """The lines of a name, which are centred over its share and were drawn before it."""
    lines = [label]
    for line in reversed(before):
        below = lines[0]
        centred = abs(centre_x(line.rect) - centre_x(label.rect)) < 0.6 * label.size
        if centred and -0.4 < (below.rect.top - line.rect.bottom) / label.size < 0.5:
            if line.text.endswith("%") or abs(line.size - label.size) > 0.2 * label.size:
                break
            lines.insert(0, line)
    return lines[:-1]
