"""The places where a document speaks of itself, gathered once for every part of its profile."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from clairfin.documents.model import Document, Passage, Table

COVER_PASSAGES = 30
FRONT_PASSAGES = 120
MAX_LINE_LETTERS = 170
"""A longer passage is prose, not a line of a cover."""
MAX_METADATA_LETTERS = 300
MIN_TITLE_WORDS = 4
_COMMISSION_WITHIN = 600

_SEC_FORM = re.compile(r"\bFORM +(10-[KQ]|8-K|6-K|20-F|40-F|11-K)\b", re.IGNORECASE)
_NO_TITLE = re.compile(
    r"(?:table of )?contents|exhibit [\d.]+|(?:news|press) release|for immediate release|embargo.*", re.I
)
_DOCUMENT_KIND = re.compile(r"\b(?:report|review|bulletin|survey|statement|outlook)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a file records of itself."""

    title: str = ""
    author: str = ""
    created: date | None = None


NO_METADATA = Metadata()


@dataclass(frozen=True, slots=True)
class Evidence:
    title: str
    form: str
    """The SEC form that it is filed on."""
    cover: Sequence[str]
    """The short passages of the first page."""
    front: Sequence[str]
    """The first passages."""
    running: Sequence[str]
    """Running headers and footers, commonest first."""
    metadata: Sequence[str]
    """The title and the author that the file records, which are often a template's or a typist's."""
    headers: Sequence[str]
    """The tables' captions and column headers."""
    text: str
    """All the passages and headers, one to a line."""
    lower: str
    tables: Sequence[Table]
    slides: bool
    created: date | None


def evidence_of(document: Document, running: Sequence[str], metadata: Metadata) -> Evidence:
    passages = document.passages
    cover = [p for p in passages[:COVER_PASSAGES] if p.place.page == passages[0].place.page]
    headers = _table_headers(document)
    text = "\n".join([*(passage.text for passage in passages), *headers])
    recorded = (metadata.title, metadata.author, document.profile.title)
    return Evidence(
        title=_title(cover, running) or document.profile.title,
        form=_form(passages),
        cover=[passage.text for passage in cover if len(passage.text) <= MAX_LINE_LETTERS],
        front=[passage.text for passage in passages[:FRONT_PASSAGES]],
        running=running,
        metadata=[each[:MAX_METADATA_LETTERS] for each in recorded if each],
        headers=headers,
        text=text,
        lower=text.lower(),
        tables=document.tables,
        slides=any((passage.place.locator or "").startswith("slide") for passage in passages[:1]),
        created=metadata.created,
    )


def _form(passages: Sequence[Passage]) -> str:
    opening = " ".join(passage.text for passage in passages[:COVER_PASSAGES])
    form = "EXCHANGE COMMISSION" in opening[:_COMMISSION_WITHIN].upper() and _SEC_FORM.search(opening)
    return form[1].upper() if form else ""


def _table_headers(document: Document) -> list[str]:
    return [
        header
        for table in document.tables
        for header in (
            table.caption,
            table.stub,
            *map(" ".join, dict.fromkeys(c.column for c in table.cells)),
        )
    ]


def _title(cover: Sequence[Passage], running: Sequence[str]) -> str:
    """The largest line of the first page. An excerpt has no cover, but may have a running title."""
    lines = [
        passage
        for passage in cover
        if len(passage.text) <= MAX_LINE_LETTERS
        and sum(map(str.isalpha, passage.text)) > 2
        and not _NO_TITLE.fullmatch(passage.text)
    ]
    headings = [passage for passage in lines if passage.kind == "heading"]
    if not headings:
        named = next((text for text in running if _DOCUMENT_KIND.search(text)), "")
        return named or next((p.text for p in lines[:1] if p in cover[:2] and p.text[-1] != "."), "")
    main = max(headings, key=_letter_height)
    following = lines[lines.index(main) + 1 :][:1]
    if len(main.text.split()) < MIN_TITLE_WORDS and following and following[0].text[-1] != ".":
        subtitle = following[0]
        if main.runs or _DOCUMENT_KIND.search(subtitle.text):
            return f"{main.text}: {subtitle.text}"
    return main.text


def _letter_height(passage: Passage) -> float:
    return round(passage.runs[0].box.bottom - passage.runs[0].box.top, 3) if passage.runs else 0.0
