"""Data labels. One is tied to a mark only when it is beside the mark and agrees with its size."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from statistics import median

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.traces import Mark, Plot, Trace
from clairfin.documents.pdf.clustering import cheapest_pairs, clusters
from clairfin.documents.pdf.geometry import distance, grown, holds_centre, median_fit, spot
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS

REACH = 2.2
"""In ems. How far a label may be from its mark."""
FIT_ERROR = 1.2
"""In points. How far a mark may be from where its label puts it, on a chart with no axis."""
MIN_AGREEING = 0.7


def value_of(label: Label) -> float:
    return float(label.figure.value) if label.figure else 0.0


def rounding_of(label: Label) -> float:
    return 0.5 * 10.0 ** int(label.figure.value.as_tuple().exponent) if label.figure else 0.0


def measure(mark: Mark, axis: Axis) -> tuple[float, float]:
    """A mark's value and the bound on its error."""
    if mark.start is None:
        return axis.value_at(mark.end), axis.error_at(mark.end)
    return axis.value_at(mark.end) - axis.value_at(mark.start), axis.error_at(mark.end) * 1.5


def numbers_near(plot: Plot, labels: list[Label]) -> list[Label]:
    """The numbers on and around a plot, in its frame."""
    room = grown(plot.area, 4 * plot.size, REACH * plot.size)
    near = [label for label in labels if label.figure and holds_centre(room, label.rect)]
    return [label.turned() for label in near] if plot.sideways else near


def _gap(trace: Trace, mark: Mark, label: Label) -> float | None:
    """How far a label is from a mark, in ems, or None if it cannot be that mark's."""
    rect, size = label.rect, label.size
    aside = abs(rect.centre_x - mark.x)
    if trace.kind != "bar":
        gap = distance(rect, spot(mark.x, mark.end))
        return (gap + aside / 2) / size if gap <= REACH * size else None
    gap = max(0.0, mark.rect.top - rect.centre_y, rect.centre_y - mark.rect.bottom)
    beyond = (rect.centre_y < mark.end) == (mark.end == mark.rect.top) or mark.floating
    if aside > mark.rect.width / 2 + 0.6 * size or gap > REACH * size + rect.height / 2:
        return None
    if trace.total:
        return (gap / 4 + aside) / size + 0.01 if gap else None
    return (gap * (1 if beyond else 2) + aside) / size


def _paired(
    traces: list[Trace], labels: list[Label], agrees: Callable[[Trace, Mark, Label], bool] = lambda *_: True
) -> dict[Mark, Label]:
    """The nearest label of each mark, in the marks' order."""
    reaches = {x: (x.rect.centre_x, x.rect.width + REACH * x.size) for x in labels}
    gaps = {
        (mark, label): gap
        for trace in traces
        for label, (centre, reach) in reaches.items()
        for mark in trace.marks
        if abs(mark.x - centre) < reach + mark.rect.width
        if (gap := _gap(trace, mark, label)) is not None and agrees(trace, mark, label)
    }
    pairs = cheapest_pairs(gaps)
    return {mark: pairs[mark] for trace in traces for mark in trace.marks if mark in pairs}


def tie(pairs: dict[Mark, Label]) -> None:
    for mark, label in pairs.items():
        mark.printed = label


def agrees_on(axis: Axis, mark: Mark, label: Label) -> bool:
    value, error = measure(mark, axis)
    scales = (label.figure.unit.scale if label.figure else "", axis.unit.scale)
    factors = {1.0}
    if scales[0] not in RATE_SCALES and scales[1] not in RATE_SCALES:
        factors.add(float(SCALE_FACTORS[scales[0]] / SCALE_FACTORS[scales[1]]))
    printed = abs(value_of(label)) if mark.floating else value_of(label)
    return any(
        abs(printed * factor - value) <= rounding_of(label) * factor + 2.5 * error for factor in factors
    )


def tie_by_axes(axes: dict[Trace, Axis], labels: list[Label]) -> bool:
    """Ties labels that agree with the axis. False if most of the labels on bars or lines contradict it."""
    tie(_paired(list(axes), labels, lambda trace, mark, label: agrees_on(axes[trace], mark, label)))
    tied = {mark.printed for trace in axes for mark in trace.marks}
    loose = [label for label in labels if label not in tied and not label.is_year]
    for kind in ("bar", "line") if loose else ():
        traces = [trace for trace in axes if trace.kind == kind and not trace.total]
        at_odds = 0
        for trace in traces:
            odd = [x for x in trace.marks if not x.printed and _has_label(trace, x, loose, axes[trace])]
            at_odds += len(odd)
            # Among marks that agree with their labels, one that does not was cut short or drawn by eye.
            for mark in odd if sum(bool(x.printed) for x in trace.marks) > len(odd) else ():
                mark.off_scale = True
        if at_odds >= max(3, MIN_AGREEING * sum(len(trace.marks) for trace in traces)):
            return False
    return True


def _has_label(trace: Trace, mark: Mark, labels: list[Label], axis: Axis) -> bool:
    return any(
        abs(label.rect.centre_x - mark.x) < 1
        and _gap(trace, mark, label) is not None
        and bool(label.figure and label.figure.unit.scale == axis.unit.scale)
        for label in labels
    )


