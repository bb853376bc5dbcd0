"""The CSS cascade: which declarations hold for each element, on a wide screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list
from lxml.html import HtmlElement

Declarations = tuple[tuple[str, str, bool], ...]
"""Each property's name and value, and whether it is important. A later one outranks an earlier."""

_SCREEN_WIDTH = 1280
_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "em": 16,
    "rem": 16,
    "in": 96,
    "cm": 38,
    "mm": 3.8,
    "%": 12.8,
    "vw": 12.8,
}
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)([a-z%]*)")
_DECLARATION = re.compile(r"(?:[^;(]+|\([^)]*)+")
_WIDTH_TEST = re.compile(r"(?:(min|max)-(?:device-)?width\s*:|width\s*([<>])=?)\s*(\S+)")
_TRUE_OF_SCREEN = re.compile(r"(?:only )?(?:screen|all)?|.*:\s*(?:light|landscape|no-preference|hover|fine)")
_FONT_SIZE = re.compile(r"(?:^|\s)(0|[\d.]+[a-z%]+|[a-z-]*(?:small|large)|medium)(?:\s*/\s*\S+)?\s+(.+)")
_SAME_AS = {
    "-webkit-text-fill-color": "color",
    "background-color": "background",
    "text-decoration-line": "text-decoration",
    "overflow-x": "overflow",
    "overflow-y": "overflow",
    "-webkit-background-clip": "background-clip",
    "animation-name": "animation",
}
_NO_BEARING = ("border", "mso-", "line-", "text-align", "letter-", "box-", "cursor", "transition")
_LINKED = """
:is(.sr-only, .visually-hidden, .screen-reader-text, .hidden, .is-hidden, .d-none)
:not([class*=':'], [class*='d-sm-'], [class*='d-md-'], [class*='d-lg-'], [class*='d-xl-']) {display: none}
.invisible {visibility: hidden} .line-through, .text-decoration-line-through {text-decoration: line-through}
""".replace(")\n:not", "):not")
"""A linked style sheet is not fetched. These classes mean the same in all the common ones."""


class _Node(ElementWrapper):  # type: ignore[misc]
    @property
    def previous_siblings(self) -> Iterator[ElementWrapper]:
        """The library's own recurses, and overflows in a long table."""
        node = self
        while (node := node.previous) is not None:
            yield node


def pixels(length: str) -> float | None:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else None


def links_styles(root: HtmlElement) -> bool:
    return any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link")) or any(
        "@import" in (style.text or "") for style in root.iter("style")
    )


def matched_rules(root: HtmlElement) -> dict[tuple[HtmlElement, str | None], Declarations]:
    """What the page's style sheets declare for each element, and for its "before" and "after"."""
    sheets = [_LINKED] * links_styles(root) + [
        re.sub(r"<!\[CDATA\[|\]\]>", "", style.text or "")
        for style in root.iter("style")
        if _on_screen(style.get("media", "")) and not style.xpath("ancestor::noscript|ancestor::template")
    ]
    matcher = Matcher()
    for sheet in sheets:
        _add_rules(matcher, tinycss2.parse_stylesheet(sheet, skip_comments=True))
    matched: dict[tuple[HtmlElement, str | None], Declarations] = {}
    for node in _Node.from_html_root(root).iter_subtree() if matcher.order else ():
        # A rule outside every layer outranks those inside one, however specific they are.
        for *_, part, (_, declared) in sorted(matcher.match(node), key=lambda match: not match[-1][0]):
            key = (node.etree_element, part)
            matched[key] = matched.get(key, ()) + declared
    return matched


def inline(style: str) -> Declarations:
    """A filing has thousands of styles, but they share a few hundred declarations."""
    return tuple(each for text in _DECLARATION.findall(style) for each in _parsed(text))


@lru_cache(maxsize=4096)
def _parsed(declaration: str) -> Declarations:
    return _declarations([tinycss2.parse_one_declaration(declaration, skip_comments=True)])


def winners(declared: Declarations) -> dict[str, str]:
    return {name: value for name, value, _ in sorted(declared, key=lambda each: each[2])}


def _add_rules(matcher: Matcher, rules: list[Any], selector: str = "", layered: bool = False) -> None:
    """`selector` is that of the rule which holds these."""
    if selector and (declared := _declarations(rules)):
        with suppress(SelectorError):  # A browser too passes over a rule that it cannot parse.
            for compiled in compile_selector_list(selector):
                matcher.add_selector(compiled, (layered, declared))
    for rule in rules:
        if rule.type not in ("qualified-rule", "at-rule") or rule.content is None:
            continue
        prelude = tinycss2.serialize(rule.prelude).strip()
        inner = tinycss2.parse_blocks_contents(rule.content, skip_comments=True)
        if rule.type == "qualified-rule":
            nested = prelude if "&" in prelude else f"& {prelude}"
            _add_rules(
                matcher, inner, nested.replace("&", f":is({selector})") if selector else prelude, layered
            )
        elif _applies(rule.lower_at_keyword, prelude):
            _add_rules(matcher, inner, selector, layered or rule.lower_at_keyword == "layer")


def _applies(keyword: str, condition: str) -> bool:
    if keyword == "media":
        return _on_screen(condition)
    return keyword == "layer" or (keyword == "supports" and not condition.startswith("not"))


def _on_screen(queries: str) -> bool:
    return any(
        query.startswith("not ") != all(map(_holds, re.split(r"\band\b", query.removeprefix("not "))))
        for query in map(str.strip, queries.lower().split(","))
    )


def _holds(test: str) -> bool:
    test = test.strip("() \t\r\n")
    if width := _WIDTH_TEST.fullmatch(test):
        return (width[1] == "min" or width[2] == ">") == ((pixels(width[3]) or 0) <= _SCREEN_WIDTH)
    return bool(_TRUE_OF_SCREEN.fullmatch(test))


def _declarations(nodes: list[Any]) -> Declarations:
    declared = []
    for node in nodes:
        if node.type != "declaration" or node.lower_name.startswith(_NO_BEARING):
            continue
        name, value = _SAME_AS.get(node.lower_name, node.lower_name), tinycss2.serialize(node.value).strip()
        declared.append((name, value if name == "content" else value.lower(), node.important))
        if name == "font" and (font := _FONT_SIZE.search(value.lower())):
            declared += [("font-size", font[1], node.important), ("font-family", font[2], node.important)]
    return tuple(declared)
