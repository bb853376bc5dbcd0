"""What a child process does with a page that must be read from its image."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clairfin.documents.model import Box, Chart
from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.extract import extract_page
from clairfin.documents.pdf.geometry import Rect, holds_centre
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.page_contents import Item, PageContents, contents_of, item_box
from clairfin.documents.pdf.pages import opened, page_image
from clairfin.documents.pdf.reading_order import pieces_of
from clairfin.documents.pdf.tables.table_finder import find_tables
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.pdf.visibility import is_figure
from clairfin.documents.scans.confirm import UNCONFIRMED, Line, Witness, key
from clairfin.documents.scans.doubts import CHART_CAPTION, evened, is_chart_debris

if TYPE_CHECKING:
    from clairfin.documents.scans.ocr import Recognised

OCR_SCALE = 3.0
MAX_OCR_PIXELS = 3000
MIN_SENTENCE_WORDS = 8
MIN_FIGURES = 6
"""A picture with this many figures held data, so failing to read it is worth a word to the user."""


@dataclass(slots=True)
class Recovered:
    contents: PageContents
    lines: list[Line]
    """The words that were seen, to confirm a vision model's reading."""


def read_whole(path: Path, number: int) -> Iterator[Recovered]:
    from clairfin.documents.scans.chart_pictures import scanned_charts
    from clairfin.documents.scans.ocr import read_scan

    with opened(path, path.name) as document:
        pdfium_page = document[number - 1]
        image = _image(pdfium_page)
        found = read_scan(image, image.width / pdfium_page.get_size()[0], number)
    contents = _with_doubts(contents_of(found.page), found)
    contents.items = [item for item in contents.items if not _is_debris(item)]
    contents.items = [list(map(evened, item)) if isinstance(item, list) else item for item in contents.items]
    charts = scanned_charts(found, image)
    for chart in charts:
        put_in_place(contents, item_box(chart), [chart])
    captions = sum(
        isinstance(item, Block) and bool(CHART_CAPTION.match(item.text)) for item in contents.items
    )
    if captions > len(charts):
        contents.problems.append("OCR does not read a chart on a scanned page. Set CLAIRFIN_VISION_MODEL.")
    yield Recovered(contents, _lines(found.page))


def read_text_layer(path: Path, number: int) -> Iterator[list[Line]]:
    """Without OCR, what is left of a garbled text layer may still confirm figures."""
    with opened(path, path.name) as document:
        yield _lines(extract_page(document, number))


def check_text_layer(path: Path, number: int) -> Iterator[Recovered]:
    """A scan's own text layer is one reading of it. A figure counts only if OCR sees the same there."""
    from clairfin.documents.scans.ocr import Recognised, read_scan

    with opened(path, path.name) as document:
        page = extract_page(document, number)
        image = _image(document[number - 1])
    lines = _lines(
        read_scan(image, image.width / (page.height if page.turn % 180 else page.width), number).page
    )
    seen = grouped((witness for line in lines for witness in line), lambda witness: key(witness.text))

    def is_seen(word: Word) -> bool:
        box = page.box(word)
        return any(box.holds(same.box) or same.box.holds(box) for same in seen.get(key(word.text), ()))

    doubtful = [word for word in page.words if is_figure(word) and not is_seen(word)]
    yield Recovered(_with_doubts(contents_of(page), Recognised(page, doubtful)), lines)


