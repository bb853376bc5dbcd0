"""Footnote marks on labels and figures, and the notes that they point to."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

SOURCE_LINE = re.compile(r"(?:sources?|notes?)\s?:", re.IGNORECASE)
_LONGEST_MARK = 14
_RAISED = "¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈᵉᶠᵖʳᴾᴿᴱ"
_MARK = (
    r"\s?[(\[](?P<bracketed>(?:\d\d?|[a-hA-HpPrR]|i{1,3}|iv)(?:,\s?(?:\d|[a-h]))*)[)\]]"
    rf"|\s?(?P<sign>\*+|[†‡§^]+|(?<=\w)#)|\s?⁽?(?P<raised>[{_RAISED}]+)⁾?|\s(?P<slashed>\d\d?)/"
)
_LAST_MARK = re.compile(
    rf"(?:{_MARK}|(?:(?<=[a-z]{{4}})|(?<=[a-z%]\)))(?P<glued>[1-9](?:,[1-9])*)),?(?P<colon>:?)$"
)
_LEADER = re.compile(r"(?:\s?[.…_]){2,}\s*$|\s\.$|…$")
_NAMED_BY_NUMBER = re.compile(
    r"\b(?:tier|level|stage|phase|scope|note|class|series|pillar|quarter)$", re.IGNORECASE
)
_NOTE_START = re.compile(
    r"(?:^(?:Notes?\s?:\s*)?|(?<=[.;,]\s))(?:[(\[](\d\d?|[A-Za-z]|i{2,3}|iv)[)\]]|(\*+|[†‡§^#]+)|(\d\d?)/(?!\d)"
    rf"|([{_RAISED}]+)|([A-Za-z])\s?=)[\s:=]*|^(\d\d?|[a-zPRE])[.):]?\s+(?=[A-Z])"
)


@lru_cache(maxsize=32768)
def without_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """A label without its dot leaders and trailing footnote marks, and those marks."""
    text = _LEADER.sub("", text)
    marks: list[str] = []
    while (match := _LAST_MARK.search(text, max(0, len(text) - _LONGEST_MARK))) and match.start():
        if match["glued"] and _NAMED_BY_NUMBER.search(text[: match.start()]):
            break
        mark = next(part for part in match.groups() if part)
        marks[:0] = unicodedata.normalize("NFKC", mark).replace(" ", "").split(",")
        text = text[: match.start()].rstrip() + match["colon"]
    return text, tuple(marks)


def starts_note(text: str) -> bool:
    return bool(_NOTE_START.match(text))


def notes_by_mark(lines: Sequence[str]) -> dict[str, str]:
    """Each note under its mark. One line may hold several."""
    notes: dict[str, str] = {}
    for line in lines:
        starts = list(_NOTE_START.finditer(line))
        for start, following in zip(starts, [*starts[1:], None], strict=False):
            mark = unicodedata.normalize("NFKC", next(part for part in start.groups() if part))
            notes.setdefault(mark, line[start.end() : following.start() if following else None].strip(" ,;"))
    return notes
