"""Word sets a caption above or below what it names. One that stands below is moved above."""

import re
from collections.abc import Iterable

from clairfin.documents.formats.office.blocks import Block, ChartPart, Paragraph, Table

_NUMBERED = r"\s?[A-Z]?\d[\d.-]*(?:\s*[:–—.-]\s|\s+[A-Z(]|$)"
CHART_CAPTION = re.compile(rf"(?i:figure|fig\.|chart|graph|exhibit){_NUMBERED}")
_CAPTIONS = {Table: re.compile(rf"(?i:table|exhibit){_NUMBERED}"), ChartPart: CHART_CAPTION}
_REACH = 4
"""A unit line, a note or a source may stand between a caption and what it names."""


def with_captions_above(blocks: list[Block]) -> list[Block]:
    shown = [at for at, block in enumerate(blocks) if not isinstance(block, Paragraph) or block.text.strip()]
    above: dict[int, int] = {}
    below: dict[int, int] = {}
    for rank, at in enumerate(shown):
        if caption := _CAPTIONS.get(type(blocks[at])):
            above |= dict.fromkeys(_nearest(blocks, shown[max(0, rank - _REACH) : rank][::-1], caption), at)
            below |= dict.fromkeys(_nearest(blocks, shown[rank + 1 : rank + 1 + _REACH], caption), at)
    # A caption between two exhibits is the first's only if the second has another of its own below it.
    moved: dict[int, int] = {}
    for at, exhibit in reversed(below.items()):
        if at not in above or above[at] in moved:
            moved[exhibit] = at
    for at, exhibit in above.items():
        if moved.get(below.get(at, -1)) != at:
            moved.pop(exhibit, None)
    targets = {at: exhibit for exhibit, at in moved.items()}
    return [
        blocks[at]
        for at in sorted(range(len(blocks)), key=lambda at: (targets.get(at, at), at not in targets))
    ]


def _nearest(blocks: list[Block], positions: Iterable[int], caption: re.Pattern[str]) -> list[int]:
    for at in positions:
        block = blocks[at]
        if not isinstance(block, Paragraph):
            break
        if caption.match(f"{block.label} {block.text}".strip()):
            return [at]
        if block.level is not None:
            break
    return []