def axis_by_labels(trace: Trace, axes: list[Axis], labels: list[Label]) -> Axis | None:
    """The one axis of two on which a trace's labels agree with it."""
    pairs = [(mark, x) for x in labels for mark in trace.marks if _gap(trace, mark, x) is not None]
    counts = [sum(agrees_on(axis, mark, label) for mark, label in pairs) for axis in axes]
    return axes[counts.index(max(counts))] if min(counts) == 0 and max(counts) > 1 else None


def tie_by_fit(plot: Plot, labels: list[Label]) -> None:
    """With no axis, the labels must put the marks on one scale: all the bars on one, each line on its own."""
    bars = [trace for trace in plot.traces if trace.kind == "bar"]
    for traces in (bars, *([trace] for trace in plot.traces if trace.kind == "line")):
        tied = set(plot.printed)
        if traces:
            _tie_on_one_scale(plot, traces, [label for label in labels if label not in tied])
    if not any(mark.printed for trace in bars for mark in trace.marks):
        _tie_each_stack(bars, labels)


def _tie_each_stack(bars: list[Trace], labels: list[Label]) -> None:
    """Stacks that are all drawn to 100% but print amounts have a scale each."""
    stacks = clusters((mark for trace in bars for mark in trace.marks), lambda mark: mark.x, 1)
    tops = [min(mark.end for mark in stack) for stack in stacks]
    if not stacks or min(map(len, stacks)) < 2 or max(tops) - min(tops) > FIT_ERROR:
        return
    nearest = _paired(bars, labels)
    for stack in (stack for stack in stacks if all(mark in nearest for mark in stack)):
        tied = {mark: nearest[mark] for mark in stack}
        if in_proportion(tied):
            tie(tied)


def in_proportion(tied: dict[Mark, Label]) -> bool:
    if min(map(value_of, tied.values())) <= 0:
        return False
    slope = sum(mark.rect.height for mark in tied) / sum(map(value_of, tied.values()))
    return all(
        abs(slope * value_of(label) - mark.rect.height) <= FIT_ERROR + slope * rounding_of(label)
        for mark, label in tied.items()
    )


def _tie_on_one_scale(plot: Plot, traces: list[Trace], labels: list[Label]) -> None:
    base = plot.rect.bottom if plot.baseline is None else plot.baseline
    lengths = {m: (base if m.start is None else m.start) - m.end for trace in traces for m in trace.marks}
    nearest = _paired(traces, labels)
    # Costs may be printed as negative and still be drawn upwards.
    costs = all(value_of(label) < 0 < lengths[mark] for mark, label in nearest.items())

    def signed(mark: Mark, label: Label) -> float:
        return abs(value_of(label)) if mark.floating or costs else value_of(label)

    def agrees(slope: float, intercept: float, _: Trace, mark: Mark, label: Label) -> bool:
        miss = abs(slope * signed(mark, label) + intercept - lengths[mark])
        return miss <= FIT_ERROR + slope * rounding_of(label) + 0.015 * abs(lengths[mark])

    # What is printed over a stack need not be its total.
    totals = {mark for trace in traces if trace.total for mark in trace.marks}
    parts = {mark: label for mark, label in nearest.items() if mark not in totals} or nearest
    pairs = [(signed(mark, label), lengths[mark]) for mark, label in parts.items()]
    ratios = [size / value for value, size in pairs if value]
    if len(ratios) < 2:
        return
    plain = all(mark.start is None for mark in lengths)
    best: dict[Mark, Label] = {}
    fits = [(median(ratios), 0.0), *([median_fit(pairs)] if plain and len(pairs) > 2 else [])]
    for slope, intercept in fits:
        tied = _paired(traces, labels, partial(agrees, slope, intercept))
        if slope > 0 and len(tied) >= max(2 + bool(intercept), MIN_AGREEING * len(pairs), len(best) + 1):
            best = tied
    if plain and _by_eye(pairs, len(lengths)) and best.items() <= nearest.items():
        plot.to_scale, best = plot.to_scale and bool(best), nearest
    if len(nearest) == len(lengths) and _is_bridge(nearest):
        best = nearest
    tie(best)


def _by_eye(pairs: list[tuple[float, float]], marks: int) -> bool:
    """Designers draw bars by eye. Their labels still count if they are in the order of the bars' sizes."""
    in_order = all(
        (a - b) * (c - d) >= 0 and (abs(c - d) > 0.3 or a == b) for (a, c), (b, d) in combinations(pairs, 2)
    )
    return in_order and (len(pairs) == marks or len(pairs) == marks - 1 > 3)


def _is_bridge(labels: dict[Mark, Label]) -> bool:
    """A waterfall's first and last bars are often cut short. Its steps still lead from one to the other."""
    opening, *steps, closing = sorted(labels, key=lambda mark: mark.x)
    if not steps or opening.floating or closing.floating or not all(step.floating for step in steps):
        return False
    reached = sum(value_of(labels[mark]) for mark in (opening, *steps))
    return abs(reached - value_of(labels[closing])) <= sum(map(rounding_of, labels.values()))
