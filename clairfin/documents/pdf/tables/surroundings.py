"""The title over a table and the notes under it."""

import re

from clairfin.documents.pdf.page import Rect
from clairfin.documents.pdf.tables.lines import Line, gap_between, line_of
from clairfin.documents.pdf.tables.phrases import Phrase

# In ems.
MAX_TITLE_GAP = 4.0
MAX_NOTE_GAP = 2.5
PARAGRAPH_GAP = 0.75

MAX_TITLES = 6
MAX_TITLE_LINES = 14
MAX_NOTE_LINES = 30
MIN_PROSE_WORDS = 9
MAX_INTRODUCTION = 400
_NOTE = re.compile(
    r"(?:Sources?|Notes?|N\.?B\.?) ?(?::|$)|\(?\w{1,2}\) ?[A-Z]|\d{1,2}/|[*†‡#@]|[A-Z] ?[=:]|\d{1,2}\.? [A-Z]"
)
_SENTENCE_END = re.compile(r"(?<=[a-z)\d][.])\s+(?=[A-Z])")
_RUNNING_LINK = re.compile(r"table of contents|\d{1,3}", re.IGNORECASE)


def titles_above(lines: list[Line], area: Rect) -> tuple[str, ...]:
    """From the lines over a table: its title, subtitle and unit line, or the sentence that leads to it."""
    near: list[Line] = []
    top = area.top
    for line in reversed(lines[-MAX_TITLE_LINES:]):
        if line.right < area.left - 12 * line.size or line.left > area.right + 4 * line.size:
            continue
        if top - line.bottom > MAX_TITLE_GAP * line.size or _RUNNING_LINK.fullmatch(line.text):
            break
        near.insert(0, line)
        top = line.top
    titles: list[str] = []
    for block in reversed(_blocks(near, area)):
        text = " ".join(line.text for line in block)
        if len(text.split()) >= MIN_PROSE_WORDS and text[-1] in ".:" and not block[0].phrases[0].bold:
            if not titles or text[-1] == ":" or (len(titles) == 1 and titles[0][0] == "("):
                titles.insert(0, _introduction(text))
            break
        titles.insert(0, text)
    return tuple(titles[-MAX_TITLES:])


def _introduction(paragraph: str) -> str:
    """Its last sentence, and any just before it from where the table is announced."""
    sentences = _SENTENCE_END.split(paragraph)
    announced = [
        at for at, sentence in enumerate(sentences) if re.search(r"\b(?:table|following)\b", sentence, re.I)
    ]
    text = " ".join(sentences[announced[-1] if announced else -1 :])
    return text if len(text) <= MAX_INTRODUCTION else sentences[-1]


def _blocks(lines: list[Line], area: Rect) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _flows(blocks[-1][-1], line, area):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _flows(upper: Line, lower: Line, area: Rect) -> bool:
    if gap_between(upper, lower) > PARAGRAPH_GAP or upper.phrases[-1].bold != lower.phrases[0].bold:
        return False
    if upper.text.endswith(":"):
        return False
    full = (
        upper.right - upper.left > 0.8 * (area.right - area.left)
        and upper.right > lower.right - 6 * upper.size
    )
    return lower.text[0].islower() or (full and lower.left < upper.left + 3 * upper.size)


def notes_below(lines: list[Line], last: Phrase, area: Rect) -> tuple[str, ...]:
    """From the lines under a table: its footnotes and source, one to an entry."""
    notes: list[str] = []
    previous = line_of([last])
    for line in lines[:MAX_NOTE_LINES]:
        gap = gap_between(previous, line)
        if gap > MAX_NOTE_GAP:
            break
        first = line.phrases[0]
        marks = [mark.text for mark in first.marks if mark.left < first.left]
        text = " ".join([*marks, line.text])
        small = line.size < 0.93 * last.size
        if starts_note(line):
            notes.append(text)
        elif notes and gap < PARAGRAPH_GAP and abs(line.size - previous.size) < 0.06 * line.size:
            if _flows(previous, line, area):
                notes[-1] += f" {text}"
            else:
                notes.append(text)
        elif small and len(line.phrases) <= 2 and not line.values:
            notes.append(text)
        else:
            break
        previous = line
    return tuple(notes)


def starts_note(line: Line) -> bool:
    first = line.phrases[0]
    if any(mark.left < first.left for mark in first.marks):
        return True
    return bool(_NOTE.match(line.text)) and (not first.bold or first.text.startswith(("Source", "Note")))
