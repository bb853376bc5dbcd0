"""A brief as a Word document."""

import io
from hashlib import sha256
from itertools import zip_longest
from zipfile import ZipFile

import docx
from docx.document import Document as Word
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from clairfin.exports.brief.captions import NOT_ESTABLISHED, Captions, TableRow
from clairfin.exports.brief.contents import Brief, Section, Trend
from clairfin.exports.brief.trend_picture import trend_png
from clairfin.exports.kinds import SEAL
from clairfin.exports.review.plain import writable

COLUMNS_CM = (6.6, 3.4, 3.4, 2.4, 1.6)
PAGE_CM, MARGIN_CM, PICTURE_CM = (21, 29.7), 1.8, 8.2
STYLES = {"Normal": (9.5, 0, 3), "Title": (18, 0, 3), "Heading 1": (12, 10, 3), "Heading 2": (9.5, 5, 0)}
"""Each one's size, and the space before and after it, in points."""
QUIET, QUIET_POINTS = RGBColor(0x59, 0x63, 0x6E), 8
DIGEST_LETTERS = 64


def brief_docx(brief: Brief) -> bytes:
    word, captions = _blank(brief), Captions(brief)
    word.add_heading(writable(brief.title), 0)
    _write(word.add_paragraph(), "", captions.byline)
    for section in brief.sections:
        _add_section(word, section, captions)
    if brief.not_established:
        word.add_heading(NOT_ESTABLISHED)
    for gap in brief.not_established:
        _write(word.add_paragraph(), f"{gap.line} ", gap.reason)
    _write(word.sections[0].footer.paragraphs[0], "", captions.footer)
    file = io.BytesIO()
    word.save(file)
    # The archive's comment, which no word processor keeps.
    with ZipFile(file, "a") as archive:
        archive.comment = SEAL + bytes(DIGEST_LETTERS)
    before = file.getvalue().rpartition(SEAL)[0]
    return before + SEAL + sha256(before).hexdigest().encode()


def _blank(brief: Brief) -> Word:
    word = docx.Document()
    about, page = word.core_properties, word.sections[0]
    about.author, about.comments, about.title = "", "clairfin brief", writable(brief.title)[:255]
    page.page_width, page.page_height = map(Cm, PAGE_CM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    word.styles["Normal"].font.name = "Calibri"
    for name, (size, before, after) in STYLES.items():
        style = word.styles[name]
        style.font.size, style.paragraph_format.line_spacing = Pt(size), 1
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    return word


def _write(paragraph: Paragraph, text: str, quiet: str = "") -> None:
    paragraph.add_run(writable(text))
    font = paragraph.add_run(writable(quiet)).font
    font.size, font.color.rgb = Pt(QUIET_POINTS), QUIET


def _add_section(word: Word, section: Section, captions: Captions) -> None:
    word.add_heading(writable(section.heading))
    if section.figures:
        _add_table(word, list(captions.table(section.figures)))
    for pair in zip_longest(section.trends[::2], section.trends[1::2]):
        _add_trends(word, list(filter(None, pair)), captions)
    for finding in section.findings:
        word.add_heading(writable(finding.line), 2)
        for remark in finding.remarks:
            _write(word.add_paragraph(), f"{captions.words(remark)} ", captions.origin(remark))


def _add_table(word: Word, rows: list[TableRow]) -> None:
    table = word.add_table(0, len(COLUMNS_CM))
    table.autofit = False
    for column, width in zip(table.columns, COLUMNS_CM, strict=True):
        column.width = Cm(width)
    for row in rows:
        name, *others = (cell.paragraphs[0] for cell in table.add_row().cells)
        _write(
            name,
            *(("", row.cells[0]) if row.is_header else (row.cells[0], row.printed and f"\n{row.printed}")),
        )
        for paragraph, text in zip(others, row.cells[1:], strict=True):
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            is_quiet = row.is_header or paragraph is others[-1]
            # After a hyphen, a line may break and part a figure from its sign.
            _write(paragraph, *(("", text) if is_quiet else (text.replace("-", "\N{MINUS SIGN}"), "")))
            paragraph.runs[-1].bold = paragraph.paragraph_format.keep_with_next = row.is_header


def _add_trends(word: Word, trends: list[Trend], captions: Captions) -> None:
    for cell, trend in zip(word.add_table(1, 2).rows[0].cells, trends, strict=False):
        title = cell.paragraphs[0]
        title.style, title.text = "Heading 2", writable(captions.title(trend))
        paragraph = cell.add_paragraph()
        picture = paragraph.add_run().add_picture(io.BytesIO(trend_png(trend)), Cm(PICTURE_CM))
        picture._inline.docPr.set("descr", writable("; ".join(captions.values(trend))))
        _write(paragraph, "", f"\n{captions.source(trend)}")
