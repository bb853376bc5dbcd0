"""A page's characters become words, whatever order, spacing and doubling they were drawn with."""

import math
import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from clairfin.documents.pdf.glyphs import LINE_END_HYPHEN, UNMAPPED, Glyphs, Matrix, Style
from clairfin.documents.pdf.page import ASCENT, DESCENT, WHITE, Word
from clairfin.documents.pdf.raised_marks import MAX_MARK_SIZE

# Distances are in ems, but for those named in points.
STEADY_POINTS = 0.5
"""Characters that follow on within this are taken as one word without a closer look."""
WORD_GAP = 0.16
TOUCHING = 0.1
STRAY_GAP = 0.18
"""A link or an anchor inside a word sets its last letter off by up to this much."""
LIGATURE_OVERHANG = 0.21
WIDEST_F = 0.45
SMALL_CAPITAL = 0.85
OVERLAP = 0.35
LETTER_SPACING = 0.45
SAME_BASELINE = 0.12
DOUBLE_OFFSET = 0.13
MIN_SIZE_POINTS = 1.5
MIN_SPACED_LETTERS = 4

# A ligature with no character of its own often has one of the codes that Python counts as spaces.
_LOST_LIGATURE = r"(?<=[A-Za-z])[\x1c-\x1f]|[\x1c-\x1f](?=[a-z])"
_TOKEN = re.compile(rf"(?:[^\s\u200b\ufeff{LINE_END_HYPHEN}]+|{_LOST_LIGATURE})+{LINE_END_HYPHEN}?")
_STRAY_LETTER = re.compile(r"[b-z][.,:]?")
_NUMBERED_MARK = re.compile(r"\d\d?(?:,\d\d?)*\)?")
_ODD = re.compile(r"[\u2060\x00-\x1f\x7f-\x9f\xad\u2010\u2011\ue000-\uf8ff\ufb00-\ufb04\ufffe\uffff]")
_PLAIN = {
    **dict.fromkeys(f"{LINE_END_HYPHEN}\xad\u2010\u2011", "-"),
    **dict(zip("\ufb00\ufb01\ufb02\ufb03\ufb04", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    # Symbol and Wingdings keep their bullets and signs in the private use area.
    **dict.fromkeys("\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06e\uf06c\uf09f\uf071\uf0a1\uf0de", "•"),
    **{"\uf02d": "−", "\uf02b": "+", "\uf02a": "*", "\uf020": "", "\u2060": ""},
}


@dataclass(slots=True, eq=False)
class Drawn:
    """A word with what is needed to tell whether it shows."""

    word: Word
    style: Style
    start: int
    end: int
    others: Set[int] = frozenset()
    """Where several text objects draw it, those after the first. A plain word's may be missing."""

    @property
    def items(self) -> set[int]:
        return {self.style.item, *self.others}


def read_words(pdfium_page: Any, display: Matrix) -> list[Drawn]:
    """Every piece of a word in the text layer, shown or not, in drawing order."""
    text_page = pdfium_page.get_textpage()
    try:
        glyphs = Glyphs(text_page, display)
        return _join_spaced_letters(_join_touching(_pieces(glyphs), glyphs), glyphs)
    finally:
        text_page.close()


def _pieces(glyphs: Glyphs) -> list[Drawn]:
    x, y, right = glyphs.x, glyphs.y, glyphs.right
    step = x[1:] - x[:-1]
    gap = x[1:] - right[:-1]
    # The letters of a ligature share one origin.
    digit = (glyphs.codes >= ord("0")) & (glyphs.codes <= ord("9"))
    doubled = (step < 3 * STEADY_POINTS) & (
        (glyphs.codes[1:] == glyphs.codes[:-1]) | (digit[1:] & digit[:-1])
    )
    unsteady = (np.abs(y[1:] - y[:-1]) > STEADY_POINTS) | (gap > STEADY_POINTS) | (step < 0) | doubled
    jumps = [0, *np.cumsum(unsteady).tolist()]
    xs, ys, rights = x.tolist(), y.tolist(), right.tolist()
    style_at = glyphs.style
    pieces: list[Drawn] = []
    for token in _TOKEN.finditer(glyphs.text):
        start, end = token.span()
        style = style_at(start)
        # Where each letter is an object of its own, a style is dear, and a plain word's first one will do.
        lettered = token[0].isalpha()
        last = style if lettered else style_at(end - 1)
        if (
            jumps[start] != jumps[end - 1]
            or style.angle
            or not style.mapped
            or (last is not style and not _same_paint(style, last))
        ):
            pieces += _split(glyphs, start, end)
        elif style.size >= MIN_SIZE_POINTS:
            size, base = style.size, ys[start]
            top, bottom = base - ASCENT * size, base + DESCENT * size
            text = token[0] if lettered and token[0].isascii() else _plain(token[0])
            word = Word(
                text, xs[start], top, rights[end - 1], bottom, size, style.bold, 0, False, style.colour
            )
            pieces.append(Drawn(word, style, start, end))
            if last is not style:
                pieces[-1].others = glyphs.objects(range(start, end))
    return pieces


def _same_paint(first: Style, second: Style) -> bool:
    same = (first.colour, first.painted, first.mapped) == (second.colour, second.painted, second.mapped)
    return same and second.size > MAX_MARK_SIZE * first.size


def _plain(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _ODD.sub(_plain_character, text)


def _plain_character(match: re.Match[str]) -> str:
    return _PLAIN.get(match[0], UNMAPPED)


def _split(glyphs: Glyphs, start: int, end: int) -> list[Drawn]:
    """The closer look: a stretch with no space in it may hold a raised mark, two cells or doubled letters."""
    groups: list[list[int]] = []
    pitch = _letter_spacing(glyphs, start, end)
    for index in range(start, end):
        style = glyphs.style(index)
        if not groups or not _alike(glyphs.style(groups[-1][-1]), style):
            groups.append([index])
            continue
        before = groups[-1][-1]
        along, across, gap = _offset(glyphs, before, index, style)
        if glyphs.text[before] == glyphs.text[index] and 0 < math.hypot(along, across) < DOUBLE_OFFSET:
            continue
        earlier, digits = glyphs.style(before), (glyphs.text[before] + glyphs.text[index]).isdecimal()
        patch = along < DOUBLE_OFFSET and earlier.item != style.item
        if (
            (digits and (patch or style.size <= MAX_MARK_SIZE * earlier.size))
            or abs(across) > SAME_BASELINE
            or along < -DOUBLE_OFFSET
            or gap > WORD_GAP + pitch
        ):
            groups.append([index])
        else:
            groups[-1].append(index)
    return [_drawn(glyphs, group) for group in groups if glyphs.style(group[0]).size >= MIN_SIZE_POINTS]


def _alike(first: Style, second: Style) -> bool:
    hidden = first.painted != second.painted or (first.colour == WHITE) != (second.colour == WHITE)
    return not hidden and abs(first.angle - second.angle) < 20


def _letter_spacing(glyphs: Glyphs, start: int, end: int) -> float:
    style = glyphs.style(start)
    gaps = sorted(_offset(glyphs, index - 1, index, style)[2] for index in range(start + 1, end))
    typical = gaps[(len(gaps) - 1) // 2] if gaps else 0.0
    return typical if 0 < typical < LETTER_SPACING else 0.0


def _offset(glyphs: Glyphs, before: int, index: int, style: Style) -> tuple[float, float, float]:
    """How far a character starts from the one before: along the line, across it, and past that one's end."""
    size = max(style.size, MIN_SIZE_POINTS)
    cos, sin = math.cos(math.radians(style.angle)), math.sin(math.radians(style.angle))
    x, y = glyphs.x.item(before), glyphs.y.item(before)
    dx, dy = glyphs.x.item(index) - x, glyphs.y.item(index) - y
    along, across = dx * cos - dy * sin, dx * sin + dy * cos
    if style.angle % 90:
        return along / size, across / size, along / size - 1
    end_x = (glyphs.right if cos > 0 else glyphs.left).item(before)
    end_y = (glyphs.top if sin > 0 else glyphs.bottom).item(before)
    return along / size, across / size, (along - (end_x - x) * cos + (end_y - y) * sin) / size


def _drawn(glyphs: Glyphs, group: list[int]) -> Drawn:
    first, last = group[0], group[-1]
    style = glyphs.style(first)
    size, angle = style.size, style.angle
    text = _plain("".join(UNMAPPED if glyphs.unmapped(index) else glyphs.text[index] for index in group))
    span = slice(first, last + 1)
    x, y = glyphs.x.item(first), glyphs.y.item(first)
    if angle == 0:
        edges = (x, y - ASCENT * size, max(x, glyphs.right.item(last)), y + DESCENT * size)
    else:
        left, right = float(glyphs.left[span].min()), float(glyphs.right[span].max())
        if angle in (90, 270):
            left = x - (ASCENT if angle == 90 else DESCENT) * size
            right = left + (ASCENT + DESCENT) * size
        edges = (left, float(glyphs.top[span].min()), right, float(glyphs.bottom[span].max()))
    word = Word(text, *edges, size, style.bold, angle, False, style.colour)
    return Drawn(word, style, first, last + 1, glyphs.objects(group))


def _gap(first: Drawn, second: Drawn) -> float:
    """The gap between two pieces that could be one word, else infinity."""
    a, b = first.word, second.word
    if a.angle or b.angle or abs(a.bottom - b.bottom) > SAME_BASELINE * a.size:
        return math.inf
    gap = (b.left - a.right) / a.size
    return gap if gap > -OVERLAP and _alike(first.style, second.style) else math.inf


def _absorb(first: Drawn, second: Drawn) -> None:
    first.word.text += second.word.text
    first.word.right, first.end = second.word.right, second.end
    first.others = first.others | second.items


def _join_touching(pieces: list[Drawn], glyphs: Glyphs) -> list[Drawn]:
    joined = pieces[:1]
    for piece in pieces[1:]:
        before = joined[-1]
        first, second = before.word, piece.word
        near = second.left - first.right < STRAY_GAP * second.size
        if near and _is_level_mark(before, piece):
            second.raised = True
            joined.append(piece)
        elif (near and _touches(before, piece, glyphs)) or (
            second.size < first.size and _is_small_capitals(before, piece)
        ):
            _absorb(before, piece)
        else:
            joined.append(piece)
    return joined


def _is_level_mark(before: Drawn, piece: Drawn) -> bool:
    """Smaller digits straight after a figure mark a footnote, even where they are not raised."""
    figure, mark = before.word, piece.word
    return (
        mark.size <= MAX_MARK_SIZE * figure.size
        and piece.style.painted
        and bool(figure.text[-1:].isdecimal() and _NUMBERED_MARK.fullmatch(mark.text))
        and abs(mark.left - figure.right) < TOUCHING * figure.size
        and -SAME_BASELINE < (mark.baseline - figure.baseline) / figure.size < OVERLAP
    )


def _touches(before: Drawn, piece: Drawn, glyphs: Glyphs) -> bool:
    """Kerning leaves spaces in the text layer, as in "12. 4", that take no room on the page."""
    gap = _gap(before, piece)
    if glyphs.text[before.end : before.end + 1] != " " or gap == math.inf:
        return gap < TOUCHING
    if glyphs.generated(before.end):
        if before.word.text[-1] == "f" and _is_spaced_from_f(before, piece, glyphs):
            return False
        return gap < (STRAY_GAP if _STRAY_LETTER.fullmatch(piece.word.text) else TOUCHING)
    if _is_under_ligature(before, glyphs):
        return gap < TOUCHING
    # The box of an "f" or an italic letter reaches over the space after it.
    room = (piece.word.left - glyphs.x.item(before.end)) / piece.word.size
    return gap < TOUCHING and not (room > STRAY_GAP and before.word.text[-1].isalpha())


def _is_spaced_from_f(before: Drawn, piece: Drawn, glyphs: Glyphs) -> bool:
    """Measured from where the "f" starts, since its box reaches over the space after it."""
    step = (piece.word.left - glyphs.x.item(before.end - 1)) / piece.word.size
    return bool(step > WIDEST_F) and not before.word.text.endswith("ff")


def _is_under_ligature(before: Drawn, glyphs: Glyphs) -> bool:
    """Some programs keep a place for the second letter of "fi" with a space, set under the ligature."""
    if not before.word.text.endswith(("fi", "fl")):
        return False
    return bool(before.word.right - glyphs.x.item(before.end) > LIGATURE_OVERHANG * before.word.size)


def _is_small_capitals(initial: Drawn, rest: Drawn) -> bool:
    a, b = initial.word, rest.word
    fits = len(a.text) == 1 and b.size < SMALL_CAPITAL * a.size and a.text.isupper() and b.text.isupper()
    return fits and abs(a.baseline - b.baseline) < STEADY_POINTS and _gap(initial, rest) < 2 * WORD_GAP


def _join_spaced_letters(pieces: list[Drawn], glyphs: Glyphs) -> list[Drawn]:
    """Single characters at an even, small distance, as in a spaced heading."""
    joined: list[Drawn] = []
    index = 0
    while index < len(pieces):
        end = _spaced_run_end(pieces, index, glyphs) if len(pieces[index].word.text) == 1 else index + 1
        for piece in pieces[index + 1 : end]:
            _absorb(pieces[index], piece)
        joined.append(pieces[index])
        index = end
    return joined


def _spaced_run_end(pieces: list[Drawn], start: int, glyphs: Glyphs) -> int:
    gaps: list[float] = []
    end = start + 1
    while end < len(pieces) and len(pieces[end].word.text) == 1:
        gap = _gap(pieces[end - 1], pieces[end])
        if gap > LETTER_SPACING or (gaps and abs(gap - gaps[0]) > TOUCHING):
            break
        gaps.append(gap)
        end += 1
    text = "".join(piece.word.text for piece in pieces[start:end])
    typed_spaces = not all(glyphs.generated(piece.end) for piece in pieces[start : end - 1])
    # "1 2 3 4" may be ticks or column numbers, but "1 2 . 4" is a figure.
    if (text.isdigit() and typed_spaces) or (typed_spaces and len(text) < MIN_SPACED_LETTERS):
        return start + 1
    return end if len(text) >= 3 and (not text.isdigit() or max(gaps) < 2 * WORD_GAP) else start + 1
