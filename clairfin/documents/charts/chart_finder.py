"""Finds the charts of a page and reads their series."""

import re
from dataclasses import replace

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.axis_titles import take_lines_under, title_axes
from clairfin.documents.charts.chart_titles import CAPTION, Heading, read_heading, read_notes
from clairfin.documents.charts.data_labels import numbers_near, tie_by_axes
from clairfin.documents.charts.found import TITLE_BREAK, FoundChart, with_multiples_joined
from clairfin.documents.charts.glyph_swatches import glyph_swatches
from clairfin.documents.charts.grounds import with_white_shown, without_hidden
from clairfin.documents.charts.ink import Ink, bars_among, sort_ink
from clairfin.documents.charts.label_periods import in_era_of, periods_of, with_runs_in_full
from clairfin.documents.charts.labelled_pies import LabelledPie, keyed_pie, labelled_pie, possible_pies
from clairfin.documents.charts.late_starts import is_start_assumed
from clairfin.documents.charts.legends import find_legends
from clairfin.documents.charts.lettering import Label, joined, read_labels, rows_of, without
from clairfin.documents.charts.line_traces import read_markers
from clairfin.documents.charts.panels import (
    Panel,
    find_frames,
    find_plots,
    find_standing,
    may_hold_a_chart,
    unclaimed,
)
from clairfin.documents.charts.part_years import part_year_samples
from clairfin.documents.charts.pies import Pie, find_pies
from clairfin.documents.charts.projections import mark_projections
from clairfin.documents.charts.rates import add_rate_row, name_by_title
from clairfin.documents.charts.series_names import name_series, settle_unnamed
from clairfin.documents.charts.series_points import axis_title, choose_axes, series_of
from clairfin.documents.charts.slices import label_wedges, pie_series, share_points
from clairfin.documents.charts.standing import MIN_VALUES
from clairfin.documents.charts.timelines import as_titled, samples_of, timeline_of
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.charts.unit_notes import stated_units
from clairfin.documents.model import Chart, Series
from clairfin.documents.pdf.geometry import Rect, bounds, grown, holds, holds_centre
from clairfin.documents.pdf.page import Page
from clairfin.finance.units import Unit

PIE_TEXT_SIZE = 9.0
MIN_PICTURE_SIDE = 40.0
ROW_POINTS = 60
"""Charts whose feet fall in one band of this height are read from left to right."""
_NOT_TO_SCALE = re.compile(r"\bnot (?:\w+ )?to scale\b", re.IGNORECASE)
_NO_CATEGORIES = "the labels of its categories or dates could not be read"


class _UnreadableError(Exception):
    """Carries the reason why a chart has no series."""


def find_charts(page: Page) -> list[FoundChart]:
    ink = sort_ink([*with_white_shown(page.shapes), *bars_among(page.pictures)])
    drawn, clumps = may_hold_a_chart(ink), possible_pies(page, ink)
    if not drawn and not clumps and not _has_figures_on_a_picture(page):
        return []
    swatches = glyph_swatches(page.words)
    ink.patches += swatches.values()
    labels = without_hidden(read_labels([word for word in page.words if word not in swatches]), page)
    pies = find_pies(ink)
    panels = find_plots(ink, labels, [pie.area for pie in pies]) if drawn else []
    panels += [Panel(pie, PIE_TEXT_SIZE) for pie in pies]
    panels += find_standing(unclaimed(labels, panels), [panel.area for panel in panels])
    if panels:
        find_frames(panels, ink)
        _gather_text(panels, ink, labels)
    free, columns = unclaimed(labels, panels), [panel.column for panel in panels]
    read = (
        _read(page, panel, ink, free, columns[:at] + columns[at + 1 :]) for at, panel in enumerate(panels)
    )
    found = list(filter(None, read))
    for clump in clumps:
        if any(holds_centre(one.rect, clump) for one in found):
            continue
        others = [other for other in clumps if other is not clump]
        if pie := labelled_pie(clump, free, others) or keyed_pie(clump, free):
            found.append(_read_labelled(page, pie, without(free, pie.labels), columns))
    found.sort(key=lambda one: (round(one.rect.bottom / ROW_POINTS), one.rect.left))
    return with_multiples_joined(page, found)


def _has_figures_on_a_picture(page: Page) -> bool:
    large = [rect for rect in page.pictures if min(rect.width, rect.height) > MIN_PICTURE_SIDE]
    figures = [word for word in page.words if word.text[-1] in "0123456789%"] if large else []
    return sum(any(holds_centre(rect, word) for rect in large) for word in figures) >= MIN_VALUES


