"""Prose through unstructured. Each table is read apart, and leaves a placeholder in the prose."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from clairfin.documents.formats.flow import UNRANKED, Text
from clairfin.documents.tables.raw_grid import Grid

# Private-use characters, which no font draws and so no report holds.
_PLACEHOLDER = re.compile("\U0010fffd(\\d{1,9})\U0010fffd")
_FURNITURE = frozenset({"Header", "Footer", "PageBreak", "PageNumber", "Image"})
PAGE_FURNITURE = re.compile(
    r"(?:page\s)?[-–\s]*(?:[A-Z]-)?\d{1,3}[-–\s]*|table of contents|[\W_]*", re.IGNORECASE
)
LIST_MARK = re.compile(r"[^\w\s$€£]{1,3}|[(\[]?\w{1,3}[.)\]]|\d\d?|o|(?i:item|note|part) \w{1,3}\.?")
_INVISIBLES = re.compile(
    "[\xad\u200b\u200e\u200f\u202a-\u202c\u2060-\u2069\ufeff\u061c]|(?<![^ -~])[\u200c\u200d]+"
)
"""Soft hyphens, marks of direction and characters of no width. Joiners matter only in other scripts."""


def without_invisibles(text: str) -> str:
    return text if text.isascii() else _INVISIBLES.sub("", text)


def placeholder(number: int) -> str:
    return f"\U0010fffd{number}\U0010fffd"


@cache
def _stay_offline() -> None:
    """unstructured would download a language model on first use. A blank pipeline does as well."""
    import spacy
    from unstructured.nlp import tokenize

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    tokenize._get_nlp = lambda: pipeline  # type: ignore[assignment]


def partitioned(partition: Callable[..., list[Any]], **source: Any) -> list[Any]:
    _stay_offline()
    return partition(languages=[""], **source)


def flow_items(elements: list[Any], apart: Sequence[Grid], *, styled: bool = True) -> Iterator[Text | Grid]:
    """`styled` says that a title is marked as one in the file, and not guessed from its wording."""
    for element in elements:
        text = " ".join(element.text.split())
        numbers = [int(number) for number in _PLACEHOLDER.findall(text) if int(number) < len(apart)]
        if numbers:
            yield from (apart[number] for number in numbers)
        elif element.category in _FURNITURE or PAGE_FURNITURE.fullmatch(text):
            continue
        elif element.category == "Title" and styled:
            depth = element.metadata.category_depth
            yield Text(text, "heading", UNRANKED if depth is None else depth)
        else:
            yield Text(text, "item" if element.category == "ListItem" else "prose")
