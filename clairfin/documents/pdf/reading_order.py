"""Words become lines, and lines are put in reading order across columns and sidebars."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rect, grown
from clairfin.documents.pdf.page import Word

# In ems.
SAME_ROW = 0.35
PIECE_GAP = 0.7
MIN_GUTTER = 0.7
DOUBLE_SPACE, FAR_APART = 1.0, 4.0
TIGHT_GAP = 0.6
SECTION_GAP = 1.4
LABEL_LETTERS = 14
"""Pieces this short, level with the other side's lines, are bullets, numbers or values and not a column."""
MIXED_SIZES = 1.4
MAX_GUTTERS_TRIED = 24
MAX_DEPTH = 24


@dataclass(slots=True, eq=False)
class Piece:
    """Words side by side with no wide gap, or, with no words, the room that a table or chart takes."""

    left: float
    top: float
    right: float
    bottom: float
    words: list[Word]
    size: float = 0.0
    row: int = -1
    exhibit: int = -1

    @property
    def letters(self) -> int:
        return sum(len(word.text) + 1 for word in self.words)


def exhibit_piece(index: int, rect: Rect) -> Piece:
    # Shrunk a little, so that a frame that touches the text around it still parts from it.
    dx, dy = min(2.0, rect.width / 4), min(2.0, rect.height / 4)
    return Piece(*grown(rect, -dx, -dy), [], exhibit=index)


def pieces_of(words: Sequence[Word]) -> list[Piece]:
    pieces: list[Piece] = []
    for number, row in enumerate(_rows(words)):
        row.sort(key=attrgetter("left"))
        parts = runs_of(row, lambda run, word: word.left - run[-1].right <= PIECE_GAP * run[-1].size)
        pieces += [_piece(part, number) for part in parts]
    return pieces


def _piece(words: list[Word], row: int) -> Piece:
    main = max(words[:4], key=lambda word: 0 if word.raised else len(word.text))
    return Piece(words[0].left, main.top, words[-1].right, main.bottom, words, main.size, row)


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    base, size = -1e9, 0.0
    for word in sorted((word for word in words if not word.raised), key=attrgetter("baseline")):
        if word.baseline - base > SAME_ROW * min(size, word.size):
            rows.append([])
            base, size = word.baseline, word.size
        rows[-1].append(word)
    for mark in (word for word in words if word.raised):
        near = [row for row in rows if 0 <= row[0].baseline - mark.baseline + 1 < 2 * mark.size]
        if near:
            min(near, key=lambda row: min(_distance(mark, word) for word in row)).append(mark)
    return rows


def _distance(mark: Word, word: Word) -> float:
    return max(mark.left - word.right, word.left - mark.right, 0.0) + abs(word.bottom - mark.bottom)