def _read_labelled(page: Page, pie: LabelledPie, free: list[Label], others: list[Rect]) -> FoundChart:
    body, size = bounds([pie.area, *(label.rect for label in pie.labels)]), pie.labels[0].size
    inside = [
        x
        for x in free
        if holds_centre(pie.area, x.rect) and x.rect.bottom < min(y.rect.top for y in pie.labels)
    ]
    heading = read_heading(body, size, free, others, slide=page.width > page.height)
    titles = [*heading.texts, *(label.text for label in inside)]
    notes = read_notes(body, size, free, others)
    series = (Series("", "slice", Unit("percent"), tuple(share_points(page, pie.names, titles))),)
    chart = Chart("", page.place(body), TITLE_BREAK.join(titles), series, notes=notes, origin=page.origin)
    return FoundChart(chart, body, [word for label in pie.labels for word in label.words])


def _gather_text(panels: list[Panel], ink: Ink, labels: list[Label]) -> None:
    plots = [panel.drawing for panel in panels if isinstance(panel.drawing, Plot)]
    data = {shape for plot in plots for shape in plot.shapes}
    legends = find_legends(ink, unclaimed(labels, panels), data)
    swatches = {shape for legend in legends for entry in legend for shape in entry.shapes}
    for plot in plots:
        if plot.axes and not plot.sideways:
            plot.traces += read_markers(plot, ink, swatches)
    name_series(panels, legends, labels, ink)
    for panel in panels:
        if isinstance(panel.drawing, Pie):
            others = [other.area for other in panels if other is not panel]
            panel.labels += label_wedges(panel.drawing, unclaimed(labels, panels), panel.labels, others)
        else:
            title_axes(panel.drawing, unclaimed(labels, panels), [p.column for p in panels if p is not panel])
            panel.labels += [label for axis in panel.drawing.axes for label in axis.titles]
            panel.labels += add_rate_row(
                panel.drawing, panel.categories.categories, unclaimed(labels, panels)
            )
    take_lines_under(panels, unclaimed(labels, panels))


def _read(page: Page, panel: Panel, ink: Ink, free: list[Label], others: list[Rect]) -> FoundChart | None:
    drawing = panel.drawing
    axes: dict[Trace, Axis] = {}
    agreed = True
    remarks: list[Label] = []
    if isinstance(drawing, Plot) and drawing.axes:
        numbers = numbers_near(drawing, free)
        inside = [x for x in free if holds_centre(drawing.area, x.rect) and not CAPTION.match(x.text)]
        axes = choose_axes(drawing, numbers, inside)
        agreed = tie_by_axes(axes, numbers)
        panel.labels += [mark.printed for trace in axes for mark in trace.marks if mark.printed]
        remarks = without(inside, panel.labels)
        if _is_table(remarks):
            if all(trace.kind == "bar" for trace in drawing.traces) and not panel.categories.categories:
                return None
            remarks = []
        panel.remarks = remarks
        panel.labels += remarks + _zero_signs(drawing, free)
    rest = without(free, panel.labels)
    heading = read_heading(panel.column, panel.size, rest, others, slide=page.width > page.height)
    # A title may run on into the top of the plot.
    top = drawing.area.top + drawing.area.height / 4
    overlaid = [x for row in rows_of(remarks) for x in row if x.bold and not x.figure and x.rect.top < top]
    lines = [joined(overlaid)] if overlaid else []
    titles = [*(label.text for label in panel.under + lines), *heading.texts[::-1]]
    said = " ".join(x.text for x in without(remarks, overlaid) if len(x.text) > 2 and not x.figure)
    notes = (*filter(None, [said]), *read_notes(panel.column, panel.size, rest, others))
    if isinstance(drawing, Plot):
        name_by_title(drawing, heading.texts[-1] if heading.lines else "")
        titles += stated_units(drawing, heading, rest if page.width > page.height else [])
        mark_projections(drawing, panel, ink, [*titles, *notes])
        if any(map(_NOT_TO_SCALE.search, [*titles, *notes])):
            for mark in drawing.marks:
                mark.off_scale = True
    try:
        if not agreed:
            raise _UnreadableError("its printed values disagree with its axis")
        series, reason = _series(page, panel, ink, axes, titles), ""
    except _UnreadableError as error:
        # With no axis and no reading, too little shows that it is a chart. Its words stay on the page.
        if not (drawing.axes if isinstance(drawing, Plot) else panel.labels):
            return None
        series, reason = [], str(error)
    panel.labels += _own_lines(heading, panel)
    rect = bounds([panel.body, *(label.rect for label in heading.lines)])
    title = _title(heading, lines + panel.under, drawing)
    chart = Chart("", page.place(rect), title, tuple(series), (), notes, reason, page.origin)
    words = list(dict.fromkeys(word for label in panel.labels for word in label.words))
    return FoundChart(chart, rect, words, drawing.area if reason == _NO_CATEGORIES else None)


