"""A picture of a citation as printed. Of a table, it joins the title, the headers and the cited row."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PIL import Image, ImageDraw

from clairfin.documents.model import Box, Cell, Chart, Document, Passage, Place, RowLabel, Table, enclosing
from clairfin.documents.sentences import sentence_spans
from clairfin.library.spots import InPassage, InTable, Spot
from clairfin.state.evidence import Citation

# In fractions of the page.
MARGIN, BLEED = 0.012, 0.002
LEAST_LINE, LEAST_CUT = 0.005, 0.03
AROUND_PROSE, ABOVE_UNPLACED, TITLE_REACH = 0.04, 0.2, 0.05
MOSTLY_FOUND = 0.5
"""With less of a caption than this left to find, no other page is searched for it."""
ROWS_BESIDE = 1
PASSAGES_BEFORE, PASSAGES_AFTER, SHORTEST_TITLE = 8, 2, 4
OUTLINE, WASH, CUT = (194, 98, 10, 255), (255, 200, 40, 60), "#e7eaee"
MARGIN_PIXELS, CUT_PIXELS, CUT_TEXT_PIXELS = 4, 14, 22
COLOURS = 128


class Band(NamedTuple):
    page: int
    box: Box


def close_up(
    citation: Citation, spot: Spot | None, document: Document, page: Callable[[int], bytes]
) -> bytes:
    """A PNG, for a citation that has a box. `page` draws one of its document's pages."""
    assert citation.page and citation.bbox
    cited = Band(citation.page, Box(*citation.bbox))
    bands = _merged([cited, *_bands(cited, spot, document)])
    across = enclosing(band.box for band in bands)
    images = {number: Image.open(io.BytesIO(page(number))) for number in {band.page for band in bands}}
    _outline(images[cited.page], cited.box)
    strips = [_strip(images[band.page], across, band.box) for band in bands]
    cut = CUT_TEXT_PIXELS + CUT_PIXELS if len(images) > 1 else CUT_PIXELS
    size = max(each.width for each in strips), sum(each.height + cut for each in strips) - cut
    sheet, top = Image.new("RGB", size, CUT), 0
    for at, (band, strip) in enumerate(zip(bands, strips, strict=True)):
        if at and band.page != bands[at - 1].page:
            turn = f"Above: page {bands[at - 1].page}. Below: page {band.page}."
            ImageDraw.Draw(sheet).text(
                (cut, top - cut / 2), turn, "black", anchor="lm", font_size=CUT_TEXT_PIXELS
            )
        sheet.paste(strip, (0, top))
        top += strip.height + cut
    png = io.BytesIO()
    sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(png, "PNG")
    return png.getvalue()


def _outline(page: Image.Image, box: Box) -> None:
    corners = (
        (box.left * page.width - MARGIN_PIXELS, box.top * page.height - MARGIN_PIXELS),
        (box.right * page.width + MARGIN_PIXELS, box.bottom * page.height + MARGIN_PIXELS),
    )
    ImageDraw.Draw(page, "RGBA").rectangle(corners, fill=WASH, outline=OUTLINE, width=3)


def _strip(page: Image.Image, across: Box, down: Box) -> Image.Image:
    left, right = max(across.left - MARGIN, 0) * page.width, min(across.right + MARGIN, 1) * page.width
    top, bottom = max(down.top - BLEED, 0) * page.height, min(down.bottom + BLEED, 1) * page.height
    return page.crop((int(left), int(top), int(right) + 1, int(bottom) + 1))


def _merged(bands: list[Band]) -> list[Band]:
    merged: list[Band] = []
    for band in sorted(bands, key=lambda each: (each.page, each.box.top)):
        if merged and merged[-1].page == band.page and band.box.top - merged[-1].box.bottom < LEAST_CUT:
            band = Band(band.page, enclosing([merged.pop().box, band.box]))
        merged.append(band)
    return merged


def _placed(*places: Place) -> list[Band]:
    return [Band(place.page, place.box) for place in places if place.page and place.box]


