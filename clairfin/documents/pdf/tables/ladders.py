"""A table of words may be ruled only between its rows. White space then stands in for its walls."""

from bisect import bisect
from itertools import pairwise

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rule
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.lattice import TOUCH_POINTS, Lattice
from clairfin.documents.pdf.tables.rules import Ruling

MIN_RUNGS = 4
MIN_RUNG_POINTS = 200.0
MAX_ROW_POINTS = 130.0
MAX_FIGURE_SHARE = 0.05


def find_ladders(phrases: list[Phrase], ruling: Ruling) -> list[Lattice]:
    runs = runs_of((rule for rule in ruling.level if rule.end - rule.start > MIN_RUNG_POINTS), _next_rung)
    return [ladder for rungs in runs if len(rungs) >= MIN_RUNGS and (ladder := _ladder(rungs, phrases))]


def _next_rung(rungs: list[Rule], lower: Rule) -> bool:
    upper = rungs[-1]
    alike = abs(upper.start - lower.start) + abs(upper.end - lower.end) < 2 * TOUCH_POINTS
    return alike and lower.at - upper.at < MAX_ROW_POINTS


def _ladder(rungs: list[Rule], phrases: list[Phrase]) -> Lattice | None:
    top, left, right = rungs[0]
    ys = [rung.at for rung in rungs]
    inside = [p for p in phrases if top < p.middle < ys[-1] and left < p.centre < right]
    if sum(phrase.kind in ("figure", "blank") for phrase in inside) > MAX_FIGURE_SHARE * len(inside):
        return None
    inside.sort(key=lambda phrase: phrase.left)
    cuts, reach = [], left
    for before, phrase in pairwise(inside):
        reach = max(reach, before.right)
        if phrase.left - reach > phrase.size / 2:
            cuts.append((reach + phrase.left) / 2)
    if not cuts or len({bisect(ys, phrase.middle) for phrase in inside}) < MIN_RUNGS - 1:
        return None
    return Lattice([Rule(x, top, ys[-1]) for x in cuts], rungs, [left, *cuts, right], ys)
