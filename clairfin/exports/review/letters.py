"""The text that a Word document shows, with the run that each letter is in."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from docx.document import Document as Word

from clairfin.documents.formats.office.elements import Element, name_of
from clairfin.documents.formats.office.package import parsed
from clairfin.documents.formats.prose import without_invisibles
from clairfin.documents.formats.word.wordml import find, is_on, value

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "Fallback")


class Letter(NamedTuple):
    run: Element
    offset: int | None
    """None in a note or a text box. `run` is then the note's mark or the box's anchor, in the body."""


@dataclass
class Shown:
    """A line break follows each paragraph. `letters` has an entry for each character that is no space."""

    text: str = ""
    letters: dict[int, Letter] = field(default_factory=dict)


def shown_in(word: Word) -> Shown:
    notes = {
        (f"{name_of(note)}Reference", value(note, attribute="id")): note
        for link in word.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
        for note in parsed(link.target_part.blob)
    }
    body = list(_letters(word.element.body))
    inner = [
        (character, letter and Letter(run, None))
        for paragraph in _within(word.element.body, "p")
        for run in _within(paragraph, "r")
        for child in run
        for story in (
            *_within(child, "txbxContent"),
            notes.get((name_of(child), value(child, attribute="id"))),
        )
        if story is not None
        for character, letter in _letters(story)
    ]
    return Shown(
        "".join(character for character, _ in body + inner),
        {at: letter for at, (character, letter) in enumerate(body + inner) if letter and character.strip()},
    )


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The outermost of this name, with tracked changes accepted."""
    for child in parent:
        if name_of(child) == name:
            yield child
        elif name_of(child) not in _UNSEEN and find(child, "trPr/del") is None:
            yield from _within(child, name)


def _letters(story: Element) -> Iterator[tuple[str, Letter | None]]:
    for paragraph in _within(story, "p"):
        if value(paragraph, "pPr/pStyle").upper().startswith("TOC"):  # It repeats the headings.
            continue
        for run in _within(paragraph, "r"):
            if not any(is_on(run, f"rPr/{unseen}") for unseen in ("vanish", "strike", "dstrike")):
                raised = value(run, "rPr/vertAlign") == "superscript"
                for offset, character in enumerate("".join(map(_text, run))):
                    # A raised digit marks a note, and is no part of the figure before it.
                    if without_invisibles(character) and not (raised and character.isdigit()):
                        yield character, Letter(run, offset)
        yield "\n", None


def _text(part: Element) -> str:
    return (part.text or "") if name_of(part) == "t" else _SIGNS.get(name_of(part), "")


def cut(run: Element, offsets: set[int]) -> dict[int, Element]:
    """Splits a run before each of these letters. It gives the piece that then holds each of its letters."""
    parts = [part for part in run if name_of(part) != "rPr"]
    for part in parts:
        run.remove(part)
    blank, piece, holders = deepcopy(run), run, dict[int, Element]()
    for part in parts:
        text, start = _text(part), len(holders)
        ends = [at - start for at in sorted(offsets) if start < at < start + len(text)]
        for first, last in zip([0, *ends], [*ends, len(text)], strict=True):
            if text and start + first and start + first in offsets:
                piece.addnext(deepcopy(blank))
                piece = piece.getnext()
            piece.append(kept := deepcopy(part) if ends else part)
            if ends:
                kept.text = text[first:last]
                kept.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            holders |= dict.fromkeys(range(start + first, start + last), piece)
    return holders
