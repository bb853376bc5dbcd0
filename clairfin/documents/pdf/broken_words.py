"""Mends words cut by a line's end or by a lost ligature, from how the document spells them elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from clairfin.documents.model import Chart
from clairfin.documents.pdf.glyphs import UNMAPPED
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.tables.raw_grid import Grid

_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_HEAD = re.compile(r"[A-Za-z-]+-$")
_HYPHENATED = re.compile(r"([A-Za-z]{2,})- ?([a-z]{2,})")
_WITH_A_GAP = re.compile(rf"([A-Za-z]*){UNMAPPED}([a-z]*)")
_PREFIXES = ("non", "self", "mid", "multi", "semi", "cross")
_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ti", "tt", "ft")
MIN_LETTERS_BY_A_GAP = 2


class Speller:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = [(block, _breaks(block)) for block in blocks]
        whole = (_without_breaks(block.text, breaks) for block, breaks in self._blocks)
        self._known = set(_WORD.findall(" ".join(whole).lower()))

    def mend_blocks(self) -> None:
        decided = [self._is_soft(head, tail) for _, breaks in self._blocks for _, head, tail in breaks]
        # A word processor that never hyphenates breaks lines only at hyphens that were typed.
        hyphenates = decided.count(True) > decided.count(False) / 4
        verdicts = iter(decided)
        for block, breaks in self._blocks:
            soft = [at for at, _, _ in breaks if (said := next(verdicts)) or (said is None and hyphenates)]
            for at in reversed(soft):
                block.splice(at, at + 1, "")
            for match in reversed([*_WITH_A_GAP.finditer(block.text)] if UNMAPPED in block.text else []):
                block.splice(match.end(1), match.start(2), self._ligature(match))

    def mended_grid(self, grid: Grid) -> Grid:
        cells = tuple(
            cell if (text := self._mended(cell.text)) == cell.text else replace(cell, text=text)
            for cell in grid.cells
        )
        above, below = tuple(map(self._mended, grid.above)), tuple(map(self._mended, grid.below))
        return replace(grid, cells=cells, above=above, below=below)

    def mended_chart(self, chart: Chart) -> Chart:
        series = tuple(replace(one, name=self._mended(one.name)) for one in chart.series)
        notes = tuple(map(self._mended, chart.notes))
        return replace(chart, title=self._mended(chart.title), series=series, notes=notes)

    def _mended(self, text: str) -> str:
        """Where its lines ended is not known, so a hyphen goes only if the prose never writes it."""
        if UNMAPPED in text:
            text = _WITH_A_GAP.sub(lambda match: match[1] + self._ligature(match) + match[2], text)
        return _HYPHENATED.sub(self._joined, text) if "-" in text else text

    def _joined(self, match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2]
        compound = f"{head}-{tail}" in self._known or head in _PREFIXES or {head, tail} <= self._known
        return match[1] + tail if head + tail in self._known and not compound else match[0]

    def _ligature(self, match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2]
        fitting = [letters for letters in _LIGATURES if head + letters + tail in self._known]
        return fitting[0] if len(fitting) == 1 and len(head + tail) >= MIN_LETTERS_BY_A_GAP else UNMAPPED

    def _is_soft(self, head: str, tail: str) -> bool | None:
        known = self._known
        if head + tail in known:
            return True
        if f"{head}-{tail}" in known or head in _PREFIXES or {head.rpartition("-")[2], tail} <= known:
            return False
        return None


def _breaks(block: Block) -> list[tuple[int, str, str]]:
    """The position of each hyphen that ends a line, with the letters before and after it."""
    breaks = []
    for run, following in pairwise(block.runs):
        if run.end == following.start and block.text[run.end - 1] == "-":
            head, tail = _HEAD.search(block.text, run.start, run.end), _WORD.match(block.text, run.end)
            if head and tail:
                breaks.append((run.end - 1, head[0][:-1].lower(), tail[0]))
    return breaks


def _without_breaks(text: str, breaks: list[tuple[int, str, str]]) -> str:
    for at, head, tail in reversed(breaks):
        text = text[: at - len(head)] + " " * (len(head) + 1 + len(tail)) + text[at + 1 + len(tail) :]
    return text
