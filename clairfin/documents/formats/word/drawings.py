"""What a drawing or an embedded object holds: text boxes, charts, or something that is not read."""

import re
from collections.abc import Iterator

from clairfin.documents.formats.footnote_marks import marked_text
from clairfin.documents.formats.office.blocks import Paragraph
from clairfin.documents.formats.office.drawingml import EMUS_PER_POINT, WIDEST_LOGO, TextSetting, pieces
from clairfin.documents.formats.office.elements import Element, is_true, name_of
from clairfin.documents.formats.office.package import Part, R
from clairfin.documents.formats.word.wordml import points
from clairfin.documents.left_out import OBJECTS, PICTURES, LeftOut

_HIDDEN_STYLE = re.compile(r"visibility\s*:\s*hidden")
_WIDTH_STYLE = re.compile(r"(?<![-\w])width\s*:\s*([^;\s]+)")


def contents(drawing: Element) -> Iterator[Element | str]:
    """Its text boxes, other lettering and charts, and the kinds of what it leaves out."""
    if any(name_of(child) in ("OLEObject", "objectEmbed", "objectLink", "control") for child in drawing):
        yield OBJECTS
    else:
        yield from _inside(drawing, _width(drawing) > WIDEST_LOGO and not lies_behind_text(drawing))


def lettering(content: Element, part: Part) -> Iterator[Paragraph]:
    """The words of WordArt, of a SmartArt diagram, or of a shape from another Office program."""
    if name_of(content) == "textpath":
        yield Paragraph(content.get("string", ""), boxed=True)
    diagram = part.by_id(content.get(R + "dm"))
    for shape in diagram.root.iterfind(".//{*}pt/{*}t") if diagram else [content]:
        left_out = LeftOut()
        lines = [marked_text(pieces(line, TextSetting(left_out, ""))) for line in shape.iterchildren("{*}p")]
        yield Paragraph("\n".join(lines), omissions=[*left_out.places], boxed=True)


def lies_behind_text(drawing: Element) -> bool:
    return any(is_true(shape.get("behindDoc")) or "z-index:-" in shape.get("style", "") for shape in drawing)


def is_unfilled(box: Element) -> bool:
    """Whether a lone text box in the line of text shows the page, or plain white, behind its words."""
    shape = box.getparent().getparent()
    white = shape.find("{*}spPr/{*}solidFill/{*}srgbClr[@val='FFFFFF']") is not None
    clear = shape.find("{*}spPr/{*}noFill") is not None and name_of(shape.getparent()) == "graphicData"
    return white or (clear and next(shape.iterancestors("{*}anchor"), None) is None)


def _inside(parent: Element, large: bool) -> Iterator[Element | str]:
    for child in parent:
        name = name_of(child)
        if _is_hidden(child):
            yield "Hidden shapes"
        elif name in ("txbxContent", "chart", "textpath", "relIds", "txBody"):
            yield child
        elif name in ("pic", "imagedata"):
            yield from [PICTURES] * large
        else:
            yield from _inside(child, large)


def _is_hidden(shape: Element) -> bool:
    flagged = any(is_true(each.get("hidden")) for each in shape.iterchildren("{*}docPr", "{*}cNvPr"))
    return flagged or bool(_HIDDEN_STYLE.search(shape.get("style", "")))


def _width(drawing: Element) -> float:
    if (extent := drawing.find("*/{*}extent")) is not None:
        return points(extent.get("cx", ""), 1 / EMUS_PER_POINT)
    styled = _WIDTH_STYLE.search(";".join(shape.get("style", "") for shape in drawing))
    return points(styled[1], 1) if styled else 0.0