def strips_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Bands across the page that no piece leaves, top to bottom."""
    strips: list[list[Piece]] = []
    bottom = -1e9
    for piece in sorted(pieces, key=attrgetter("top")):
        if piece.top + 0.25 * piece.size >= bottom:
            strips.append([])
        strips[-1].append(piece)
        bottom = max(bottom, piece.bottom)
    return strips


def gap_between(upper: Sequence[Piece], lower: Sequence[Piece]) -> float:
    """In ems of the smaller text."""
    size = min((piece.size for piece in (*upper, *lower) if piece.size), default=10.0)
    return (min(piece.top for piece in lower) - max(piece.bottom for piece in upper)) / size


def columns_of(pieces: list[Piece], depth: int = 0) -> list[list[Piece]]:
    """Regions of one column each, in reading order. The best gutter parts the page, then each part again."""
    if not pieces:
        return []
    strips = strips_of(pieces)
    best = _best_gutter(strips) if depth < MAX_DEPTH else None
    if best is None:
        return [pieces]
    x, first, last = best
    inside = _flat(strips[first:last])
    left, right = [p for p in inside if p.left < x], [p for p in inside if p.left >= x]
    parts = (_flat(strips[:first]), *_by_side_heading(left, right), _flat(strips[last:]))
    return [column for part in parts for column in columns_of(part, depth + 1)]


def _by_side_heading(left: list[Piece], right: list[Piece]) -> list[list[Piece]]:
    """Headings in the margin are each read before the text that starts level with them."""
    if not all(piece.words and piece.words[0].bold for piece in left):
        return [left, right]
    strips = strips_of(left)
    starts = [lower[0] for upper, lower in pairwise(strips) if gap_between(upper, lower) > SECTION_GAP]
    if not all(any(abs(piece.top - start.top) < start.size for piece in right) for start in starts):
        return [left, right]
    cuts = [start.top - start.size for start in starts]
    parts: list[list[Piece]] = [[] for _ in range(2 * len(cuts) + 2)]
    for side, pieces in enumerate((left, right)):
        for piece in pieces:
            parts[2 * bisect(cuts, piece.top) + side].append(piece)
    return parts


def _flat(strips: Sequence[list[Piece]]) -> list[Piece]:
    return [piece for strip in strips for piece in strip]


def _best_gutter(strips: list[list[Piece]]) -> tuple[float, int, int] | None:
    best, best_weight = None, 0.0
    for x, width in _gutter_candidates(strips):
        clear = [all(p.right <= x - width or p.left >= x for p in strip) for strip in strips]
        first = 0
        for last in range(len(strips) + 1):
            if last < len(strips) and clear[last]:
                continue
            start, end = _trimmed(strips, first, last, x)
            if (weight := _weight(_flat(strips[start:end]), x)) > best_weight:
                best, best_weight = (x, start, end), weight
            first = last + 1
    return best


def _gutter_candidates(strips: list[list[Piece]]) -> list[tuple[float, float]]:
    """The left edges that most often have something beside them, each with the least width of a gutter."""
    edges: dict[int, list[Piece]] = {}
    for strip in strips:
        leftmost = min(piece.right for piece in strip)
        for piece in strip:
            if piece.left > leftmost:
                edges.setdefault(round(piece.left / 3), []).append(piece)
    commonest = sorted(edges.values(), key=len, reverse=True)[:MAX_GUTTERS_TRIED]
    return [(min(p.left for p in same) - 1, MIN_GUTTER * min(same[0].size, 12) - 1) for same in commonest]


def _trimmed(strips: list[list[Piece]], first: int, last: int, x: float) -> tuple[int, int]:
    """Leaves out the short last line of a paragraph above the columns, and a heading below them."""

    def only_left(index: int) -> bool:
        return all(piece.left < x for piece in strips[index])

    if 0 < first < last and only_left(first) and gap_between(strips[first - 1], strips[first]) < TIGHT_GAP:
        first += 1
    if first + 1 < last < len(strips) and only_left(last - 1):
        above = gap_between(strips[last - 2], strips[last - 1])
        if above > SECTION_GAP or gap_between(strips[last - 1], strips[last]) < min(above, SECTION_GAP):
            last -= 1
    return first, last


def _weight(pieces: list[Piece], x: float) -> float:
    """How much stands on the lighter side of a gutter, or zero if the two sides are read across."""
    left, right = [p for p in pieces if p.left < x], [p for p in pieces if p.left >= x]
    if not left or not right or _are_labels(left, right) or _are_labels(right, left):
        return 0.0
    if min(p.top for p in right) >= max(p.bottom for p in left):
        return 0.0
    text = [piece for piece in pieces if piece.words]
    shared = len({p.row for p in left} & {p.row for p in right})
    if len(text) == len(pieces) and shared in (1, 2):
        # One wide space in a justified line, unless it is far wider than any space.
        gap = min(p.left for p in right) - max(p.right for p in left)
        if gap < (FAR_APART if shared == 1 else DOUBLE_SPACE) * text[0].size:
            return 0.0
    return min(sum((p.right - p.left) * (p.bottom - p.top) for p in side) for side in (left, right))


def _are_labels(side: list[Piece], other: list[Piece]) -> bool:
    if not all(piece.words for piece in side):
        return False
    sizes = [piece.size for piece in side]
    if max(sizes) > MIXED_SIZES * min(sizes):
        return False
    rows = {piece.row for piece in other}
    short = sum(piece.letters <= LABEL_LETTERS and piece.row in rows for piece in side)
    return short >= 0.7 * len(side)
