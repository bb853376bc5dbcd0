"""Finds each plot or pie of a page that draws data, with its marks and its category labels."""

from dataclasses import dataclass, field
from itertools import pairwise

from clairfin.documents.charts.bar_names import names_of_bars
from clairfin.documents.charts.bars import read_bars
from clairfin.documents.charts.categories import CategoryAxis, read_categories
from clairfin.documents.charts.data_labels import numbers_near, tie_by_fit
from clairfin.documents.charts.ink import RULE_THICKNESS, Ink, bar_rows, is_slanted
from clairfin.documents.charts.label_periods import periods_of
from clairfin.documents.charts.lanes import tie_in_line
from clairfin.documents.charts.legends import find_legends
from clairfin.documents.charts.lettering import Label, without
from clairfin.documents.charts.line_traces import is_marker, read_areas, read_lines
from clairfin.documents.charts.pies import Pie
from clairfin.documents.charts.plots import plots_of_bars, plots_of_lines, plots_with_axes
from clairfin.documents.charts.standing import standing_plots
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.pdf.geometry import (
    Rect,
    bounds,
    distance,
    grown,
    holds,
    holds_centre,
    overlap_x,
    overlap_y,
    turned,
)

MAX_TEXT_COVER = 0.3
"""A plot with more of its area under text than this is a table or a paragraph."""
MIN_LOOSE_MARKS = 5
MAX_LABELLED_SERIES = 14


@dataclass(slots=True, eq=False)
class Panel:
    drawing: Plot | Pie
    size: float
    labels: list[Label] = field(default_factory=list)
    """All the text that belongs to it so far."""
    categories: CategoryAxis = field(default_factory=CategoryAxis)
    legend: list[Rect] = field(default_factory=list)
    under: list[Label] = field(default_factory=list)
    """The line centred under its categories."""
    remarks: list[Label] = field(default_factory=list)
    """Text on the plot that is neither a name nor a value."""
    frame: Rect | None = None
    """The border or background that holds it and no other chart."""

    @property
    def traces(self) -> list[Trace]:
        return self.drawing.traces

    @property
    def area(self) -> Rect:
        return self.drawing.area

    @property
    def body(self) -> Rect:
        return bounds([self.area, *self.legend, *(label.printed_at for label in self.labels)])

    @property
    def column(self) -> Rect:
        """Its body, but no wider than its axes make it: a legend may reach under the next panel."""
        axes = self.drawing.axes if isinstance(self.drawing, Plot) else []
        own = [x for axis in axes for x in (*axis.ticks, *axis.titles)] + self.categories.labels
        core, body = bounds([self.area, *(label.printed_at for label in own)]), self.body
        return body._replace(left=core.left, right=core.right) if axes else body


def unclaimed(labels: list[Label], panels: list[Panel]) -> list[Label]:
    return without(labels, (label for panel in panels for label in panel.labels))


def may_hold_a_chart(ink: Ink) -> bool:
    """Most pages end here: tables and text have only level and upright lines, and rows of even cells."""
    return (
        any(s.rect.width > 5 and is_slanted(s) for s in ink.strokes)
        or any(patch.rect.width > 15 and patch.rect.height > 5 for patch in ink.patches)
        or sum(map(is_marker, ink.patches)) >= MIN_LOOSE_MARKS
        or bool(bar_rows(solids := ink.solids) or bar_rows(map(turned, solids)))
    )


def find_plots(ink: Ink, labels: list[Label], taken: list[Rect]) -> list[Panel]:
    """Plots with a value axis come first. Other bars and lines count only if labels give their values."""
    views = [(ink, False)] + ([(ink.turned(), True)] if bar_rows(map(turned, ink.solids)) else [])
    candidates = []
    for view, sideways in views:
        for plot in plots_with_axes(
            view, [x.turned() for x in labels if x.figure] if sideways else labels, sideways
        ):
            _read_marks(plot, view)
            if _draws_data(plot, ink) and _text_cover(plot, labels) < MAX_TEXT_COVER:
                candidates.append(plot)
    panels: list[Panel] = []
    for plot in sorted(candidates, key=lambda plot: -_weight(plot)):
        if not _overlaps(plot.area, taken + [panel.area for panel in panels]):
            panels.append(
                Panel(plot, plot.size, [tick for axis in plot.axes for tick in axis.ticks + axis.uneven])
            )
    free = unclaimed(labels, panels)
    plots = [panel.drawing for panel in panels if isinstance(panel.drawing, Plot)]
    for panel, plot in zip(panels, plots, strict=True):
        panel.categories = _categories(plot, ink, free)
        panel.labels += panel.categories.labels
        free = without(free, panel.labels)
    for view, sideways in views:
        areas = [panel.area for panel in panels]
        plots = plots_of_bars(
            view, [x.turned() for x in free if x.figure] if sideways else free, areas, sideways
        )
        for plot in plots + ([] if sideways else plots_of_lines(ink, free)):
            clear = not _overlaps(plot.area, taken + [panel.area for panel in panels])
            if clear and (found := _labelled_panel(plot, view, ink, free)):
                panels += _parted(plot, found.categories, view, ink, free) or [found]
                free = without(free, found.labels)
    return panels


