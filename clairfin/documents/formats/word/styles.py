"""How text looks once the document's defaults, its styles and its own formatting are put together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from clairfin.documents.formats.office.elements import Element, name_of
from clairfin.documents.formats.office.legibility import SMALLEST_POINTS, blends, rgb
from clairfin.documents.formats.word.wordml import HALF_POINTS, OFF, W, find, points, value
from clairfin.documents.left_out import FADED, HIDDEN, STRUCK, TINY

Properties = dict[str, dict[str, str]]
"""The attributes of each property. A property inside another, such as numId, stands by itself."""

WHITE, UNKNOWN = "FFFFFF", "unknown"
_TOGGLES = ("b", "strike", "vanish")
_MERGED = ("ind", "rFonts", "tabs")
"""A style may set some attributes of these, and inherit the others."""
_HIGHLIGHTS = {"black": "000000", "white": WHITE, "yellow": "FFFF00", "red": "FF0000", "blue": "0000FF"}


@dataclass(frozen=True, slots=True)
class Setting:
    """What a paragraph stands in."""

    backdrop: str = WHITE
    table_style: str = ""
    regions: tuple[str, ...] = ()
    """The parts of the table's style that apply, such as "firstRow", weakest first."""


@dataclass(frozen=True, slots=True)
class Look:
    unseen: str
    """The kind of text that it is, if a reader would not see it or would take it as withdrawn."""
    bold: bool
    script: str
    rise: float
    font: str


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {value(style, attribute="styleId"): style for style in root.iterchildren(W + "style")}
        self._default_ids = {
            value(style, attribute="type"): id
            for id, style in self._styles.items()
            if value(style, attribute="default") not in ("", *OFF)
        }
        self._run_defaults = properties_of(find(root, "docDefaults/rPrDefault/rPr"))
        self._of = cache(self._gathered)
        self._of_runs = cache(self._inherited_by_runs)

    def id_of(self, paragraph: Element) -> str:
        named = value(paragraph, "pPr/pStyle")
        return named if named in self._styles else self._default_ids.get("paragraph", "")

    def names(self, id: str) -> list[str]:
        """Its own, then those of the styles that it is based on. Built-in names are always English."""
        return [value(style, "name").lower() for style in self._chain(id)]

    def of_paragraph(self, paragraph: Element, id: str) -> Properties:
        return _laid_over([self._of(id, "pPr"), properties_of(find(paragraph, "pPr"))])

    def cell_shading(self, setting: Setting) -> str:
        holders = (self._of(setting.table_style, holder, setting.regions) for holder in ("tblPr", "tcPr"))
        return shading(_laid_over(holders))

    def look(self, formatting: Element, paragraph_style: str, setting: Setting) -> Look:
        own = properties_of(formatting)
        inherited = self._of_runs(
            stated(own, "rStyle"), paragraph_style, setting.table_style, setting.regions
        )
        run = _laid_over([inherited, own])
        return Look(
            _unseen(run, setting.backdrop),
            is_set(run, "b"),
            stated(run, "vertAlign"),
            points(stated(run, "position"), HALF_POINTS),
            stated(run, "rFonts", "ascii") or stated(run, "rFonts", "hAnsi"),
        )

    def _inherited_by_runs(
        self, own: str, paragraph: str, table: str, regions: tuple[str, ...]
    ) -> Properties:
        """A toggle that two kinds of style both turn on is off again (ECMA-376 Part 1, 17.7.3)."""
        levels = [self._of(table, "rPr", regions), self._of(paragraph, "rPr"), self._of(own, "rPr")]
        run = _laid_over([self._run_defaults, *levels])
        for toggle in _TOGGLES:
            on = is_set(self._run_defaults, toggle) or sum(is_set(level, toggle) for level in levels) % 2
            run[toggle] = {} if on else {"val": "0"}
        return run

    def _gathered(self, id: str, holder: str, regions: tuple[str, ...] = ()) -> Properties:
        chain = self._chain(id)[::-1]
        parts = [part for style in chain for part in style.iterchildren(W + "tblStylePr")]
        applied = [part for region in regions for part in parts if value(part, attribute="type") == region]
        return _laid_over(properties_of(find(each, holder)) for each in (*chain, *applied))

    def _chain(self, id: str) -> list[Element]:
        chain: dict[str, Element] = {}
        while id in self._styles and id not in chain:
            chain[id] = self._styles[id]
            id = value(chain[id], "basedOn")
        return list(chain.values())


def properties_of(holder: Element) -> Properties:
    found: Properties = {}
    for child in () if holder is None else holder:
        name = name_of(child)
        if name == "numPr":
            found |= properties_of(child)
        elif name == "tabs":
            stops = (tab for tab in child if value(tab) != "bar")
            found[name] = {value(tab, attribute="pos"): value(tab) for tab in stops}
        else:
            found[name] = {key.rpartition("}")[2]: text for key, text in child.items()}
    return found


def stated(properties: Properties, name: str, attribute: str = "val") -> str:
    return properties.get(name, {}).get(attribute, "")


def is_set(properties: Properties, name: str) -> bool:
    return name in properties and stated(properties, name) not in OFF


def shading(properties: Properties) -> str:
    """Its colour, or nothing where what lies behind shows through."""
    shade = properties.get("shd", {})
    pattern = shade.get("val", "clear")
    if pattern == "clear":
        return _colour(shade.get("fill", ""), shade.get("themeFill", ""), "themeFillShade" in shade)
    if pattern == "solid":
        return _colour(shade.get("color", ""), shade.get("themeColor", ""), "themeShade" in shade) or "000000"
    return "" if pattern == "nil" else UNKNOWN


def _laid_over(layers: Iterable[Properties]) -> Properties:
    properties: Properties = {}
    for layer in layers:
        merged = {name: properties.get(name, {}) | layer[name] for name in _MERGED if name in layer}
        properties |= layer | merged
    return properties


def _colour(code: str, theme: str, darkened: bool) -> str:
    """A theme's colour overrules the code, which Word keeps in step but other programs leave black."""
    if theme in ("background1", "light1") and not darkened:
        return WHITE
    if theme and code in ("", "auto", "000000") and theme not in ("text1", "dark1", "none"):
        return UNKNOWN
    return code if rgb(code) else ""


def _unseen(run: Properties, backdrop: str) -> str:
    if is_set(run, "vanish"):
        return HIDDEN
    if is_set(run, "strike") or is_set(run, "dstrike"):
        return STRUCK
    if 0 < points(stated(run, "sz"), HALF_POINTS) <= SMALLEST_POINTS:
        return TINY
    ink, highlight = run.get("color", {}), stated(run, "highlight")
    colour = _colour(ink.get("val", ""), ink.get("themeColor", ""), "themeShade" in ink)
    if highlight in ("", "none"):
        behind = shading(run) or backdrop
    else:
        # Automatic ink turns white on dark shading, but stays black under a highlight.
        colour, behind = colour or "000000", _HIGHLIGHTS.get(highlight, UNKNOWN)
    return FADED if blends(rgb(colour), rgb(behind)) else ""
