"""A chart as lines of figures, so that its points are matched as cells are."""

from functools import cached_property

from clairfin.documents.model import Chart
from clairfin.facts.ids import point_id
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import Period
from clairfin.finance.quantities import Quantity
from clairfin.reasoners.local.sheets import (
    Fact,
    Label,
    Line,
    Setting,
    Sheet,
    has_room,
    label_of,
    subject_labels,
)


class ChartSheet(Sheet):
    """A series is a row and a category is a column. Along a time axis, a series is one line."""

    modality = "chart"

    def __init__(self, setting: Setting, chart: Chart) -> None:
        labels = {
            text for s in chart.series for text in (s.name, *(p.label for p in s.points if not p.period))
        }
        super().__init__(
            setting, chart.id, chart.place.page, chart.title, chart.headings, chart.notes, labels
        )
        self.subjects = subject_labels(chart.title)
        self._chart = chart

    @cached_property
    def implied_periods(self) -> list[Period]:
        """A chart of categories often leaves its date to a footnote."""
        for text in (
            self.title,
            " ".join(n for n in self._chart.notes if not n.lower().startswith("source")),
        ):
            if named := [mention.period for mention in find_periods(text) if mention.period.year]:
                return named
        return super().implied_periods

    @cached_property
    def lines(self) -> list[Line]:  # type: ignore[override]
        namesakes: dict[object, list[Line]] = {}
        classed = _colours_are_classes(self._chart)
        for series_index, series in enumerate(self._chart.series):
            for point_index, point in enumerate(series.points):
                id = point_id(self.setting.document, self.id, series_index, point_index)
                fact = Fact(id, Quantity(point.value, series.unit, point.error), point.period, point.status)
                dated = point.period is not None
                row, column = label_of((series.name,), dated), label_of((point.label,), dated)
                sections = (row,) if classed and row else ()
                if classed or not row:
                    row, column = column, Label()
                lines = namesakes.setdefault((sections, row.main, row.aside, column.main, series.unit), [])
                line = next((line for line in lines if has_room(line, fact)), None)
                if line is None:
                    line = Line(self, sections, row, column, total="total" in row.main)
                    lines.append(line)
                line.facts.append(fact)
        return [line for lines in namesakes.values() for line in lines]


def _colours_are_classes(chart: Chart) -> bool:
    """Where no two series share a category, the legend only sorts the categories, as countries by region."""
    labels = [point.label for series in chart.series for point in series.points]
    periods = {point.period for series in chart.series for point in series.points}
    return len(chart.series) > 1 and len(set(labels)) == len(labels) and len(periods) == 1
