"""Where a chart's labels are drawings or small pictures, and so need OCR."""

from clairfin.documents.charts.ink import bar_rows, sort_ink
from clairfin.documents.charts.pies import find_pies
from clairfin.documents.pdf.geometry import Rect, bounds, distance, grown, holds_centre, with_merged
from clairfin.documents.pdf.page import Page, Shape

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
    words = [rect for rect in page.pictures if rect.height < MAX_LETTER]
    letters = [s.rect for s in page.shapes if s.curved and s.fill is not None and _is_letter(s.rect)]
    if len(words) < MIN_PICTURED_WORDS and len(letters) < MIN_OUTLINED_LETTERS:
        return []
    ink = sort_ink(page.shapes)
    reaches = {pie.area: REACH * pie.area.width for pie in find_pies(ink)}
    reaches |= {bounds(row): BAR_REACH for row in bar_rows(ink.solids) if _are_labelled(row, words + letters)}
    areas: list[Rect] = []
    for drawing, reach in reaches.items():
        pictured, drawn = ([r for r in rects if distance(r, drawing) < reach] for rects in (words, letters))
        enough = len(pictured) >= MIN_PICTURED_WORDS or len(drawn) >= MIN_OUTLINED_LETTERS
        if enough and min(drawing.width, drawing.height) > MIN_SIDE:
            area = grown(bounds([drawing, *pictured, *drawn]), ROW_GAP)
            with_axis = bounds([area, grown(drawing, BAR_REACH, 0)])
            figures = sum(word.text[0].isdigit() for word in page.words if holds_centre(with_axis, word))
            if figures < MIN_BARS:
                areas = with_merged(areas, area, 0)
    return areas


def _are_labelled(bars: list[Rect], lettering: list[Rect]) -> bool:
    """OCR is of no use for bars that print no values."""
    ends = [bar._replace(top=bar.top - MAX_LETTER, bottom=bar.top + MAX_LETTER) for bar in bars]
    labelled = sum(any(holds_centre(end, rect) for rect in lettering) for end in ends)
    return len(bars) >= MIN_BARS and 2 * labelled > len(bars)


def _is_letter(rect: Rect) -> bool:
    return max(rect.width, rect.height) < MAX_LETTER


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
