"""Finds the runs of lines that hold a table's figures."""

import re
from dataclasses import dataclass, field

from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between
from clairfin.finance.period_parser import find_periods

# In ems.
MAX_ROW_GAP = 3.2
NEW_HEADER_GAP = 1.2
HEADER_REACH = 6.0

MAX_LINES_BETWEEN_ROWS = 9
MAX_WIDE_LINES = 2
MIN_SENTENCE_WORDS = 9
MIN_ALIGNED_SHARE = 0.5
_INTRODUCES = re.compile(
    r"\b(?:follow(?:s|ing)|below|table)\b.*:$|[a-z)\d]\.$|^(?:Table|Sources?|Notes?:)\b", re.I
)
_ANNOUNCES = re.compile(r"\bas follows\b|\b[Tt]he following\b|\btable below\b")
_TITLE = re.compile(r"(?:Table|TABLE)\W{1,3}[A-Z]?\d|(?:Sources?|Notes?) ?:")


@dataclass(slots=True)
class Body:
    """Lines `first` to `last` of a pane, from the first row of figures to the last."""

    first: int
    last: int
    tracks: list[list[float]] = field(default_factory=list)
    """The stretches of the page's width that its figures take."""

    def add(self, index: int, line: Line) -> None:
        self.last = index
        for value in line.values:
            for track in self.tracks:
                if track[0] < value.right and value.start < track[1]:
                    track[0], track[1] = min(track[0], value.start), max(track[1], value.right)
                    break
            else:
                self.tracks.append([value.start, value.right])

    def holds(self, phrase: Phrase, slack: float = 0.0) -> bool:
        return any(left - slack < phrase.right and phrase.left < right + slack for left, right in self.tracks)

    @property
    def left(self) -> float:
        return min(track[0] for track in self.tracks)


def find_bodies(lines: list[Line]) -> list[Body]:
    bodies: list[Body] = []
    for index, line in enumerate(lines):
        if not line.values:
            continue
        if not bodies or not _goes_on(bodies[-1], lines, index):
            if len(line.phrases) == 1 and not _beside_label(lines, index):
                continue
            bodies.append(Body(index, index))
        bodies[-1].add(index, line)
    return bodies


def _beside_label(lines: list[Line], index: int) -> bool:
    """A lone figure is a row only between the lines of its label. Otherwise it is a page number or a tick."""
    line = lines[index]
    near = [*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]]
    return any(abs(other.middle - line.middle) < line.size and other.right < line.left for other in near)


def _goes_on(body: Body, lines: list[Line], index: int) -> bool:
    line, between = lines[index], lines[body.last + 1 : index]
    if len(between) > MAX_LINES_BETWEEN_ROWS:
        return False
    gaps = [gap_between(lines[at], lines[at + 1]) for at in range(body.last, index)]
    aligned = sum(body.holds(value, value.size) for value in line.values)
    if max(gaps) > MAX_ROW_GAP * (2 if aligned == len(body.tracks) > 2 else 1):
        return False
    if aligned < MIN_ALIGNED_SHARE * min(len(line.values), len(body.tracks)):
        lone = len(line.phrases) == 1
        if lone or max(gaps) > NEW_HEADER_GAP or any(other.right > body.left for other in between):
            return False
    if len(line.phrases) == 1 and gaps[-1] > NEW_HEADER_GAP:
        return False
    return not between or not _interrupts(body, between, max(gaps))


def _interrupts(body: Body, between: list[Line], gap: float) -> bool:
    """Whether the lines between two rows of figures end one table or begin another."""
    wide = [line for line in between if line.left < body.left and line.phrases[0].right > body.left]
    sentences = [line for line in wide if len(line.phrases[0].words) >= MIN_SENTENCE_WORDS]
    if len(sentences) > MAX_WIDE_LINES or any(_INTRODUCES.search(line.text) for line in sentences):
        return True
    if any(_TITLE.match(line.phrases[0].text) or _ANNOUNCES.search(line.text) for line in between):
        return True
    apart = gap > NEW_HEADER_GAP or bool(sentences)
    return any(heads_columns(body, line, apart) for line in between)


def heads_columns(body: Body, line: Line, apart: bool) -> bool:
    """Whether a line of words over the figures is a header, and not a row whose cells are words."""
    first = line.phrases[0]
    labelled = (
        first.left < body.left - HEADER_REACH * first.size
        and first.right < body.left
        and first.kind == "text"
    )
    over = [phrase for phrase in line.phrases[labelled:] if body.holds(phrase, HEADER_REACH * phrase.size)]
    if len(over) < min(2, len(body.tracks)) or (over == [first] and first.left < body.left - 8 * first.size):
        return False
    if len(over) == 1 and not apart:
        return over[0].kind == "year"
    if all(phrase.text[0].islower() for phrase in over) and not apart:
        return False
    if not labelled or sum(phrase.kind == "year" for phrase in over) >= min(2, len(over)):
        return True
    if any(phrase.text[0].isdigit() and not find_periods(phrase.text) for phrase in over):
        return False
    return apart or all(phrase.bold or find_periods(phrase.text) for phrase in over)
