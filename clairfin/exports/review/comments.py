"""The draft as a Word document, with a comment on each figure that was checked."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence

import docx
from docx.document import Document as Word
from docx.text.run import Run
from lxml import etree

from clairfin.documents.formats.office.elements import Element
from clairfin.documents.model import Document
from clairfin.exports.answer_text import MOST_SOURCES_LISTED, source_line
from clairfin.exports.review.anchors import spans_of
from clairfin.exports.review.letters import Letter, cut, shown_in
from clairfin.exports.review.plain import plain_docx, writable
from clairfin.exports.review.stamps import MARK
from clairfin.exports.verify_text import STATUS_NAMES
from clairfin.library.own_files import COMMENTER
from clairfin.notices import notify
from clairfin.state.verification import CheckResult, StatementResult


def commented_docx(draft: Document, original: bytes | None, statements: Sequence[StatementResult]) -> bytes:
    word = _opened(original) or plain_docx(draft)
    shown = shown_in(word)
    checks = [
        (statement, check, [shown.letters[at] for at in span])
        for statement, spans in zip(statements, spans_of(statements, shown), strict=True)
        for check, span in zip(statement.checks, spans, strict=True)
    ]
    holders = _cut_around([letters for *_, letters in checks if letters])
    for statement, check, letters in checks:
        # Word allows no comment in a page's header or footer, so one about those goes at the start.
        ends = [holders[letters[0]], holders[letters[-1]]] if letters else [_first_run(word)]
        comment = word.add_comment([Run(run, word) for run in ends], author=COMMENTER, initials="cf")
        status = STATUS_NAMES[check.status].capitalize()
        comment.paragraphs[0].add_run(writable(f"{status}: {check.stated}".removesuffix(": "))).bold = True
        if not letters or letters[0].offset is None:
            comment.add_paragraph(writable(f"In {statement.place or 'the draft'}: “{statement.text}”"))
        for line in _findings(check):
            comment.add_paragraph(writable(line))
    word.comments._comments_elm.append(etree.Comment(MARK))
    word.save(file := io.BytesIO())
    return file.getvalue()


def _opened(original: bytes | None) -> Word | None:
    try:
        return docx.Document(io.BytesIO(original)) if original else None
    # Such as a Strict file, or one that lacks a part which reading had no need of.
    except (KeyError, ValueError, etree.XMLSyntaxError):
        notify("The draft's formatting cannot be kept. To keep it, save it in Word as an ordinary DOCX file.")
        return None


def _cut_around(spans: list[list[Letter]]) -> dict[Letter, Element]:
    """Makes each span whole runs, and gives the runs of its first and last letters."""
    cuts: dict[Element, set[int]] = defaultdict(set)
    for first, last in ((span[0], span[-1]) for span in spans):
        if first.offset is not None:
            cuts[first.run].add(first.offset)
        if last.offset is not None:
            cuts[last.run].add(last.offset + 1)
    pieces = {run: cut(run, offsets) for run, offsets in cuts.items()}
    ends = (letter for span in spans for letter in (span[0], span[-1]))
    return {each: each.run if each.offset is None else pieces[each.run][each.offset] for each in ends}


def _first_run(word: Word) -> Element:
    paragraph = word.paragraphs[0] if word.paragraphs else word.add_paragraph()
    return (paragraph.runs[0] if paragraph.runs else paragraph.add_run()).element


def _findings(check: CheckResult) -> Iterator[str]:
    if check.found:
        yield f"The report gives {check.found}."
    if check.note:
        yield check.note
    yield from (f"Source: {source_line(each)}" for each in check.citations[:MOST_SOURCES_LISTED])
    if more := len(check.citations[MOST_SOURCES_LISTED:]):
        yield f"… and {more} more"
    yield from (f"Disagrees: {source_line(each)}" for each in check.conflicts)
    yield from (f"Perhaps taken from: {source_line(each)}" for each in check.mistaken_for)
