"""Drawn lines that change what words say: one through them strikes them out, and one before is a minus."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from clairfin.documents.pdf.geometry import Rect, overlap_x
from clairfin.documents.pdf.page import Shape, Word
from clairfin.documents.pdf.painting import Painting
from clairfin.documents.pdf.repainting import Repainting

# In ems.
LOWEST, HIGHEST = 0.15, 0.52
"""Above the baseline. An underline is lower, and the rule of the row above is higher."""
THICKEST = 0.25
OVERHANG = 0.6
SLANTED_OVERHANG = 0.25
LEAST_STRUCK = 0.45
SHORTEST_MINUS, LONGEST_MINUS, MINUS_GAP = 0.25, 0.85, 0.25
SAME_EDGE = 0.12
# In points.
TALLEST_STROKE = 16.0
TOUCHING = 0.5

SHOWN_SHARE = 0.25
"""Of a stroke's length in a word, this much must show. Letters of its colour hide the rest."""
SEPARATOR_WIDTH = 0.5
"""Of a digit's."""
_WHOLE_FIGURE = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?")
_TWO_FIGURES = re.compile(rf"(?=.{{2,30}}$)(?:{_WHOLE_FIGURE.pattern}){{2}}")
_FIGURE = re.compile(r"[$€£¥]?(?!(?:19|20)\d\d$)\d[\d.,]*%?[a-z]{0,2}[.,]?")


def read_strokes(
    pdfium_page: Any, words: list[Word], painting: Painting
) -> tuple[set[Word], set[Shape], bool]:
    """Gives figures their drawn minus. Returns the words and shapes to drop, and whether any is struck."""
    strikes, signs = [], []
    for shape, near in _strokes_among_words(painting.shapes, [word for word in words if not word.angle]):
        crossed = [word for word in near if overlap_x(shape.rect, word) > LEAST_STRUCK * word.size]
        if crossed and _strikes(shape, crossed):
            strikes += [(shape, word) for word in crossed]
        elif not crossed:
            signs += [(shape, word) for word in near if _is_minus(shape, word)]
    signs = _without_ticks(signs, painting.shapes)
    if not strikes and not signs:
        return set(), set(), False
    repainting = Repainting(
        pdfium_page, [each for shape, word in strikes + signs for each in (shape.rect, word)]
    )
    picture = repainting.without(painting.paths[shape] for shape, _ in strikes + signs)

    def shows(shape: Shape, word: Word, left: float, right: float) -> bool:
        area = Rect(max(left, shape.rect.left), word.top, min(right, shape.rect.right), word.bottom)
        traces = repainting.traces(picture, area)
        return bool(traces.sum() > SHOWN_SHARE * len(traces))

    strikes = [(shape, word) for shape, word in strikes if shows(shape, word, word.left, word.right)]
    signs = [(shape, word) for shape, word in signs if shows(shape, word, shape.rect.left, word.left)]
    for word, shape in {word: shape for shape, word in signs}.items():
        word.text, word.left = f"−{word.text}", shape.rect.left
    struck = {word for shape, word in strikes if not _cut_to_rest(word, shape.rect)}
    return struck, {shape for shape, _ in strikes + signs}, bool(strikes)


def _cut_to_rest(word: Word, stroke: Rect) -> bool:
    """A tracked change prints the new figure straight after the struck one, or before it. Keeps the new."""
    if not _TWO_FIGURES.fullmatch(word.text):
        return False
    steps = list(accumulate(1 if letter.isdecimal() else SEPARATOR_WIDTH for letter in word.text))
    for cut, step in enumerate(steps[:-1], 1):
        edge = word.left + (word.right - word.left) * step / steps[-1]
        first, second = word.text[:cut], word.text[cut:]
        if not (_WHOLE_FIGURE.fullmatch(first) and _WHOLE_FIGURE.fullmatch(second)):
            continue
        if abs(stroke.right - edge) < SAME_EDGE * word.size and stroke.left < word.left + TOUCHING:
            word.text, word.left = second, edge
            return True
        if abs(stroke.left - edge) < SAME_EDGE * word.size and stroke.right > word.right - TOUCHING:
            word.text, word.right = first, edge
            return True
    return False


