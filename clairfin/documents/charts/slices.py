"""Gives each wedge of a pie its printed number and its name, and makes the pie's series."""

import math
from decimal import Decimal
from itertools import accumulate

from clairfin.documents.charts.data_labels import rounding_of, value_of
from clairfin.documents.charts.lettering import Label, without
from clairfin.documents.charts.pies import TURN, Pie, Wedge
from clairfin.documents.charts.series_points import rounded_to_error, status_of, title_period, unit_from
from clairfin.documents.charts.slice_labels import (
    bare_names,
    is_rough,
    is_share,
    lines_of,
    name_and_numbers,
    name_text,
    names_of,
)
from clairfin.documents.model import Point, Series
from clairfin.documents.pdf.clustering import cheapest_pairs
from clairfin.documents.pdf.geometry import Rect, distance, grown, spot
from clairfin.documents.pdf.page import Page
from clairfin.finance.period_parser import period_of
from clairfin.finance.units import Unit

ARC_ERROR = 0.3
"""In points, along the rim."""
LABEL_REACH = 1.1
"""In radii from the pie's bounds."""
LEADER_REACH = 4.0
"""In radii. How far to the side a leader or a legend may set a label."""
KEY_REACH = 22
"""In ems. The widest gap between a legend's name and the number in its row."""
MOST = 0.7
ROUGH = 0.04
"""How far from its wedge a share printed as "~ 20%" may be."""
ASIDE = 0.7
"""In radians. How far past its wedge's edge a label may be pushed by its neighbours."""

Places = dict[tuple[Wedge, Label], float]
"""The numbers that each wedge may take, and how far-fetched each is."""


def label_wedges(pie: Pie, labels: list[Label], keys: list[Label], others: list[Rect]) -> list[Label]:
    """Gives the text used. `keys` are the names in its legend, and `others` the page's other charts."""
    radius, area = pie.wedges[0].radius, pie.area
    room = grown(area, LEADER_REACH * radius, LABEL_REACH * radius)
    near = [
        x
        for x in labels
        if distance(x.rect, room) == 0 and x.size < radius / 1.5
        if all(distance(x.rect, area) < 2 * distance(x.rect, other) for other in others)
    ]
    lines = lines_of(near)
    numbers = [number for line in lines for number in line.numbers]
    rows = _legend_rows(pie, keys, numbers)
    tied = _tied(pie, _places(pie, numbers, rows, names_of(lines, numbers)))
    names = names_of(lines, list(tied.values()))
    used = list(tied.values())
    for wedge, number in tied.items():
        wedge.printed = number
        if not wedge.trace.name and number in names:
            wedge.trace.name = name_text(names[number])
            used.append(names[number])
    _drop_numbers_from_names(pie, keys)
    pie.groups = names_of(lines, [x for x in without(numbers, used) if _is_subtotal(pie, x)])
    used += [*pie.groups, *pie.groups.values()]
    spare = [line for line in lines if line.name and without([line.name], used)]
    used += _name_by_place(pie, bare_names(spare))
    # Text that names only a wedge or two is more likely a title or a paragraph that passes close by.
    if not keys and sum(bool(wedge.trace.name) for wedge in pie.wedges) < max(2, len(pie.wedges) / 2):
        for wedge in pie.wedges:
            wedge.trace.name = ""
        return []
    # The label of a wedge too thin to be found is no title.
    loose = [x for x in numbers if is_share(x) and distance(x.rect, area) < radius / 2]
    used += names_of(lines, loose).values()
    return used + [x for x in numbers if any(distance(x.rect, other.rect) < x.size / 2 for other in used)]


def _is_subtotal(pie: Pie, number: Label) -> bool:
    """A share in a doughnut's hole that neighbouring wedges add up to."""
    wedges = sorted(pie.wedges, key=lambda wedge: wedge.start % TURN)
    if not is_share(number) or distance(number.rect, spot(*wedges[0].centre)) > wedges[0].radius / 3:
        return False
    shares = [100 * wedge.sweep / TURN for wedge in wedges]
    sums = [total for at in range(len(shares)) for total in list(accumulate(shares[at:] + shares[:at]))[1:-1]]
    slack = rounding_of(number) + 200 * _share_error(wedges[0])
    return any(abs(total - value_of(number)) <= slack for total in sums)


def _key_of(wedge: Wedge, keys: list[Label]) -> Label | None:
    return next((key for key in keys if wedge.trace.name and wedge.trace.name.endswith(key.text)), None)


def _legend_rows(pie: Pie, keys: list[Label], numbers: list[Label]) -> Places:
    """A legend may print each value in its name, or in a column after the names."""
    rows: Places = {}
    for wedge in pie.wedges:
        if key := _key_of(wedge, keys):
            after = [
                x
                for x in numbers
                if key.rect.top < x.rect.centre_y < key.rect.bottom and distance(x.rect, pie.area) > 0
                if 0 < x.rect.left - key.rect.right < KEY_REACH * key.size
            ]
            rows |= {
                (wedge, x): 1 + distance(x.rect, key.rect) / 100 for x in name_and_numbers(key)[1] + after
            }
    return rows


