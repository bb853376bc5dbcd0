"""Tells a table from what only looks like one: a contents page, a chart's ticks, a footer or spaced prose."""

import re
from itertools import pairwise

from clairfin.documents.pdf.geometry import bounds
from clairfin.documents.pdf.tables.column_edges import Column
from clairfin.documents.pdf.tables.phrase_lines import Line

MIN_FILLED = 0.3
MIN_RISING = 0.8
MIN_CONTENTS_ROWS = 3
MIN_TICKS = 4
MAX_WORDS_TO_A_FIGURE = 24
MAX_SMALL_TABLE = 3
CHART_REACH = 5.0
"""In ems. A chart's labels lie this far from its centre."""
_CAPTIONED = re.compile(r"[a-z]{3}\.? \d+\.\d+%|\w@\w")
"""A pie's label or an address, which no header holds."""
_EQUATION_NUMBER = re.compile(r"\(\d\d?\)")
PAGE_HEADER = re.compile(r"\b(?:pages?|page no\.?|contents)$", re.IGNORECASE)


def is_table(
    header: list[Line], rows: list[list[Line]], columns: list[Column], drawings: list[tuple[float, float]]
) -> bool:
    """`drawings` are the centres of curved and slanting shapes."""
    lines = [line for row in rows for line in row if line.values]
    figures = [value for line in lines for value in line.values if value.kind != "blank"]
    if not figures and not (header and len(lines) > 1):
        return False
    if not header and all(_EQUATION_NUMBER.fullmatch(figure.text) for figure in figures):
        return False
    if len(lines) <= MAX_SMALL_TABLE or len(figures) < len(lines) * len(columns) / 3:
        area = bounds([*header, *lines])
        reach = 0 if len(figures) > 2 * len(lines) else CHART_REACH * lines[0].size
        if any(
            area.left < x < area.right and area.top - reach < y < area.bottom + reach for x, y in drawings
        ):
            return False
    if len(lines) <= MAX_SMALL_TABLE and any(
        _CAPTIONED.search(p.text) for x in header for p in x.phrases[:1]
    ):
        return False
    if len(lines) == 1:
        wide = len(figures) > 1 or any(not figure.text.isdigit() for figure in figures)
        return (
            bool(header)
            and wide
            and not _is_prose([*header, *lines])
            and not _is_in_a_sentence(lines[0])
            and 2 * max(len(line.phrases) for line in header) >= len(figures)
        )
    words = sum(
        len(phrase.words) for row in rows for line in row for phrase in line.phrases if phrase.kind == "text"
    )
    if words > MAX_WORDS_TO_A_FIGURE * len(figures) or not any(len(c.members) > 1 for c in columns[1:]):
        return False
    filled = sum(len(column.members) for column in columns) / (len(columns) * len(lines))
    if filled < MIN_FILLED and not header:
        return False
    if all(column.numeric for column in columns) and not header:
        return filled > 2 * MIN_FILLED and len(columns) > 2
    return not (_is_contents(header, lines, columns) or _has_axis(columns) or _is_prose(lines))


def _is_contents(header: list[Line], lines: list[Line], columns: list[Column]) -> bool:
    if any(column.numeric for column in columns[1:-1]) and len(columns[-2].members) > len(lines) / 2:
        return False
    if any(PAGE_HEADER.search(line.text) for line in header):
        return True
    texts = [line.values[-1].text for line in lines]
    pages = [int(text) for text in texts if text.isdecimal() and len(text) <= 3]
    if len(pages) < MIN_RISING * len(texts):
        return False
    rising = sum(before <= after for before, after in pairwise(pages))
    headed = bool(header) and header[-1].right > columns[-1].left and header[-1].left > columns[0].left - 1
    return not headed and rising >= MIN_RISING * (len(pages) - 1) and len(pages) >= MIN_CONTENTS_ROWS - 1


def _has_axis(columns: list[Column]) -> bool:
    """Whether a column falls in even steps beside nothing as regular, as the ticks of a chart do."""
    full = max(len(column.members) for column in columns)
    for column in columns:
        texts = [column.members[row].text for row in sorted(column.members)]
        ticks = [
            float(t.replace(",", "").rstrip("%")) for t in texts if re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?%?", t)
        ]
        steps = {round(before - after, 6) for before, after in pairwise(ticks)}
        if len(ticks) >= MIN_TICKS and len(steps) == 1 and min(steps) > 0:
            return (all(c.numeric for c in columns) and len(columns) < 5) or sum(
                len(c.members) >= 0.8 * full for c in columns
            ) < 2
    return False


def _is_in_a_sentence(line: Line) -> bool:
    """Whether its figures stand between words, of which most are in lower case."""
    words = [word.text for phrase in line.phrases if phrase.kind == "text" for word in phrase.words]
    amid = line.phrases[0].kind == "text" and any(p.kind == "text" for p in line.phrases[1:])
    return amid and len(line.values) <= 2 and sum(map(str.islower, words)) >= max(len(words) / 2, 2)


def _is_prose(lines: list[Line]) -> bool:
    """Justified lines leave gaps round figures, but run on in lower case after them."""
    running = sum(
        any(
            a.kind == "figure" and b.text[0].islower() and b.kind == "text" for a, b in pairwise(line.phrases)
        )
        and line.phrases[0].text[0].islower()
        for line in lines
    )
    return running >= len(lines) / 2
