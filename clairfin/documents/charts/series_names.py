"""Decides which legend is whose, and what becomes of series that nothing names."""

import re
from itertools import pairwise

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.callouts import name_in_place, name_stacks
from clairfin.documents.charts.chart_titles import CAPTION
from clairfin.documents.charts.ink import Ink
from clairfin.documents.charts.legends import SWATCH_GAP, Entry, fit, name_by_legend
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.line_traces import height_at
from clairfin.documents.charts.panels import Panel, unclaimed
from clairfin.documents.charts.series_points import axis_title
from clairfin.documents.charts.traces import Plot, Trace
from clairfin.documents.pdf.geometry import Rect, bounds, distance, grown, holds_centre, overlap_x, overlap_y

LEGEND_REACH = 9.0
"""In ems. The widest gap between a chart and its own legend."""
SHARED_REACH = 2.5
"""In plots. The widest gap between a panel and a legend that it shares."""
_BENCHMARK = re.compile(r"\b(?:average|mean|trend|target|threshold)\b", re.IGNORECASE)


def name_series(panels: list[Panel], legends: list[list[Entry]], labels: list[Label], ink: Ink) -> None:
    owned: dict[Panel, list[Entry]] = {panel: [] for panel in panels}
    for legend in legends:
        for entry, panel in _owners(legend, panels).items():
            apart = entry.label.rect.left - entry.shapes[0].rect.right > SWATCH_GAP * entry.label.size
            if not (apart and _is_under_another(entry.label, panel, panels)):
                owned[panel].append(entry)
            if entry.heading and _is_under_another(entry.heading, panel, panels):
                entry.heading = None
    for panel, entries in owned.items():
        name_by_legend(panel.traces, entries)
        panel.labels += [label for entry in entries for label in entry.labels]
        panel.legend += [entry.rect for entry in entries]
    free = unclaimed(labels, panels)
    loose = [entry for legend in legends if not _owners(legend, panels) for entry in legend]
    captions = [
        label.rect for label in labels if CAPTION.match(label.text) or re.match(r"\d\d?\.( |$)", label.text)
    ]
    for panel in panels:
        continued = _continuations(panel.traces)
        if isinstance(panel.drawing, Plot) and not panel.drawing.sideways:
            panel.labels += name_stacks(panel.drawing, free) or name_in_place(panel.drawing, free, ink)
        _borrow(
            panel, owned[panel], [entry for entries in owned.values() for entry in entries] + loose, captions
        )
        for dashed, solid in continued.items():
            dashed.name, dashed.side = dashed.name or solid.name, solid.side


def _is_under_another(text: Label, panel: Panel, panels: list[Panel]) -> bool:
    """Text under one panel does not head or name the swatches under the next."""
    area = panel.area
    row = [other.area for other in panels if overlap_y(other.area, area) > 0]
    return overlap_x(text.rect, area) <= 0 and any(overlap_x(text.rect, other) > 0 for other in row)


def _continuations(traces: list[Trace]) -> dict[Trace, Trace]:
    """An unnamed dashed line that starts where a solid one of its colour ends is that one's projection."""
    lines = [trace for trace in traces if trace.kind == "line"]
    continued = {
        dashed: solid
        for dashed in lines
        for solid in lines
        if dashed.style.dashed
        and not dashed.name
        and not solid.style.dashed
        and dashed.colour == solid.colour
        if abs(dashed.marks[0].x - solid.marks[-1].x) + abs(dashed.marks[0].end - solid.marks[-1].end) < 1
    }
    for dashed in continued:
        dashed.projected = True
    return continued


