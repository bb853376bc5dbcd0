"""Value axes: a column of evenly stepped numbers, calibrated on the ticks and gridlines beside it."""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from clairfin.documents.charts.lettering import Label
from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import Rect, Rule, bounds, straight_fit
from clairfin.finance.figures import Figure, parse_figure
from clairfin.finance.notation import EITHER_WAY
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS, Unit

MIN_TICKS = 3
DRAWING_ERROR = 0.15
"""In points. Programs round their coordinates by about this much."""
PIXEL = 0.75
"""In points. Programs made for screens move their gridlines to whole pixels."""
ON_GUIDE = 0.7
"""In points. How far a tick may be from where the labels put it."""
LABEL_ERROR = 0.25
"""In ems. How far a label's centre may be from its value, where no line says."""
DIGIT_LIFT = 0.06
"""In ems. The centre of a digit is this far above the centre of a word's box."""
MAX_PITCH = 30
"""In ems."""
_ALIGNMENTS: tuple[Callable[[Label], float], ...] = (
    lambda label: label.rect.right,
    lambda label: label.rect.left,
    lambda label: label.rect.centre_x,
)


@dataclass(eq=False)
class Axis:
    """`place = slope * value + intercept`, with the value's logarithm on a log axis."""

    ticks: list[Label]
    """From top to bottom."""
    values: list[float]
    unit: Unit
    log: bool
    slope: float
    intercept: float
    error: float
    """In points."""
    titles: list[Label] = field(default_factory=list)
    factor: float = 1.0
    """A multiplier printed at the axis's end, such as 1e6."""
    uneven: list[Label] = field(default_factory=list)
    """More ticks in the same column whose numbers break the scale, as badly rounded ones do."""

    @cached_property
    def rect(self) -> Rect:
        return bounds(tick.rect for tick in self.ticks)

    @property
    def size(self) -> float:
        return self.ticks[0].size

    @property
    def places(self) -> list[float]:
        return [self.place_of(value) for value in self.values]

    @property
    def pitch(self) -> float:
        return max(after - before for before, after in pairwise(self.places))

    def place_of(self, value: float) -> float:
        return self.slope * (math.log10(value) if self.log else value) + self.intercept

    def value_at(self, place: float) -> float:
        value = (place - self.intercept) / self.slope
        return self.factor * (10**value if self.log else value)

    def error_at(self, place: float) -> float:
        if not self.log:
            return abs(self.factor * self.error / self.slope)
        return max(abs(self.value_at(place + way * self.error) - self.value_at(place)) for way in (-1, 1))

    def calibrate(self, guides: list[float]) -> None:
        """Moves the scale from its labels to the lines that they name. Labels may sit above their lines."""
        places, size = self.places, self.size
        shifts = {
            round(guide - place, 1)
            for place in places
            for guide in guides
            if -0.55 * size <= guide - place <= min(size, 0.6 * self.pitch)
        }
        best: list[tuple[float, float]] = []
        for shift in sorted(shifts, key=abs):
            pairs = []
            for value, place in zip(self.values, places, strict=True):
                guide = min(guides, key=lambda guide: abs(guide - place - shift))
                if abs(guide - place - shift) <= ON_GUIDE:
                    pairs.append((math.log10(value) if self.log else value, guide))
            if len(pairs) > len(best) and (len(pairs) > 1 or abs(shift) <= 0.4 * size):
                best = pairs
        if len(best) > 1 and best[-1][1] - best[0][1] >= (places[-1] - places[0]) / 2 - 1:
            self.slope, self.intercept, miss = straight_fit(best)
            on_pixels = all(abs(math.remainder(b - a, PIXEL)) < 0.02 for (_, a), (_, b) in pairwise(best))
            self.error = DRAWING_ERROR + miss + on_pixels * PIXEL / 2
        elif best:
            self.intercept = best[0][1] - self.slope * best[0][0]
            self.error += 2 * DRAWING_ERROR - LABEL_ERROR * size


def find_axes(labels: list[Label], rules: list[Rule], sideways: bool) -> list[Axis]:
    """Every column of numbers that could be an axis, longest first. No label is in two."""
    ticks = sorted(rules)
    numbers = [label for label in labels if label.figure or label.text in ("-", "–")]
    found = []
    for edge in _ALIGNMENTS:
        for column in clusters(numbers, edge, 1.2):
            for alike in clusters(column, lambda label: label.size, 0.3) if len(column) > 1 else ():
                alike.sort(key=lambda label: label.rect.centre_y)
                found += _axes_in(alike, sideways) + _ticked_pairs(alike, ticks, sideways)
    axes: list[Axis] = []
    taken: set[Label] = set()
    for axis in sorted(found, key=lambda axis: -len(axis.ticks)):
        if taken.isdisjoint(axis.ticks):
            axes.append(axis)
            taken.update(axis.ticks, axis.uneven)
    return axes


def _axes_in(column: list[Label], sideways: bool) -> list[Axis]:
    axes = []
    start = 0
    while start <= len(column) - MIN_TICKS:
        run = _evenly_spaced(column, start)
        axis = None
        if len(run) >= MIN_TICKS and _axis_of(run[:MIN_TICKS], sideways):
            fits = (_axis_of(run[:count], sideways) for count in range(len(run), MIN_TICKS - 1, -1))
            axis = next(filter(None, fits))
        if axis and not _are_years(axis.ticks, sideways):
            axes.append(axis)
            values = [float(label.figure.value) for label in run if label.figure]
            if len(run) > len(axis.ticks) + 1 and all(after < before for before, after in pairwise(values)):
                axis.uneven = run[len(axis.ticks) :]
        start = column.index((axis.uneven or axis.ticks)[-1]) + 1 if axis else start + 1
    return axes


