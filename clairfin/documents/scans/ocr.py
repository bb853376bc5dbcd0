"""An image becomes a Page of words. Each figure is read twice, and is in doubt unless both readings agree."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np

from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.page import ASCENT, DESCENT, Page, Shape, Word
from clairfin.documents.scans.confirm import PLAIN_DASHES, UNCONFIRMED
from clairfin.documents.scans.ocr_engine import detect, recognise
from clairfin.documents.scans.scanned_ink import (
    Glyph,
    InkPiece,
    Pixels,
    ink_pieces,
    lift_rules,
    straightened,
    text_lines,
)

MIN_CONFIDENCE = 0.7
MIN_UNREAD_WIDTH = 2
SURE_FIGURE = 0.9
UPRIGHT_CONFIDENCE = 0.97
ORIENTING_MARGIN = 0.05
LINES_TO_ORIENT = 7
CAPITAL_HEIGHT, SMALL_HEIGHT = 0.72, 0.52
SAME_SIZE = 0.16
BOLD_STROKE = 1.3

_DIGIT = re.compile(r"\d")
_IDEOGRAPH = re.compile("[\u2e80-\u9fff]")
"""What the model, which also knows Chinese, makes of a smudge."""
_TALL = re.compile(r"[A-Z0-9bdfhiklt(]")
_POINT_THOUSANDS, _COMMA_THOUSANDS = re.compile(r"\d\.\d{3}(?!\d)"), re.compile(r"\d,\d{3}(?!\d)")
_POINT_DECIMALS, _COMMA_DECIMALS = re.compile(r"\d\.\d\d?(?![\d,])"), re.compile(r"\d,\d\d?(?![\d,])")


@dataclass(slots=True)
class Recognised:
    page: Page
    doubtful: list[Word]


def read_scan(image: Any, scale: float, number: int) -> Recognised:
    """A whole page's Pillow image at `scale` pixels a point. It may lie sideways or askew."""
    grey = np.asarray(image.convert("L"))
    level, skew = straightened(grey)
    boxes = detect(level, scale)
    if turn := _turn(level, boxes):
        level, skew = straightened(np.ascontiguousarray(np.rot90(grey, -turn // 90)))
        boxes = detect(level, scale)
    found = _read(level, boxes, scale, number)
    found.page.turn, found.page.skew = turn, skew
    return found


def read_picture(image: Any, rect: Rect, number: int) -> Recognised:
    """The image of a part of a page, with its words where they lie on that page."""
    grey = np.asarray(image.convert("L"))
    scale = grey.shape[1] / (rect.width)
    return _read(grey, detect(grey, scale), scale, number, rect[:2])


def _turn(grey: Any, boxes: list[Pixels]) -> int:
    """Degrees clockwise. Text that is upside down is read with little confidence."""
    sideways = 2 * sum(bottom - top > right - left for left, top, right, bottom in boxes) > len(boxes)
    lengthwise = [b for b in boxes if (b[3] - b[1] > b[2] - b[0]) == sideways and b[0] < b[2] and b[1] < b[3]]
    longest = sorted(lengthwise, key=lambda b: -abs(b[2] - b[0] - b[3] + b[1]))[:LINES_TO_ORIENT]
    if not longest:
        return 0

    def confidence(turn: int) -> float:
        lines = [np.rot90(grey[top:bottom, left:right], -turn // 90) for left, top, right, bottom in longest]
        return median(recognise(np.ascontiguousarray(line[:, : 12 * len(line)]))[1] for line in lines)

    first = 90 if sideways else 0
    return (
        first
        if (sure := confidence(first)) > UPRIGHT_CONFIDENCE
        or sure + ORIENTING_MARGIN >= confidence(first + 180)
        else first + 180
    )


def _read(
    grey: Any, boxes: list[Pixels], scale: float, number: int, origin: tuple[float, float] = (0.0, 0.0)
) -> Recognised:
    clean, rules = lift_rules(grey, scale)
    level = [box for box in boxes if box[3] - box[1] < 2.5 * (box[2] - box[0])]
    words: list[Word] = []
    doubtful, strokes = [], {}
    x, y = origin
    for piece in (piece for line in text_lines(level) for piece in ink_pieces(clean, line)):
        text = _text_of(piece)
        if not text:
            continue
        size = piece.height / scale / (CAPITAL_HEIGHT if _TALL.search(text) else SMALL_HEIGHT)
        base = y + piece.baseline / scale
        for part, glyphs in _placed(text.split(), piece.glyphs):
            word = Word(part, x + glyphs[0].left / scale, base, x + glyphs[-1].right / scale, base, size)
            if not _overlaps(word, words):
                words.append(word)
                strokes[word] = piece.stroke / scale
                if _DIGIT.search(part) and not _is_confirmed(part, glyphs, piece):
                    doubtful.append(word)
    _settle_styles(words, strokes)
    shapes = [_rule(Rect(x + a / scale, y + b / scale, x + c / scale, y + d / scale)) for a, b, c, d in rules]
    page = Page(number, grey.shape[1] / scale, grey.shape[0] / scale, words, shapes, [], "ocr")
    return Recognised(page, [*doubtful, *_odd_separators(words)])


def _text_of(piece: InkPiece) -> str:
    """An unread label keeps its place, or its figures would be taken for those of the row above."""
    first, last = piece.glyphs[0], piece.glyphs[-1]
    if all(glyph.bottom - glyph.top < piece.height / 3 for glyph in piece.glyphs):
        return "–" if first is last and last.right - first.left > 2 * (first.bottom - first.top) else ""
    text, confidence = recognise(piece.crop(first.left, last.right, 0.22))
    if text and confidence >= MIN_CONFIDENCE and not _IDEOGRAPH.search(text):
        return text
    return UNCONFIRMED if last.right - first.left > MIN_UNREAD_WIDTH * piece.height else ""


def _overlaps(word: Word, words: list[Word]) -> bool:
    """Two detected boxes may cover the same ink."""
    return any(
        abs(other.top - word.top) < word.size / 3
        and other.left + 1 < word.right
        and word.left + 1 < other.right
        for other in words
    )


def _placed(parts: list[str], glyphs: list[Glyph]) -> list[tuple[str, list[Glyph]]]:
    """Each word's ink. A word ends at the widest gap near where its share of the letters puts it."""
    placed: list[tuple[str, list[Glyph]]] = []
    for index, part in enumerate(parts):
        rest = " ".join(parts[index:])
        if index + 1 == len(parts) or len(glyphs) == 1:
            return [*placed, (rest.replace(" ", ""), glyphs)]
        letter = (glyphs[-1].right - glyphs[0].left) / len(rest)
        expected = glyphs[0].left + letter * (len(part) + 0.5)
        slack = 3 + len(part) / 2
        scores = [
            b.left - a.right - abs((a.right + b.left) / 2 - expected) / (2 * slack)
            for a, b in pairwise(glyphs)
        ]
        cut = scores.index(max(scores)) + 1
        placed.append((part, glyphs[:cut]))
        glyphs = glyphs[cut:]
    return placed


def _is_confirmed(text: str, glyphs: list[Glyph], piece: InkPiece) -> bool:
    """Whether another crop reads the same. With more marks than characters, a point or a sign was missed."""
    if len(glyphs) > len(text) + 2 * text.count("%"):
        return False
    again, confidence = recognise(piece.crop(glyphs[0].left, glyphs[-1].right, 0.35, stretch=1.25))
    return confidence >= SURE_FIGURE and _core(again) == _core(text)


def _core(text: str) -> str:
    return text.replace(" ", "").translate(PLAIN_DASHES).rstrip(".,;:").casefold()


def _odd_separators(words: list[Word]) -> list[Word]:
    """A blurred comma is read as a point both times, but then differs from the page's other figures."""
    text = " ".join(word.text for word in words)
    english = len(_COMMA_THOUSANDS.findall(text)) + len(_POINT_DECIMALS.findall(text))
    continental = len(_POINT_THOUSANDS.findall(text)) + len(_COMMA_DECIMALS.findall(text))
    odd = (
        (_POINT_THOUSANDS, _COMMA_DECIMALS) if english >= continental else (_COMMA_THOUSANDS, _POINT_DECIMALS)
    )
    return [w for w in words if any(p.search(w.text) for p in odd) and not re.match(r"\W*0[.,]", w.text)]


def _settle_styles(words: list[Word], strokes: dict[Word, float]) -> None:
    """Measured sizes scatter, and layout takes a change of size for a new paragraph."""
    counts = Counter(round(word.size, 1) for word in words)
    sizes: list[float] = []
    for size, _ in counts.most_common():
        if all(abs(size / other - 1) > SAME_SIZE for other in sizes):
            sizes.append(size)
    usual = median(strokes[word] / word.size for word in words) if words else 0.0
    for word in words:
        word.bold = strokes[word] / word.size > BOLD_STROKE * usual
        word.size = min((abs(size - word.size), size) for size in sizes)[1]
        word.top, word.bottom = word.top - ASCENT * word.size, word.bottom + DESCENT * word.size


def _rule(rect: Rect) -> Shape:
    left, top, right, bottom = rect
    x, y = (left + right) / 2, (top + bottom) / 2
    line = Rect(left, y, right, y) if right - left > bottom - top else Rect(x, top, x, bottom)
    return Shape([line[:2], line[2:]], line, None, 0, 0.5)
