"""How an element looks, given its styles and those around it."""

import re
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import Color, parse_color

from clairfin.documents.formats.html.cascade import Declarations, inline, pixels, winners
from clairfin.documents.left_out import HIDDEN, STRUCK

Colour = tuple[float, float, float, float] | None
"""Red, green, blue and opacity. None where it is not known, as under a picture."""

WHITE = (1.0, 1.0, 1.0, 1.0)
TABLE_PARTS = frozenset({"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "colgroup", "col"})
BLOCKS = ("p", "div", "table", "ul", "ol", "pre", "h1", "h2", "h3", "h4", "h5", "h6")

_PHRASES = frozenset({"span", "font", "a", "b", "i", "em", "strong", "small", "u", "sup", "sub", "code"})
_OFF_SCREEN = -900
_SPECK = 1.5
"""Pixels. Nothing can be read in a type or a box of this size."""
_FAINT = 0.04
"""An opacity, or a difference between colours, that the eye misses."""
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[\s,]*){4}\)|inset\((?:[5-9]\d|100)%\)|circle\(0(?:px|%)?\)")
_VANISHED = re.compile(r"(?:scale[xy]?|opacity)\(0%?[,)]|translate[xy]?\(-\d{4}")
_USUAL_SIZE = 16.0
_RELATIVE_SIZE = re.compile(r"(\d*\.?\d+)(em|ex|%)")
_SHARE_OF_SIZE = {"em": 1, "ex": 0.5, "%": 0.01, "inherit": 1, "unset": 1, "smaller": 0.83, "larger": 1.2}
_NAMED_SIZES = {"xx-small": 9, "x-small": 10, "small": 13, "large": 18, "x-large": 24, "xx-large": 32}
_SMALL_TYPE = re.compile(
    r".*small.*|0?\.[0-8]\d*r?em|[1-8]\d(?:\.\d+)?%|(?:[1-7](?:\.\d+)?|8)pt|(?:\d|1[01])px"
)
_NO_COLOUR = ("none", "initial", "inherit", "unset", "0 0")


class Inherited(NamedTuple):
    backdrop: Colour
    colour: Colour = (0.0, 0.0, 0.0, 1.0)
    invisible: bool = False
    size: float = _USUAL_SIZE
    """Of its type, in pixels."""
    struck: bool = False
    font: str = ""
    preformatted: bool = False


class Look(NamedTuple):
    inherited: Inherited
    styles: dict[str, str]
    unseen: str
    """Why its own text does not count, if it does not. That of an element inside it still may."""
    clipped: bool
    """It keeps its place, but nothing in it shows."""
    raised: bool
    high: bool
    """It stands high in its line, which makes it a mark only right after a word or a figure."""
    apart: bool
    """It shares a line with the text before it, but stands off from it."""


@lru_cache(maxsize=8192)
def look_of(tag: str, declared: Declarations, style: str, around: Inherited) -> Look:
    styles = winners(declared + inline(style))
    backdrop = _backdrop(styles, around.backdrop)
    visibility, spacing = styles.get("visibility", "inherit"), styles.get("white-space")
    own = Inherited(
        backdrop,
        _ink(styles, around.colour),
        around.invisible if visibility in ("inherit", "unset") else visibility in ("hidden", "collapse"),
        # In a page with no doctype, a table starts again from the usual size.
        _type_size(styles.get("font-size", "inherit"), _USUAL_SIZE if tag == "table" else around.size),
        around.struck or "line-through" in styles.get("text-decoration", ""),
        styles.get("font-family", around.font).partition(",")[0].strip("\"' "),
        spacing in ("pre", "pre-wrap", "break-spaces") if spacing else around.preformatted,
    )
    hidden = own.invisible or own.size < _SPECK or _blends(own.colour, backdrop)
    phrase = styles.get("display", "inline" if tag in _PHRASES else "block").startswith("inline")
    return Look(
        own,
        styles,
        HIDDEN if hidden else STRUCK if own.struck else "",
        _is_clipped(styles, sized=tag not in TABLE_PARTS and (not phrase or is_box(styles))),
        phrase and _is_raised(styles),
        phrase and _is_high(styles),
        phrase and (is_box(styles) or _size(styles, "margin-left") + _size(styles, "padding-left") > _SPECK),
    )


