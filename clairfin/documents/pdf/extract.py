"""One page of a PDF becomes its visible words, shapes and pictures."""

from collections import Counter
from typing import Any

from clairfin.documents.pdf.marks import with_raised_marks
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.shapes import Painting
from clairfin.documents.pdf.visibility import visible_words
from clairfin.documents.pdf.words import read_words

SIDEWAYS_SHARE = 0.65
"""A page with this share of its text sideways is turned. Its running header often stays upright."""


def extract_page(pdfium_document: Any, number: int) -> Page:
    """The page with that number, from 1, turned so that its text is upright."""
    pdfium_page = pdfium_document[number - 1]
    try:
        page = _read(pdfium_page, number)
        if turn := _text_direction(page.words):
            rotation = pdfium_page.get_rotation()
            pdfium_page.set_rotation((rotation + turn) % 360)
            page = _read(pdfium_page, number)
            page.turn = turn
            pdfium_page.set_rotation(rotation)
        return page
    finally:
        pdfium_page.close()


def _read(pdfium_page: Any, number: int) -> Page:
    painting = Painting(pdfium_page)
    words, origin = visible_words(pdfium_page, read_words(pdfium_page, painting.display), painting)
    _, _, width, height = painting.page_rect
    return Page(number, width, height, with_raised_marks(words), painting.shapes, painting.pictures, origin)


def _text_direction(words: list[Word]) -> int:
    letters = Counter[int]()
    for word in words:
        letters[word.angle] += len(word.text)
    return next((turn for turn in (90, 180, 270) if letters[turn] > SIDEWAYS_SHARE * letters.total()), 0)
