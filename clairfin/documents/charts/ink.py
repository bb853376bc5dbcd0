"""A page's shapes, sorted into the kinds that charts are made of."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter, itemgetter

from clairfin.documents.pdf.clustering import clusters
from clairfin.documents.pdf.geometry import XY, Rect, Rule, extent, grown, holds, turned, turned_back
from clairfin.documents.pdf.page import WHITE, Shape, block_of
from clairfin.documents.pdf.painting import GRADIENT_COLOUR

LEVEL = 0.12
"""In points. A segment that strays less than this is level or upright."""
RULE_THICKNESS = 1.3
SMALL_MARK = 12.0
"""The largest side of a marker or a letter drawn as an outline."""
MIN_CELL_SIDE = 6.0
MIN_CELL_PAIR = 40.0
SHADING_SHARE = 0.4
MAX_BAR_GAP = 14
"""In bar widths."""
BY_HAND = 0.45
"""In points. Bars that were placed by hand miss their line by this much."""
ROUND_ENDS, PILL = 0.25, 1.4
"""What round ends take from a bar, in squares of its breadth, and how much longer than broad it is."""
FULL_BLOCK = 0.9
"""A shape with round corners that fills this share of its bounds is a block."""


@dataclass
class Ink:
    """Each list of shapes is in painting order."""

    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    blocks: list[Shape] = field(default_factory=list)
    strokes: list[Shape] = field(default_factory=list)
    """Open paths."""
    patches: list[Shape] = field(default_factory=list)
    """Closed paths other than rectangles."""

    @cached_property
    def solids(self) -> list[Rect]:
        """The blocks that could be bars."""
        rects = (block.rect for block in self.blocks if block.fill not in (None, WHITE))
        return [rect for rect in rects if rect.width > RULE_THICKNESS < rect.height]

    @cached_property
    def swatches(self) -> list[Shape]:
        """The shapes that could be a legend's."""
        shapes = (*self.blocks, *self.strokes, *self.patches)
        return [s for s in shapes if 1.5 < s.rect.width < 70 and s.rect.height < 32 and s.shows]

    def turned(self) -> "Ink":
        """Only bars are read sideways, so other marks are left out."""
        return Ink(
            [Rule(-at, start, end) for at, start, end in self.upright],
            [Rule(at, -end, -start) for at, start, end in self.level],
            [
                replace(block, rect=turned(block.rect), points=[(y, -x) for x, y in block.points])
                for block in self.blocks
            ],
        )


def sort_ink(shapes: list[Shape]) -> Ink:
    ink = Ink()
    for shape in _outlines_merged(shapes):
        points = shape.points
        square = not shape.curved and all(
            abs(x - u) < LEVEL or abs(y - v) < LEVEL for (x, y), (u, v) in pairwise(points)
        )
        if not shape.closed or (shape.stroke is not None and _is_flat(shape)):
            if shape.stroke is not None:
                ink.strokes.append(shape)
                if square and len(points) <= 5:
                    _add_segments(ink, shape)
        elif (square and len(points) <= 6) or _fills_bounds(shape, square):
            ink.blocks.append(shape)
            _add_edges(ink, shape)
        else:
            ink.patches.append(shape)
    ink.blocks = _without_cells(ink.blocks)
    return ink


def _without_cells(blocks: list[Shape]) -> list[Shape]:
    """A table's shaded cells touch others of their colour and height, or lie in one. Bars do not."""
    rows: dict[tuple[int | None, int, int], list[Shape]] = defaultdict(list)
    cells: set[Shape] = set()
    outer = None
    for block in blocks:
        rect = block.rect
        if rect.height > MIN_CELL_SIDE < rect.width and block.fill != GRADIENT_COLOUR:
            rows[block.fill, round(rect.top), round(rect.bottom)].append(block)
            if (
                outer
                and outer.fill == block.fill
                and outer.rect != rect
                and holds(grown(outer.rect, 0.3), rect)
            ):
                cells.update((outer, block))
            else:
                outer = block
    for row in rows.values():
        row.sort(key=lambda block: block.rect.left)
        for before, after in pairwise(row):
            if (
                abs(after.rect.left - before.rect.right) < 2
                and before.rect.width + after.rect.width > MIN_CELL_PAIR
            ):
                uneven = abs(before.rect.width - after.rect.width) > 1
                if uneven or before.rect.height < before.rect.width:
                    cells.update((before, after))
    # Once a colour is mostly cells, the rest of it is shading too.
    shaded = Counter(block.fill for block in cells)
    every = Counter(block.fill for row in rows.values() for block in row)
    shading = {fill for fill, count in shaded.items() if count > max(3, SHADING_SHARE * every[fill])}
    shading -= {None, 0, WHITE}
    return [block for block in blocks if block not in cells and block.fill not in shading]