def _size(styles: dict[str, str], name: str, default: float = 0) -> float:
    size = pixels(styles.get(name, ""))
    return default if size is None else size


def _is_placed(styles: dict[str, str]) -> bool:
    return styles.get("position") in ("absolute", "fixed")


def is_box(styles: dict[str, str]) -> bool:
    return (
        _is_placed(styles) or styles.get("float", "none") != "none" or styles.get("display") == "inline-block"
    )


@lru_cache(maxsize=256)
def _colour(value: str) -> Colour:
    parsed = parse_color(value)
    if not isinstance(parsed, Color) or parsed.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (part or 0.0 for part in parsed.to("srgb").coordinates)
    return red, green, blue, parsed.alpha


def _ink(styles: dict[str, str], inherited: Colour) -> Colour:
    if styles.get("background-clip") == "text" or styles.get("text-shadow", "none") != "none":
        return None
    value = styles.get("color", "inherit")
    return inherited if value in ("inherit", "unset", "currentcolor") else _colour(value)


def _backdrop(styles: dict[str, str], behind: Colour) -> Colour:
    if styles.get("background-image", "none") != "none":
        return None
    value = styles.get("background", "none")
    colour = (0.0, 0.0, 0.0, 0.0) if value in _NO_COLOUR else _colour(value)
    if colour and not colour[3]:
        return None if _is_placed(styles) else behind  # What is placed may lie over anything.
    return colour if colour and colour[3] == 1 else None


def _blends(ink: Colour, backdrop: Colour) -> bool:
    if ink is None or ink[3] < _FAINT:
        return ink is not None
    return backdrop is not None and all(abs(a - b) < _FAINT for a, b in zip(ink[:3], backdrop, strict=False))


def _type_size(size: str, inherited: float) -> float:
    if relative := _RELATIVE_SIZE.fullmatch(size):
        return inherited * float(relative[1]) * _SHARE_OF_SIZE[relative[2]]
    if size in _SHARE_OF_SIZE:
        return inherited * _SHARE_OF_SIZE[size]
    length = pixels(size)
    return _NAMED_SIZES.get(size, _USUAL_SIZE) if length is None else length


def _is_clipped(styles: dict[str, str], *, sized: bool) -> bool:
    """`sized` is false of a cell or a phrase, which grows to hold its text."""
    offsets = [
        "text-indent",
        "margin-left",
        *["left", "top", "right"] * (styles.get("position", "static") != "static"),
    ]
    least = min(_size(styles, name, _SPECK) for name in ("height", "max-height", "width", "max-width"))
    faded = _size(styles, "opacity", 1) < _FAINT or _VANISHED.search(
        styles.get("transform", "") + styles.get("filter", "")
    )
    return bool(
        (faded and styles.get("animation", "none") == "none")
        or any(_size(styles, name) < _OFF_SCREEN for name in offsets)
        or (sized and least < _SPECK and styles.get("overflow", "visible") != "visible")
        or _NO_AREA.fullmatch(styles.get("clip-path", ""))
        or (_is_placed(styles) and _NO_AREA.fullmatch(styles.get("clip", "")))
        or styles.get("content-visibility") == "hidden"
    )


def _is_raised(styles: dict[str, str]) -> bool:
    lift = max(-_size(styles, "top"), _size(styles, "bottom")) if styles.get("position") == "relative" else 0
    return lift > 0 or "super" in (styles.get("vertical-align"), styles.get("font-variant-position"))


def _is_high(styles: dict[str, str]) -> bool:
    small = bool(_SMALL_TYPE.fullmatch(styles.get("font-size", "")))
    return (
        _size(styles, "vertical-align") > _SPECK
        or (small and styles.get("vertical-align") in ("top", "text-top"))
        or "translatey(-" in styles.get("transform", "")
    )
