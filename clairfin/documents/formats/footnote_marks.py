"""Raised text that marks a footnote, and so is no digit of the figure beside it."""

import re
from collections.abc import Iterable
from itertools import accumulate, groupby
from operator import itemgetter

from clairfin.finance.figures import numbers_in

_MARK = re.compile(r"\d{1,3}[a-z/]?|\d-\d|[A-Za-z]|[ivx]{2,5}|[*†‡§#¶]+")
# No report holds these two private-use characters, so they can fence a mark off inside a text.
_OPEN, _CLOSE = "\U0010fffb", "\U0010fffc"
_FENCED = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RAISED_NUMERATOR = re.compile(rf"{_OPEN}(\d\d?){_CLOSE}(?=\s*[/⁄]\s*\d)")
"""The top of a fraction is raised too, and is no mark."""


def raised_text(piece: str, before: str) -> str:
    """With its footnote marks fenced off. The "st" of 1st is none."""
    marks = re.findall(r"[^\s,;()\[\]]+", piece)
    if marks and all(map(_MARK.fullmatch, marks)) and (before or not re.fullmatch(r"\d{3}", piece)):
        lead, tail = piece[: len(piece) - len(piece.lstrip())], piece[len(piece.rstrip()) :]
        return lead + "".join(f"{_OPEN}{mark.rstrip('/')}{_CLOSE}" for mark in marks) + tail
    if before[-1:].isdigit() and re.match(r"[\s,]*\d", piece):
        return f" [{piece.strip()}]"  # Whatever it is, it is no more digits of the figure before it.
    return piece


def marked_text(runs: Iterable[tuple[str, bool]]) -> str:
    """Joins runs of text, each said to be raised or not, and fences off the footnote marks."""
    text = ""
    for raised, group in groupby((run for run in runs if run[0]), itemgetter(1)):
        piece = "".join(piece for piece, _ in group)
        text += raised_text(piece, text) if raised else piece
    return text


def marks_apart(marked: str) -> tuple[str, tuple[str, ...]]:
    parts = _split(marked)
    return "".join(parts[::2]), tuple(parts[1::2])


def marks_typed(marked: str) -> str:
    """As a text file would have them."""
    return _FENCED.sub(r" (\1) ", marked)


def _split(marked: str) -> list[str]:
    """Text and marks by turns."""
    return _FENCED.split(_RAISED_NUMERATOR.sub(r" \1", marked))


def marks_in_brackets(marked: str) -> str:
    """As prose. A mark inside a figure goes after it, and digits stay raised: "euros (1)" is an amount."""
    parts = _split(marked)
    plain = "".join(parts[::2])
    figures = numbers_in(plain) if len(parts) > 1 else []
    pieces, done = [], 0
    for mark, position in zip(parts[1::2], accumulate(map(len, parts[::2])), strict=False):
        at = max(done, next((each.end for each in figures if each.start < position < each.end), position))
        raised = mark.isdigit() and plain[:at].strip()
        gap = " " * (plain[at : at + 1] not in ".,;:")
        pieces += [plain[done:at], f" {mark.translate(_RAISED)}" if raised else f" ({mark})", gap]
        done = at
    return " ".join("".join([*pieces, plain[done:]]).split())


def text_and_marks(runs: Iterable[tuple[str, bool]]) -> tuple[str, tuple[str, ...]]:
    return marks_apart(marked_text(runs))
