"""A chart whose marks cannot be made out, but whose values stand over its categories at heights to scale."""

from clairfin.documents.charts.categories import read_categories
from clairfin.documents.charts.data_labels import rounding_of, value_of
from clairfin.documents.charts.lettering import Label, rows_of, without
from clairfin.documents.charts.slice_labels import is_share
from clairfin.documents.charts.traces import Mark, Plot, Style, Trace
from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rect, median_fit, pitch_of

MIN_VALUES = 4
MOST = 0.75
MISS = 0.4
"""In ems. How far a value may stand from where the others put it."""
MIN_RISE = 1.5
"""In ems."""
HEADROOM = 3.0
"""In ems. Another number this far over the values, or among them, is of a second series."""
EVEN = 0.15
MAX_CATEGORY_WORDS = 4


def standing_plots(labels: list[Label]) -> list[Plot]:
    """Bars in relief, shaded or drawn as icons, and the points of a pictured line."""
    numbers = [x for x in labels if x.figure and not x.is_year and x.angle == 0]
    if len(numbers) < MIN_VALUES:
        return []
    names = [x for x in without(labels, numbers) if len(x.words) <= MAX_CATEGORY_WORDS]
    slanted = sorted((x for x in names if x.angle), key=lambda x: x.rect.left)
    plots = []
    for run in (run for row in (*rows_of(names), slanted) for run in _even_runs(row)):
        for rates in (False, True):
            plot = _plot_over(run, [x for x in numbers if is_share(x) == rates])
            if plot and len(read_categories(plot, names).categories) >= len(run):
                plots.append(plot)
                break
    return plots


def _place(label: Label) -> float:
    """A slanted label hangs from its upper end."""
    return label.rect.right - 0.3 * label.size if 0 < label.angle < 90 else label.rect.centre_x


def _even_runs(row: list[Label]) -> list[list[Label]]:
    pitch = pitch_of([_place(label) for label in row])
    runs = runs_of(row, lambda run, label: abs(_place(label) - _place(run[-1]) - pitch) <= EVEN * pitch)
    return [run for run in runs if len(run) >= MIN_VALUES]


def _plot_over(run: list[Label], numbers: list[Label]) -> Plot | None:
    places, size = [_place(label) for label in run], run[0].size
    pitch = pitch_of(places)
    foot = min(label.rect.top for label in run)
    over = sorted((x for x in numbers if foot - x.rect.centre_y > 0), key=lambda x: -x.rect.top)
    columns = [[x for x in over if abs(x.rect.centre_x - place) < pitch / 2] for place in places]
    lowest = {at: own[0] for at, own in zip(places, columns, strict=True) if own}
    values = _to_scale([x for at, x in lowest.items() if abs(x.rect.centre_x - at) < pitch / 4])
    if len(values) < max(MIN_VALUES, MOST * len(run)):
        return None
    top = min(x.rect.top for x in values)
    crowded = sum(len(own) > 1 and own[1].rect.bottom > top - HEADROOM * size for own in columns)
    if crowded > (1 - MOST) * len(run) or foot - top > 2 * pitch * len(run):
        return None
    marks = [
        Mark(at, x.rect.top, Rect(at - pitch / 4, x.rect.top, at + pitch / 4, foot), printed=x)
        for at, x in lowest.items()
        if x in values
    ]
    rect = Rect(places[0] - pitch / 2, top, places[-1] + pitch / 2, foot)
    return Plot(rect, size, baseline=foot, traces=[Trace("bar", Style(None, None), marks)])


def _to_scale(numbers: list[Label]) -> list[Label]:
    """Those whose heights follow one scale. It takes three different values to show that."""
    pairs = [(value_of(x), x.rect.centre_y) for x in numbers]
    slope, origin = median_fit(pairs) if pairs else (0.0, 0.0)
    if slope >= 0:
        return []
    fitting = [
        x
        for x in numbers
        if abs(origin + slope * value_of(x) - x.rect.centre_y) < MISS * x.size - slope * rounding_of(x) / 2
    ]
    tops = [x.rect.top for x in fitting]
    varied = len(set(map(value_of, fitting))) > 2 and max(tops) - min(tops) > MIN_RISE * fitting[0].size
    return fitting if varied else []
