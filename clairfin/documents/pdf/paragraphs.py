"""Lines of one column become paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from clairfin.documents.pdf.page import Word
from clairfin.documents.pdf.reading_order import Piece

MIN_WRAPPED_WORDS = 6
FULL_LINE_WORDS = 12
MIN_SPACED_LINES = 3
# In ems.
SIZE_CHANGE = 0.09
EXTRA_LEADING = 0.25
MAX_PITCH, DOUBLE_SPACING = 2.3, 2.8
EMPHASIS = 0.25
INDENT = 0.7
USUAL_PITCH, MAX_FLOW_PITCH = 1.3, 1.8

BULLET = re.compile(r"[•●○◦▪■□◆♦◼►▶➢➤✓✔·‣]|[-–—o§\ufffd]$")
NUMBERING = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]$")
NOTE_MARK = re.compile(r"(?:\d{1,2}/|\[\d{1,2}\])$|[*†‡]")
SENTENCE_END = re.compile(r"[.:;!?][\"”’)]?$")
_DANGLING = re.compile(r" (?:a|an|the|of|to|in|by|at|from|for|and|or|than|with|was|were|about)$")


@dataclass(slots=True)
class TextLine:
    words: list[Word]
    left: float
    right: float
    base: float
    size: float
    bold: bool
    colour: int


def text_lines(pieces: list[Piece]) -> list[TextLine]:
    rows = groupby(sorted(pieces, key=attrgetter("row", "left")), attrgetter("row"))
    return [text_line([word for piece in row for word in piece.words]) for _, row in rows]


def text_line(words: list[Word]) -> TextLine:
    main = max(words, key=lambda word: 0 if word.raised else len(word.text))
    bold = main.bold and all(word.bold or word.raised or not word.text[0].isalpha() for word in words)
    return TextLine(words, words[0].left, words[-1].right, main.baseline, main.size, bold, main.colour)


def dangles(text: str) -> bool:
    """Whether it ends in a word that no sentence ends in."""
    return bool(_DANGLING.search(text[-12:]))


def paragraphs_of(lines: list[TextLine]) -> list[list[TextLine]]:
    pitches: dict[int, Counter[float]] = {}
    for above, line in pairwise(lines):
        if not SENTENCE_END.search(above.words[-1].text) and line.words[0].text[0].islower():
            pitches.setdefault(round(line.size), Counter())[round(line.base - above.base, 0)] += 1
    paragraphs = [[lines[0]]]
    for index, line in enumerate(lines[1:], 1):
        usual = pitches.get(round(line.size))
        above = lines[index - 1]
        full = len(above.words) >= FULL_LINE_WORDS and not SENTENCE_END.search(above.words[-1].text)
        pitch = usual.most_common(1)[0][0] if usual else (MAX_FLOW_PITCH if full else USUAL_PITCH) * line.size
        spaced = (
            usual is not None and usual[pitch] >= MIN_SPACED_LINES and len(above.words) >= FULL_LINE_WORDS
        )
        pitch = min(pitch, ((DOUBLE_SPACING if spaced else MAX_PITCH) - EXTRA_LEADING) * line.size)
        near = lines if line.bold and above.bold else lines[max(index - 3, 0) : index + 2]
        right = max(other.right for other in near)
        if _opens_paragraph(paragraphs[-1], line, pitch, right):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _opens_paragraph(paragraph: list[TextLine], line: TextLine, pitch: float, right: float) -> bool:
    above, first, size = paragraph[-1], line.words[0], line.size
    step = line.base - above.base
    if not 0.5 * size < step < pitch + EXTRA_LEADING * size:
        return not (0.5 * size < step < DOUBLE_SPACING * size and _runs_on(above, line, right))
    if len(above.words) >= FULL_LINE_WORDS and dangles(f" {above.words[-1].text}"):
        # Figures in a sentence may be set larger or bolder than its words.
        listed = first.raised or BULLET.match(first.text) or NUMBERING.match(first.text)
        if not listed and abs(above.size - size) < EMPHASIS * size and abs(line.left - above.left) < size:
            return False
    if abs(above.size - size) > SIZE_CHANGE * size or first.raised or BULLET.match(first.text):
        return True
    if line.left > above.right or line.right < above.left:
        return True
    last = next((word for word in reversed(above.words) if not word.raised), above.words[-1])
    ended = bool(SENTENCE_END.search(last.text))
    if not ended and first.text[0].islower():
        return False
    had_room = right - above.right > first.right - first.left + 2 * size
    leads_on = above.bold and first.bold and not ended and len(above.words) >= MIN_WRAPPED_WORDS
    if leads_on and not line.bold and not had_room and first.colour == last.colour:
        return False
    if above.bold != line.bold or above.colour != line.colour:
        # A bold sentence that fills its line leads the paragraph. A heading has no full stop.
        return had_room or (ended if line.bold else above.bold and not ended)
    if NUMBERING.match(first.text) or NOTE_MARK.match(first.text):
        return ended or had_room
    centred = abs(above.left + above.right - line.left - line.right) < 2 * size
    if had_room:
        return ended or not (centred and line.bold and len(above.words) >= MIN_WRAPPED_WORDS)
    return ended and len(paragraph) > 1 and abs(line.left - above.left) > INDENT * size


def _runs_on(above: TextLine, line: TextLine, right: float) -> bool:
    """A full line that stops in mid-sentence goes on in the next, however widely the two are spaced."""
    first = line.words[0]
    full = (
        len(above.words) >= MIN_WRAPPED_WORDS
        and right - above.right < first.right - first.left + 2 * line.size
    )
    listed = first.raised or BULLET.match(first.text) or NUMBERING.match(first.text)
    alike = above.size == line.size and above.bold == line.bold
    return full and alike and first.text[0].islower() and not listed and above.words[-1].text[-1] not in ".:;"
