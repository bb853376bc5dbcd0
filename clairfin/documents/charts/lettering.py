"""A page's words, joined into the short runs of text that charts print."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from clairfin.documents.pdf.clustering import clusters, runs_of
from clairfin.documents.pdf.geometry import Rect, bounds, distance, turned, turned_back
from clairfin.documents.pdf.page import Word
from clairfin.finance.figures import Figure, parse_figure

WORD_GAP = 0.64
"""In ems. A wider gap parts two labels."""
GROUP_GAP = 0.36
"""In ems. The widest space inside a number such as 1 000."""
MAX_FIGURE_LENGTH = 18

_NUMERAL = re.compile(r"[-−–(+]?[$€£]?\d[\d.,]*[%)]*")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(slots=True, eq=False)
class Label:
    text: str
    rect: Rect
    words: list[Word]
    figure: Figure | None = None
    """Set when the whole label is one number."""
    sideways: bool = False
    size: float = field(init=False)
    baseline: float = field(init=False)
    angle: int = field(init=False)
    """From -179 to 180."""
    bold: bool = field(init=False)
    colour: int = field(init=False)

    def __post_init__(self) -> None:
        first = self.words[0]
        after_mark = self.words[first.raised and len(self.words) > 1]
        self.size, self.baseline = after_mark.size, after_mark.baseline
        self.angle = first.angle - 360 if first.angle > 180 else first.angle
        self.bold, self.colour = first.bold, first.colour

    @property
    def is_year(self) -> bool:
        return _YEAR.fullmatch(self.text) is not None

    @property
    def printed_at(self) -> Rect:
        """Its place on the page, even if `rect` is turned."""
        return turned_back(self.rect) if self.sideways else self.rect

    def turned(self) -> "Label":
        return Label(self.text, turned(self.rect), self.words, self.figure, sideways=True)


def label_of(words: list[Word]) -> Label:
    text = " ".join(word.text for word in words if not word.raised)
    if text == "10" and len(words) == 2 and re.fullmatch(r"[-−]?\d", words[1].text):
        text = f"{10 ** int(words[1].text.replace('−', '-')):.9f}".rstrip("0").rstrip(".")
    figure = parse_figure(text) if len(text) <= MAX_FIGURE_LENGTH and _DIGIT.search(text) else None
    return Label(text, bounds(words), words, figure)


def read_labels(words: list[Word]) -> list[Label]:
    """Drawing programs write each label's words one after another, so only neighbours in that order join."""
    return [label for run in runs_of(words, _continues) if (label := label_of(run)).text]


def _continues(run: list[Word], word: Word) -> bool:
    before = run[-1]
    size = max(before.size, word.size)
    if before.angle != word.angle:
        return False
    if word.angle == 0:
        gap, drift = word.left - before.right, abs(word.bottom - before.bottom)
        if word.raised or before.raised:
            drift /= 3
    else:
        first, second = before.rect, word.rect
        across, down = second.centre_x - first.centre_x, second.centre_y - first.centre_y
        cos, sin = math.cos(math.radians(word.angle)), math.sin(math.radians(word.angle))
        gap = distance(first, second) if across * cos - down * sin > 0 else math.inf
        drift = abs(across * sin + down * cos)
    if drift > 0.3 * size or not -0.3 * size < gap < WORD_GAP * size:
        return False
    if not word.raised and all(_NUMERAL.fullmatch(one.text) for one in (word, *run)):
        return gap < GROUP_GAP * size and len(before.text) <= 4 and bool(_THOUSANDS.fullmatch(word.text))
    return True


def rows_of(labels: Iterable[Label]) -> list[list[Label]]:
    """Level labels by printed line, top first, each from left to right."""
    level = [label for label in labels if label.angle == 0]
    if not level:
        return []
    gap = 0.35 * min(label.size for label in level)
    rows = clusters(level, lambda label: label.baseline, gap)
    return [sorted(row, key=lambda label: label.rect.left) for row in rows]


def joined(labels: list[Label]) -> Label:
    """The lines of one wrapped label."""
    if len(labels) == 1:
        return labels[0]
    text = labels[0].text
    for label in labels[1:]:
        text += label.text if re.search(r"\w-$", text) else " " + label.text
    words = [word for label in labels for word in label.words]
    return Label(text, bounds(label.rect for label in labels), words)


def without(labels: Iterable[Label], taken: Iterable[Label]) -> list[Label]:
    words = {word for label in taken for word in label.words}
    return [label for label in labels if label.words[0] not in words]