def _drop_numbers_from_names(pie: Pie, keys: list[Label]) -> None:
    for wedge in pie.wedges:
        key = _key_of(wedge, keys)
        if (
            key
            and wedge.printed
            and wedge.printed.words[0] in key.words
            and (name := name_and_numbers(key)[0])
        ):
            wedge.trace.name = name_text(name)


def _places(pie: Pie, numbers: list[Label], rows: Places, names: dict[Label, Label]) -> Places:
    """A number is by its wedge, or in its legend's row. One with a name of its own may be anywhere."""
    places: Places = {}
    for wedge in pie.wedges:
        for number in numbers:
            angle = wedge.angle_to(number.rect)
            close = distance(number.rect, pie.area) < LABEL_REACH * wedge.radius
            if close and angle < wedge.sweep / 2 + ASIDE:
                places[wedge, number] = angle / TURN
            elif number in names and not wedge.trace.name:
                places[wedge, number] = 2 + angle / TURN
    return places | rows


def _tied(pie: Pie, places: Places) -> dict[Wedge, Label]:
    """Amounts are preferred to shares, which the angles give anyway. Amounts must share one total."""
    shares = {pair: cost for pair, cost in places.items() if is_share(pair[1])}
    amounts = {pair: cost for pair, cost in places.items() if pair not in shares and value_of(pair[1]) > 0}
    largest = max(pie.wedges, key=lambda wedge: wedge.sweep)
    totals = [value_of(x) * TURN / largest.sweep for wedge, x in amounts if wedge is largest]
    enough = max(2, MOST * len(pie.wedges))
    by_amount = max((_agreeing(amounts, total) for total in totals), key=len, default={})
    if len(by_amount) >= enough:
        return by_amount
    if len(by_share := _agreeing(shares, 100)) == len(pie.wedges):
        return by_share
    beside = {pair: cost for pair, cost in shares.items() if cost < 2}
    return _by_eye(pie, beside) or (by_share if len(by_share) >= enough else _agreeing(beside, 100))


def _agreeing(places: Places, total: float) -> dict[Wedge, Label]:
    return cheapest_pairs(
        {
            (wedge, label): cost
            for (wedge, label), cost in places.items()
            if abs(value_of(label) - total * wedge.sweep / TURN)
            <= 1.2 * rounding_of(label) + total * (_share_error(wedge) * 2 + ROUGH * is_rough(label))
        }
    )


def _by_eye(pie: Pie, shares: Places) -> dict[Wedge, Label]:
    """A pie that is not drawn to its labels is read by them if they make a whole, in the wedges' order."""
    tied = cheapest_pairs(shares)
    values = [value_of(tied[wedge]) for wedge in sorted(tied, key=lambda wedge: wedge.sweep)]
    whole = abs(sum(values) - 100) <= sum(map(rounding_of, tied.values())) + 0.01
    return tied if whole and len(tied) == len(pie.wedges) and values == sorted(values) else {}


def _share_error(wedge: Wedge) -> float:
    return 2 * ARC_ERROR / (TURN * wedge.radius)


def _name_by_place(pie: Pie, names: list[Label]) -> list[Label]:
    """A name that is not printed with a number must stand over its wedge's middle."""
    unnamed = [wedge for wedge in pie.wedges if not wedge.trace.name]
    tied = cheapest_pairs(
        {(wedge, x): cost for wedge in unnamed for x in names if (cost := _cost(wedge, x, pie)) is not None}
    )
    for wedge, name in tied.items():
        wedge.trace.name = name_text(name)
    return list(tied.values())


def _cost(wedge: Wedge, name: Label, pie: Pie) -> float | None:
    x, y = wedge.centre
    angle = wedge.start + wedge.sweep / 2
    ray = [
        spot(x + far * wedge.radius * math.cos(angle), y + far * wedge.radius * math.sin(angle))
        for far in (0.6, 0.8, 1.1, 1.25, 1.4)
    ]
    gap = min(distance(place, name.rect) for place in ray)
    outside = distance(grown(pie.area, -1), name.rect)
    central = distance(spot(x, y), name.rect) == 0
    return (gap + outside / 10) / name.size if gap < 1.2 * name.size and not central else None


def share_points(page: Page, names: dict[Label, Label], titles: list[str]) -> list[Point]:
    period = title_period(titles)
    return [
        Point(
            name_text(name), x.figure.value, page.place(x.rect), Decimal(0), x.text, period, status_of(period)
        )
        for x, name in names.items()
        if x.figure
    ]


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
    shares += share_points(page, pie.groups, titles)
    series = [
        Series("", "slice", unit_from(titles, stated), tuple(amounts)),
        Series("Share of total" if amounts else "", "slice", Unit("percent"), tuple(shares)),
    ]
    return [one for one in series if one.points]
