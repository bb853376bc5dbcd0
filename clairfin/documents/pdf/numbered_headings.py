"""Finds headings that are numbered in sequence, as notes and chapters are, however they are set."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from clairfin.documents.pdf.text_blocks import Block

MIN_MEMBERS = 4
MAX_STEP = 3
"""A heading or two of a series may have been missed."""
MAX_TITLE_LETTERS = 120
MAX_OPEN_SERIES = 6
MIN_BLOCKS_A_SECTION = 2
"""The lines of a list, or of a contents page, follow one another more closely."""
_NUMBERED = re.compile(r"((?:NOTE |Note )?\(?)(\d\d?)(\)?)[.:]? ?[-–—]? ?[A-Z][A-Za-z -]")


class Member(NamedTuple):
    series: int
    number: int
    followed: bool
    """Whether the very next number was found, so that its section is known to last until then."""


@dataclass(slots=True)
class _Series:
    style: tuple[str, str, int]
    start: int
    end: int = 0
    members: list[tuple[int, Block]] = field(default_factory=list)


def numbered_headings(blocks: Sequence[Block], stands_out: Callable[[Block], bool]) -> dict[int, Member]:
    """By the `id` of each block. A plain line counts if it fills a place among those that stand out."""
    found: dict[int, Member] = {}
    for series in _all_series(blocks):
        numbers = {number for number, _ in series.members}
        spread = series.end - series.start >= MIN_BLOCKS_A_SECTION * len(series.members)
        marked = sum(stands_out(block) or block.text.isupper() for _, block in series.members)
        if len(numbers) >= MIN_MEMBERS and spread and marked > len(series.members) / 2:
            found |= {id(block): Member(series.start, n, n + 1 in numbers) for n, block in series.members}
    return found


def _titles(blocks: Sequence[Block]) -> Iterator[tuple[int, Block, re.Match[str]]]:
    for at, block in enumerate(blocks):
        short = len(block.text) <= MAX_TITLE_LETTERS and not block.marked
        ended = not block.bold and (block.text[-1] in ".," or ";" in block.text)
        if short and not ended and (match := _NUMBERED.match(block.text)):
            yield at, block, match


def _all_series(blocks: Sequence[Block]) -> list[_Series]:
    found: list[_Series] = []
    for at, block, match in _titles(blocks):
        number, style = int(match[2]), (match[1].lower(), match[3], round(block.size))
        alike = [series for series in found if series.style == style][: -MAX_OPEN_SERIES - 1 : -1]
        fitting = [series for series in alike if _step(series, number, block) is not None]
        series = min(fitting, key=lambda each: _step(each, number, block) or 0, default=None)
        if series is None:
            found.append(series := _Series(style, at))
        series.members.append((number, block))
        series.end = at
    return found


def _step(series: _Series, number: int, block: Block) -> int | None:
    """How far the number is past the series' last, if it can be the next or the same one continued."""
    last, title = series.members[-1]
    if number == last:
        return 0 if bare_title(block.text) == bare_title(title.text) else None
    return number - last if 0 < number - last <= (MAX_STEP if block.bold else 1) else None


def number_of(text: str) -> int | None:
    match = _NUMBERED.match(text)
    return int(match[2]) if match else None


def bare_title(text: str) -> str:
    """The same for a heading and for its repetition on the next page."""
    return re.sub(r"\W+|\bcont(?:inued|\W?d)?\b", "", text.lower())
