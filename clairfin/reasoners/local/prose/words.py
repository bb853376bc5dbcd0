"""The word lists of words.toml, and texts as words that keep their places."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tomllib import loads
from typing import NamedTuple

from clairfin.facts.prose.grammar import MOVEMENT, Span, pattern
from clairfin.reasoners.local.lexicon import Stems, stems

_TOKEN = re.compile(
    r"\d+(?:[.,]\d+)+|(?:[A-Za-z]\.){2,}|[^\W_]+(?:&[^\W_]{1,2}\b)?(?:['’]s\b)?|(?!(?<=\w)[-/]\w)[^\w\s]"
)


@dataclass(frozen=True)
class Words:
    asking: frozenset[str]
    loose: frozenset[str]
    loose_alone: frozenset[str]
    verbs: frozenset[str]
    titles: frozenset[str]
    measures: frozenset[str]
    alike: dict[str, list[frozenset[str]]]
    links: dict[str, re.Pattern[str]]
    naming: re.Pattern[str]
    causes: dict[str, re.Pattern[str]]


@cache
def word_lists() -> Words:
    data = loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    alike: dict[str, list[frozenset[str]]] = {}
    for group in data["alike"]:
        wordings = [found for found in map(stems, group) if found]
        for single in (found[0] for found in wordings if len(found) == 1):
            alike.setdefault(single, []).extend(map(frozenset, wordings))
    links, causes = (
        {name: _any_of(each) for name, each in data[table].items()} for table in ("links", "causes")
    )
    lists = ("asking", "loose", "loose_alone", "titles", "measures")
    stemmed = {name: frozenset(stems(data[name])) for name in lists}
    stemmed["loose"] |= stemmed["loose_alone"]
    return Words(
        **stemmed,
        verbs=frozenset(data["verbs"].split()),
        alike=alike,
        links=links,
        naming=_any_of(data["naming"]),
        causes=causes,
    )


def _any_of(sources: list[str]) -> re.Pattern[str]:
    return pattern(rf"\b(?:{'|'.join(sources)})\b")


class Token(NamedTuple):
    """A word or a mark. A stop word or a mark has no stems."""

    start: int
    end: int
    word: str
    stems: Stems

    @property
    def nominal(self) -> bool:
        """Whether it can be part of a noun phrase."""
        if not self.stems or not self.word[0].isalpha():
            return False
        return self.word not in word_lists().verbs and not MOVEMENT.fullmatch(self.word)


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    return tuple(Token(*found.span(), found[0].lower(), stems(found[0])) for found in _TOKEN.finditer(text))


def tokens_in(text: str, spans: Iterable[Span], without: Iterable[Span] = ()) -> list[Token]:
    found = tokens(text)

    def places(within: Iterable[Span]) -> set[int]:
        edges = (
            [bisect_left(found, edge, key=lambda token: token.start) for edge in span] for span in within
        )
        return {place for first, last in edges for place in range(first, last)}

    return [found[place] for place in sorted(places(spans) - places(without))]


def stems_of(found: Iterable[Token]) -> frozenset[str]:
    return frozenset(stem for token in found for stem in token.stems)


def word_count(text: str) -> int:
    return len(text.split())
