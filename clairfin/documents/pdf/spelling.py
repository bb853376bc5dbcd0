"""Decides whether a hyphen at a line's end belongs to the word, from how the document spells it elsewhere."""

import re
from collections.abc import Sequence
from itertools import pairwise

from clairfin.documents.model import Run
from clairfin.documents.pdf.layout import Block

_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_HEAD = re.compile(r"[A-Za-z-]+-$")
_TAIL = re.compile(r"[a-z]+(?:-[a-z]+)*")
_PREFIXES = ("non", "self", "mid", "multi", "semi", "cross")


def mend_broken_words(blocks: Sequence[Block]) -> None:
    broken = [(block, breaks) for block in blocks if (breaks := _breaks(block))]
    if not broken:
        return
    known = set(_WORD.findall(" ".join(_without_breaks(block) for block in blocks).lower()))
    decided = [_is_soft(head, tail, known) for _, breaks in broken for _, head, tail in breaks]
    # A word processor that never hyphenates breaks lines only at hyphens that were typed.
    hyphenates = decided.count(True) > decided.count(False) / 4
    verdicts = iter(decided)
    for block, breaks in broken:
        soft = [at for at, _, _ in breaks if (verdict := next(verdicts)) or (verdict is None and hyphenates)]
        for at in reversed(soft):
            block.text = block.text[:at] + block.text[at + 1 :]
            block.runs = tuple(
                Run(start - (start > at), end - (end > at), box) for start, end, box in block.runs
            )


def _breaks(block: Block) -> list[tuple[int, str, str]]:
    """The position of each hyphen that ends a line, with the letters before and after it."""
    breaks = []
    for run, following in pairwise(block.runs):
        if run.end == following.start and block.text[run.end - 1] == "-":
            head, tail = _HEAD.search(block.text, run.start, run.end), _TAIL.match(block.text, run.end)
            if head and tail:
                breaks.append((run.end - 1, head[0][:-1].lower(), tail[0]))
    return breaks


def _without_breaks(block: Block) -> str:
    text = block.text
    for at, head, tail in reversed(_breaks(block)):
        text = text[: at - len(head)] + " " * (len(head) + 1 + len(tail)) + text[at + 1 + len(tail) :]
    return text


def _is_soft(head: str, tail: str, known: set[str]) -> bool | None:
    if head + tail in known:
        return True
    if f"{head}-{tail}" in known or head in _PREFIXES or (head.rpartition("-")[2] in known and tail in known):
        return False
    return None
