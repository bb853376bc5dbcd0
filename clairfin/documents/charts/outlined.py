"""Where a chart's category labels are drawings, and so need OCR."""

from clairfin.documents.charts.geometry import height, width
from clairfin.documents.pdf.page import Page, Rect, Shape, holds_centre

MAX_LETTER = 14.0
"""In points."""
OVERHANG, DEPTH = 40.0, 90.0
"""In points. How far to the side of a chart, and how far under it, slanted labels may run."""
MIN_CURVED_LETTERS = 8
ROW_GAP = 6.0


def letters_under(page: Page, chart: Rect) -> list[Shape]:
    """The small filled shapes of one colour that hang together under the chart, if enough are curved."""
    room = Rect(
        chart.left - OVERHANG, chart.bottom - MAX_LETTER, chart.right + OVERHANG, chart.bottom + DEPTH
    )
    small = [
        shape
        for shape in page.shapes
        if shape.fill is not None and holds_centre(room, shape.rect)
        if max(width(shape.rect), height(shape.rect)) < MAX_LETTER
    ]
    curved = sorted((shape for shape in small if shape.curved), key=lambda shape: shape.rect.top)
    if len(curved) < MIN_CURVED_LETTERS:
        return []
    fill, top = curved[len(curved) // 2].fill, curved[0].rect.top
    letters: list[Shape] = []
    foot = curved[0].rect.bottom
    for shape in sorted((s for s in small if s.fill == fill), key=lambda shape: shape.rect.top):
        if top - ROW_GAP < shape.rect.top < foot + ROW_GAP:
            letters.append(shape)
            foot = max(foot, shape.rect.bottom)
    return letters
