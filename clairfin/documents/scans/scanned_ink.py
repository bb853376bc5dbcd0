"""Measures a scanned image: its slant, its ruled lines, and where the ink of each line of text lies."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from clairfin.documents.pdf.clustering import runs_of

Pixels = tuple[int, int, int, int]

MAX_SKEW, MIN_SKEW, SKEW_STEP = 4.0, 0.08, 0.05
SKEW_SAMPLE = 40_000
THIN_PIXELS = 7
MIN_CONTRAST = 35
INK_LEVEL = 175
MIN_RULE_POINTS, MIN_UPRIGHT_RULE_POINTS = 22, 26
# In heights of the line's tallest letter.
LINE_REACH = 0.7
PIECE_GAP = 1.0
MARK_RISE = 0.36
SPECK = 0.09


class Glyph(NamedTuple):
    """A stretch of columns that hold ink: a letter, or several that touch."""

    left: int
    right: int
    top: int
    bottom: int


@dataclass(slots=True)
class InkPiece:
    """Words on one line with no wide gap between them."""

    glyphs: list[Glyph]
    baseline: int
    height: int
    stroke: float
    image: Any
    """Dark on white, without raised marks, from `origin`."""
    origin: tuple[int, int]

    def crop(self, left: int, right: int, margin: float, stretch: float = 1.0) -> Any:
        x, y = self.origin
        top, bottom = self.baseline - self.height - y - 1, self.baseline + self.height // 3 - y + 1
        part = self.image[max(top, 0) : bottom, max(left - x - 1, 0) : right - x + 1]
        pad = round(margin * self.height)
        padded = cv2.copyMakeBorder(part, pad, pad // 2, 2 * pad, 2 * pad, cv2.BORDER_CONSTANT, value=[255])
        return cv2.resize(padded, None, fx=stretch, fy=1.0) if stretch != 1.0 else padded


def _thin_ink(grey: Any) -> tuple[Any, Any]:
    """Where there are thin dark strokes, and the image without them."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((THIN_PIXELS, THIN_PIXELS), np.uint8))
    return (cv2.subtract(paper, grey) > MIN_CONTRAST).astype(np.uint8), paper


def straightened(grey: Any) -> tuple[Any, float]:
    """The image with level lines, and the degrees that it was turned anticlockwise about its centre."""
    ys, xs = np.nonzero(_thin_ink(grey)[0])
    step = len(ys) // SKEW_SAMPLE + 1
    ys, xs = ys[::step], xs[::step]
    if not len(ys):
        return grey, 0.0
    angles = np.arange(-MAX_SKEW, MAX_SKEW + SKEW_STEP, SKEW_STEP)
    levels = (np.rint(ys - xs * np.tan(np.radians(angle)) + grey.shape[1]).astype(int) for angle in angles)
    skew = float(angles[np.argmax([np.square(np.bincount(rows)).sum() for rows in levels])])
    if abs(skew) < MIN_SKEW:
        return grey, 0.0
    height, width = grey.shape
    turning = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1.0)
    return cv2.warpAffine(
        grey, turning, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    ), skew


