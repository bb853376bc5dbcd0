"""The caption and the notes of a table, from the passages around it."""

import re
from itertools import takewhile

from clairfin.documents.model import Passage
from clairfin.documents.sentences import sentence_spans
from clairfin.documents.tables.note_marks import SOURCE_LINE, notes_by_mark, starts_note, without_marks
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.stated_units import caption_unit, magnifies

_MAX_TITLE_LINES = 4
_MAX_TITLE_WORDS = 16
_MAX_NOTE_LINES, _MAX_NOTE_WORDS = 3, 40
_NOTE_HEAD = re.compile(r"^notes?\s?:\s*", re.IGNORECASE)
_INTRODUCES = re.compile(
    r"\bas follows\b|\b(?:following|below|next) (?:\w+ )?(?:tables?|summar\w+|schedule|reconciliation)\b"
    r"|\b(?:consist\w*|compris\w+|composed|made up) (?:\w+ )?(?:of )?the following\b"
    r"|\btables? below\b|\b(?:set out|shown|presented|summari[sz]ed) below\b",
    re.IGNORECASE,
)


def lines_above(before: list[Passage]) -> tuple[list[str], tuple[str, ...]]:
    """The title lines right above a table, or else the sentence that introduces it; and its headings."""
    titles: list[str] = []
    for passage in reversed(before[-_MAX_TITLE_LINES:]):
        if not _is_title_line(passage):
            break
        titles.insert(0, passage.text)
    rest = before[: len(before) - len(titles)]
    if any(passage.kind == "heading" for passage in before[len(rest) :]):
        return titles, ()
    introductions = [
        (passage, sentence) for passage in reversed(rest) if (sentence := _introduction(passage))
    ]
    if not introductions:
        return titles, ()
    # A colon may lead into a list instead, so words that point to a table count for more.
    passage, sentence = max(
        introductions,
        key=lambda found: (
            found[0] is rest[-1],
            magnifies(caption_unit(found[1]).scale),
            bool(_INTRODUCES.search(found[1])),
        ),
    )
    unit_lines = [p.text for p in rest[rest.index(passage) + 1 :][:1] if is_unit(p.text)]
    return [sentence, *unit_lines, *titles], passage.headings


def _is_title_line(passage: Passage) -> bool:
    text = passage.text
    if passage.kind == "heading" or is_unit(text) or is_period(text):
        return True
    short = len(text.split()) <= _MAX_TITLE_WORDS and text[-1] not in ".:;"
    return short and passage.kind == "prose" and not SOURCE_LINE.match(text)


def _introduction(passage: Passage) -> str:
    sentences = [passage.text[start:end] for start, end in sentence_spans(passage.text)]
    pointing = [sentence for sentence in sentences if _INTRODUCES.search(sentence)]
    if sentences and sentences[-1].endswith(":"):
        return " ".join(dict.fromkeys([*pointing[-1:], sentences[-1]]))
    return pointing[-1] if pointing else ""


def unit_sentences(text: str) -> list[str]:
    """Those that only give a unit, as in "Source: Acme. Figures in USD millions." """
    if is_unit(text):
        return [text]
    sentences = (text[start:end] for start, end in sentence_spans(text))
    bare = (_NOTE_HEAD.sub("", sentence) for sentence in sentences)
    return [one for one in bare if one and is_unit(one) and magnifies(caption_unit(one).scale)]


def unit_below(after: list[Passage], *, last: bool) -> list[str]:
    """A unit under a table, unless it is the next one's caption. `last` says that no table follows."""
    near = list(takewhile(lambda passage: passage.kind != "heading", after[:_MAX_NOTE_LINES]))
    leads_on = not last and all(passage.kind != "heading" for passage in after)
    texts = (one.text for one in near if not leads_on or SOURCE_LINE.match(one.text))
    return [said for text in texts if len(text.split()) <= _MAX_NOTE_WORDS for said in unit_sentences(text)]


def notes_below(grid: Grid, before: list[Passage], after: list[Passage]) -> list[str]:
    """The notes right under a table, and any nearby one for a mark that those leave unexplained."""
    notes = []
    for passage in after:
        if passage.kind == "heading" or not (starts_note(passage.text) or SOURCE_LINE.match(passage.text)):
            break
        notes.append(passage.text)
    wanted = {mark for cell in grid.cells for mark in (*cell.marks, *without_marks(cell.text.strip())[1])}
    wanted -= notes_by_mark(notes).keys()
    for passage in (*after, *reversed(before)) if wanted else ():
        explained = notes_by_mark([passage.text]).keys() & wanted
        if explained and passage.kind != "heading" and starts_note(passage.text):
            notes.append(passage.text)
            wanted -= explained
    return notes