def find_standing(labels: list[Label], taken: list[Rect]) -> list[Panel]:
    panels: list[Panel] = []
    for plot in standing_plots(labels):
        clear = not _overlaps(plot.area, taken + [panel.area for panel in panels])
        if clear and _text_cover(plot, labels) < MAX_TEXT_COVER:
            printed = plot.printed
            categories = read_categories(plot, without(labels, printed))
            panels.append(Panel(plot, plot.size, printed + categories.labels, categories))
    return panels


def find_frames(panels: list[Panel], ink: Ink) -> None:
    for panel in panels:
        body, others = grown(panel.body, -1), [other.area for other in panels if other is not panel]
        frames = [
            block.rect
            for block in ink.blocks
            if holds(block.rect, body) and not any(holds_centre(block.rect, other) for other in others)
            if block.rect.width < 2.2 * body.width and block.rect.height < 2 * body.height
        ]
        panel.frame = max(frames, key=lambda frame: frame.width * frame.height, default=None)


def _read_marks(plot: Plot, ink: Ink) -> None:
    plot.traces = read_bars(plot, ink) if plot.axes or plot.baseline is not None else []
    plot.traces += read_areas(plot, ink)
    plot.traces += read_lines(plot, ink)
    # With no frame, a line may pass the last gridline.
    ends = [mark.end for mark in plot.marks]
    plot.rect = plot.rect._replace(top=min([plot.rect.top, *ends]), bottom=max([plot.rect.bottom, *ends]))
    # Ticks that point inwards look like the swatches of a legend.
    places = [place for axis in plot.axes for place in axis.places]
    left, _, right, _ = plot.rect
    at_sides = (s for s in ink.strokes if abs(s.rect.left - left) < 1 or abs(s.rect.right - right) < 1)
    plot.shapes.update(s for s in at_sides if any(abs(s.rect.top - y) + s.rect.height < 1 for y in places))


def _draws_data(plot: Plot, ink: Ink) -> bool:
    """Marks that are not read, such as a scatter's, still show that this is a chart."""
    if any(trace.kind != "bar" for trace in plot.traces):
        return True
    if plot.axes[0].uneven:
        return bool(bar_rows(rect for rect in ink.solids if holds_centre(plot.area, rect)))
    if plot.axes[0].slope > 0 and abs(plot.axes[0].values[1] - plot.axes[0].values[0]) == 1:
        return False  # Numbers that count downwards by one are those of a table's rows.
    lengths = {round(m.end) for m in plot.marks if m.rect.height > RULE_THICKNESS}
    if len(lengths) > 1 or plot.sideways:
        return len(lengths) > 1
    inside = [s for s in (*ink.patches, *ink.strokes) if holds_centre(plot.rect, s.rect) and is_slanted(s)]
    return (len(plot.axes[0].ticks) > 2 and len(inside) >= MIN_LOOSE_MARKS) or any(
        len(shape.points) > 8 for shape in inside if shape.rect.width > 30
    )


def _text_cover(plot: Plot, labels: list[Label]) -> float:
    area = plot.area
    covered = sum(x.rect.width * x.rect.height for x in labels if holds_centre(area, x.rect))
    return covered / (area.width * area.height)


def _weight(plot: Plot) -> float:
    """Where upright and sideways readings compete, the one that explains more of the drawing wins."""
    return sum(shape.rect.width + shape.rect.height for shape in plot.shapes)


