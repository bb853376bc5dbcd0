"""Rules that touch one another make a lattice of boxes."""

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from clairfin.documents.pdf.geometry import Rule
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.rules import Ruling

TOUCH_POINTS = 2.5
MAX_UPRIGHTS = 600


@dataclass(slots=True)
class Lattice:
    walls: list[Rule]
    floors: list[Rule]
    xs: list[float]
    ys: list[float]
    """Where its columns and its rows begin and end."""

    def holds(self, phrase: Phrase) -> bool:
        return self.ys[0] < phrase.middle < self.ys[-1] and self.xs[0] < phrase.centre < self.xs[-1]

    def box(self, phrase: Phrase) -> tuple[range, range]:
        """The rows and the columns that the box round a phrase spans."""
        y = phrase.middle
        x = min(phrase.centre, phrase.left + 2 * phrase.size)  # A long label may overflow its box.
        floors = [rule.at for rule in self.floors if rule.start <= x <= rule.end]
        return _span(y, floors, self.ys), _span(x, self.walls_at(y), self.xs)

    def walls_at(self, y: float) -> list[float]:
        return [rule.at for rule in self.walls if rule.start <= y <= rule.end]

    def part(self, left: float, top: float, right: float, bottom: float) -> "Lattice":
        walls = [w for w in self.walls if w.start < bottom - TOUCH_POINTS and w.end > top + TOUCH_POINTS]
        floors = [f for f in self.floors if f.start < right - TOUCH_POINTS and f.end > left + TOUCH_POINTS]
        xs = _distinct([left, right, *(wall.at for wall in walls if left < wall.at < right)])
        return Lattice(
            walls, floors, xs, _distinct([top, bottom, *(f.at for f in floors if top < f.at < bottom)])
        )


def find_lattices(ruling: Ruling) -> list[Lattice]:
    if len(ruling.upright) > MAX_UPRIGHTS:
        return []
    groups: list[tuple[list[Rule], set[Rule]]] = []
    for wall in ruling.upright:
        near = ruling.between(wall.start - TOUCH_POINTS, wall.end + TOUCH_POINTS)
        walls, floors = [wall], {f for f in near if f.start - TOUCH_POINTS < wall.at < f.end + TOUCH_POINTS}
        for group in [group for group in groups if not floors.isdisjoint(group[1])]:
            groups.remove(group)
            walls += group[0]
            floors |= group[1]
        if floors:
            groups.append((walls, floors))
    return [part for walls, floors in groups for part in _stacked(_lattice(walls, sorted(floors)))]


def _lattice(walls: list[Rule], floors: list[Rule]) -> Lattice:
    xs = [*(wall.at for wall in walls), min(f.start for f in floors), max(f.end for f in floors)]
    # An underline may touch one wall, but it does not reach the next.
    edges = _distinct(xs)
    floors = [
        f
        for f in floors
        if bisect(edges, f.end + TOUCH_POINTS) - bisect(edges, f.start - 3 * TOUCH_POINTS) > 1
    ]
    ys = [*(floor.at for floor in floors), min(w.start for w in walls), max(w.end for w in walls)]
    return Lattice(sorted(walls), floors, _distinct(xs), _distinct(ys))


def _stacked(lattice: Lattice) -> list[Lattice]:
    """Cuts it where one table's columns give way to another's."""
    xs, ys = lattice.xs, lattice.ys
    if len(xs) < 3 or len(ys) < 2:
        return []
    cuts, known = [ys[0]], set[int]()
    for top, bottom in pairwise(ys):
        here = {bisect(xs, x + TOUCH_POINTS) for x in lattice.walls_at((top + bottom) / 2)}
        if len(here - known) > 1 and len(known - here) > 1:
            cuts.append(top)
            known = set()
        known |= here
    if len(cuts) == 1:
        return [lattice]
    return [lattice.part(xs[0], top, xs[-1], bottom) for top, bottom in pairwise([*cuts, ys[-1]])]


def _distinct(places: list[float]) -> list[float]:
    """Double and thick rules count once."""
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > 2 * TOUCH_POINTS:
            kept.append(place)
    return kept


def _span(at: float, sides: list[float], edges: list[float]) -> range:
    after = bisect(sides, at)
    start = sides[after - 1] if after else edges[0]
    end = sides[after] if after < len(sides) else edges[-1]
    first = min(max(bisect(edges, start + 0.1) - 1, 0), len(edges) - 2)
    return range(first, max(bisect(edges, end + 0.1) - 1, first + 1))
