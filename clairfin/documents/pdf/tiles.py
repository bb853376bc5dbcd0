"""A large figure with a small label by it, as on a page of highlights, becomes one passage."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter
from statistics import median_low
from typing import Literal, NamedTuple

from clairfin.documents.pdf.geometry import Rect, bounds
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.reading_order import Piece, pieces_of
from clairfin.documents.pdf.text_blocks import Block, prose_block

Side = Literal["above", "below", "beside"]

LARGE, LARGER_THAN_LABEL = 1.4, 1.2
MAX_LINE_WORDS = 14
MAX_LABEL_LINES = 4
MAX_NAMESAKES = 4
"""A label that more figures share does not say what each one is of."""
MAX_TILES = 60
MIN_LABELLED = 0.7
"""If fewer of a page's large figures have labels of their own, they are a table."""
# In ems of the figure.
MAX_GAP = 0.9
MAX_GAP_BESIDE = 1.5
MAX_GAP_TO_CHANGE = 3.0
# In ems of the label.
MAX_LEADING = 0.7

_FIGURE = re.compile(
    r"[~>(+−–-]?(?:[A-Z]{0,3} ?[$€£¥₹]|[A-Z]{3} |Rs\.? )? ?\d[\d,.]*"
    r" ?(?:%|[xpckmbt]|[mbt]n|[mb]illion|cr(?:ore)?|cents|bps)?[+)]?",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\d+\.?|\d\d?\.\d\d?")
"""A chapter's number, or a year, is also set large."""


class FoundTile(NamedTuple):
    block: Block
    rect: Rect
    words: list[Word]


@dataclass(slots=True, eq=False)
class _Tile:
    figure: Piece
    change: list[Piece] = field(default_factory=list)
    labels: dict[Side, list[Piece]] = field(default_factory=dict)


def find_tiles(page: Page) -> list[FoundTile]:
    if not page.words:
        return []
    least = LARGE * median_low([word.size for word in page.words])
    large = [word for word in page.words if word.size >= least and not word.angle]
    candidates = [piece for piece in pieces_of(large) if _is_figure(piece)]
    if len(candidates) > MAX_TILES or all(_BARE_NUMBER.fullmatch(_text(piece)) for piece in candidates):
        return []
    tiles = _with_changes(candidates)
    figures = {word for tile in tiles for piece in (tile.figure, *tile.change) for word in piece.words}
    _give_labels(
        tiles, _label_pieces([word for word in page.words if word not in figures and not word.angle])
    )
    names = Counter(map(_name, tiles))
    labelled = [tile for tile in tiles if tile.labels and names[_name(tile)] <= MAX_NAMESAKES]
    return [_found(page, tile) for tile in labelled] if len(labelled) >= MIN_LABELLED * len(tiles) else []


def _text(piece: Piece) -> str:
    return " ".join(word.text for word in piece.words if not word.raised)


def _name(tile: _Tile) -> tuple[str, ...]:
    return tuple(_text(piece) for label in tile.labels.values() for piece in label)


def _is_figure(piece: Piece) -> bool:
    return bool(_FIGURE.fullmatch(_text(piece)))


def _with_changes(figures: list[Piece]) -> list[_Tile]:
    tiles: list[_Tile] = []
    for piece in sorted(figures, key=attrgetter("left")):
        if owner := next((tile for tile in tiles if _is_change_of(tile.figure, piece)), None):
            owner.change.append(piece)
        else:
            tiles.append(_Tile(piece))
    return tiles


def _is_change_of(amount: Piece, piece: Piece) -> bool:
    """A signed rate just after an amount is its change."""
    near = amount.top < piece.bottom and piece.top < amount.bottom
    near = near and piece.left - amount.right < MAX_GAP_TO_CHANGE * piece.size
    return near and _text(piece)[0] in "+−–-" and "%" in _text(piece) and "%" not in _text(amount)


def _label_pieces(words: list[Word]) -> list[Piece]:
    """Words with a small figure after them are that figure's label."""
    pieces = pieces_of(words)
    taken = {a for a, b in pairwise(pieces) if (a.row, a.size) == (b.row, b.size) and _is_figure(b)}
    return [piece for piece in pieces if piece not in taken and not _is_figure(piece)]


def _give_labels(tiles: list[_Tile], pieces: list[Piece]) -> None:
    """Words between two figures go to the nearer."""
    claims = [
        (gap, tile, side, label) for tile in tiles for gap, side, label in _labels_by(tile.figure, pieces)
    ]
    taken: set[Piece] = set()
    for _, tile, side, label in sorted(claims, key=lambda claim: claim[0]):
        # What stands beside a figure that already has a label is another column of the page.
        if taken.isdisjoint(label) and not (tile.labels and "beside" in (side, *tile.labels)):
            tile.labels[side] = label
            taken.update(label)


def _labels_by(figure: Piece, pieces: list[Piece]) -> list[tuple[float, Side, list[Piece]]]:
    em, middle = figure.size, (figure.top + figure.bottom) / 2
    small = [piece for piece in pieces if LARGER_THAN_LABEL * piece.size <= em]
    stacked = [piece for piece in small if piece.left < figure.right and figure.left < piece.right]
    below = _paragraph([piece for piece in stacked if piece.top > middle])
    above = _paragraph([piece for piece in reversed(stacked) if piece.bottom < middle])[::-1]
    right = [piece for piece in small if 0 < piece.left - figure.right < MAX_GAP_BESIDE * em]
    beside = _paragraph([piece for piece in right if piece.bottom > figure.top - piece.size])
    found: list[tuple[float, Side, list[Piece]]] = []
    if below and (gap := below[0].top - figure.bottom) < MAX_GAP * em:
        found.append((gap, "below", below))
    if above and (gap := figure.top - above[-1].bottom) < MAX_GAP * em:
        found.append((gap, "above", above))
    if beside and beside[0].top < figure.bottom:
        found.append((beside[0].left - figure.right, "beside", beside))
    return found


def _paragraph(pieces: list[Piece]) -> list[Piece]:
    """The first and those that follow it closely, unless they are too many for a label."""
    lines = pieces[:1]
    for before, piece in pairwise(pieces):
        if max(piece.top - before.bottom, before.top - piece.bottom) > MAX_LEADING * piece.size:
            break
        lines.append(piece)
    short = len(lines) <= MAX_LABEL_LINES and all(len(line.words) <= MAX_LINE_WORDS for line in lines)
    return lines if short else []


def _found(page: Page, tile: _Tile) -> FoundTile:
    """A label that names the figure is read before it, and one that goes on from it or counts it, after."""
    above, after = tile.labels.get("above", []), tile.labels.get("below") or tile.labels.get("beside", [])
    figures = [tile.figure, *tile.change]
    counted = _text(tile.figure).rstrip("+").replace(",", "").isdigit()
    names = bool(after) and not above and not counted and _text(after[0])[:1].isupper()
    pieces = [*after, *figures] if names else [*above, *figures, *after]
    words = [word for piece in pieces for word in piece.words]
    return FoundTile(prose_block(page, [piece.words for piece in pieces]), bounds(pieces), words)