def _ticked_pairs(column: list[Label], rules: list[Rule], sideways: bool) -> list[Axis]:
    """Any two numbers fit a line, so two make an axis only if they are round and each has its tick."""
    ticked = [
        label
        for label in column
        if label.figure and len(str(abs(label.figure.value)).replace(".", "").strip("0")) <= 2
        if any(
            min(abs(start - label.rect.right), abs(label.rect.left - end)) < label.size
            for _, start, end in _level_with(label, rules)
        )
    ]
    pairs = [
        [upper, lower]
        for upper, lower in pairwise(ticked)
        if 2 < (lower.rect.top - upper.rect.top) / upper.size < MAX_PITCH
    ]
    return [
        axis
        for pair in pairs
        if not _are_years(pair, sideways=True) and (axis := _axis_of(pair, sideways)) and axis.slope < 0
    ]


def _level_with(label: Label, rules: list[Rule]) -> list[Rule]:
    """`rules` are sorted."""
    first, last = (bisect(rules, (label.rect.centre_y + way * 0.3 * label.size,)) for way in (-1, 1))
    return rules[first:last]


def _are_years(ticks: list[Label], sideways: bool) -> bool:
    """Years run along the foot of a chart in steps of up to ten, but down its side only one by one."""
    return all(tick.is_year for tick in ticks) and abs(int(ticks[0].text) - int(ticks[1].text)) <= (
        10 if sideways else 4
    )


def _evenly_spaced(column: list[Label], start: int) -> list[Label]:
    """Labels at the pitch of the first two. A stray number between two ticks is passed over."""
    run = column[start : start + 2]
    size = run[0].size
    pitch = run[1].rect.centre_y - run[0].rect.centre_y
    if not 0.6 * size < pitch < MAX_PITCH * size:
        return []
    for label in column[start + 2 :]:
        miss = label.rect.centre_y - run[-1].rect.centre_y - pitch
        if abs(miss) <= max(1.0, 0.2 * size):
            run.append(label)
        elif miss > 0:
            break
    return run


def _axis_of(ticks: list[Label], sideways: bool) -> Axis | None:
    for decimal_comma in (False, True) if any(EITHER_WAY.search(tick.text) for tick in ticks) else (False,):
        figures = [parse_figure(t.text, decimal_comma=True) if decimal_comma else t.figure for t in ticks]
        if any(figure is None and len(tick.text) > 1 for figure, tick in zip(figures, ticks, strict=True)):
            continue
        values, unit = _in_one_unit(figures)
        steps = [after - before for before, after in pairwise(values)]
        if min(steps) <= 0 <= max(steps):
            continue
        ratios = [math.log10(after / before) for before, after in pairwise(values) if min(values) > 0]
        linear = _is_even(steps, _rounding(figures))
        if linear or (ratios and abs(ratios[0]) > 0.29 and _is_even(ratios, 0)):
            lift = 0 if sideways else DIGIT_LIFT * ticks[0].size
            pairs = [
                (value if linear else math.log10(value), tick.rect.centre_y - lift)
                for value, tick in zip(values, ticks, strict=True)
            ]
            slope, intercept, miss = straight_fit(pairs)
            if miss <= max(1.0, 0.2 * ticks[0].size):
                error = miss + LABEL_ERROR * ticks[0].size
                return Axis(ticks, values, unit, not linear, slope, intercept, error)
    return None


def _rounding(figures: list[Figure | None]) -> float:
    """Ticks 2.5 apart may be printed as 3, 5, 8."""
    return min((10.0 ** int(figure.value.as_tuple().exponent) for figure in figures if figure), default=0)


def _is_even(steps: list[float], rounding: float) -> bool:
    least = min(map(abs, steps))
    slack = rounding if least >= 10 * rounding else 0
    return least > 0 and max(steps) - min(steps) <= slack + 1e-6 * least


def _in_one_unit(figures: list[Figure | None]) -> tuple[list[float], Unit]:
    """A dash is zero. Ticks such as 500K and 1M take the larger scale; a sign on one tick serves for all."""
    units = [figure.unit for figure in figures if figure]
    values = [float(figure.value) if figure else 0.0 for figure in figures]
    if all(values) and units.count(units[0]) == len(units):
        return values, units[0]
    scale = max((unit.scale for unit in units if unit.scale), key=SCALE_FACTORS.__getitem__, default="")
    if scale not in RATE_SCALES and sum(bool(unit.scale) for unit in units) > 1:
        values = [
            value * float(SCALE_FACTORS[figure.unit.scale] / SCALE_FACTORS[scale]) if figure else 0.0
            for value, figure in zip(values, figures, strict=True)
        ]
    if 0 in values[1:-1] and min(values) == 0:
        # Some publishers print no sign on the ticks below zero.
        zero = values.index(0)
        values[zero:] = [-value for value in values[zero:]]
    currency = next((unit.currency for unit in units if unit.currency), "")
    return values, Unit(scale, currency, next((unit.measure for unit in units if unit.measure), ""))
