"""A rate shown over bars of amounts, such as a margin over profits: as a line, or as a row of percentages."""

import re

from clairfin.documents.charts.categories import Category
from clairfin.documents.charts.lettering import Label
from clairfin.documents.charts.slice_labels import is_share
from clairfin.documents.charts.traces import Mark, Plot, Style, Trace
from clairfin.documents.pdf.geometry import distance, pitch_of

REACH = 7.0
"""In ems. How far over the tallest bar the row may be."""
NAME_REACH = 8.0
"""In ems."""
MAX_NAME_WORDS = 6
MIN_COVERED = 0.6
"""Growth has no figure over the first bar."""
_BETWEEN = re.compile(r",? (?:&|and|vs\.?|/) |, ", re.IGNORECASE)
_RATE = re.compile(r"\b(?:margins?|growth|ratio|rate|yield|share|y-?o-?y)\b|% of", re.IGNORECASE)
_BARE_RATE = re.compile(r"(?:y-?o-?y )?(?:margins?|growth|% of \w+)\W*", re.IGNORECASE)
_BRACKETED = re.compile(r" ?\([^)]*\)")


def prints_rates(trace: Trace) -> bool:
    return any(mark.printed and is_share(mark.printed) for mark in trace.marks)


def add_rate_row(plot: Plot, categories: list[Category], labels: list[Label]) -> list[Label]:
    """Adds the percentages that stand one over each bar as a series. Gives the text used."""
    if plot.axes or plot.sideways or len(categories) < 2 or any(map(prints_rates, plot.traces)):
        return []
    pitch, rect = pitch_of([category.x for category in categories]), plot.rect
    over = [x for x in labels if is_share(x) and rect.top - REACH * plot.size < x.rect.top < rect.bottom]
    columns = [[x for x in over if abs(x.rect.centre_x - one.x) < 0.3 * pitch] for one in categories]
    row = [label for column in columns for label in column]
    if max(map(len, columns)) > 1 or len(row) < max(2, MIN_COVERED * len(categories)):
        return []
    names = [
        x
        for x in labels
        if not x.figure and len(x.words) <= MAX_NAME_WORDS and _RATE.search(x.text)
        if any(
            x.rect.top < end.rect.centre_y < x.rect.bottom
            and distance(x.rect, end.rect) < NAME_REACH * x.size
            for end in (row[0], row[-1])
        )
    ][:1]
    marks = [Mark(x.rect.centre_x, x.rect.centre_y, x.rect, printed=x) for x in row]
    plot.traces.append(Trace("marker", Style(None, None), marks, names[0].text if names else ""))
    return row + names


def name_by_title(plot: Plot, title: str) -> None:
    """ "EBITDA & Margin" names the bars and the rate. A rate that nothing names is left out."""
    rates = [trace for trace in plot.traces if trace.kind != "bar" and prints_rates(trace)]
    bars = [trace for trace in plot.traces if trace.kind == "bar" and not prints_rates(trace)]
    if len(rates) != 1 or not bars or plot.axes or rates[0].name:
        return
    parts = _BETWEEN.split(_BRACKETED.sub("", title))
    if len(parts) != 2 or _RATE.search(parts[0]) or not _RATE.search(parts[1]):
        plot.traces.remove(rates[0])
        return
    rates[0].name = " ".join(parts) if _BARE_RATE.fullmatch(parts[1]) else parts[1]
    places = [round(mark.x) for trace in bars for mark in trace.marks]
    if len(places) <= len(rates[0].marks) + 1 and not any(trace.name for trace in bars):
        max(bars, key=lambda trace: len(trace.marks)).name = parts[0]
