"""The labels of a category axis: level, wrapped, staggered, slanted, upright or on two levels."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mean

from clairfin.documents.charts.lettering import Label, joined, label_of, rows_of
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.clustering import clusters, grouped
from clairfin.documents.pdf.geometry import bounds, nearest_to, pitch_of

REACH = 2.6
"""In ems. The widest gap between a plot and its category labels."""
WRAP_GAP = 0.55
"""In ems. The widest gap between two lines of one label."""
GROUP_GAP = 1.4
MAX_LINES = 5
_NOTE = re.compile(r"(?:sources?|notes?)\b", re.IGNORECASE)
_PART_OF_YEAR = re.compile(r"[QH][1-4]|[1-4][QH]|[A-Z][a-z]{2}\.?|[A-Z]|I{1,3}|IV|\d\d?")
_YEARLIKE = re.compile(r"(?:FY ?)?['’]?\d{2}(?:\d\d)?(?:[-/–]\d{2,4})?")


@dataclass(slots=True, eq=False)
class Category:
    x: float
    label: Label
    group: str = ""
    """The label of the outer level that spans it, such as a year under four quarters."""


@dataclass(slots=True)
class CategoryAxis:
    categories: list[Category] = field(default_factory=list)
    groups: list[Label] = field(default_factory=list)

    @property
    def labels(self) -> list[Label]:
        return [category.label for category in self.categories] + self.groups


def read_categories(plot: Plot, labels: list[Label]) -> CategoryAxis:
    """Labels are under the plot, or under its zero line. They are given as they lie on the page."""
    rect, size = plot.rect, plot.size
    wide = [x for x in labels if x.rect.right > rect.left - size and x.rect.left < rect.right + size]
    reach = REACH if plot.axes else 2.5 * REACH
    found = _under(plot, wide, rect.bottom, reach)
    if not found.categories and plot.axes:
        # With no frame, the plot's foot may be up to a tick's step below its last gridline.
        lower = _under(plot, wide, rect.bottom, reach + plot.axes[0].pitch / size)
        found = lower if len(lower.categories) == len(slots_of(plot)) > 2 else found
    for zero in [axis.place_of(0) for axis in plot.axes if not axis.log] or [plot.baseline or rect.bottom]:
        if rect.top - 1 < zero < rect.bottom - size:
            inside = _under(plot, [x for x in wide if not x.figure or x.is_year], zero, 1.3)
            if len(inside.categories) > max(2, len(found.categories)) - (not found.categories):
                found = inside
        if not found.categories and abs(zero - rect.top) < 1:
            over = rows_of(
                x for x in wide if 0 < rect.top - x.rect.centre_y < REACH * size and _within(plot, x)
            )
            found = _level(over[-1:]) if over and len(over[-1]) == len(slots_of(plot)) > 1 else found
    texts = [category.label.text for category in found.categories]
    if len(set(texts)) < len(texts) and not found.groups:
        # Labels that repeat may be told apart by headings along the top of the plot.
        top = rows_of(x for x in wide if abs(x.rect.centre_y - rect.top) < 2 * size and not x.figure)
        for row in top:
            _tie_groups(found, row, _centred_runs(found.categories, row, 0.6) if len(row) > 1 else [])
    return found


def slots_of(plot: Plot) -> list[float]:
    """The centre of each group of bars, or else the points of the longest line."""
    bars = [trace for trace in plot.traces if trace.kind == "bar"]
    traces = bars or plot.traces
    if not traces:
        return []
    longest = [mark.x for mark in max(traces, key=lambda trace: len(trace.marks)).marks]
    offsets = [t.marks[0].x - longest[0] for t in traces if len(t.marks) == len(longest)]
    every = [group[0] for group in clusters((m.x for t in bars for m in t.marks), float, 0.5)]
    gaps = [after - before for before, after in pairwise(every)]
    ungrouped = len(longest) == 1 or max(offsets) - min(offsets) < 0.5
    if len(bars) > 1 and gaps and max(gaps) < 1.1 * min(gaps) and ungrouped:
        return every
    return [x + (max(offsets) + min(offsets)) / 2 for x in longest]


def _under(plot: Plot, labels: list[Label], line: float, reach: float) -> CategoryAxis:
    size = plot.size
    below = [
        x for x in labels if x.rect.top > line - 0.35 * size and x.size < 1.7 * size and x.text.strip("*#^†")
    ]
    first = [x for x in below if x.rect.top < line + reach * size]
    if not first:
        return CategoryAxis()
    slots = slots_of(plot)
    pitch = pitch_of(slots)
    tilted = [x for x in first if x.angle]
    if len(tilted) > 1:
        axis = CategoryAxis(_tilted(plot, tilted, below, slots))
        foot = max(label.rect.bottom for label in axis.labels) if axis.categories else line
        rows = rows_of(x for x in below if foot - 0.2 * size < x.rect.top < foot + 3 * size)
        if rows and axis.categories:
            _group(axis, [part for x in rows[0] for part in _parted(x, [], 0)], foot)
        return axis if _is_regular(axis.categories) else CategoryAxis()
    level = [x for x in below if x.rect.top < line + (reach + 2 * MAX_LINES) * size]
    rows = rows_of(part for label in level for part in _parted(label, slots, pitch) if _within(plot, part))
    for index, row in enumerate(rows[:2]):
        if row[0].rect.top < line + reach * size and not _NOTE.match(row[0].text):
            axis = _level(rows[index:])
            if _is_regular(axis.categories):
                return axis
    return CategoryAxis()


def _within(plot: Plot, label: Label) -> bool:
    return plot.rect.left - plot.size <= label.rect.centre_x <= plot.rect.right + plot.size


def _is_regular(categories: list[Category]) -> bool:
    gaps = [after.x - before.x for before, after in pairwise(categories)]
    pitch = pitch_of([category.x for category in categories])
    return bool(gaps) and sum(abs(gap - pitch) < 0.12 * pitch + 1 for gap in gaps) >= 0.6 * len(gaps)


def _parted(label: Label, slots: list[float], pitch: float) -> list[Label]:
    """Labels that run together are parted where their pattern repeats, or where each centres on a slot."""
    words = label.words
    if label.angle or len(words) < 2:
        return [label]
    patterns = [re.sub(r"[A-Za-z]", "a", re.sub(r"\d", "0", word.text)) for word in words]
    for length in (1, 2):
        dated = any("0" in pattern for pattern in patterns) or (len(words) > 2 and len(patterns[0]) <= 3)
        if dated and len(words) > length and patterns == patterns[:length] * (len(words) // length):
            if length == 1 and len(words) == 2 and words[0].text[0] in "QH" and words[1].text[0] not in "QH":
                break
            return [label_of(words[at : at + length]) for at in range(0, len(words), length)]
    if pitch > label.size and label.rect.width > 1.1 * pitch:
        by_slot = grouped(words, lambda word: nearest_to(word.rect.centre_x, slots))
        parts = {slot: label_of(own) for slot, own in by_slot.items()}
        if all(abs(part.rect.centre_x - slot) < 0.3 * label.size for slot, part in parts.items()):
            return list(parts.values())
    return [label]


def _level(rows: list[list[Label]]) -> CategoryAxis:
    axis = CategoryAxis([Category(label.rect.centre_x, label) for label in rows[0]])
    size, foot = rows[0][0].size, rows[0][0].rect.bottom
    for row in rows[1:MAX_LINES]:
        gap = (row[0].rect.top - foot) / size
        alike = abs(row[0].size - size) < 0.3 and row[0].bold == rows[0][0].bold
        nearest = [min(axis.categories, key=lambda c: abs(c.x - label.rect.centre_x)) for label in row]
        offsets = [abs(c.x - label.rect.centre_x) for c, label in zip(nearest, row, strict=True)]
        pitch = pitch_of([category.x for category in axis.categories])
        if _are_years_of(axis, row) and len(row) < len(axis.categories):
            _group(axis, row, foot)
            break
        if alike and gap < WRAP_GAP and max(offsets) < 0.4 * size and _may_wrap(nearest, row, axis):
            for category, label in zip(nearest, row, strict=True):
                category.label = joined([category.label, label])
        elif (
            alike
            and gap < WRAP_GAP
            and abs(len(row) - len(axis.categories)) <= 1
            and min(offsets) > pitch / 4
        ):
            axis.categories += [Category(label.rect.centre_x, label) for label in row]
            axis.categories.sort(key=lambda category: category.x)
        else:
            _group(axis, row, foot)
            break
        foot = row[0].rect.bottom
    return axis


def _may_wrap(categories: list[Category], row: list[Label], axis: CategoryAxis) -> bool:
    """One line under the middle label is the axis's title if all the labels are of one pattern."""
    patterns = {re.sub(r"\d", "0", category.label.text) for category in axis.categories}
    pitch = pitch_of([category.x for category in axis.categories])
    fits = all(label.rect.width < 1.3 * pitch for label in row)
    return fits and len(set(categories)) == len(row) and (len(row) > 1 or len(patterns) > 1)


