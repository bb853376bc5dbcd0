"""A legend may be set as text, with a coloured square or dot from a symbol font before each name."""

from itertools import pairwise

from clairfin.documents.pdf.geometry import grown
from clairfin.documents.pdf.page import Shape, Word, block_of

GLYPHS = frozenset("■▪◼●•◆nl\uf06e\uf06c\uf0a2\uf0a7")
"""The square and the dot of Wingdings may come as "n" and "l"."""
MARGIN = 0.1
"""In ems."""


def glyph_swatches(words: list[Word]) -> dict[Word, Shape]:
    return {
        word: block_of(grown(word.rect, 0, -MARGIN * word.size), word.colour)
        for word, after in pairwise(words)
        if word.text in GLYPHS and word.colour != after.colour
    }
