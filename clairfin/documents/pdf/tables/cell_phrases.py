"""Words become phrases: the stretches of a printed line that can each be one cell."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Literal

from clairfin.documents.pdf.geometry import bounds
from clairfin.documents.pdf.page import Word
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.finance.figures import parse_figure

Kind = Literal["text", "figure", "year", "blank"]

# In ems.
SAME_LINE = 0.36
CELL_GAP = 0.85
THOUSANDS_GAP = 0.42
MAX_JUSTIFIED_GAP = 2.5
MAX_SUFFIX_GAP = 2.0
MAX_BULLET_GAP = 5.0
UPENDED_LEADING = 0.4

MAX_UPENDED_NEIGHBOURS = 4
MAX_FIGURE_LENGTH = 28

NUMERAL = re.compile(
    r"[(\[]?[-+−–]?(?:[A-Z]{0,2}[$€£¥₹])?\(?[-−–]?\.?\d(?:[\d,.]*\d)?%?[)\]]?%?\**|[—–]%?|\.\.\.|…"
)
_CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹₩])\(?|[(▲△▼]")
_SUFFIX = re.compile(r"\)?%\)?|\)|pts?\.?|bps?|ppts?|pp|x|\*+|\d/")
_BLANK = re.compile(
    r"[$€£¥]? ?\(?(?:[-–—−_‒―]{1,3}|\.{2,4}|…\.?|n\.? ?[/.]?[amd]\.?|nil|\*{1,2})\)? ?%?", re.I
)
_YEAR = re.compile(r"(?:19[5-9]|20[0-6])\d(?: ?(?:\*+|\(\w\)|\d/|[A-Za-z]))*")
_BOUNDED = re.compile(r"[-−]?\d{1,2}\.\d+%? ?(?:[-–]|to) ?[-−]?\d{1,2}\.\d+%?|[<>] ?-?\d+\.\d+%?")
_HEADING = re.compile(r"\W{0,3}[A-Z]{0,3}\W{0,2}(?<![.,])000s?\)?|(?:[369]|12)M|[23]\d[AEF]")
"""Units and periods that would parse as figures."""
_BULLET = re.compile(r"[-–•·▪■●○◦�o]|\(?(?:\d{1,2}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.)]")
_LEADER = re.compile(r"(?:\.{4,}|…{2,}|[.…]{4,}|_{4,}|-{5,}|={4,})[.…]*")
_TOUCHING_SIGN = re.compile(r"[\d)%—-]\$$")
_UNTIDY = re.compile(r"\. ?\. ?\.|……|____|-----|====|[\d)%—-]\$(?: |$)")
_DIGIT = re.compile(r"\d")
_GROUP_START = re.compile(r"[(\-−–+]?\d{1,3}")
_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?\)?")


@dataclass(slots=True, eq=False)
class Phrase:
    words: list[Word]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    kind: Kind
    start: float
    """Where it starts but for a detached currency sign or bullet."""
    marks: tuple[Word, ...] = ()

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def bold(self) -> bool:
        return (self.words[0].bold and self.words[-1].bold) or self.words[len(self.words) // 2].bold


def phrase_of(words: list[Word]) -> Phrase:
    first, last = words[0], words[-1]
    text = " ".join([word.text for word in words])
    body = words[len(words) // 2]
    kind: Kind = "text"
    start = first.left
    if len(text) <= MAX_FIGURE_LENGTH:
        text, kind = _classified(text)
        if kind != "text" and len(words) > 1 and _CURRENCY.fullmatch(first.text):
            start = words[1].left
    return Phrase(words, text, first.left, body.top, last.right, body.bottom, body.size, kind, start)


def wrapped_phrase(words: list[Word]) -> Phrase:
    """Words that may be on several lines."""
    return Phrase(
        words, " ".join(word.text for word in words), *bounds(words), words[0].size, "text", words[0].left
    )


@lru_cache(maxsize=16384)
def _classified(text: str) -> tuple[str, Kind]:
    if not _DIGIT.search(text):
        return text, "blank" if _BLANK.fullmatch(text) else "text"
    if _YEAR.fullmatch(text):
        return text, "year"
    if _HEADING.fullmatch(text):
        return text, "text"
    if _BOUNDED.fullmatch(text):
        return text, "figure"
    closed = text.replace("( ", "(").replace(" )", ")").replace(" %", "%")
    if parse_figure(closed.strip("[]{}")) is None:
        return text, "figure" if NUMERAL.fullmatch(text) and text.count(".") < 2 else "text"
    return closed, "figure"


def read_phrases(words: list[Word], ruling: Ruling) -> list[Phrase]:
    phrases: list[Phrase] = []
    for line in _word_lines([word for word in words if not word.angle and not word.raised]):
        walls = ruling.walls((line[0].top + line[0].bottom) / 2) if ruling.upright else []
        phrases += _line_phrases(line, walls)
    return phrases


def _word_lines(words: list[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    limit = reach = -1.0
    for word in sorted(words, key=attrgetter("bottom")):
        if word.bottom > limit or word.bottom > reach:
            lines.append([])
            reach = word.bottom + 1.5 * SAME_LINE * word.size
        limit = word.bottom + 0.75 * SAME_LINE * word.size
        lines[-1].append(word)
    for line in lines:
        line.sort(key=attrgetter("left"))
    return lines


def _line_phrases(line: list[Word], walls: list[float]) -> list[Phrase]:
    if _UNTIDY.search(" ".join([word.text for word in line])):
        line = _with_signs_freed(_without_leaders(line))
        if not line:
            return []
    em = _em(line)
    gaps = [(after.left - before.right) / em for before, after in pairwise(line)]
    walls = [wall for wall in walls if line[0].right - 1 < wall < line[-1].left + 1]
    if not gaps or (max(gaps) < CELL_GAP and not walls and not NUMERAL.fullmatch(line[-1].text)):
        return [phrase_of(line)]
    groups = [[line[0]]]
    for index, word in enumerate(line[1:]):
        before = line[index]
        walled = bool(walls) and bisect_left(walls, before.right - 1) < bisect_left(walls, word.left + 1)
        if _belongs(groups[-1], word, gaps, index, walled):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [phrase_of(group) for group in groups]


def _with_signs_freed(line: list[Word]) -> list[Word]:
    """In a crowded table, a figure may touch the currency sign of the next column."""
    freed = []
    for word in line:
        if _TOUCHING_SIGN.search(word.text):
            edge = word.right - word.size / 2
            freed += [replace(word, text=word.text[:-1], right=edge), replace(word, text="$", left=edge)]
        else:
            freed.append(word)
    return freed


def _em(line: list[Word]) -> float:
    """The font size, or more where the text was stretched sideways, as in a pasted spreadsheet."""
    word = line[len(line) // 2]
    if len(word.text) < 3:
        word = max(line, key=lambda other: len(other.text))
    return max(word.size, 1.6 * (word.right - word.left) / max(len(word.text), 3))


def _belongs(group: list[Word], word: Word, gaps: list[float], index: int, walled: bool) -> bool:
    before, gap = group[-1], gaps[index]
    alone = len(group) == 1
    if gap < CELL_GAP and not walled and before.text[-1].isalpha():
        return not (word.text == "$" and index + 1 < len(gaps) and gaps[index + 1] > CELL_GAP)
    if _CURRENCY.fullmatch(before.text) and (NUMERAL.fullmatch(word.text) or word.text in ("(", "-", "--")):
        return gap < CELL_GAP or not word.text.endswith("%")
    if alone and word.text[0].isalpha() and len(word.text) > 1 and _is_bullet(before, index, gap):
        return not _BLANK.fullmatch(word.text)
    if walled:
        return False
    if NUMERAL.fullmatch(before.text) or before.text in ("%", ")", ")%", "-"):
        if _SUFFIX.fullmatch(word.text):
            return gap < (CELL_GAP if _YEAR.fullmatch(before.text) else MAX_SUFFIX_GAP)
        if NUMERAL.fullmatch(word.text) or _CURRENCY.fullmatch(word.text):
            return gap < THOUSANDS_GAP and _one_figure(group, word)
    return gap < CELL_GAP or _justified(word, gaps, index)


def _is_bullet(word: Word, index: int, gap: float) -> bool:
    if index and (gap > MAX_SUFFIX_GAP or word.text[-1].isdigit() or word.text[-1] == ")"):
        return False
    return gap < MAX_BULLET_GAP and bool(_BULLET.fullmatch(word.text))


def _one_figure(group: list[Word], word: Word) -> bool:
    """Whether a numeral a mere space after another goes on with it: "1 204", "12.4 (1)", "- 4.2" or prose."""
    before = group[-1].text
    if _CURRENCY.fullmatch(word.text):
        return before in "-–" and len(group) > 1 and group[-2].text[-1].isdigit()
    if _GROUP_START.fullmatch(before) and _GROUP.fullmatch(word.text):
        return True
    if before in "-–" or word.text in "-–" or re.fullmatch(r"\(\d\)", word.text):
        return True
    return (
        len(group) > 1 and group[-2].text[-1].isalpha() and word.text[0] in "(0123456789" and before.isdigit()
    )


def _justified(word: Word, gaps: list[float], index: int) -> bool:
    """Justified text stretches every space of a line alike."""
    gap = gaps[index]
    if gap > MAX_JUSTIFIED_GAP or not word.text[0].islower():
        return False
    return any(abs(other - gap) < 0.04 for other in (*gaps[index - 1 : index], *gaps[index + 1 : index + 2]))


def _without_leaders(line: list[Word]) -> list[Word]:
    """Drops dot leaders, whether typed solid or spaced, and typed underlines."""
    kept: list[Word] = []
    for index, word in enumerate(line):
        if word.text == ".":
            near = [other for other in line[max(index - 1, 0) : index + 2] if other.text[-1] == "."]
            if len(near) > 1:
                continue
        leader = _LEADER.search(word.text)
        if leader is None or (
            word.text == "...." and index and word.left - line[index - 1].right > word.size
        ):
            kept.append(word)
            continue
        head, tail = word.text[: leader.start()], word.text[leader.end() :]
        if head:
            kept.append(
                replace(word, text=head, right=min(word.right, word.left + len(head) * word.size / 2))
            )
        if tail:
            kept.append(replace(word, text=tail, left=max(word.left, word.right - len(tail) * word.size / 2)))
    return kept


def upended_phrases(words: list[Word]) -> list[Phrase]:
    """Text that reads upwards, as the header of a narrow column may."""
    groups: list[list[Word]] = []
    for word in sorted(
        (word for word in words if word.angle == 90), key=lambda w: (round(w.left), -w.bottom)
    ):
        for group in reversed(groups[-MAX_UPENDED_NEIGHBOURS:]):
            area = bounds(group)
            level = word.top < area.bottom + word.size and area.top - word.size < word.bottom
            if level and word.left - area.right < UPENDED_LEADING * word.size:
                group.append(word)
                break
        else:
            groups.append([word])
    return [wrapped_phrase(group) for group in groups]
