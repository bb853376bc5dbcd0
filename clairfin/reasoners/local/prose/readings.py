"""A way to read a sentence as an answer: the words that say what it is about, and those that answer."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from clairfin.facts.prose.grammar import Span
from clairfin.reasoners.local.prose.sentences import LIST_MARK, Paragraph, Sentence
from clairfin.reasoners.local.prose.words import Token, tokens_in

_HYPHENATED_HEAD = re.compile(r"[\w-]*$")
_EDGE_MARKS = " \n\t,;:.–—-"


class Quote(NamedTuple):
    paragraph: Paragraph
    span: Span

    @property
    def text(self) -> str:
        return self.span.of(self.paragraph.text)

    @property
    def tokens(self) -> list[Token]:
        return tokens_in(self.paragraph.text, [self.span])


@dataclass(frozen=True)
class Reading:
    sentence: Sentence
    about: tuple[Quote, ...]
    """The sentence's own words first, then any that they refer back to."""
    answer: tuple[Quote, ...]
    cue: float
    """How surely the sentence's wording marks the answer as the kind that was asked for, from 0 to 1."""


def part(sentence: Sentence, start: int = 0, end: int | None = None) -> Quote:
    """`sentence.text[start:end]`, without a list mark or punctuation at its ends."""
    text = sentence.text
    end = len(text) if end is None else end
    if start == 0 and (mark := LIST_MARK.match(text)) and mark.end() < end:
        start = mark.end()
    start -= len(_HYPHENATED_HEAD.findall(text[:start])[0]) if text[start : start + 1] == "-" else 0
    words = text[start:end]
    start += len(words) - len(words.lstrip(_EDGE_MARKS))
    end = start + len(words.strip(_EDGE_MARKS))
    return Quote(sentence.paragraph, Span(sentence.span.start + start, sentence.span.start + end))


def rest(sentence: Sentence, start: int, end: int | None = None) -> tuple[Quote, ...]:
    """The words from a point on, or the items of the list that they open."""
    opens = sentence.text.endswith(":") and end is None
    items = [item for item in sentence.paragraph.items() if item.sentences] if opens else []
    if items:
        return tuple(part(item.sentences[0]) for item in items)
    quote = part(sentence, start, end)
    paragraph = sentence.paragraph
    runs_on = paragraph.continued_in if end is None and sentence is paragraph.sentences[-1] else None
    if not quote.text or opens:
        return ()
    return (quote, part(runs_on.sentences[0])) if runs_on else (quote,)