def _are_years_of(axis: CategoryAxis, row: list[Label]) -> bool:
    parts = all(_PART_OF_YEAR.fullmatch(category.label.text) for category in axis.categories)
    return parts and all(_YEARLIKE.fullmatch(label.text) for label in row)


def _group(axis: CategoryAxis, row: list[Label], foot: float) -> None:
    """Ties the labels of an outer level to their categories, if every one of them can be tied."""
    if row[0].rect.top - foot > (GROUP_GAP + _are_years_of(axis, row)) * row[0].size:
        return
    runs = _centred_runs(axis.categories, row) if len(row) > 1 else []
    if not runs and _are_years_of(axis, row):
        runs = _year_runs(axis.categories, row)
    _tie_groups(axis, row, runs)


def _tie_groups(axis: CategoryAxis, row: list[Label], runs: list[list[Category]]) -> None:
    for label, run in zip(row, runs, strict=False):
        axis.groups.append(label)
        for category in run:
            category.group = label.text


def _centred_runs(categories: list[Category], row: list[Label], slack: float = 0.22) -> list[list[Category]]:
    pitch = pitch_of([category.x for category in categories])
    runs, rest = [], categories
    for label in row:
        misses = [abs((rest[0].x + last.x) / 2 - label.rect.centre_x) for last in rest]
        if not misses or min(misses) > slack * pitch:
            return []
        count = misses.index(min(misses)) + 1
        runs.append(rest[:count])
        rest = rest[count:]
    return [] if rest else runs