def _is_flat(shape: Shape) -> bool:
    return shape.fill is None and min(shape.rect.width, shape.rect.height) < LEVEL


def _outlines_merged(shapes: list[Shape]) -> list[Shape]:
    """Many programs fill a shape and then outline it, at once or after filling its fellows."""
    merged: list[Shape] = []
    filled: dict[tuple[int, ...], int] = {}
    for shape in shapes:
        if not shape.closed:
            merged.append(shape)
            continue
        left, top, right, bottom = shape.rect
        key = (int(left * 2), int(top * 2), int(right * 2), int(bottom * 2))
        if shape.fill is None and key in filled:
            index = filled.pop(key)
            merged[index] = replace(merged[index], stroke=shape.stroke, width=shape.width)
            continue
        if shape.fill is not None:
            filled[key] = len(merged)
        merged.append(shape)
    return merged


def area_of(points: list[XY]) -> float:
    return abs(sum(x * v - u * y for (x, y), (u, v) in pairwise([*points, points[0]]))) / 2


def _fills_bounds(shape: Shape, square: bool) -> bool:
    if not (square or shape.curved) or len(shape.points) > 60:
        return False
    drawn = extent(shape.points)
    across, down = drawn.width, drawn.height
    if square:
        return area_of(shape.points) >= 0.995 * across * down
    short, long = sorted((across, down))
    corners = max((1 - FULL_BLOCK) * short * long, ROUND_ENDS * short**2 if long > PILL * short else 0)
    return long > SMALL_MARK and area_of(shape.points) >= short * long - corners


def _add_segments(ink: Ink, shape: Shape) -> None:
    left, top, right, bottom = shape.rect
    for (x, y), (u, v) in pairwise(shape.points):
        if abs(y - v) < LEVEL:
            ink.level.append(Rule(y, max(left, min(x, u)), min(right, max(x, u))))
        else:
            ink.upright.append(Rule(x, max(top, min(y, v)), min(bottom, max(y, v))))


def _add_edges(ink: Ink, shape: Shape) -> None:
    """A thin block is a rule. A frame or a tinted background has four."""
    left, top, right, bottom = shape.rect
    across, down = right - left, bottom - top
    if down <= RULE_THICKNESS and across > down:
        ink.level.append(Rule((top + bottom) / 2, left, right))
    elif across <= RULE_THICKNESS:
        ink.upright.append(Rule((left + right) / 2, top, bottom))
    elif min(across, down) > 3 * SMALL_MARK and (shape.fill is None or is_pale(shape.fill)):
        ink.level += [Rule(top, left, right), Rule(bottom, left, right)]
        ink.upright += [Rule(left, top, bottom), Rule(right, top, bottom)]


def is_pale(colour: int) -> bool:
    return min(colour.to_bytes(3)) >= 0xD0


def is_grey(colour: int) -> bool:
    return max(colour.to_bytes(3)) - min(colour.to_bytes(3)) < 24


def same_colour(first: int | None, second: int | None, tolerance: int = 4) -> bool:
    if first is None or second is None:
        return first == second
    return all(abs(a - b) <= tolerance for a, b in zip(first.to_bytes(3), second.to_bytes(3), strict=True))


def is_slanted(shape: Shape) -> bool:
    return shape.rect.width > 0.5 and shape.rect.height > 0.5


def bars_among(pictures: list[Rect]) -> list[Shape]:
    """Slide programs export a shaded or textured bar as a picture of its own."""
    rows = bar_rows(pictures) + [list(map(turned_back, row)) for row in bar_rows(map(turned, pictures))]
    return [block_of(rect, GRADIENT_COLOUR) for rect in dict.fromkeys(r for row in rows for r in row)]


def bar_rows(rects: Iterable[Rect]) -> list[list[Rect]]:
    """Sets of blocks of one width and various heights that stand on, or hang from, one line."""
    edges = [(edge, rect) for rect in rects for edge in (rect.bottom, rect.top)]
    lines = [[rect for _, rect in line] for line in clusters(edges, itemgetter(0), BY_HAND) if len(line) > 1]
    rows = [
        sorted(row)
        for line in lines
        for row in clusters(line, attrgetter("width"), 2 * BY_HAND)
        if len(row) > 1
    ]
    return list(filter(_are_bars, rows))


def _are_bars(row: list[Rect]) -> bool:
    """The bands of a table come in few lengths, and lie close."""
    lengths = {round(rect.height, 1) for rect in row}
    breadth, gap = row[0].width, min(after.left - before.right for before, after in pairwise(row))
    apart = row[-1].left >= row[0].right - LEVEL and gap < MAX_BAR_GAP * breadth
    few = 5 if gap <= breadth / 5 else 1 if gap < breadth / 2 else 2
    least = 0.2 if gap > breadth else 1
    return apart and max(lengths) - min(lengths) > least and len(lengths) > min(len(row) / 2, few)
