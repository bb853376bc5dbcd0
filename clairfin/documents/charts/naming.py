"""Decides which legend is whose, and what becomes of series that nothing names."""

from itertools import pairwise

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.geometry import distance, height, overlap_x, overlap_y, union, width
from clairfin.documents.charts.labels import Label, without
from clairfin.documents.charts.legends import Entry, fit, name_by_legend, name_in_place
from clairfin.documents.charts.panels import Panel
from clairfin.documents.charts.series import axis_title
from clairfin.documents.charts.traces import Plot, Trace

LEGEND_REACH = 7.0
"""In ems. The widest gap between a chart and its own legend."""


def name_series(panels: list[Panel], legends: list[list[Entry]], labels: list[Label]) -> None:
    bodies = {panel: panel.body for panel in panels}
    owned: dict[Panel, list[Entry]] = {panel: [] for panel in panels}
    for legend in legends:
        for entry, panel in _owners(legend, panels).items():
            owned[panel].append(entry)
    for panel, entries in owned.items():
        name_by_legend(panel.traces, entries)
        panel.labels += [label for entry in entries for label in entry.labels]
        panel.legend += [
            entry.rect for entry in entries if distance(entry.rect, bodies[panel]) < LEGEND_REACH * panel.size
        ]
    for panel in panels:
        if isinstance(panel.drawing, Plot) and not panel.drawing.sideways:
            free = without(labels, (label for other in panels for label in other.labels))
            panel.labels += name_in_place(panel.drawing, free)
        drawn = [trace for trace in panel.traces if not trace.total]
        if len(drawn) > 1 and not any(trace.name for trace in drawn):
            _borrow(panel, drawn, legends, owned)


def _owners(legend: list[Entry], panels: list[Panel]) -> dict[Entry, Panel]:
    """The nearest chart that draws what a legend shows. Legends side by side may have run together."""
    area = union(entry.rect for entry in legend)
    near = [panel for panel in panels if distance(panel.body, area) < LEGEND_REACH * panel.size]
    drawn = {panel: [e for e in legend if any(fit(trace, e) for trace in panel.traces)] for panel in near}
    near = [panel for panel in near if drawn[panel]]
    if not near:
        return {}
    best = min(near, key=lambda panel: (-len(drawn[panel]), distance(panel.body, area)))
    row = [panel for panel in near if overlap_y(panel.drawing.area, best.drawing.area) > 0]
    colours = [(shape.fill, shape.stroke, shape.dashed) for entry in legend for shape in entry.shapes[:1]]
    if len(row) > 1 and (len(set(colours)) < len(colours) or len(drawn[best]) < len(legend)):
        return {
            entry: max(row, key=lambda panel: overlap_x(panel.body, entry.shapes[0].rect)) for entry in legend
        }
    return {entry: best for entry in legend if entry in drawn[best] or not entry.label.figure}


def _borrow(
    panel: Panel, traces: list[Trace], legends: list[list[Entry]], owned: dict[Panel, list[Entry]]
) -> None:
    """Panels may share one legend, if it shows every series of this one."""
    body = panel.body
    offers = [
        legend
        for legend in (*legends, *owned.values())
        if legend and all(any(fit(trace, entry) > 1 for entry in legend) for trace in traces)
        if distance(body, union(entry.rect for entry in legend)) < 1.5 * max(width(body), height(body))
    ]
    if offers:
        legend = min(offers, key=lambda legend: distance(body, union(entry.rect for entry in legend)))
        panel.labels += [
            label
            for entry in name_by_legend(traces, legend)
            for label in entry.labels
            if distance(label.rect, body) < LEGEND_REACH * panel.size
        ]


def settle_unnamed(plot: Plot, axes: dict[Trace, Axis]) -> list[Trace]:
    """The traces that can be told apart. One with no name is kept only if it is the chart's whole subject."""
    traces = _recoloured_as_one(plot.traces, axes)
    drawn = [trace for trace in traces if not trace.total]
    for trace in drawn:
        alone = trace in axes and [axes.get(other) for other in drawn].count(axes[trace]) == 1
        if not trace.name and len(drawn) > 1 and alone:
            trace.name = axis_title(axes[trace])
    if any(not trace.total and trace.name.lower().startswith("total") for trace in traces):
        traces = drawn
    # Beside an unnamed set of bars, one named line is a benchmark such as an average.
    unnamed = [trace for trace in drawn if not trace.name]
    subject = len(drawn) == 1 or (
        len(unnamed) == 1 and unnamed[0].kind == "bar" and sum(t.kind == "bar" for t in drawn) == 1
    )
    return [trace for trace in traces if (trace.name or subject) and (trace in axes or not plot.axes)]


def _recoloured_as_one(traces: list[Trace], axes: dict[Trace, Axis]) -> list[Trace]:
    """Unnamed bars in several colours, each in a place of its own and evenly spaced, are one series."""
    bars = [trace for trace in traces if trace.kind == "bar"]
    unnamed = [trace for trace in bars if not trace.name]
    if len(bars) < 2 or not unnamed or any(trace.total for trace in bars):
        return traces
    marks = sorted((mark for trace in bars for mark in trace.marks), key=lambda mark: mark.x)
    if (
        len(marks) > 1
        and min(after.rect.left - before.rect.right for before, after in pairwise(marks)) < -0.5
    ):
        return traces
    if len({axes.get(trace) for trace in unnamed}) > 1 or len(bars) - len(unnamed) > 1:
        return traces
    # Grouped bars fall two to a category, and are refused when they are tied to categories.
    merged = Trace("bar", unnamed[0].style, marks, next((t.name for t in bars if t.name), ""))
    if merged.name and max(bars, key=lambda trace: len(trace.marks)).name != merged.name:
        return traces
    if unnamed[0] in axes:
        axes[merged] = axes[unnamed[0]]
    return [merged, *(trace for trace in traces if trace.kind != "bar")]
