"""A chart with its place on the page, and panels that are one chart between them."""

from dataclasses import dataclass, replace

from clairfin.documents.model import Chart
from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.geometry import Rect, bounds, holds_centre
from clairfin.documents.pdf.page import Page, Word

TITLE_BREAK = " | "
MAX_PANEL_NAME_WORDS = 4


@dataclass(frozen=True, slots=True)
class FoundChart:
    chart: Chart
    """Its id is left for the caller to give."""
    rect: Rect
    words: list[Word]
    """Its ticks, labels, legend and own title. A wider caption and notes are copied, and stay."""
    unlabelled: Rect | None = None
    """Its plot, if the text layer has no labels for its categories."""


def with_multiples_joined(page: Page, found: list[FoundChart]) -> list[FoundChart]:
    """Small panels that repeat one measure under one title become the series of one chart."""
    charts = []
    for panels in grouped(found, lambda one: _likeness(one.chart) or id(one)).values():
        rect = bounds(panel.rect for panel in panels)
        names = [panel.chart.title.partition(TITLE_BREAK)[2] for panel in panels]
        between = sum(holds_centre(rect, one.rect) for one in found) > len(panels)
        if len(set(names)) < max(2, len(panels)) or between:
            charts += panels
            continue
        series = tuple(replace(p.chart.series[0], name=name) for p, name in zip(panels, names, strict=True))
        first = panels[0].chart
        chart = replace(
            first, place=page.place(rect), title=first.title.partition(TITLE_BREAK)[0], series=series
        )
        charts.append(FoundChart(chart, rect, [word for panel in panels for word in panel.words]))
    return charts


def _likeness(chart: Chart) -> tuple[object, ...] | None:
    title, _, name = chart.title.partition(TITLE_BREAK)
    short = 0 < len(name.split()) <= MAX_PANEL_NAME_WORDS and TITLE_BREAK not in name
    if not short or len(chart.series) != 1 or chart.series[0].name:
        return None
    return title, chart.series[0].unit, tuple(point.label for point in chart.series[0].points)