def _year_runs(categories: list[Category], row: list[Label]) -> list[list[Category]]:
    """A year stands under the first of its parts, or somewhere under a cycle that starts again after it."""
    texts = [category.label.text for category in categories]
    starts = [min(range(len(texts)), key=lambda i: abs(categories[i].x - x.rect.centre_x)) for x in row]
    opening = [i for i, text in enumerate(texts) if i == 0 or re.fullmatch(r"[QH]?1Q?|I|Jan\.?", text)]
    if not set(starts) <= set(opening) and starts[0] == 0:
        opening = starts
    cycles = list(pairwise([*opening, len(texts)]))
    runs = [next(categories[a:b] for a, b in cycles if a <= start < b) for start in starts]
    return runs if len({run[0] for run in runs}) == len(runs) else []


def _tilted(plot: Plot, first: list[Label], below: list[Label], slots: list[float]) -> list[Category]:
    angle = first[0].angle
    block = bounds(label.rect for label in first)
    labels = [x for x in below if abs(x.angle - angle) < 3 and x.rect.top < block.bottom]
    pitch, size = pitch_of(slots), labels[0].size
    if abs(angle) == 90:
        labels = sorted((x for x in labels if _within(plot, x)), key=lambda x: x.rect.centre_x)
        if pitch >= 1.8 * size and any(b.rect.left - a.rect.right < 0.4 * size for a, b in pairwise(labels)):
            lines = grouped(
                labels if angle > 0 else labels[::-1], lambda x: nearest_to(x.rect.centre_x, slots)
            )
            labels = [joined(lines[slot]) for slot in sorted(lines)]
        return [Category(label.rect.centre_x, label) for label in labels]
    # A slanted label hangs from its upper end, or is centred under its place.
    hung = [x.rect.right - 0.3 * size if angle > 0 else x.rect.left + 0.3 * size for x in labels]
    centred = [label.rect.centre_x for label in labels]
    places = min(hung, centred, key=lambda places: _misfit(places, slots))
    if pitch > size:
        nearest = [nearest_to(x, slots) for x in places]
        if len(set(nearest)) == len(places):
            places = nearest
    return sorted(map(Category, places, labels), key=lambda category: category.x)


def _misfit(places: list[float], slots: list[float]) -> float:
    return mean(min(abs(slot - x) for slot in slots) for x in places) + abs(min(places) - slots[0]) / 2
