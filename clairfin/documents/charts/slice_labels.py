"""The text round a pie, sorted into numbers and the name that each is printed with."""

import re
from dataclasses import dataclass

from clairfin.documents.charts.lettering import Label, joined, label_of
from clairfin.documents.pdf.geometry import Rect, bounds
from clairfin.documents.pdf.page import Word
from clairfin.finance.figures import parse_figure

MAX_NAME_WORDS = 9
MAX_NAME_LINES = 4
LINE_GAP = 0.75
"""In ems. The widest gap between two lines of one label."""
BESIDE = 1.6
"""In ems. The widest gap between a name and its number on one line."""
ALIGNED = 0.6
"""In ems."""
LARGER, SMALLER = 1.12, 0.6
"""How a name's next line may differ in size. A title is larger, and OCR takes a short word for small."""
_WORDING = re.compile(r"[\w&]")
_ROUGHLY = "~≈<>"
_SUFFIX = re.compile(r"%\)?|[bm]n?|[bm]illion", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Line:
    """One printed line: a name or part of one, numbers, or both."""

    name: Label | None
    numbers: list[Label]
    rect: Rect
    size: float


def is_share(label: Label) -> bool:
    return bool(label.figure and label.figure.unit.scale == "percent")


def is_rough(number: Label) -> bool:
    return number.text[0] in _ROUGHLY


def name_and_numbers(label: Label) -> tuple[Label | None, list[Label]]:
    """ "Banks, 12.8%" holds a name and a number."""
    if label.figure and not label.is_year:
        return None, [label]
    words, numbers = [word for word in label.words if not word.raised], []
    if len(words) > 1 and re.search(r"%$|\.\d", words[0].text) and (number := _number(words[:1])):
        words, numbers = words[1:], [number]
    while words and len(numbers) < 2:
        count = 1 + (len(words) > 1 and bool(_SUFFIX.fullmatch(words[-1].text)))
        if not (number := _number(words[-count:])) or (count > 1 and numbers and not is_share(number)):
            break
        if len(words) > count and words[-count - 1].text in _ROUGHLY and is_share(number):
            count += 1
            number = _number(words[-count:]) or number
        words = words[:-count]
        numbers.append(number)
    return (label_of(words) if words else None), numbers


def _number(words: list[Word]) -> Label | None:
    text = re.sub(r"^\((.*)\)$|[,;]$", r"\1", " ".join(word.text for word in words))
    figure = parse_figure(text.lstrip(_ROUGHLY + " ")) if any(map(str.isdigit, text)) else None
    number = Label(text, bounds(words), words, figure)
    return number if figure and not number.is_year else None


def lines_of(labels: list[Label]) -> list[Line]:
    """A number set a little apart from its name is on that name's line."""
    lines = [
        Line(*name_and_numbers(label), label.rect, label.size)
        for label in labels
        if label.angle == 0 and len(label.words) <= MAX_NAME_WORDS and _WORDING.search(label.text)
    ]
    pairs = [
        (gap, bare, named)
        for bare in lines
        if not bare.name and not any(_is_centred_over(line, bare) for line in lines)
        for named in lines
        if named.name and abs(named.rect.centre_y - bare.rect.centre_y) < 0.4 * named.size
        if (gap := max(bare.rect.left - named.rect.right, named.rect.left - bare.rect.right))
        < BESIDE * named.size
        and (not named.numbers or named.rect.left > bare.rect.left)
    ]
    used: set[Line] = set()
    for _, bare, named in sorted(pairs, key=lambda pair: pair[0]):
        whole = next(label for label in labels if label.rect == named.rect) if named not in used else None
        if whole and bare not in used and not any(map(is_share, named.numbers)):
            named.name, named.numbers, named.rect = whole, bare.numbers, bounds([named.rect, bare.rect])
            used |= {bare, named}
            lines.remove(bare)
    return lines


def _is_centred_over(line: Line, number: Line) -> bool:
    centred = abs(line.rect.centre_x - number.rect.centre_x) < ALIGNED * line.size / 2
    return centred and not line.numbers and 0 < number.rect.top - line.rect.top < 1.5 * line.size


def names_of(lines: list[Line], numbers: list[Label]) -> dict[Label, Label]:
    """The name of each of those numbers that has one. A chart prints all its names on the same side."""
    own = {number: line for line in lines for number in line.numbers if number in numbers}
    over, under = (
        {x: _name(line, lines, set(own.values()), way) for x, line in own.items()} for way in (-1, 1)
    )
    best = max(over, under, key=lambda names: sum(map(bool, names.values())))
    return {number: name for number, name in best.items() if name}


def _name(start: Line, lines: list[Line], others: set[Line], way: int) -> Label | None:
    """The lines that lead up (-1) or down (1) from a number."""
    run = [start]
    while len(run) <= MAX_NAME_LINES:
        named = any(line.name for line in run)
        near = [x for x in lines if x not in run and _follows(run[-1], x, way, named)]
        line = min(near, key=lambda x: abs(x.rect.centre_x - run[-1].rect.centre_x), default=None)
        if line is None or line in others or (line.numbers and named):
            break
        run.append(line)
    names = [line.name for line in run[::way] if line.name]
    return joined(names) if names else None


def _follows(last: Line, line: Line, way: int, same_size: bool) -> bool:
    """A number may be set larger than its name, but the lines of a name are alike."""
    a, b = last.rect, line.rect
    size = min(last.size, line.size)
    gap = b.top - a.bottom if way > 0 else a.top - b.bottom
    aside = min(abs(a.centre_x - b.centre_x), abs(a.left - b.left), abs(a.right - b.right))
    alike = line.size < LARGER * last.size and (not same_size or line.size > SMALLER * last.size)
    return alike and -0.7 * size < gap < LINE_GAP * max(size, last.size) and aside < ALIGNED * size


def bare_names(lines: list[Line]) -> list[Label]:
    """The names that have no number, each with its wrapped lines."""
    runs: list[list[Line]] = []
    for line in sorted((line for line in lines if line.name), key=lambda line: line.rect.top):
        run = next((r for r in runs if not r[-1].numbers and _follows(r[-1], line, 1, same_size=True)), None)
        if run is None:
            runs.append([line])
        else:
            run.append(line)
    return [joined([line.name for line in run if line.name]) for run in runs if len(run) <= MAX_NAME_LINES]


def name_text(name: Label) -> str:
    return name.text.strip(" ,;:(–-")