def _overlaps(area: Rect, others: list[Rect]) -> bool:
    return any(
        overlap_x(area, other) > 0.3 * min(area.width, other.width)
        and overlap_y(area, other) > 0.3 * min(area.height, other.height)
        for other in others
    )


def _categories(plot: Plot, ink: Ink, labels: list[Label]) -> CategoryAxis:
    """The labels after a swatch are a legend's, and no category's."""
    area = plot.area
    near = [label for label in labels if distance(area, label.rect) < 25 * plot.size]
    if plot.sideways:
        return names_of_bars(plot, near)
    under = [x for x in near if -plot.size < x.rect.top - area.bottom < 12 * plot.size]
    entries = [entry for legend in find_legends(ink, under, plot.shapes) for entry in legend]
    keys = (x for entry in entries if entry.shapes[0].rect.top > area.bottom + 2 for x in entry.labels)
    return read_categories(plot, without(near, keys))


def _labelled_panel(plot: Plot, view: Ink, ink: Ink, labels: list[Label]) -> Panel | None:
    plot.rect = own = grown(plot.rect, 0, 0.01)
    _read_marks(plot, view)
    numbers = [label for label in numbers_near(plot, labels) if not _is_category(label, plot)]
    if plot.sideways and sum(label.is_year for label in numbers) > 1:
        numbers = [label for label in numbers if not label.is_year]
    drawn = plot.marks
    hairlines = sum(mark.rect.height <= RULE_THICKNESS for mark in drawn)
    # A table's rules and bands pass for many series of thin bars.
    if not 0 < len(plot.traces) <= MAX_LABELLED_SERIES or 2 * hairlines > len(drawn):
        return None
    tie_by_fit(plot, numbers)
    if plot.baseline is not None:
        _drop_unlabelled_lines(plot, own)
        tie_in_line(plot, labels)
    printed = plot.printed
    if len({label.text for label in printed}) < 2:
        return None
    rest = without(labels, printed)
    if sum(bool(x.figure) and not x.is_year and holds_centre(plot.area, x.rect) for x in rest) > len(printed):
        return None
    categories = _categories(plot, ink, rest)
    if len(printed) == 2 and not plot.to_scale and not all(periods_of(categories.categories) or [None]):
        return None
    marks = sum(len(trace.marks) for trace in plot.traces if not trace.total)
    bare = not categories.categories and len(printed) < max(3, marks)
    if bare or _text_cover(plot, labels) > MAX_TEXT_COVER:
        return None
    return Panel(plot, plot.size, printed + categories.labels, categories)


def _parted(plot: Plot, axis: CategoryAxis, view: Ink, ink: Ink, labels: list[Label]) -> list[Panel]:
    """Bars whose categories start again, with nothing to group them, are charts that stand close."""
    texts = [category.label.text for category in axis.categories]
    count = len(set(texts))
    if axis.groups or not 1 < count < len(texts) or texts != texts[:count] * (len(texts) // count):
        return []
    places = [category.x for category in axis.categories]
    cuts = [(places[at - 1] + places[at]) / 2 for at in range(count, len(places), count)]
    marks = [mark.rect for mark in plot.marks]
    parts = []
    for left, right in pairwise([plot.rect.left, *cuts, plot.rect.right]):
        own = [rect for rect in marks if left <= rect.left < right] or [plot.rect]
        part = Plot(grown(bounds(own), own[0].width / 4, 0), plot.size, plot.sideways, baseline=plot.baseline)
        parts.append(_labelled_panel(part, view, ink, labels))
    return list(filter(None, parts))


def _drop_unlabelled_lines(plot: Plot, bars: Rect) -> None:
    """Over bars with no axis, a line with no labels is an arrow or a bracket."""
    plot.traces = [t for t in plot.traces if t.kind == "bar" or any(mark.printed for mark in t.marks)]
    plot.rect = bars._replace(top=min([bars.top, *(mark.end for mark in plot.marks)]))


def _is_category(label: Label, plot: Plot) -> bool:
    """A year, or any whole number, that stands under the baseline where no bar hangs."""
    if label.rect.top <= (plot.baseline or plot.rect.bottom) - 1:
        return False
    hanging = plot.baseline is None or plot.rect.bottom > plot.baseline + 1
    return label.is_year or (label.text.isdigit() and label.text != "0" and not hanging)
