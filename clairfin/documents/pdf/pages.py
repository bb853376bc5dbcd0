"""What a child process does with a PDF. PDFium is never entered from the parent."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pypdfium2

from clairfin.documents.model import Box, Chart
from clairfin.documents.pdf.extract import extract_page
from clairfin.documents.pdf.page_contents import PageContents, contents_of, item_box, stumble
from clairfin.documents.pdf.visibility import is_figure
from clairfin.documents.scans.triage import scan_kind, unread_pictures
from clairfin.errors import DocumentError

MAX_RENDER_PIXELS = 16_000_000
MAX_RENDER_SIDE = 10_000


@contextmanager
def opened(path: Path, name: str) -> Iterator[Any]:
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise DocumentError(f"{name} is protected by a password. Save a copy without one.") from error
        raise DocumentError(f"{name} is damaged, or is not a PDF. Download or export it again.") from error
    except OSError as error:
        raise DocumentError(f"{name} cannot be opened. Check that it is still there.") from error
    try:
        if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
            document.init_forms()  # Without this, the values in its fields are not drawn.
        yield document
    finally:
        document.close()


def count_pages(path: Path, name: str) -> Iterator[tuple[int, list[str]]]:
    """With the title, author and date that the file records."""
    with opened(path, name) as document:
        yield len(document), [_recorded(document, key) for key in ("Title", "Author", "CreationDate")]


def _recorded(document: Any, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def read_pages(path: Path, name: str, numbers: Sequence[int]) -> Iterator[PageContents]:
    with opened(path, name) as document:
        for number in numbers:
            try:
                yield _read_page(document, number)
            except pypdfium2.PdfiumError:
                yield PageContents(number, failure="it is damaged. Download or export the file again.")
            except DocumentError as error:
                yield PageContents(number, failure=str(error))
            except (ArithmeticError, LookupError, ValueError) as error:
                yield PageContents(number, failure=stumble(error))


def _read_page(document: Any, number: int) -> PageContents:
    page = extract_page(document, number)
    if scan := scan_kind(document, page):
        return PageContents(number, scan=scan)
    contents = contents_of(page)
    contents.layered = page.origin == "ocr" and any(map(is_figure, page.words))
    measured = [item_box(item) for item in contents.items if isinstance(item, Chart) and item.series]
    pictures = [rect for rect in page.pictures if not any(box.holds(page.box(rect)) for box in measured)]
    contents.unread = {
        rect: page.box(rect) for rect in unread_pictures(document, replace(page, pictures=pictures))
    }
    return contents


def draw_page(path: Path, number: int, scale: float, crop: Box | None) -> Iterator[bytes]:
    with opened(path, path.name) as document:
        if not 1 <= number <= len(document):
            raise DocumentError(f"There is no page {number}. Choose one from 1 to {len(document)}.")
        try:
            image = page_image(document[number - 1], scale, crop)
        except pypdfium2.PdfiumError as error:
            raise DocumentError(f"Page {number} is damaged. Download or export the file again.") from error
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    yield png.getvalue()


def page_image(pdfium_page: Any, scale: float, crop: Box | None = None) -> Any:
    """An RGB Pillow image, at a smaller scale if the page is huge."""
    width, height = pdfium_page.get_size()
    scale = min(scale, (MAX_RENDER_PIXELS / (width * height)) ** 0.5, MAX_RENDER_SIDE / max(width, height))
    image = pdfium_page.render(scale=scale).to_pil().convert("RGB")
    if crop is None:
        return image
    left, top = int(crop.left * image.width), int(crop.top * image.height)
    right, bottom = round(crop.right * image.width), round(crop.bottom * image.height)
    return image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
