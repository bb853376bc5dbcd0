"""Where a sentence echoes a question, and what it says beyond that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from clairfin.facts.prose.grammar import Span, overwrite, pattern
from clairfin.finance.period_parser import find_periods
from clairfin.reasoners.local.prose.asking import Ask
from clairfin.reasoners.local.prose.readings import Quote, Reading, part, rest
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import Token, tokens, word_count

# How surely each kind of wording marks an answer.
ASKED_FOR, LIKELY, POSSIBLE, REMAINDER, NO_CUE = 1.0, 0.8, 0.7, 0.6, 0.2
SHORT_SENTENCE_WORDS = 16
LONGEST_ECHO = 40
GAP_COST = 0.2
"""What each other word between two of the question's takes from a stretch, where one of its own adds 1."""

DENIAL = pattern(r"\b(?:no|not|none|nil|neither)\b")
AMOUNT = pattern(
    r"\W*(?:(?:approximately|about|of|from|to|by|at) )*(?:[A-Z]{0,3}[$€£¥] ?)?\(?\d[\d,.]*(?![\d)])"
)
_STRANDED = pattern(r" (in|on|by|as|to|of|with|from|for|into)\W*$")


def _without_dates(text: str) -> str:
    return overwrite(text, [Span(found.start, found.end) for found in find_periods(text)], " ")


@dataclass(frozen=True)
class Echo:
    ask: Ask
    sentence: Sentence
    asked: Mapping[str, str]
    """The stems of the sentence that the question accounts for, each with the question's own."""

    @property
    def text(self) -> str:
        return self.sentence.text

    def hit(self, token: Token) -> bool:
        return any(stem in self.asked for stem in token.stems)

    def reading(self, answer: tuple[Quote, ...], cue: float) -> Reading:
        return Reading(self.sentence, (part(self.sentence),), answer, cue)

    @cached_property
    def extent(self) -> Span:
        """The stretch that is densest in the question's words. Of two alike, the earlier and shorter."""
        found = tokens(self.text)
        hits = [index for index, token in enumerate(found) if self.hit(token)]

        def merit(stretch: tuple[int, int]) -> tuple[float, int, int]:
            inside = found[stretch[0] : stretch[1] + 1]
            distinct = {self.asked[stem] for token in inside for stem in token.stems if stem in self.asked}
            others = sum(bool(token.stems) and not self.hit(token) for token in inside)
            return len(distinct) - GAP_COST * others, -stretch[1], stretch[0]

        stretches = [(first, last) for first in hits for last in hits if 0 <= last - first < LONGEST_ECHO]
        best = max(stretches, key=merit, default=None)
        return Span(found[best[0]].start, found[best[1]].end) if best else Span(0, 0)

    def nearest(self, spans: list[Span]) -> Iterator[Reading]:
        """The span that lies closest to the question's words, and is not made of them."""
        places = [token.start for token in tokens(self.text) if self.hit(token)] or [0]
        quotes = {span: part(self.sentence, *span) for span in spans}
        fresh = [span for span in spans if any(t.stems and not self.hit(t) for t in quotes[span].tokens)]

        def distance(span: Span) -> int:
            return sum(min(abs(at - span.start), abs(at - span.end)) for at in places)

        if fresh:
            yield self.reading((quotes[min(fresh, key=distance)],), ASKED_FOR if len(fresh) == 1 else LIKELY)

    def remainder(self, cue: float = REMAINDER) -> Iterator[Reading]:
        """What it says beyond the question: after its words, or else before or among them."""
        sentence, (start, end) = self.sentence, self.extent
        after, before, among = rest(sentence, end), (part(sentence, 0, start),), (part(sentence, start, end),)
        if self.text.endswith(":") and not after:
            return
        stranded = _STRANDED.search(self.ask.question)
        if after and stranded and self.text.startswith(f" {stranded[1]} ", end):
            yield self.reading(after, LIKELY)
        elif self._news(after) >= max(1, self._news(before) / 2, self._news(among)):
            yield self.reading(self.or_whole(after), cue)
        elif self._news(before) > 2 * self._news(among) and not DENIAL.search(before[0].text):
            yield self.reading(self.or_whole(before), cue)
        elif self._news(among) or DENIAL.search(self.text):
            yield self.reading((part(sentence),), cue)

    def or_whole(self, answer: tuple[Quote, ...]) -> tuple[Quote, ...]:
        """A short sentence reads better whole, and a part of a denial would say the opposite."""
        paragraph = self.sentence.paragraph
        denied = DENIAL.search(paragraph.text, self.sentence.span.start, answer[0].span.start)
        whole = word_count(self.text) <= SHORT_SENTENCE_WORDS or denied
        return (part(self.sentence),) if whole and answer[0].paragraph is paragraph else answer

    def _news(self, quotes: tuple[Quote, ...]) -> int:
        """How many new nouns and figures they have. A date only sets the scene."""
        found = (token for quote in quotes for token in tokens(_without_dates(quote.text)))
        return sum((token.nominal and not self.hit(token)) or token.word[0].isdigit() for token in found)
