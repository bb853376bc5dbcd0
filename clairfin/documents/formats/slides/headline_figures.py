"""A headline figure with its name over or under it, which is read as one line."""

from dataclasses import replace

from clairfin.documents.formats.named_figures import is_amount, is_name, named_figure
from clairfin.documents.formats.office.blocks import Paragraph
from clairfin.documents.formats.slides.order import in_column
from clairfin.documents.formats.slides.shape_contents import Content
from clairfin.documents.formats.slides.shapes import TITLES
from clairfin.documents.tables.phrases import is_period

_MAX_FIGURES = 40
"""More than this on one slide are the labels of a drawing."""
_NEARER = 0.5
"""A name's distance from its figure, as a share of the next name's."""


def with_tiles_joined(contents: list[Content]) -> list[Content]:
    """Left apart, a figure would stand under the name of the tile before it."""
    lines = {id(one): _lines(one) for one in contents}
    figures = [one for one in contents if len(own := lines[id(one)]) == 1 and is_amount(own[0])]
    names = [one for one in contents if len(own := lines[id(one)]) == 1 and is_name(own[0])]
    for figure in figures if len(figures) <= _MAX_FIGURES else ():
        name = _nearest(figure, names)
        if name and _nearest(name, figures) is figure and named_figure(_lines(figure) + _lines(name)):
            lines[id(figure)] += lines.pop(id(name))
    return [_joined(one, lines[id(one)]) for one in contents if id(one) in lines]


def _lines(content: Content) -> list[str]:
    texts = [block.text for block in content.blocks if isinstance(block, Paragraph)]
    if content.shape.role in TITLES or len(texts) < len(content.blocks):
        return []
    return [line.strip() for text in texts for line in text.split("\n") if line.strip()]


def _nearest(content: Content, others: list[Content]) -> Content | None:
    """The one right above or below it, if no other is nearly as close."""
    area = content.shape.area
    gaps = [(max(-area.down(x.shape.area), 0), x) for x in others if in_column(area, x.shape.area)]
    gaps.sort(key=lambda pair: pair[0])
    alone = len(gaps) == 1 or (len(gaps) > 1 and gaps[0][0] < _NEARER * gaps[1][0])
    return gaps[0][1] if alone and gaps[0][0] <= max(area.height, gaps[0][1].shape.area.height) else None


def _joined(content: Content, lines: list[str]) -> Content:
    tile = named_figure(lines)
    return replace(content, blocks=[Paragraph(tile, listed=True)]) if tile else content


def stray_figures(contents: list[Content]) -> list[Content]:
    """Boxes of figures that nothing names. Of several, each could pass for its neighbour."""
    bare = [one for one in contents if _is_bare(_lines(one))]
    return bare if len(bare) > 1 else []


def _is_bare(lines: list[str]) -> bool:
    """A lone digit only numbers a step."""
    figures = [line for line in lines if is_amount(line) and len(line) > 1]
    return bool(figures) and all(line in figures or is_period(line) for line in lines)
