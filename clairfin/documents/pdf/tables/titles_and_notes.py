"""The title over a table and the notes under it."""

import re
from itertools import dropwhile

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, line_of
from clairfin.finance.units import find_unit

# In ems.
MAX_TITLE_GAP = 4.0
MAX_NOTE_GAP = 2.5
PARAGRAPH_GAP = 0.9
SIDE_REACH = 12.0

HEAD_MARGIN = 0.085
"""The share of a page's height in which a running header stands."""
MAX_TITLES = 6
MAX_TITLE_LINES = 14
MAX_NOTE_LINES = 30
MIN_PROSE_WORDS = 9
MIN_COLUMN_WORDS = 4
MAX_INTRODUCTION = 400
_NOTE = re.compile(
    r"(?:Sources?|Notes?|N\.?B\.?) ?(?::|$)|\(?\w{1,2}\) ?[A-Z]|\d{1,2}/|[*†‡#@]|[A-Z] ?[=:]|\d{1,2}\.? [A-Z]"
)
_NUMBERED = re.compile(
    r"(?:Text )?(?:Table|Figure|Exhibit|Schedule)\W{1,3}[A-Z]{0,3}\W{0,2}\d", re.IGNORECASE
)
_TITLE_AFTER_NUMBER = re.compile(r"[\d.]*[.:] [A-Z]")
_RUNNING_HEAD = re.compile(r"^\d{1,3} |\b(?:report|review|bulletin|update)\b", re.IGNORECASE)
_ANNOUNCED = re.compile(r"\bfollowing tables?\b|\btables? below\b", re.IGNORECASE)
_STATEMENT = re.compile(r"\b(?:statements?|sheets?|ended|continued|as at)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z)\d][.])\s+(?=[A-Z])")
_RUNNING_LINK = re.compile(r"table of contents|\d{1,3}|\d{1,3} [A-Z].{30,}", re.IGNORECASE)


def titles_above(lines: list[Line], area: Rect, page_height: float) -> tuple[str, ...]:
    """From the lines over a table: its title, subtitle and unit line, or the sentence that leads to it."""
    titles: list[str] = []
    top, under_bold = area.top, False
    for block in reversed(runs_of(_near(lines, area), lambda run, line: _flows(run[-1], line, area))):
        text = " ".join(line.text for line in block)
        bold = block[0].phrases[0].bold
        in_margin = block[-1].bottom < HEAD_MARGIN * page_height and not _names_statement(text)
        apart = bool(titles) and not bold and (under_bold or top - block[-1].bottom > 1.5 * block[-1].size)
        if in_margin and (apart or _RUNNING_HEAD.search(text)):
            break
        if (
            len(text.split()) >= MIN_PROSE_WORDS
            and text[-1] in ".:"
            and not text.isupper()
            and not _NUMBERED.match(text)
        ):
            if not titles or text[-1] == ":" or (len(titles) == 1 and titles[0][0] == "("):
                titles.insert(0, _introduction(text))
            break
        titles.insert(0, text)
        top, under_bold = block[0].top, bold
        if is_numbered_title(text):
            break
    return tuple(titles[-MAX_TITLES:])


def is_numbered_title(text: str) -> bool:
    """ "Table 2. Prices." is one, and "Table 2 shows prices." is not."""
    number = _NUMBERED.match(text)
    return bool(number and (text[-1] != "." or _TITLE_AFTER_NUMBER.match(text, number.end())))


def _names_statement(text: str) -> bool:
    return bool(_STATEMENT.search(text) or _NUMBERED.match(text)) or find_unit(text) is not None


def _near(lines: list[Line], area: Rect) -> list[Line]:
    """The lines over an area, as far as a wide gap or the end of another exhibit."""
    near: list[Line] = []
    top = area.top
    for line in reversed(_one_column(lines[-MAX_TITLE_LINES:])):
        over = [
            p
            for p in line.phrases
            if p.right > area.left - SIDE_REACH * p.size and p.left < area.right + SIDE_REACH * p.size
        ]
        if not over:
            continue
        if len(line.phrases) > 1:
            line = line_of([p for p in over if p.right > area.left and p.left < area.right] or over)
        ends = (
            _RUNNING_LINK.fullmatch(line.text)
            or line.text.startswith(("Source:", "Sources:"))
            or len(line.values) > 1
        )
        if top - line.bottom > MAX_TITLE_GAP * line.size or ends:
            break
        near.insert(0, line)
        top = line.top
    return near


def _one_column(lines: list[Line]) -> list[Line]:
    """Of prose in two columns, only a column that ends in a colon leads to the table under both."""
    double = [at for at, line in enumerate(lines) if _is_two_columns(line)]
    if len(double) < 2:
        return lines
    gutter = min(lines[at].phrases[1].left for at in double) - 1
    for on_right in (True, False):
        sides = ([p for p in line.phrases if (p.left > gutter) == on_right] for line in lines)
        column = [line_of(side) for side in sides if side]
        if any(line.text.endswith(":") for line in column[-2:]):
            return column
    below = lines[double[-1] + 1 :]
    return list(dropwhile(lambda line: line.text[0].islower() or line.text[-1] == ".", below))


def _is_two_columns(line: Line) -> bool:
    return len(line.phrases) == 2 and all(
        sum(word.text.islower() for word in phrase.words) >= MIN_COLUMN_WORDS for phrase in line.phrases
    )


def stranded_title(paragraph: str) -> str:
    """What a paragraph at the foot of a page says of a table that is still to come."""
    if _NUMBERED.match(paragraph) and len(paragraph) <= MAX_INTRODUCTION:
        return paragraph
    return _introduction(paragraph) if paragraph.endswith(":") or _ANNOUNCED.search(paragraph) else ""


def _introduction(paragraph: str) -> str:
    """Its last sentence, and any just before it from where the table is announced."""
    sentences = _SENTENCE_END.split(paragraph)
    announced = [
        at for at, sentence in enumerate(sentences) if re.search(r"\b(?:table|following)\b", sentence, re.I)
    ]
    text = " ".join(sentences[announced[-1] if announced else -1 :])
    return text if len(text) <= MAX_INTRODUCTION else sentences[-1]


def _flows(upper: Line, lower: Line, area: Rect) -> bool:
    if gap_between(upper, lower) > PARAGRAPH_GAP or upper.text.endswith(":") or _NUMBERED.match(lower.text):
        return False
    if upper.phrases[-1].bold != lower.phrases[0].bold or lower.text[0] == "(":
        return False
    full = upper.right - upper.left > 0.8 * (area.width) and upper.right > lower.right - 6 * upper.size
    return lower.text[0].islower() or (full and lower.left < upper.left + 3 * upper.size)


def notes_below(lines: list[Line], last: Phrase, area: Rect) -> tuple[str, ...]:
    """From the lines under a table: its footnotes and source, one to an entry."""
    notes: list[str] = []
    previous = line_of([last])
    for line in lines[:MAX_NOTE_LINES]:
        if line.left > area.right or line.right < area.left - SIDE_REACH * line.size:
            continue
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
