"""A pie that cannot be measured, being tilted or a picture, but whose labels name each share of it."""

from dataclasses import dataclass

from clairfin.documents.charts.data_labels import rounding_of, value_of
from clairfin.documents.charts.ink import Ink
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.slice_labels import is_share, lines_of, names_of
from clairfin.documents.pdf.geometry import Rect, distance, grown, holds_centre, with_merged
from clairfin.documents.pdf.page import Page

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
    names: dict[Label, Label]
    """Each percentage's name."""

    @property
    def labels(self) -> list[Label]:
        return [*self.names.values(), *self.names]


def possible_pies(page: Page, ink: Ink) -> list[Rect]:
    """Pictures and clumps of filled shapes, on a page with enough percentages to label one."""
    parts = page.pictures + [
        p.rect for p in ink.patches if p.fill is not None and p.rect.width > MIN_SIDE / 3
    ]
    if not parts or sum("%" in word.text for word in page.words) < MIN_SHARES:
        return []
    clumps: list[Rect] = []
    for part in [part for part in parts if part.width < 0.9 * page.width][:200]:
        clumps = with_merged(clumps, part, 2)
    return [clump for clump in clumps if min(clump.width, clump.height) > MIN_SIDE]


def labelled_pie(area: Rect, labels: list[Label], others: list[Rect]) -> LabelledPie | None:
    """The nearest shares that add up to 100. They must stand all round the pie, and each must have a name."""
    reach = REACH * min(area.width, area.height)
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
    hole = grown(area, -HOLE * area.width, -HOLE * area.height)
    shares = _whole(nearest) or _whole([x for x in nearest if not holds_centre(hole, x.rect)])
    names = names_of(lines, shares)
    sides = {(x.rect.centre_x > area.centre_x, x.rect.centre_y > area.centre_y) for x in shares}
    columns = {round(x.rect.right / 3) for x in shares}
    if len(names) < len(shares) or min(len(sides), len(columns)) < MIN_SHARES:
        return None
    return LabelledPie(area, names)


def keyed_pie(area: Rect, labels: list[Label]) -> LabelledPie | None:
    """A round picture beside a legend that has a share in each row. The shares must add up to 100."""
    if abs(area.width - area.height) > ROUND * area.width:
        return None
    room = grown(area, KEY_REACH * area.width, area.height / 8)
    lines = lines_of([x for x in labels if holds_centre(room, x.rect) and distance(x.rect, area) > 0])
    keys = {line.numbers[0]: line.name for line in lines if line.name and len(line.numbers) == 1}
    over = area._replace(top=area.top - area.height / 3, bottom=area.top)
    stated = all(map(is_share, keys)) or any("%" in x.text and holds_centre(over, x.rect) for x in labels)
    return LabelledPie(area, keys) if stated and len(_whole(list(keys))) == len(keys) > 0 else None


def _whole(shares: list[Label]) -> list[Label]:
    for count in range(len(shares), MIN_SHARES - 1, -1):
        total, slack = sum(map(value_of, shares[:count])), sum(map(rounding_of, shares[:count]))
        if abs(total - 100) <= min(slack, 2) + 0.05:
            return shares[:count]
    return []
