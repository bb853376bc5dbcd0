"""A key figure that is set over or under its name: on a card, in a text box or in a cell."""

import re

from clairfin.documents.formats.footnote_marks import marks_apart
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.finance.figures import find_figures, parse_figure

MOST_LINES = 4
_LONGEST_LINE = 60
_MOST_CLIPPED_WORDS = 3
"""So short a line may end in an abbreviation, as "YTD Rev." does."""
_CHANGE = re.compile(r"\(?[-+−▲▼↑↓].*%\)?")
_SERIAL = re.compile(r"\d\d?")
"""So short a number is a page's or a chapter's."""


def is_amount(marked: str) -> bool:
    text = marks_apart(marked)[0].strip()
    return parse_figure(text) is not None and not (is_period(text) or is_unit(text))


def is_name(line: str) -> bool:
    sentence = line.endswith(".") and len(line.split()) > _MOST_CLIPPED_WORDS
    worded = len(line) <= _LONGEST_LINE and any(map(str.isalpha, line)) and not sentence
    return worded and not (find_figures(marks_apart(line)[0]) or is_period(line) or is_unit(line))


def named_figure(lines: list[str]) -> str:
    """As "Sales: $5m (+4%)", or empty if they are no such thing. Apart, it could take a neighbour's name."""
    lines = [" ".join(line.split()) for line in lines if line.strip()]
    if len(lines) > MOST_LINES or any(len(line) > _LONGEST_LINE for line in lines):
        return ""
    figures, names = list(filter(is_amount, lines)), list(filter(is_name, lines))
    figures = [line for line in figures if not _CHANGE.fullmatch(line)] or figures
    if len(figures) != 1 or not names or _SERIAL.fullmatch(figures[0]):
        return ""
    remarks = "".join(f" ({line.strip('()')})" for line in lines if line not in (*names, *figures))
    return f"{' '.join(names).rstrip(':')}: {figures[0]}{remarks}"
