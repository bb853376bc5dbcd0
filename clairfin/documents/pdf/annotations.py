"""What annotations and form fields show on a page becomes part of it, so that it is read as the rest is."""

from typing import Any

import pypdfium2.raw as pdfium

from clairfin.documents.pdf.geometry import XY

_STRIKING = (pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_REDACT)
_DRAWING = (
    *(pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WIDGET),
    *(pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_CIRCLE),
    *(pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_POLYGON, pdfium.FPDF_ANNOT_POLYLINE),
)
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
THUMBNAIL_SCALE = 0.02

Corners = list[XY]


def annotated_page(pdfium_document: Any, number: int) -> tuple[Any, list[Corners]]:
    """The open page, and the areas marked as struck out or for redaction, in the file's own coordinates."""
    page = pdfium_document[number - 1]
    struck: list[Corners] = []
    others = []
    count = pdfium.FPDFPage_GetAnnotCount(page)
    for index in range(count):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        shown = not pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        struck += _areas(annotation) if shown and kind in _STRIKING else []
        others += [] if shown and kind in _DRAWING else [index]
        pdfium.FPDFPage_CloseAnnot(annotation)
    if len(others) == count:
        return page, struck
    for index in reversed(others):
        pdfium.FPDFPage_RemoveAnnot(page, index)
    _flatten(page)
    page.close()
    return pdfium_document[number - 1], struck


def _flatten(page: Any) -> None:
    # Drawing gives an appearance to those that were saved without one.
    page.render(scale=THUMBNAIL_SCALE)
    # Flattening forgets a size that the page inherits.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)


def _areas(annotation: Any) -> list[Corners]:
    areas = []
    quad, rect = pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        areas.append([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)])
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    return areas or [[(rect.left, rect.top), (rect.right, rect.bottom)]]
