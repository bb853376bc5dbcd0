"""Tables of words, which only their ruled boxes show to be tables."""

from bisect import bisect
from collections.abc import Iterator

from clairfin.documents.pdf.page import Page
from clairfin.documents.pdf.tables.cells import cell_of
from clairfin.documents.pdf.tables.lines import lines_of
from clairfin.documents.pdf.tables.phrases import Phrase, bounds
from clairfin.documents.pdf.tables.rules import Rule, Ruling
from clairfin.documents.tables.grid import Grid

TOUCH_POINTS = 3.0
MIN_HEIGHT_POINTS = 20.0
MAX_FIGURE_SHARE = 0.2
MIN_FILLED = 0.5
MAX_UPRIGHTS = 400

Span = tuple[int, int]


def boxed_tables(page: Page, phrases: list[Phrase], ruling: Ruling) -> Iterator[tuple[Grid, list[Phrase]]]:
    for walls in _wall_groups(ruling):
        top, bottom = min(wall.start for wall in walls), max(wall.end for wall in walls)
        left, right = min(wall.at for wall in walls), max(wall.at for wall in walls)
        floors = [
            r
            for r in ruling.between(top - TOUCH_POINTS, bottom + TOUCH_POINTS)
            if r.start < right and left < r.end
        ]
        if len(floors) < 2:
            continue
        xs = _distinct(
            [min(r.start for r in floors), max(r.end for r in floors), *(wall.at for wall in walls)]
        )
        ys = _distinct([top, bottom, *(rule.at for rule in floors if _meets_wall(rule, xs))])
        inside = [p for p in phrases if xs[0] < p.centre < xs[-1] and top < p.middle < bottom]
        boxes = _boxes(inside, xs, ys, ruling)
        if _holds_words(boxes):
            yield _grid(page, boxes), inside


def _wall_groups(ruling: Ruling) -> list[list[Rule]]:
    """Upright rules that overlap in height."""
    if len(ruling.upright) > MAX_UPRIGHTS:
        return []
    groups: list[list[Rule]] = []
    reach = -TOUCH_POINTS
    for wall in sorted(ruling.upright, key=lambda rule: rule.start):
        if not groups or wall.start > reach + TOUCH_POINTS:
            groups.append([])
        groups[-1].append(wall)
        reach = max(reach, wall.end)
    return [group for group in groups if max(wall.end - wall.start for wall in group) > MIN_HEIGHT_POINTS]


def _distinct(places: list[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > 2 * TOUCH_POINTS:
            kept.append(place)
    return kept


def _meets_wall(rule: Rule, xs: list[float]) -> bool:
    """An underline stops short of the walls."""
    return sum(rule.start - TOUCH_POINTS < x < rule.end + TOUCH_POINTS for x in xs) > 1


def _boxes(
    phrases: list[Phrase], xs: list[float], ys: list[float], ruling: Ruling
) -> dict[tuple[Span, Span], list[Phrase]]:
    """The phrases in each box, by the rows and the columns that it spans."""
    boxes: dict[tuple[Span, Span], list[Phrase]] = {}
    for phrase in phrases:
        walls = ruling.walls(phrase.middle)
        floors = [r.at for r in ruling.across(phrase.centre, ys[0], ys[-1]) if _meets_wall(r, xs)]
        boxes.setdefault((_span(phrase.middle, floors, ys), _span(phrase.centre, walls, xs)), []).append(
            phrase
        )
    return boxes


def _span(at: float, sides: list[float], edges: list[float]) -> Span:
    before = max((side for side in sides if side < at), default=edges[0])
    after = min((side for side in sides if side > at), default=edges[-1])
    first = max(bisect(edges, before + TOUCH_POINTS) - 1, 0)
    return first, max(bisect(edges, after + TOUCH_POINTS) - 1, first + 1)


def _holds_words(boxes: dict[tuple[Span, Span], list[Phrase]]) -> bool:
    rows, columns = {rows[0] for rows, _ in boxes}, {columns[0] for _, columns in boxes}
    if len(rows) < 2 or len(columns) < 2 or len(boxes) < max(4, MIN_FILLED * len(rows) * len(columns)):
        return False
    later = [phrases for (_, span), phrases in boxes.items() if span[0] > min(columns)]
    figures = [sum(phrase.kind == "figure" for phrase in phrases) for phrases in later]
    return max(figures) < 3 and sum(map(bool, figures)) <= MAX_FIGURE_SHARE * len(later)


def _grid(page: Page, boxes: dict[tuple[Span, Span], list[Phrase]]) -> Grid:
    rows, columns = sorted({rows[0] for rows, _ in boxes}), sorted({columns[0] for _, columns in boxes})

    def indexes(span: Span, starts: list[int]) -> range:
        return range(starts.index(span[0]), bisect(starts, span[1] - 1))

    cells = [
        cell_of(
            page,
            [p for line in lines_of(phrases) for p in line.phrases],
            indexes(down, rows),
            indexes(across, columns),
        )
        for (down, across), phrases in sorted(boxes.items(), key=lambda box: (box[0][0][0], box[0][1]))
    ]
    area = bounds(phrase for phrases in boxes.values() for phrase in phrases)
    return Grid(tuple(cells), page.place(area), origin=page.origin)
