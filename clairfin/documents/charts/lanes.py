"""Values that are not printed at the ends of their bars, but lined up in a row or a column beyond them."""

from clairfin.documents.charts.data_labels import in_proportion, tie
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Plot
from clairfin.documents.pdf.clustering import clusters

LANE_REACH = 10.0
"""In ems. How far past the longest bar, or under the baseline, the values may be."""
IN_LINE = 1.5
"""In ems."""
MIN_BARS = 3


def tie_in_line(plot: Plot, labels: list[Label]) -> None:
    """Each bar's lane must hold one number, and no other, as a table's would. All must fit one scale."""
    marks = plot.marks
    if len(marks) < MIN_BARS or any(mark.start is not None or mark.printed for mark in marks):
        return
    reach = LANE_REACH * plot.size
    numbers = [x.turned() if plot.sideways else x for x in labels if x.figure and not x.is_year]
    near = [x for x in numbers if plot.rect.top - reach < x.rect.centre_y < plot.rect.bottom + reach]
    lanes = {mark: [x for x in near if abs(x.rect.centre_x - mark.x) < mark.rect.width / 2] for mark in marks}
    if any(len(lane) != 1 for lane in lanes.values()):
        return
    tied = {mark: lane[0] for mark, lane in lanes.items()}
    rows = clusters(tied.values(), lambda x: x.rect.centre_y, IN_LINE * plot.size)
    if len(rows) == 1 and in_proportion(tied):
        tie(tied)
