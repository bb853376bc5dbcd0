"""Values that are not printed at the ends of their bars, but lined up in a row or a column beyond them."""

from clairfin.documents.charts.data_labels import in_proportion
from clairfin.documents.charts.geometry import centre_x, centre_y, clusters, width
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Plot

LANE_REACH = 10.0
"""In ems. How far past the longest bar, or under the baseline, the values may be."""
IN_LINE = 1.5
"""In ems."""
MIN_BARS = 3


def tie_in_line(plot: Plot, labels: list[Label]) -> None:
    """Each bar's lane must hold one number, and no other, as a table's would. All must fit one scale."""
    marks = [mark for trace in plot.traces for mark in trace.marks]
    if len(marks) < MIN_BARS or any(mark.start is not None or mark.printed for mark in marks):
        return
    reach = LANE_REACH * plot.size
    numbers = [x.turned() if plot.sideways else x for x in labels if x.figure and not x.is_year]
    near = [x for x in numbers if plot.rect.top - reach < centre_y(x.rect) < plot.rect.bottom + reach]
    lanes = {
        mark: [x for x in near if abs(centre_x(x.rect) - mark.x) < width(mark.rect) / 2] for mark in marks
    }
    if any(len(lane) != 1 for lane in lanes.values()):
        return
    tied = {mark: lane[0] for mark, lane in lanes.items()}
    if len(clusters(tied.values(), lambda x: centre_y(x.rect), IN_LINE * plot.size)) == 1 and in_proportion(
        tied
    ):
        for mark, label in tied.items():
            mark.printed = label
