"""Where a chart's labels are drawings or small pictures, and so need OCR."""

from clairfin.documents.charts.geometry import distance, grown, height, union, width
from clairfin.documents.charts.ink import bar_rows, sort_ink
from clairfin.documents.charts.pies import find_pies
from clairfin.documents.pdf.page import Page, Rect, Shape, holds_centre

MAX_LETTER = 14.0
"""In points."""
OVERHANG, DEPTH = 40.0, 90.0
"""In points. How far to the side of a chart, and how far under it, slanted labels may run."""
MIN_CURVED_LETTERS = 8
ROW_GAP = 6.0
MIN_PICTURED_WORDS, MIN_OUTLINED_LETTERS = 6, 20
MIN_BARS, MIN_SIDE = 3, 40.0
REACH = 0.7
"""How far its labels may be from a pie, as a share of its width."""
BAR_REACH = 45.0
"""In points."""


def lettered_charts(page: Page) -> list[Rect]:
    """Pies and rows of bars, with their labels, where the text layer has no figure for them."""
    words = [rect for rect in page.pictures if height(rect) < MAX_LETTER]
    letters = [s.rect for s in page.shapes if s.curved and s.fill is not None and _is_letter(s.rect)]
    if len(words) < MIN_PICTURED_WORDS and len(letters) < MIN_OUTLINED_LETTERS:
        return []
    ink = sort_ink(page.shapes)
    reaches = {pie.area: REACH * width(pie.area) for pie in find_pies(ink)}
    reaches |= {union(row): BAR_REACH for row in bar_rows(ink.solids) if _are_labelled(row, words + letters)}
    areas: list[Rect] = []
    for drawing, reach in reaches.items():
        pictured, drawn = ([r for r in rects if distance(r, drawing) < reach] for rects in (words, letters))
        enough = len(pictured) >= MIN_PICTURED_WORDS or len(drawn) >= MIN_OUTLINED_LETTERS
        if enough and min(width(drawing), height(drawing)) > MIN_SIDE:
            area = grown(union([drawing, *pictured, *drawn]), ROW_GAP)
            with_axis = union([area, grown(drawing, BAR_REACH, 0)])
            figures = sum(word.text[0].isdigit() for word in page.words if holds_centre(with_axis, word))
            if figures < MIN_BARS:
                touching = [other for other in areas if distance(other, area) == 0]
                areas = [*(other for other in areas if other not in touching), union([area, *touching])]
    return areas


def _are_labelled(bars: list[Rect], lettering: list[Rect]) -> bool:
    """OCR is of no use for bars that print no values."""
    ends = [bar._replace(top=bar.top - MAX_LETTER, bottom=bar.top + MAX_LETTER) for bar in bars]
    return len(bars) >= MIN_BARS and 2 * sum(any(holds_centre(e, r) for r in lettering) for e in ends) > len(
        bars
    )


def _is_letter(rect: Rect) -> bool:
    return max(rect.right - rect.left, rect.bottom - rect.top) < MAX_LETTER


def letters_under(page: Page, chart: Rect) -> list[Shape]:
    """The small filled shapes of one colour that hang together under the chart, if enough are curved."""
    room = Rect(
        chart.left - OVERHANG, chart.bottom - MAX_LETTER, chart.right + OVERHANG, chart.bottom + DEPTH
    )
    small = [
        shape
        for shape in page.shapes
        if shape.fill is not None and holds_centre(room, shape.rect)
        if _is_letter(shape.rect)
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