def _owners(legend: list[Entry], panels: list[Panel]) -> dict[Entry, Panel]:
    """The nearest chart that draws what a legend shows. Legends side by side may have run together."""
    area = bounds(entry.rect for entry in legend)
    framed = {e: p for e in legend for p in panels if p.frame and holds_centre(p.frame, e.shapes[0].rect)}
    if len(framed) == len(legend):
        return framed
    plotted = {
        e: p for e in legend for p in panels if holds_centre(grown(p.area, 0, 2 * p.size), e.shapes[0].rect)
    }
    if len(plotted) == len(legend) and all(
        holds_centre(p.area, e.rect) or len(set(plotted.values())) > 1 for e, p in plotted.items()
    ):
        return plotted
    near = [panel for panel in panels if holds_centre(panel.area, area)] or [
        panel for panel in panels if distance(panel.body, area) < LEGEND_REACH * panel.size
    ]
    drawn = {panel: [e for e in legend if any(fit(trace, e) for trace in panel.traces)] for panel in near}
    near = [panel for panel in near if drawn[panel]]
    if not near:
        return {}
    best = min(near, key=lambda panel: (-len(drawn[panel]), distance(panel.body, area)))
    row = [panel for panel in near if overlap_y(panel.area, best.area) > 0]
    colours = [(shape.fill, shape.stroke, shape.dashed) for entry in legend for shape in entry.shapes[:1]]
    if len(row) > 1 and (len(set(colours)) < len(colours) or len(drawn[best]) < len(legend)):
        return {
            entry: max(row, key=lambda panel: overlap_x(panel.body, entry.shapes[0].rect)) for entry in legend
        }
    return dict.fromkeys(legend, best)


def _borrow(panel: Panel, own: list[Entry], entries: list[Entry], captions: list[Rect]) -> None:
    """Panels of one figure may share a legend, which may be spread along the whole row of them."""
    drawn = [trace for trace in panel.traces if not trace.total and not trace.projected]
    unnamed = [trace for trace in drawn if not trace.name]
    area = panel.area
    offered = [
        entry
        for entry in entries
        if any(fit(trace, entry) > 1 for trace in drawn)
        if distance(area, entry.rect) < SHARED_REACH * max(area.width, area.height)
        if not any(
            area.centre_y < at.top < entry.rect.top or entry.rect.top < at.top < area.top for at in captions
        )
    ]
    if len(drawn) < 2 or not unnamed or not offered or (len(unnamed) < len(drawn) and not own):
        return
    band = bounds(entry.rect for entry in own or [min(offered, key=lambda entry: distance(area, entry.rect))])
    shared = [
        entry for entry in offered if overlap_y(grown(band, 0, 0 if own else 2 * panel.size), entry.rect) > 0
    ]
    best = [max((fit(trace, entry) for entry in shared), default=0) for trace in drawn]
    rivals = [
        {e.name for e in shared if fit(trace, e) == most} for trace, most in zip(drawn, best, strict=True)
    ]
    if all(len(names) <= 1 for names in rivals) and (own or min(best) > 1):
        name_by_legend(
            unnamed, [entry for entry in shared if entry.name not in {trace.name for trace in drawn}]
        )


def settle_unnamed(plot: Plot, axes: dict[Trace, Axis]) -> list[Trace]:
    """The traces that can be told apart. One with no name is kept only if it is the chart's whole subject."""
    traces = _recoloured_as_one(_without_outlines(plot.traces), axes)
    drawn = [trace for trace in traces if not trace.total and not trace.projected]
    for trace in drawn:
        alone = trace in axes and [axes.get(other) for other in drawn].count(axes[trace]) == 1
        if not trace.name and len(drawn) > 1 and alone and len(set(map(axis_title, axes.values()))) > 1:
            trace.name = axis_title(axes[trace])
    if any(trace.name.lower().startswith("total") for trace in drawn):
        traces = [trace for trace in traces if not trace.total]
    # Named series beside the subject are what it is held against: a line over bars, or an average.
    unnamed = [trace for trace in drawn if not trace.name]
    subject = len(unnamed) == 1 and all(
        _BENCHMARK.search(trace.name) or (unnamed[0].kind == "bar" and trace.kind != "bar")
        for trace in drawn
        if trace.name
    )
    return [trace for trace in traces if (trace.name or subject) and (trace in axes or not plot.axes)]


def _without_outlines(traces: list[Trace]) -> list[Trace]:
    """An area and the line along its top are one series. Whichever has a name stands for both."""
    doubles = {
        area if line.name and not area.name and area.marks[0].start is None else line
        for area in traces
        for line in traces
        if (area.kind, line.kind) == ("area", "line") and not (area.name and line.name)
        if all(abs(height_at(area.marks, mark.x) - mark.end) < 0.5 for mark in line.marks)
    }
    return [trace for trace in traces if trace not in doubles or trace.name]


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
    if merged.name and 2 * sum(len(trace.marks) for trace in unnamed) >= len(marks):
        return traces
    if unnamed[0] in axes:
        axes[merged] = axes[unnamed[0]]
    return [merged, *(trace for trace in traces if trace.kind != "bar")]
