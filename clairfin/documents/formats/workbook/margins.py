"""The text of a sheet that is in no cell: text boxes, page headers and footers, and comments."""

import re
from collections.abc import Iterator

from clairfin.documents.formats.flow import Text
from clairfin.documents.formats.footnote_marks import text_and_marks
from clairfin.documents.formats.office.drawingml import (
    EMUS_PER_POINT,
    WIDEST_LOGO,
    TextSetting,
    is_hidden,
    pieces,
)
from clairfin.documents.formats.office.package import parsed
from clairfin.documents.formats.workbook.book import Sheet, area_of
from clairfin.documents.formats.workbook.cells import SheetReader
from clairfin.documents.left_out import PICTURES

_SECTION = re.compile(r"&[LCR]|\n")
_CODE = re.compile(r'&(?:"[^"]*"|K\w\w[-+\w]\w{3}|\d+|[A-Z])')
_PAGE_NUMBER = re.compile(r"(?i:page\s*)?&P(?:\s*(?:of|/)\s*&N)?")


def page_lines(sheet: Sheet, kind: str) -> list[Text]:
    """What is printed on each page, as its "Header" or its "Footer"."""
    codes = sheet.root.findtext(f"{{*}}headerFooter/{{*}}odd{kind}", "").replace("&&", "\0")
    lines = (_CODE.sub("", _PAGE_NUMBER.sub("", part)).replace("\0", "&") for part in _SECTION.split(codes))
    locator = f"{sheet.title}, page {kind.lower()}"
    return [Text(" ".join(line.split()), locator=locator) for line in lines if re.search(r"\w", line)]


def name_comments(reader: SheetReader) -> None:
    for part in reader.sheet.part.related("/comments").values():
        for comment in part.root.iter("{*}comment"):
            area = area_of(comment.get("ref"))
            reader.flow.left_out.add("Comments", reader.locator(area.top, area.left))


def text_boxes(reader: SheetReader) -> Iterator[tuple[int, Text]]:
    """Each paragraph, with the position of the row at which its box starts. Pictures are named."""
    left_out = reader.flow.left_out
    for anchor in (
        one for part in reader.sheet.part.related("/drawing").values() for one in parsed(part.data())
    ):
        row, column = (int(anchor.findtext(f".//{{*}}from/{{*}}{axis}", "0")) + 1 for axis in ("row", "col"))
        where = f"text box at {reader.locator(row, column)}"
        widths = (int(size.get("cx", 0)) for size in anchor.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext"))
        if max(widths, default=0) > WIDEST_LOGO * EMUS_PER_POINT:
            left_out.add(PICTURES, reader.locator(row, column))
        # A fallback only tells older programs what they cannot show, such as a slicer.
        for shape in anchor.xpath(".//*[local-name()='sp'][not(ancestor::*[local-name()='Fallback'])]"):
            if is_hidden(shape):
                left_out.add("Hidden shapes", where)
                continue
            for paragraph in shape.iterfind("{*}txBody/{*}p"):
                if text := " ".join(
                    text_and_marks(pieces(paragraph, TextSetting(left_out, where)))[0].split()
                ):
                    yield reader.layout.rows.position(row), Text(text, locator=where)
