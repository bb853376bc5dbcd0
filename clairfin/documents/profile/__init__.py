"""What a document says about itself: its title, issuer, period, fiscal year and currency."""

import re
from collections.abc import Sequence

from clairfin.documents.model import Document, Passage, Profile
from clairfin.documents.profile.fiscal_year import calendar_of
from clairfin.documents.profile.issuer import issuer_of
from clairfin.documents.profile.money import currency_of
from clairfin.documents.profile.period import reported_period

COVER_PASSAGES = 30
FRONT_PASSAGES = 120
MAX_LINE_LETTERS = 170
"""A longer passage is prose, not a line of a cover."""
MIN_TITLE_WORDS = 4

_SEC_FORM = re.compile(r"\bFORM +(10-[KQ]|8-K|6-K|20-F|40-F|11-K)\b", re.IGNORECASE)
_NO_TITLE = re.compile(
    r"(?:table of )?contents|exhibit [\d.]+|(?:news|press) release|for immediate release", re.I
)
_DOCUMENT_KIND = re.compile(r"\b(?:report|review|bulletin|survey|statement|outlook)\b", re.IGNORECASE)


def profile_of(document: Document, *, running: Sequence[str] = (), headers: Sequence[str] = ()) -> Profile:
    """`running` holds the running headers, and `headers` the captions and headers of tables not yet built."""
    passages = document.passages
    cover = [p for p in passages[:COVER_PASSAGES] if p.place.page == passages[0].place.page]
    front = [passage.text for passage in passages[:FRONT_PASSAGES]]
    opening = " ".join(front[:COVER_PASSAGES])
    form = _SEC_FORM.search(opening) if "EXCHANGE COMMISSION" in opening[:600].upper() else None
    title = _title(cover, running) or document.profile.title
    lines = [passage.text for passage in cover if len(passage.text) <= MAX_LINE_LETTERS]
    headers = [*headers, *_table_headers(document)]
    text = "\n".join([*(passage.text for passage in passages), *headers])

    issuer = document.profile.issuer or issuer_of(title, lines, front, running, text, filing=bool(form))
    if form:
        title = f"{issuer} Form {form[1].upper()}".strip()
    period = reported_period(title, lines, front, running, filing=bool(form))
    domestic = bool(form and form[1].upper() in ("10-K", "10-Q", "8-K"))
    currency = document.profile.currency or currency_of(text, headers, american=domestic)
    return Profile(title, issuer, period, calendar_of(text, period), currency)


def _table_headers(document: Document) -> list[str]:
    return [
        header
        for table in document.tables
        for header in (table.caption, table.stub, *dict.fromkeys(" ".join(c.column) for c in table.cells))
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