def _zero_signs(plot: Plot, labels: list[Label]) -> list[Label]:
    """An axis that prints no minus signs has a "+" over its zero and a "−" under it."""
    signs = [label for label in labels if label.text in ("+", "_", "-", "–", "−")]
    return [x for x in signs if any(holds_centre(grown(axis.rect, axis.size), x.rect) for axis in plot.axes)]


def _is_table(labels: list[Label]) -> bool:
    """Rows of numbers that no mark explains are a table's, even within a chart's frame."""
    return sum(sum(label.figure is not None for label in row) > 2 for row in rows_of(labels)) > 3


def _own_lines(heading: Heading, panel: Panel) -> list[Label]:
    """The title lines that are surely inside the drawing, and so are no heading or prose of the page."""
    room = grown(panel.body, 2 * panel.size, 8 * panel.size)
    if any(CAPTION.match(label.text) for label in heading.lines):
        return heading.lines if all(holds(room, label.rect) for label in heading.lines) else []
    return [
        x for x in heading.lines if holds(room, x.rect) and x.size < 1.6 * panel.size and len(x.words) < 12
    ]


def _title(heading: Heading, under: list[Label], drawing: Plot | Pie) -> str:
    parts = [*heading.texts, *(label.text for label in under)]
    if isinstance(drawing, Plot):
        parts += map(axis_title, drawing.axes)
    return TITLE_BREAK.join(dict.fromkeys(filter(None, parts)))


def _series(page: Page, panel: Panel, ink: Ink, axes: dict[Trace, Axis], titles: list[str]) -> list[Series]:
    plot = panel.drawing
    if isinstance(plot, Pie):
        if series := pie_series(page, plot, titles):
            return series
        raise _UnreadableError("its slices could not be tied to their names")
    categories = with_runs_in_full(panel.categories.categories)
    if any(axis.uneven for axis in plot.axes):
        raise _UnreadableError("the numbers on its axis do not follow one scale")
    if not plot.traces:
        raise _UnreadableError("it draws no bars, lines or areas that can be measured")
    if not categories:
        raise _UnreadableError(_NO_CATEGORIES)
    if plot.axes and not axes:
        raise _UnreadableError("it has two value axes and does not say which series uses which")
    traces = settle_unnamed(plot, axes)
    if not traces:
        raise _UnreadableError("its series could not be tied to their names")
    periods = in_era_of(titles, periods_of(categories))
    timeline = None if plot.sideways else timeline_of(categories, periods, plot, ink)
    found = []
    for trace in sorted(traces, key=lambda trace: trace.projected):
        samples = samples_of(trace, categories, periods, timeline)
        assumed = False
        if timeline and timeline.first.months == 12 and not timeline.spans:
            samples, assumed = as_titled(samples, titles), is_start_assumed(samples, timeline, titles)
        samples += part_year_samples(trace, timeline, panel.remarks) if samples else []
        read = series_of(page, plot, trace, samples, axes.get(trace), titles)
        found.append(read and replace(read, start_assumed=assumed))
    if not any(found) and all(mark.off_scale for trace in traces for mark in trace.marks):
        raise _UnreadableError("it is not drawn to scale, and prints no values that can be read")
    if not any(found):
        raise _UnreadableError("its marks could not be tied to its categories or dates")
    return _merged([series for series in found if series])


def _merged(found: list[Series]) -> list[Series]:
    """Stretches of one series, such as a line and its projection, become one. They may share their joint."""
    merged: list[Series] = []
    for series in found:
        for index, other in enumerate(merged):
            known = {point.label for point in other.points}
            new = tuple(point for point in series.points if point.label not in known)
            same = (other.name, other.mark, other.unit) == (series.name, series.mark, series.unit)
            if same and new and len(series.points) - len(new) <= 1:
                merged[index] = replace(other, points=other.points + new)
                break
        else:
            merged.append(series)
    return merged