def read_pictures(path: Path, number: int, pictures: list[Rect], outlined: list[Rect]) -> Iterator[Recovered]:
    """The page again, with the words of its pictures among its own, so that a table keeps its caption."""
    from clairfin.documents.scans.chart_pictures import pictured_charts
    from clairfin.documents.scans.ocr import Recognised, read_picture
    from clairfin.documents.scans.outlines import outlined_labels

    with opened(path, path.name) as document:
        page = extract_page(document, number)
        image = _image(document[number - 1]).rotate(-page.turn, expand=True)
    scale = image.width / page.width
    page.words += [word for plot in outlined for word in outlined_labels(page, plot, image)]
    whole, seen = Recognised(replace(page, words=list(page.words), shapes=list(page.shapes)), []), []
    charts, with_figures = [], []
    for rect in pictures:
        part = image.crop([round(edge * scale) for edge in rect])
        found = read_picture(part, rect, number)
        words = [word for word in found.page.words if not any(holds_centre(own, word) for own in page.words)]
        seen += words
        sure = [word for word in words if word not in found.doubtful and word.text != UNCONFIRMED]
        if drawn := pictured_charts(page, sure, rect, part):
            charts += drawn
            with_figures += [] if any(chart.series for chart in drawn) else [rect]
            continue
        with_figures += [rect] * (sum(word.text[-1].isdigit() for word in words) >= MIN_FIGURES)
        if _joins_prose(page, rect, words):
            continue
        whole.page.words += words
        whole.page.shapes += found.page.shapes
        whole.page.pictures = [
            other for other in whole.page.pictures if not page.box(rect).holds(page.box(other))
        ]
        whole.doubtful += found.doubtful
    contents = _with_doubts(contents_of(whole.page), whole)
    _mark_pictured(contents, [page.box(rect) for rect in pictures])
    for chart in charts:
        put_in_place(contents, item_box(chart), [chart])
    exhibits = [
        item_box(i) for i in contents.items if isinstance(i, list) or (isinstance(i, Chart) and i.series)
    ]
    if any(not any(page.box(rect).holds(box) for box in exhibits) for rect in with_figures):
        contents.problems.append(
            "a picture with figures could not be read by OCR. Set CLAIRFIN_VISION_MODEL."
        )
    yield Recovered(contents, _lines(replace(page, words=[*page.words, *seen])))


def _joins_prose(page: Page, picture: Rect, words: list[Word]) -> bool:
    """Whether the picture's words, such as a chart's ticks, would make a table with the text beside it."""
    beside = {w for w in page.words if picture.top < w.top < picture.bottom and not holds_centre(picture, w)}
    if len(beside) < MIN_SENTENCE_WORDS:
        return False
    tables = find_tables(replace(page, words=[*page.words, *words]))
    return any(beside & set(table.words) and set(words) & set(table.words) for table in tables)


def put_in_place(contents: PageContents, area: Box, items: list[Item]) -> None:
    """Puts what was read from a picture where the picture is, instead of a chart known only by its title."""
    for old in [item for item in contents.items if isinstance(item, Chart) and not item.series]:
        if items and (item_box(old).holds(area) or area.holds(item_box(old))):
            contents.items = [item for item in contents.items if item is not old]
            items = [_titled(item, old) if isinstance(item, Chart) else item for item in items]
    below = (index for index, item in enumerate(contents.items) if item_box(item).top >= area.top)
    at = next(below, len(contents.items))
    contents.items[at:at] = items


def _titled(chart: Chart, printed: Chart) -> Chart:
    title = chart.title if printed.title in chart.title else f"{printed.title} {chart.title}".strip()
    return replace(chart, title=title, notes=chart.notes or printed.notes)


def _image(pdfium_page: Any) -> Any:
    return page_image(pdfium_page, min(OCR_SCALE, MAX_OCR_PIXELS / max(pdfium_page.get_size())))


def _lines(page: Page) -> list[Line]:
    rows = groupby(pieces_of([word for word in page.words if not word.angle]), lambda piece: piece.row)
    return [[Witness(w.text, page.box(w)) for piece in row for w in piece.words] for _, row in rows]


def _with_doubts(contents: PageContents, found: "Recognised") -> PageContents:
    contents.doubtful = [found.page.box(word) for word in found.doubtful]
    for block in (item for item in contents.items if isinstance(item, Block)):
        for run in reversed(block.runs):
            if run.box in contents.doubtful:
                block.splice(run.start, run.end, UNCONFIRMED)
    return contents


def _is_debris(item: Item) -> bool:
    """A scanned chart's ticks and labels say nothing without the chart. A page number may stay."""
    if isinstance(item, Block):
        return not item.edge and not re.search(r"[A-Za-z]{3}", item.text.replace(UNCONFIRMED, ""))
    return isinstance(item, Chart) or is_chart_debris(item[0])


def _mark_pictured(contents: PageContents, areas: list[Box]) -> None:
    """Of a picture's words, only tables and sentences are kept."""
    kept: list[Item] = []
    for item in contents.items:
        if not any(area.holds(item_box(item)) for area in areas) or isinstance(item, Chart):
            kept.append(item)
        elif isinstance(item, list):
            kept += [] if is_chart_debris(item[0]) else [list(map(evened, item))]
        elif len(re.findall(r"[A-Za-z]{2,}", item.text)) >= (2 if item.bold else MIN_SENTENCE_WORDS):
            kept.append(replace(item, origin="ocr"))
    contents.items = kept