def _bands(cited: Band, spot: Spot | None, document: Document) -> list[Band]:
    if isinstance(spot, InTable):
        headed = list(_heads(spot, document))
        first = headed[-1][0] if headed else spot.table
        return [*_rows(spot), *(band for _, band in headed), *_title(first, document)]
    if isinstance(spot, Chart):
        return _placed(spot.place)
    above = AROUND_PROSE if isinstance(spot, InPassage) else ABOVE_UNPLACED
    return [Band(cited.page, Box(0, cited.box.top - above, 1, cited.box.bottom + AROUND_PROSE))]


def _body(table: Table) -> list[Cell | RowLabel]:
    return [*table.cells, *table.labels]


def _row(table: Table, index: int) -> list[Band]:
    return _placed(*(each.place for each in _body(table) if each.row_index == index))


def _rows(spot: InTable) -> list[Band]:
    """The cited row, its neighbours, and the sections that it is in."""
    table, rows = spot.table, spot.rows()
    indexes = [index for index in rows if abs(index - spot.row) <= ROWS_BESIDE]
    path = rows[spot.row][0].row if rows.get(spot.row) else ()
    sections = {label.path: label.row_index for label in table.labels if label.row_index < spot.row}
    indexes += [sections[path[:depth]] for depth in range(1, len(path)) if path[:depth] in sections]
    return [band for index in indexes for band in _row(table, index)]


def _heads(spot: InTable, document: Document) -> Iterator[tuple[Table, Band]]:
    """What stands between its rows and any before them. A table that runs on has that in an earlier part."""
    table, first = spot.table, min(spot.rows(), default=0)
    for page, box in _placed(table.place):
        body = [band.box for each in _body(table) for band in _placed(each.place)]
        bottom = min((band.box.top for band in _row(table, first)), default=box.top)
        top = max((each.bottom for each in body if each.bottom < bottom), default=box.top)
        if bottom - top > LEAST_LINE:
            yield table, Band(page, box._replace(top=top, bottom=bottom - BLEED))
        elif number := int(table.id[1:]):
            earlier, columns = (
                document.tables[number - 1],
                {cell.column for cell in table.cells if cell.column},
            )
            if alike := [cell for cell in earlier.cells if cell.column in columns]:
                yield from _heads(InTable(earlier, alike[-1].row_index), document)


def _title(table: Table, document: Document) -> Iterator[Band]:
    """The passages that print its caption. A line of it that is no passage stands just above them."""
    while (number := int(table.id[1:])) and _runs_on(document.tables[number - 1], table, document):
        table = document.tables[number - 1]
    lacking, bands = table.caption, []
    # A line of units may be printed under the headers.
    for label in table.labels:
        if label.row_index < table.cells[0].row_index and label.text in lacking:
            yield from _placed(label.place)
    for passage in _near(table, document):
        if passage.place.page != table.place.page and len(lacking) < MOSTLY_FOUND * len(table.caption):
            continue
        for start, end in [(0, len(passage.text)), *sentence_spans(passage.text)]:
            if len(words := passage.text[start:end].strip()) >= SHORTEST_TITLE and words in lacking:
                lacking = lacking.replace(words, "", 1)
                bands += _placed(passage.place_of(start, end))
    yield from bands
    for page, box in _placed(table.place) if lacking.strip() else ():
        top = min([box.top, *(band.box.top for band in bands if band.page == page)])
        others = _placed(*(p.place for p in _near(table, document)), *(t.place for t in document.tables))
        ends = (band.box.bottom + 2 * BLEED for band in others if band.page == page and band.box.bottom < top)
        bottom = min(box.top, top + 2 * TITLE_REACH)
        yield Band(page, box._replace(top=min(max([top - TITLE_REACH, *ends]), top), bottom=bottom))


def _runs_on(earlier: Table, table: Table, document: Document) -> bool:
    """Whether it has its caption from the earlier table, and does not print it again."""
    between = document.passages[earlier.passages_before : table.passages_before]
    printed = any(len(each.text) >= SHORTEST_TITLE and each.text in table.caption for each in between)
    return bool(earlier.caption) and earlier.caption in table.caption and not printed


def _near(table: Table, document: Document) -> list[Passage]:
    at = table.passages_before
    before = document.passages[max(at - PASSAGES_BEFORE, 0) : at]
    near = [*reversed(before), *document.passages[at : at + PASSAGES_AFTER]]
    return sorted(near, key=lambda each: each.place.page != table.place.page)
