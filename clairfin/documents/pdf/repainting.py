"""Whether an object shows is told by drawing the page with it and without it."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from clairfin.documents.pdf.geometry import Bounded, bounds

SAME_COLOUR = 12
"""The largest difference in a channel, of 255, that a reader cannot see."""
TEST_RENDER_PIXELS = 1200
MARGIN_POINTS = 4
OUT_OF_THE_WAY = 1024


@contextmanager
def switched_off(items: Iterable[int]) -> Iterator[None]:
    """PDFium neither draws these objects nor gives their text."""
    objects = [ctypes.cast(item, pdfium.FPDF_PAGEOBJECT) for item in set(items)]
    for item in objects:
        pdfium.FPDFPageObj_SetIsActive(item, False)
        # Even so it would drop a later object as this one's double.
        pdfium.FPDFPageObj_Transform(item, 1, 0, 0, 1, OUT_OF_THE_WAY, 0)
    try:
        yield
    finally:
        for item in objects:
            pdfium.FPDFPageObj_SetIsActive(item, True)
            pdfium.FPDFPageObj_Transform(item, 1, 0, 0, 1, -OUT_OF_THE_WAY, 0)


class Repainting:
    """Of the part of a page that holds some areas."""

    def __init__(self, pdfium_page: Any, areas: Iterable[Bounded]) -> None:
        self._page = pdfium_page
        width, height = pdfium_page.get_size()
        self.scale = TEST_RENDER_PIXELS / max(width, height)
        left, top, right, bottom = bounds(areas)
        margin = MARGIN_POINTS / min(self.scale, 1)
        self._left, self._top = max(left - margin, 0), max(top - margin, 0)
        self._crop = (self._left, max(height - bottom - margin, 0), max(width - right - margin, 0), self._top)
        self._whole = self._draw()

    def _draw(self) -> Any:
        bitmap = self._page.render(scale=self.scale, crop=self._crop, draw_annots=False, may_draw_forms=False)
        return bitmap.to_numpy()

    def without(self, items: Iterable[int]) -> Any:
        """The picture less these objects."""
        with switched_off(items):
            return self._draw()

    def traces(self, picture: Any, area: Bounded) -> Any:
        """For each column of pixels across an area, whether the picture differs there from the whole."""
        rows, columns = (
            slice(max(int((start - origin) * self.scale), 0), int((end - origin) * self.scale) + 1)
            for start, end, origin in (
                (area.top, area.bottom, self._top),
                (area.left, area.right, self._left),
            )
        )
        difference = np.abs(self._whole[rows, columns].astype(np.int16) - picture[rows, columns])
        return (difference > SAME_COLOUR).any(axis=(0, 2))
