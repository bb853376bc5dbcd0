"""The Facts of a chart. A series is a row, and a category is a column."""

from collections.abc import Iterator

from clairfin.documents.model import Chart
from clairfin.facts.dating import Surroundings
from clairfin.facts.ids import point_id
from clairfin.facts.model import Exhibit, Fact, Line
from clairfin.facts.table_facts import LONGEST_NOTES, gathered
from clairfin.facts.undated_labels import timeless


def chart_exhibit(chart: Chart) -> Exhibit:
    return Exhibit(chart.place.page, chart.title, chart.headings, " ".join(chart.notes)[:LONGEST_NOTES])


def chart_lines(chart: Chart, surroundings: Surroundings) -> list[Line]:
    return gathered(_each_point(chart, surroundings))


def _each_point(chart: Chart, surroundings: Surroundings) -> Iterator[Line]:
    classed = _colours_are_classes(chart)
    for series_index, series in enumerate(chart.series):
        for point_index, point in enumerate(series.points):
            id = point_id("", chart.id, series_index, point_index)
            fact = Fact(id, point.value, series.unit, point.error, point.period, basis=point.status)
            fact = surroundings.dated(fact, [chart.title, series.name, *chart.notes], chart.place.page)
            name, category = (timeless([text], bool(point.period)) for text in (series.name, point.label))
            if classed or not name:
                yield Line(chart.id, (fact,), own=category, above=name, position=point_index)
            else:
                yield Line(chart.id, (fact,), own=name, across=category, position=series_index)


def _colours_are_classes(chart: Chart) -> bool:
    """Where no two series share a category, the legend only sorts the categories, as countries by region."""
    labels = [point.label for series in chart.series for point in series.points]
    periods = {point.period for series in chart.series for point in series.points}
    return len(chart.series) > 1 and len(set(labels)) == len(labels) and len(periods) == 1
