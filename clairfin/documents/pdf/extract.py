"""One page of a PDF becomes its visible words, shapes and pictures."""

from collections import Counter
from typing import Any

from clairfin.documents.left_out import HIDDEN, STRUCK
from clairfin.documents.pdf.annotations import Corners, annotated_page
from clairfin.documents.pdf.geometry import holds_centre
from clairfin.documents.pdf.glyphs import UNMAPPED
from clairfin.documents.pdf.marked_content import MarkedContent
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.painting import Painting
from clairfin.documents.pdf.raised_marks import with_raised_marks
from clairfin.documents.pdf.strokes import read_strokes
from clairfin.documents.pdf.visibility import visible_words
from clairfin.documents.pdf.watermarks import without_watermarks
from clairfin.documents.pdf.words import Drawn, read_words

SIDEWAYS_SHARE = 0.65
"""A page with this share of its text sideways is turned. Its running header often stays upright."""


def extract_page(pdfium_document: Any, number: int) -> Page:
    """The page with that number, from 1, turned so that its text is upright."""
    pdfium_page, struck_areas = annotated_page(pdfium_document, number)
    try:
        page = _read(pdfium_page, number, struck_areas)
        if turn := _text_direction(page.words):
            rotation = pdfium_page.get_rotation()
            pdfium_page.set_rotation((rotation + turn) % 360)
            page = _read(pdfium_page, number, struck_areas)
            page.turn = turn
            pdfium_page.set_rotation(rotation)
        return page
    finally:
        pdfium_page.close()


def _read(pdfium_page: Any, number: int, struck_areas: list[Corners]) -> Page:
    painting = Painting(pdfium_page)
    marked = MarkedContent(painting.text_objects)
    drawn = _drawn_words(pdfium_page, painting, marked)
    words, origin, hides = visible_words(pdfium_page, drawn, painting, painting.forms | marked.layers)
    words = without_watermarks(words)
    struck, spent, strikes = read_strokes(pdfium_page, words, painting)
    for area in map(painting.displayed, struck_areas):
        struck.update(word for word in words if holds_centre(area, word) or holds_centre(word, area))
    words = with_raised_marks([word for word in words if word not in struck])
    shapes = [shape for shape in painting.shapes if shape not in spent]
    left_out = (HIDDEN,) * hides + (STRUCK,) * bool(struck or strikes)
    _, _, width, height = painting.page_rect
    return Page(number, width, height, words, shapes, painting.pictures, origin, left_out=left_out)


def _drawn_words(pdfium_page: Any, painting: Painting, marked: MarkedContent) -> list[Drawn]:
    replaced = marked.set_aside_figures()
    drawn = read_words(pdfium_page, painting.display)
    if replaced:
        figures = (piece for piece in drawn if any(map(str.isdecimal, piece.word.text)))
        legible = {piece.style.item for piece in figures if UNMAPPED not in piece.word.text}
        if marked.restore_figures(pdfium_page.pdf, legible):
            return read_words(pdfium_page, painting.display)
    return drawn


def _text_direction(words: list[Word]) -> int:
    letters = Counter[int]()
    for word in words:
        letters[word.angle] += len(word.text)
    return next((turn for turn in (90, 180, 270) if letters[turn] > SIDEWAYS_SHARE * letters.total()), 0)
