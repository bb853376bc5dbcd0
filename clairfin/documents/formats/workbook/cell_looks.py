"""How cells look, as far as that changes what a person reads."""

import colorsys
from dataclasses import dataclass, replace
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS

from clairfin.documents.formats.office.elements import Element, is_true, name_of
from clairfin.documents.formats.office.legibility import BLACK, SMALLEST_POINTS, WHITE, Colour, rgb
from clairfin.documents.formats.workbook.book import Book

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_FORMAT_COLOURS = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")
_FIRST_FORMAT_COLOUR = 8
"""The index of [Color1] in the palette."""
# The East Asian and Thai formats have an id and no code in the file.
_BUILT_IN = {
    **dict.fromkeys((*range(27, 32), 34, 35, 36, *range(50, 59), 71, 72, 73, 74, 77, 81), "d mmm yyyy"),
    **dict.fromkeys((32, 33, 75, 76, 78, 79, 80), "h:mm"),
    **{59: "0", 60: "0.00", 61: "#,##0", 62: "#,##0.00", 67: "0%", 68: "0.00%"},
    **BUILTIN_FORMATS,
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',  # openpyxl's has lost its semicolons.
}


@dataclass(frozen=True, slots=True)
class Look:
    number_format: str = "General"
    ink: Colour | None = BLACK
    fill: Colour | None = None
    """None where the sheet shows through. A pattern or a gradient is (), which no ink matches."""
    struck: bool = False
    raised: bool = False
    tiny: bool = False
    bold: bool = False
    indent: float = 0
    centred_across: bool = False


class Styles:
    def __init__(self, book: Book) -> None:
        root = book.part.root_of("styles")
        scheme = book.part.root_of("theme").iterfind(".//{*}clrScheme/*/*")
        themed = {name_of(one.getparent()): rgb(one.get("lastClr") or one.get("val", "")) for one in scheme}
        self._theme = [themed.get(name) or {"lt1": WHITE, "dk1": BLACK}.get(name) for name in _THEME_ORDER]
        palette = [one.get("rgb", "") for one in root.iterfind("{*}colors/{*}indexedColors/*")]
        self._palette = [*map(rgb, [*palette, *COLOR_INDEX[len(palette) : 64]][:64]), BLACK, WHITE]
        self._formats = _BUILT_IN | {
            int(one.get("numFmtId")): one.get("formatCode", "") for one in root.iterfind("{*}numFmts/*")
        }
        fonts, fills = root.findall("{*}fonts/*"), root.findall("{*}fills/*")
        self._looks = [self._look(style, fonts, fills) for style in root.iterfind("{*}cellXfs/*")]
        self.differentials = root.findall("{*}dxfs/*")

    def look(self, style: int) -> Look:
        return _at(self._looks, style) or Look()

    def of_run(self, look: Look, font: Element) -> Look:
        """A run's own font takes the place of its cell's."""
        if font is None:
            return look
        return replace(look, **{"ink": BLACK, "struck": False, "raised": False, **self._font(font)})

    def changes(self, differential: Element) -> dict[str, Any]:
        """The parts of a Look that a conditional format sets."""
        changes = self._font(differential.find("{*}font"))
        if (code := differential.find("{*}numFmt")) is not None:
            known = self._formats.get(int(code.get("numFmtId", 0)), "General")
            changes["number_format"] = code.get("formatCode", known)
        if (fill := differential.find("{*}fill")) is not None:
            changes["fill"] = self._fill(fill, "solid", "bgColor")
        return changes

    def format_colour(self, name: str) -> Colour | None:
        """The colour that a number format names, as [White] or [Color2] does."""
        number = _FORMAT_COLOURS.index(name) if name in _FORMAT_COLOURS else int(name[len("color") :]) - 1
        colour: Colour | None = _at(self._palette, _FIRST_FORMAT_COLOUR + number)
        return colour

    def _look(self, style: Element, fonts: list[Element], fills: list[Element]) -> Look:
        fill = _at(fills, int(style.get("fillId", 0)))
        alignment = next((dict(one.attrib) for one in style.iterfind("{*}alignment")), {})
        return Look(
            self._formats.get(int(style.get("numFmtId", 0)), "General"),
            fill=None if fill is None else self._fill(fill, "none", "fgColor"),
            indent=float(alignment.get("indent", 0)) * (alignment.get("horizontal") != "right"),
            centred_across=alignment.get("horizontal") == "centerContinuous",
            **self._font(_at(fonts, int(style.get("fontId", 0)))),
        )

    def _font(self, font: Element) -> dict[str, Any]:
        parts: dict[str, Any] = {}
        for part in () if font is None else font.iterchildren("{*}*"):
            name, setting = name_of(part), part.get("val", "1")
            if name in ("b", "strike"):
                parts["bold" if name == "b" else "struck"] = is_true(setting)
            elif name == "vertAlign":
                parts["raised"] = setting == "superscript"
            elif name == "sz":
                parts["tiny"] = 0 < float(setting) < SMALLEST_POINTS
            elif name == "color":
                parts["ink"] = self._colour(part)
        return parts

    def _fill(self, fill: Element, default_pattern: str, solid_colour: str) -> Colour | None:
        pattern = fill.find("{*}patternFill")
        if pattern is None:
            return () if len(fill) else None
        kind, colour = pattern.get("patternType", default_pattern), pattern.find(f"{{*}}{solid_colour}")
        if kind == "none":
            return None
        return (kind == "solid" and colour is not None and self._colour(colour)) or ()

    def _colour(self, colour: Element) -> Colour | None:
        base: Colour | None = rgb(colour.get("rgb", ""))
        if colour.get("theme"):
            base = _at(self._theme, int(colour.get("theme")))
        elif colour.get("indexed"):
            base = _at(self._palette, int(colour.get("indexed")))
        if not base or not (tint := float(colour.get("tint", 0))):
            return base
        hue, light, saturation = colorsys.rgb_to_hls(*base)
        return colorsys.hls_to_rgb(hue, light + tint * (light if tint < 0 else 1 - light), saturation)


def _at(items: list[Any], index: int) -> Any:
    return items[index] if 0 <= index < len(items) else None
