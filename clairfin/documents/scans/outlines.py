"""Slanted axis labels that are drawn as outlines, as Word draws them. OCR reads each one, turned level."""

import math
from statistics import median
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from clairfin.documents.charts.outlined import MAX_LETTER, letters_under
from clairfin.documents.pdf.geometry import XY, Rect, bounds, extent, grown
from clairfin.documents.pdf.page import Page, Shape, Word
from clairfin.documents.scans.ocr_engine import recognise

ANGLES = [angle for angle in range(-75, 76, 5) if abs(angle) >= 15]
SURE = 0.9
MIN_LABELS = 2
LINE_HEIGHT = 0.8
"""In ems. The usual height of a label's ink."""
DOT_GAP = 1.0
"""In points."""
LINE_PIXELS = 36
MARGINS = (0.2, 0.4)
"""In heights of the ink. Each label is read once with each, and both readings must agree."""


def outlined_labels(page: Page, chart: Rect, image: Any) -> list[Word]:
    """The labels under a chart, or none unless all are read. `image` is the whole page's."""
    letters = letters_under(page, chart)
    slants = {angle: _lines(letters, angle) for angle in ANGLES}
    depths = {angle: [bottom - top for top, bottom, _ in lines] for angle, lines in slants.items()}
    angle = min(ANGLES, key=lambda angle: (max(depths[angle]) > MAX_LETTER, sum(depths[angle])))
    lines = slants[angle]
    size = median(depths[angle]) / LINE_HEIGHT
    words = []
    for _, _, own in lines:
        readings = [recognise(_levelled(image, page, own, angle, margin)) for margin in MARGINS]
        texts = {text.replace(" ", "") for text, _ in readings}
        if len(texts) > 1 or not all(texts) or min(confidence for _, confidence in readings) < SURE:
            return []
        words.append(Word(readings[0][0], *bounds(shape.rect for shape in own), size, angle=angle % 360))
    return sorted(words, key=lambda word: word.left) if len(words) >= MIN_LABELS else []


def _turned(shape: Shape, angle: int) -> list[XY]:
    """Each point's place along a line of that slant, and across it."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in shape.points]


def _lines(letters: list[Shape], angle: int) -> list[tuple[float, float, list[Shape]]]:
    """The bands of that slant that the letters fill. At the true slant, they are narrowest."""
    spans = [(min(ys), max(ys), s) for s in letters for ys in [[y for _, y in _turned(s, angle)]]]
    lines: list[tuple[float, float, list[Shape]]] = []
    for top, bottom, shape in sorted(spans, key=lambda span: span[0]):
        # The dot of an "i" may clear the other letters.
        if lines and top < lines[-1][1] + DOT_GAP:
            lines[-1] = (lines[-1][0], max(lines[-1][1], bottom), [*lines[-1][2], shape])
        else:
            lines.append((top, bottom, [shape]))
    return lines


def _levelled(image: Any, page: Page, letters: list[Shape], angle: int, margin: float) -> Any:
    points = (point for shape in letters for point in _turned(shape, angle))
    left, top, right, bottom = grown(extent(points), DOT_GAP / 2)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    scale, zoom = image.width / page.width, LINE_PIXELS / (bottom - top)
    step = scale / zoom
    origin = (scale * (left * cos + top * sin), scale * (top * cos - left * sin))
    level = image.convert("L").transform(
        (round((right - left) * zoom), LINE_PIXELS),
        Image.Transform.AFFINE,
        (step * cos, step * sin, origin[0], -step * sin, step * cos, origin[1]),
        Image.Resampling.BICUBIC,
    )
    return np.asarray(ImageOps.expand(level, round(margin * LINE_PIXELS), level.getextrema()[1]))
