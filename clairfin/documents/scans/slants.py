"""The slanted or upright category labels of a pictured chart, which OCR reads once the picture is turned."""

import math
from itertools import pairwise
from typing import Any

from PIL import Image

from clairfin.documents.charts.lettering import read_labels
from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import Rect, extent, pitch_of
from clairfin.documents.pdf.page import Word
from clairfin.documents.scans.confirm import UNCONFIRMED
from clairfin.documents.scans.ocr import read_picture

ANGLES = (45, 90)
FOOT = 0.4
"""The share of a picture, at its foot, that is searched."""
MIN_LABELS = 4
EVEN = 0.15


def slanted_labels(image: Any, rect: Rect) -> list[Word]:
    """An evenly spaced row of labels that hang from one line, each as one word."""
    foot = image.crop((0, round((1 - FOOT) * image.height), image.width, image.height))
    area = rect._replace(top=rect.bottom - FOOT * (rect.height))
    for angle in ANGLES:
        words = _read_turned(foot, area, angle)
        rows = clusters(words, lambda word: word.top, words[0].size / 2) if words else [[]]
        row = max(rows, key=len)
        row.sort(key=lambda word: word.right)
        pitch = pitch_of([word.right for word in row])
        misses = [math.remainder(after.right - before.right, pitch or 1) for before, after in pairwise(row)]
        if len(row) >= MIN_LABELS and max(map(abs, misses)) < EVEN * pitch:
            return row
    return []


def _read_turned(image: Any, area: Rect, angle: int) -> list[Word]:
    scale = image.width / (area.width)
    level = image.rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor=image.getpixel((4, 4)))
    across, down = level.width / scale / 2, level.height / scale / 2
    found = read_picture(level, Rect(-across, -down, across, down), 0)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    words = []
    for label in read_labels(found.page.words):
        if UNCONFIRMED not in label.text and not any(word in found.doubtful for word in label.words):
            corners = (
                (area.centre_x + x * cos + y * sin, area.centre_y - x * sin + y * cos)
                for x in label.rect[::2]
                for y in label.rect[1::2]
            )
            words.append(Word(label.text, *extent(corners), label.size, angle=angle))
    return words