def lift_rules(grey: Any, scale: float) -> tuple[Any, list[Pixels]]:
    """The image without its ruled lines, which would be read as ones and dashes, and those lines."""
    ink, paper = _thin_ink(grey)
    clean, rules = grey.copy(), []
    for shape in ((1, int(MIN_RULE_POINTS * scale) | 1), (int(MIN_UPRIGHT_RULE_POINTS * scale) | 1, 1)):
        lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(lines)
        near, far = (
            cv2.dilate(lines, np.ones((n, 1) if shape[0] == 1 else (1, n), np.uint8)) for n in (7, 11)
        )
        # The feet of bold serif letters also run together, but have stems beside them.
        beside = (far > near) & (ink > 0)
        for label, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
            around = (slice(max(y - 5, 0), y + height + 5), slice(max(x - 5, 0), x + width + 5))
            if max(width, height) > 3 * max(shape) or beside[around].sum() < 0.4 * max(width, height):
                line = cv2.dilate((labels[around] == label).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
                clean[around][line] = paper[around][line]
                rules.append((x, y, x + width, y + height))
    return clean, rules


def text_lines(boxes: list[Pixels]) -> list[Pixels]:
    """Neighbouring boxes, joined and widened: the detector often cuts off a minus sign."""
    lines: list[Pixels] = []
    for left, top, right, bottom in sorted(boxes):
        reach = int(LINE_REACH * (bottom - top))
        for index, (a, b, c, d) in enumerate(lines):
            if left - reach <= c and abs(top + bottom - b - d) < 0.6 * min(bottom - top, d - b):
                lines[index] = (a, (top + b) // 2, max(right + reach, c), (bottom + d) // 2)
                break
        else:
            lines.append((max(left - reach, 0), top, right + reach, bottom))
    return lines


def ink_pieces(grey: Any, line: Pixels) -> list[InkPiece]:
    left, top, right, bottom = line
    margin = (bottom - top) // 4
    top = max(top - margin, 0)
    image = _on_white(grey[top : bottom + margin, left:right])
    if image is None:
        return []
    ink = _own_ink(image)
    image[cv2.dilate(ink, np.ones((5, 5), np.uint8)) == 0] = 255
    glyphs = _glyphs(ink)
    tallest = max((glyph.bottom - glyph.top for glyph in glyphs), default=0)
    groups = runs_of(glyphs, lambda run, glyph: glyph.left - run[-1].right <= PIECE_GAP * tallest)
    tall = [glyph for glyph in glyphs if glyph.bottom - glyph.top > tallest / 2]
    if tallest < 5:
        return []
    baseline = int(np.quantile([glyph.bottom for glyph in tall], 0.35, method="lower"))
    height = max(baseline - int(np.quantile([glyph.top for glyph in tall], 0.1, method="higher")), 4)
    pieces = []
    for group in groups:
        marks = [g for g in group if baseline - g.bottom > MARK_RISE * height < g.bottom - g.top - 1]
        for mark in marks:
            image[:, mark.left : mark.right] = 255
        kept = [
            Glyph(g.left + left, g.right + left, g.top + top, g.bottom + top) for g in group if g not in marks
        ]
        if kept:
            part = ink[:, group[0].left : group[-1].right]
            stroke = part.sum() / max(np.count_nonzero(np.diff(part, axis=1, prepend=0) == 1), 1)
            pieces.append(InkPiece(kept, baseline + top, height, float(stroke), image, (left, top)))
    return pieces


def _on_white(image: Any) -> Any:
    """Dark on white, whatever the colours of the text and its band."""
    if not image.size:
        return None
    darkest, middle, lightest = np.quantile(image, (0.01, 0.5, 0.99))
    if lightest - middle > middle - darkest:
        image = 255 - image
    # The paper is measured around each pixel, because a line's box often takes in the edge of a shaded row.
    reach = max(image.shape[0] // 4, THIN_PIXELS) | 1
    paper = cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    depth = cv2.subtract(paper, image).astype(np.float32)
    noise, strongest = np.quantile(depth, (0.5, 0.99))
    if strongest - noise < MIN_CONTRAST:
        return None
    return np.clip(255 - (depth - noise) / (strongest - noise) * 255, 0, 255).astype(np.uint8)


def _own_ink(image: Any) -> Any:
    """Without specks, scraps of rules, and what the box takes in of the lines above and below."""
    ink = (image < INK_LEVEL).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    rows = image.shape[0]
    _, top, width, height, area = stats.T
    bottom = top + height
    inside = (top > 0) & (bottom < rows)
    letters = inside & (height > width / 8) & (height > 4)
    if not letters.any():
        return inside[labels].astype(np.uint8)
    # The line's own letters are those that cross the row with most letters on it, near the middle.
    levels = np.arange(rows)[:, None]
    crossing = letters & (top <= levels) & (levels < bottom)
    own = crossing[np.argmax((crossing * area).sum(axis=1) * np.hanning(rows) ** 4)]
    first, last = np.quantile(top[own], 0.1), np.median(bottom[own])
    tall = last - first
    small = (
        (top >= first - 0.45 * tall) & (top <= last) & (bottom <= last + 0.45 * tall) & (width < 2.5 * tall)
    )
    return (own | (inside & small & (area >= (SPECK * tall) ** 2)))[labels].astype(np.uint8)


def _glyphs(ink: Any) -> list[Glyph]:
    edges = np.flatnonzero(np.diff(ink.any(axis=0), prepend=False, append=False)).tolist()
    glyphs = []
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        rows = np.flatnonzero(ink[:, left:right].any(axis=1))
        glyphs.append(Glyph(left, right, int(rows[0]), int(rows[-1]) + 1))
    return glyphs