def _strokes_among_words(shapes: list[Shape], words: list[Word]) -> Iterator[tuple[Shape, list[Word]]]:
    """Each low shape, with the words whose middle it is level with and which it reaches or nearly does."""
    low = [shape for shape in shapes if _is_stroke(shape)]
    if not low or not words:
        return
    words = sorted(words, key=lambda word: word.baseline)
    left, right, base, size = np.array([(w.left, w.right, w.baseline, w.size) for w in words]).T
    levels = np.array([shape.rect.top + shape.rect.bottom for shape in low]) / 2
    firsts = np.searchsorted(base, levels + LOWEST * size.min()).tolist()
    lasts = np.searchsorted(base, levels + HIGHEST * size.max()).tolist()
    highest, lowest, start = base - HIGHEST * size, base - LOWEST * size, left - MINUS_GAP * size
    at_level: dict[float, list[int]] = {}
    for shape, level, first, last in zip(low, levels.tolist(), firsts, lasts, strict=True):
        if first < last and level not in at_level:
            fits = (highest[first:last] <= level) & (level <= lowest[first:last])
            at_level[level] = (first + np.flatnonzero(fits)).tolist()
        rect = shape.rect
        if near := [
            words[i] for i in at_level.get(level, ()) if start[i] <= rect.right and rect.left < right[i]
        ]:
            yield shape, near


def _is_stroke(shape: Shape) -> bool:
    return shape.rect.height < min(shape.rect.width, TALLEST_STROKE) and not shape.dashed


def _is_thin(shape: Shape, em: float) -> bool:
    return shape.rect.bottom - shape.rect.top + shape.width <= THICKEST * em


def _strikes(shape: Shape, crossed: list[Word]) -> bool:
    """It keeps to its words, as a chart's lines do not, or else it runs through a label and its figures."""
    rect, em = shape.rect, crossed[0].size
    before, after = min(w.left for w in crossed) - rect.left, rect.right - max(w.right for w in crossed)
    if not _is_thin(shape, em):
        return len(shape.points) == 2 and max(abs(before), abs(after), shape.width) < SLANTED_OVERHANG * em
    if max(before, after) < OVERHANG * em:
        return True
    first, *others = sorted(crossed, key=lambda word: word.left)
    figures = [word for word in others if _FIGURE.fullmatch(word.text.strip("()-−"))]
    return first.text[0].isalpha() and len(figures) > 1 and min(before, after) >= 0


def _is_minus(shape: Shape, word: Word) -> bool:
    rect, em = shape.rect, word.size
    return (
        SHORTEST_MINUS * em <= rect.width <= LONGEST_MINUS * em
        and rect.right < word.left + TOUCHING
        and _is_thin(shape, em)
        and word.colour in (shape.fill, shape.stroke)
        and bool(_FIGURE.fullmatch(word.text))
    )


def _without_ticks(signs: list[tuple[Shape, Word]], shapes: list[Shape]) -> list[tuple[Shape, Word]]:
    """An axis's ticks stand on its line, and beside its zero too."""
    if not signs:
        return signs
    zeros = {round(shape.rect.left) for shape, word in signs if not word.text.strip("0.%")}
    left, top, right, bottom = np.array([shape.rect for shape in shapes]).T

    def on_a_line(rect: Rect) -> bool:
        upright = (
            (top <= rect.top + TOUCHING)
            & (bottom >= rect.bottom - TOUCHING)
            & (bottom - top > TALLEST_STROKE)
        )
        edge = np.minimum(np.abs(left - rect.left), np.abs(right - rect.left))
        return bool((upright & (edge < 2 * TOUCHING)).any())

    return [(s, word) for s, word in signs if round(s.rect.left) not in zeros and not on_a_line(s.rect)]
