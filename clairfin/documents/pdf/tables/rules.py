"""The drawn lines and shaded bands that divide a table."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rect, Rule
from clairfin.documents.pdf.page import WHITE, Page, Shape

# In points.
MAX_THICKNESS = 3.2
MIN_LENGTH = 4.0
SAME_LINE = 0.8
MAX_BREAK = 1.2
MIN_DRAWING = 25.0

MAX_CORNERS = 6
FAINT, DARK = 0xC8, 0x80
MAX_DARK_BOXES = 200
MAX_PICTURE_SHARE = 0.8


class Ruling:
    def __init__(self, page: Page) -> None:
        level: list[Rule] = []
        upright: list[Rule] = []
        self._shades: list[tuple[Rect, int]] = []
        dark = [shape.rect for shape in page.shapes if _is_dark_box(shape)][:MAX_DARK_BOXES]
        self.drawings = [
            (rect.centre_x, rect.centre_y)
            for rect in page.pictures
            if MIN_DRAWING < rect.width < MAX_PICTURE_SHARE * page.width and rect.height > MIN_DRAWING
        ]
        """The centres of pictures and of curved shapes."""
        faint: tuple[list[Rule], list[Rule]] = ([], [])
        parted = False
        for shape in page.shapes:
            left, top, right, bottom = shape.rect
            width, height = right - left, bottom - top
            if shape.curved or (len(shape.points) > MAX_CORNERS and min(width, height) > MAX_THICKNESS):
                if min(width, height) > MIN_DRAWING and not _is_panel(shape):
                    self.drawings.append(((left + right) / 2, (top + bottom) / 2))
            elif width > MAX_THICKNESS and height > MAX_THICKNESS:
                self._add_outline(shape, level, upright)
            elif (colour := shape.fill if shape.stroke is None else shape.stroke) is not None:
                # The cells of a dark header are parted by white rules.
                on_dark = _is_faint(colour) and _is_on(shape.rect, dark)
                if colour == WHITE and not on_dark:
                    continue
                parted = parted or (on_dark and height > width)
                levels, uprights = faint if _is_faint(colour) and not on_dark else (level, upright)
                if width >= height:
                    levels.append(Rule((top + bottom) / 2, left, right))
                else:
                    uprights.append(Rule((left + right) / 2, top, bottom))
        if parted:
            level += _feet(dark)
        # A pasted spreadsheet shows its own pale grid wherever its author drew no border.
        if len(faint[1]) >= len(upright):
            level += faint[0]
            upright += faint[1]
        self.level, self.upright = _joined(level), _joined(upright)
        self._ys = [rule.at for rule in self.level]

    def _add_outline(self, shape: Shape, level: list[Rule], upright: list[Rule]) -> None:
        if shape.fill is not None:
            self._shades.append((shape.rect, shape.fill))
        if shape.stroke is None or (shape.stroke == WHITE and shape.fill in (WHITE, None)):
            return
        for (x0, y0), (x1, y1) in pairwise(shape.points + shape.points[:1] * shape.closed):
            if abs(y1 - y0) < SAME_LINE:
                level.append(Rule(y0, min(x0, x1), max(x0, x1)))
            elif abs(x1 - x0) < SAME_LINE:
                upright.append(Rule(x0, min(y0, y1), max(y0, y1)))

    def between(self, top: float, bottom: float) -> list[Rule]:
        """The level rules in that band, from the top."""
        return self.level[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def across(self, x: float, top: float, bottom: float) -> list[Rule]:
        """The level rules that are met on the way down from (x, top) to (x, bottom)."""
        return [rule for rule in self.between(top, bottom) if rule.start <= x <= rule.end]

    def band(self, x: float, y: float) -> tuple[float, float] | None:
        """The nearest level rules above and below a point."""
        at = bisect_left(self._ys, y)
        above = next((rule for rule in reversed(self.level[:at]) if rule.start <= x <= rule.end), None)
        below = next((rule for rule in self.level[at:] if rule.start <= x <= rule.end), None)
        return (above.at, below.at) if above and below else None

    def walls(self, y: float) -> list[float]:
        """Where upright rules cross that height, from the left."""
        return [rule.at for rule in self.upright if rule.start <= y <= rule.end]

    def shade(self, x: float, y: float) -> int:
        """The colour of the topmost shaded box at a point."""
        for rect, colour in reversed(self._shades):
            if rect[1] <= y <= rect[3] and rect[0] <= x <= rect[2]:
                return colour
        return WHITE


def _is_faint(colour: int) -> bool:
    return min(colour.to_bytes(3)) >= FAINT


def _is_dark_box(shape: Shape) -> bool:
    wide = shape.rect.width > MAX_THICKNESS and shape.rect.height > MAX_THICKNESS
    return wide and shape.fill is not None and not shape.curved and sum(shape.fill.to_bytes(3)) < 3 * DARK


def _is_on(rule: Rect, boxes: list[Rect]) -> bool:
    x, y = rule.centre_x, rule.centre_y
    reach = MAX_THICKNESS / 2
    return any(
        left - reach < x < right + reach and top - reach < y < bottom + reach
        for left, top, right, bottom in boxes
    )


def _feet(dark: list[Rect]) -> list[Rule]:
    """Where a dark header gives way to the rows under it, no rule need be drawn."""
    edges = [Rule(box.bottom, box.left, box.right) for box in dark]
    step = MAX_THICKNESS
    return [e for e in edges if not _is_on(Rect(e.start, e.at + step, e.end, e.at + step), dark)]


def _is_panel(shape: Shape) -> bool:
    """A box with rounded corners, which may well hold a table."""
    left, top, right, bottom = shape.rect
    return all(min(x - left, right - x, y - top, bottom - y) < MIN_DRAWING / 4 for x, y in shape.points)


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Most programs draw a rule one cell at a time."""
    rules = []
    for track in runs_of(sorted(pieces), lambda track, piece: piece.at - track[0].at <= SAME_LINE):
        at = track[0].at
        (start, end), *rest = sorted(piece[1:] for piece in track)
        for next_start, next_end in rest:
            if next_start > end + MAX_BREAK:
                rules.append(Rule(at, start, end))
                start = next_start
            end = max(end, next_end)
        rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start >= MIN_LENGTH]
