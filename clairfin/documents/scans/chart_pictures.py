"""Reads the charts in a picture from the words that OCR found in it."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import Any

from clairfin.documents.charts.lettering import read_labels
from clairfin.documents.charts.pictures import charts_from_labels
from clairfin.documents.model import Chart
from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import Rect, bounds, holds_centre
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.scans.confirm import UNCONFIRMED
from clairfin.documents.scans.ocr import Recognised
from clairfin.documents.scans.slants import slanted_labels

MIN_DATA_LABELS = 4
DASHES = "-–—"
LOST_POINT = 0.45
"""In ems. Two numbers this close are one whose decimal point was not seen."""
SLIVER = 0.2
"""In ems. The edge of a mark is read as a "1" this narrow."""
LOWER_CASE = (0.6, 0.8)
"""A word with no tall letter is taken for this share of its true size."""


def pictured_charts(page: Page, words: list[Word], rect: Rect, image: Any) -> list[Chart]:
    words = _cleaned(words)
    charts = charts_from_labels(replace(page, words=[*page.words, *words]), rect, image)
    if any(chart.series for chart in charts) or not _has_scattered_figures(words):
        return charts
    if not (slanted := slanted_labels(image, rect)):
        return charts
    band = bounds(slanted)
    level = [word for word in words if not holds_centre(band, word)]
    return charts_from_labels(replace(page, words=[*page.words, *level, *slanted]), rect, image)


def scanned_charts(found: Recognised, image: Any) -> list[Chart]:
    """Those of a page that is one level picture, such as a slide that was saved as an image."""
    page = found.page
    words = _cleaned([word for word in page.words if word not in found.doubtful and word.text != UNCONFIRMED])
    alone = [label.words[0] for label in read_labels(words) if label.figure and not label.is_year]
    if page.turn or page.skew or not _has_scattered_figures(alone):
        return []
    whole = Rect(0, 0, page.width, page.height)
    charts = charts_from_labels(replace(page, words=words, shapes=[]), whole, image)
    return [chart for chart in charts if any(len(series.points) > 1 for series in chart.series)]


def _cleaned(words: list[Word]) -> list[Word]:
    words = [word for word, before in zip(words, [None, *words], strict=False) if not _is_tick(word, before)]
    return _in_true_sizes(_without_broken_figures(words))


def _is_tick(word: Word, before: Word | None) -> bool:
    """An axis's ticks are read as dashes after its numbers."""
    return not word.text.strip(DASHES) and before is not None and before.text[-1] in f"0123456789%{DASHES}"


def _without_broken_figures(words: list[Word]) -> list[Word]:
    broken = {
        word
        for before, after in pairwise(words)
        if before.text.isdigit() and after.text.rstrip("%").isdigit() and len(after.text.rstrip("%")) < 3
        if abs(before.bottom - after.bottom) < 1 and 0 <= after.left - before.right < LOST_POINT * after.size
        for word in (before, after)
    }
    return [word for word in words if word not in broken and word.right - word.left > SLIVER * word.size]


def _in_true_sizes(words: list[Word]) -> list[Word]:
    usual = Counter(word.size for word in words).most_common(1)[0][0] if words else 0.0
    least, most = (share * usual for share in LOWER_CASE)
    return [replace(w, size=usual) if least < w.size < most and w.text[-1].islower() else w for w in words]


def _has_scattered_figures(words: list[Word]) -> bool:
    """Data labels stand in places of their own, as a table's figures and an axis's do not."""
    figures = [word for word in words if word.text.rstrip("%)")[-1:].isdigit()]
    columns = clusters(figures, lambda word: word.right, figures[0].size / 2) if figures else []
    return sum(len(column) <= 2 for column in columns) >= MIN_DATA_LABELS
