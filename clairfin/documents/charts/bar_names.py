"""The categories of horizontal bars: to their left, printed on them, or on a line over each."""

from clairfin.documents.charts.categories import REACH, Category, CategoryAxis, slots_of
from clairfin.documents.charts.lettering import Label, joined, without
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.geometry import Rect, bounds, nearest_to, overlap_x, overlap_y, pitch_of

FLUSH = 1.0
"""In ems. How far from the start of its bar a name on it, or over it, may start."""


def names_of_bars(plot: Plot, labels: list[Label]) -> CategoryAxis:
    level = [label for label in labels if label.angle == 0 and label.size < 2 * plot.size]
    return CategoryAxis(_on_or_over(plot, level) or _beside(plot, level))


def _on_or_over(plot: Plot, labels: list[Label]) -> list[Category]:
    if plot.baseline is None:
        return []
    slots = slots_of(plot)
    flush = [x for x in labels if abs(x.rect.left + plot.baseline) < FLUSH * x.size]
    bar = plot.traces[0].marks[0].rect.width
    for lift, slack in ((0.0, bar / 2), (bar / 2 + 0.8 * plot.size, 0.6 * plot.size)):
        own = [[x for x in flush if abs(slot - lift - x.rect.centre_y) < slack] for slot in slots]
        if len(slots) > 1 and all(len(names) == 1 for names in own):
            return [Category(slot, names[0]) for slot, names in zip(slots, own, strict=True)]
    return []


def _beside(plot: Plot, labels: list[Label]) -> list[Category]:
    """The text that ends nearest to their left, on each bar's line."""
    area, size, slots = plot.area, plot.size, slots_of(plot)
    pitch = pitch_of(slots) or 3 * size
    zero = -plot.axes[0].place_of(0) if plot.axes and not plot.axes[0].log else -(plot.baseline or 0)
    for edge in (area.left, zero):
        left = [
            x
            for x in labels
            if edge - 25 * size < x.rect.right < edge + 0.5 * size
            if slots[0] - pitch / 2 < x.rect.centre_y < slots[-1] + pitch / 2
        ]
        if not left:
            continue
        column = _nearest_column(left, size)
        column.sort(key=lambda x: (round(x.rect.top), x.rect.left))
        lines = grouped(column, lambda label: nearest_to(label.rect.centre_y, slots))
        names = [joined(lines[slot]) for slot in sorted(lines)]
        categories = [Category(name.rect.centre_y, name) for name in names]
        # Names that are set far from their bars must each be level with one.
        close = max(x.rect.right for x in left) >= edge - 2 * REACH * size
        level = [one for one in categories if min(abs(one.x - slot) for slot in slots) < size / 3]
        if len(categories) > max(1, len(slots) / 3) and (close or len(level) == len(slots)):
            return categories
    return []


def _nearest_column(labels: list[Label], size: float) -> list[Label]:
    last = max(labels, key=lambda label: label.rect.right)
    band = Rect(last.rect.left - 0.1 * size, 0, last.rect.right, 0)
    column = [label for label in labels if overlap_x(band, label.rect) > 0]
    band = bounds(label.rect for label in column)
    rest = [x for x in without(labels, column) if overlap_x(band, x.rect) > 0.5 * x.rect.width]
    return column + [x for x in rest if all(overlap_y(x.rect, other.rect) < 0.5 * size for other in column)]
