"""Finds the words of a sentence that define, date, place or otherwise describe what a question is about."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from clairfin.documents.prose.grammar import Span, pattern
from clairfin.finance.period_parser import find_periods
from clairfin.reasoners.local.lexicon import stems
from clairfin.reasoners.local.prose.asking import Ask, Want
from clairfin.reasoners.local.prose.readings import Quote, Reading, part, rest
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import Token, tokens, word_count, word_lists

# How surely each kind of wording marks an answer.
ASKED_FOR, LIKELY, POSSIBLE, REMAINDER, NO_CUE = 1.0, 0.8, 0.7, 0.6, 0.2
ASIDE = 0.3
SHORT_SENTENCE_WORDS = 16
SHORT_PHRASE_WORDS = 12
HEAD_WORDS = 3
ADJACENT_WORDS = 3
GAP_COST = 0.2
"""What each other word between two of the question's takes from a stretch, where one of its own adds 1."""

_COPULA = pattern(
    r"\b(?:is|are|was|were)\b(?! (?:not |also |\w+ly )?(?:\w+ed(?! to)|shown|paid|held|made|as follows)\b)"
    r"|: | [–—-] |, (?=an? )"
)
_SUBORDINATE = pattern(r"\b(?:that|which|who|where|when|if|because|also|should|may)\b")
_AMOUNT = pattern(
    r"\W*(?:(?:approximately|about|from|to|by|at) )*(?:[A-Z]{0,3}[$€£¥] ?)?\(?\d[\d,.]*(?![\d)])"
)
_DENIAL = pattern(r"\b(?:no|not|none|nil|neither)\b")
_INTRODUCES_TABLE = pattern(
    r"\b(?:table|chart|following)s?(?: table| chart)?s?(?: below| above)? "
    r"(?:(?:sets? (?:forth|out)|\w+s|is|are|show|present|summari[sz]e)\b(?<!tables))"
)
_AS_FOLLOWS = pattern(
    r"(?:\b(?:is|are|was|were|consist\w*|compris\w*)\b[\w ]{0,24})?\b(?:as follows|the following|below)\b|:$"
)
_CLOSING_BRACKET = pattern(r"\([^()]*\)\W*$")
_NUMBER = r"(?:\d+(?:\.\d+)?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)"
_TYPED: dict[Want, re.Pattern[str]] = {
    "frequency": pattern(
        r"\b(?:at least )?(?:(?:semi-?|bi-?)?annually|(?:yearly|quarterly|monthly|weekly|daily)\b"
        r"(?! [a-z]+s\b)|periodically|regularly|on an? [\w-]+ basis"
        r"|(?:every|each|once an?|twice an?) (?:\w+ )?(?:year|quarter|month|week|day|reporting \w+)s?)"
    ),
    "duration": pattern(
        r"\b(?:(?:weighted[- ]average )?(?:\w+ )?(?:period|term|life) of )?(?:approximately |about |up to )?"
        rf"(?:{_NUMBER}(?: to | and |-))?{_NUMBER}[- ](?:year|month|week|day)s?\b"
    ),
    "person": re.compile(r"\b[A-Z][\w&'-]+\.?(?: (?:[A-Z]\.|&|(?:de|van|von)(?= [A-Z])|[A-Z][\w&'-]+))+"),
}
_OPENERS: dict[Want, re.Pattern[str]] = {
    "time": pattern(
        r"\b(?:only )?(?:when(?:ever)?|if|once|upon|where|until|unless|as soon as|after"
        r"|at the (?:time|point|end|earlier|later))\b"
    ),
    "place": pattern(r"\b(?:in|within|under|at|on|from|see|refer to)\b"),
    "manner": pattern(
        r"\b(?:by|using|based (?:up)?on|as|at|on|through|with|under|in accordance|from|into|over|via|(?:we (?:\w+ly )?)?uses?)\b"
    ),
}
_SEVERAL = pattern(r", | and | or ")
_DESCRIBES_ITSELF = pattern(
    r"\b(?:is|are) (?=(?:an?|the|one of the) (?:[\w’'&,-]+ ){0,7}?(?:leader|(?:provider|manufacturer|producer"
    r"|supplier|retailer|developer|operator|marketer|publisher|distributor|firm|bank|insurer)s?|compan(?:y|ies))\b"
    r"(?! (?:incorporated|organi[sz]ed|registered|limited)))|\b(?=(?:designs?|manufactures?|develops?), \w+,? and)"
)
_IS = pattern(r",? (?:is |was )?")
_PROPER_PHRASE = re.compile(r"\b[A-Z][\w&-]+(?: (?:[A-Z][\w&-]*|\d[\w.]*\b))+")
_PAST_POINTS_ELSEWHERE = pattern(r"^\W*see\b|\brefer to\b|\bfollowing table\b|\btable below\b")
_STRANDED = pattern(r" (in|on|by|as|to|of|with|from|for|into)\W*$")
_POST = pattern(r"\b(?:previously|formerly|former)\b")
_POINTS_ELSEWHERE = pattern(r"^\W*see\b|\brefer to\b|\bfollowing table\b|\btable below\b")
_STRANDED = pattern(r" (in|on|by|as|to|of|with|from|for|into)\W*$")
_POST = pattern(r"\b(?:chief \w+|(?:vice|deputy) \w+)")
_ASKS_FOR_A_VALUE = pattern(r"\bwhat (?:is|are|was|were)\b(?!.*\b(?:on|by|as|to|of|with)\W*$)")
_WORKED_OUT = pattern(r"\b(?:calculat|comput|deriv|determin|measur)")
_ASKS_FOR_A_DATE = pattern(r"\b(?:did|was|were|has|date|year|period|will)\b")
_DATE_OPENING = pattern(r"\b(?:during|since|by|until) (?:the )?$")
_NEXT_CLAUSE = pattern(
    r"[;(]|, (?:\w+ing|which|or|but|while|and (?:the|we|is|are))\b| and (?:the|we|is|are)\b"
)


@dataclass(frozen=True)
class _Match:
    ask: Ask
    sentence: Sentence
    asked: Mapping[str, str]
    """The stems of the sentence that the question accounts for, each with the question's own."""

    def hit(self, token: Token) -> bool:
        return any(stem in self.asked for stem in token.stems)

    def news(self, quotes: tuple[Quote, ...]) -> int:
        """How many of their words say something that the question does not."""
        found = (token for quote in quotes for token in quote.tokens)
        return sum((token.nominal and not self.hit(token)) or token.word[0].isdigit() for token in found)

    def reading(self, answer: tuple[Quote, ...], cue: float) -> Reading:
        return Reading(self.sentence, (part(self.sentence),), answer, cue)


def description_readings(ask: Ask, sentence: Sentence, asked: Mapping[str, str]) -> Iterator[Reading]:
    return _READERS[ask.want](_Match(ask, sentence, asked))


def _linked(match: _Match) -> Iterator[Reading]:
    """As in "X consists of Y", where a footnote may leave X to the row that it annotates."""
    sentence, want = match.sentence, match.ask.want
    text = sentence.text
    cues = [
        (found, ASKED_FOR if want in (name, "identity") else LIKELY)
        for name, link in word_lists().links.items()
        if want != "members" or name == "parts"
        for found in link.finditer(text)
    ]
    copula = LIKELY + 0.1 if want in ("identity", "meaning", "person") else REMAINDER
    cues += [(found, copula) for found in _COPULA.finditer(text)]
    for found, strength in cues:
        answer, link = rest(sentence, found.end()), found[0].lower()
        amount = bool(answer and _AMOUNT.match(answer[0].text))
        if not answer or (amount and want != "parts") or (want == "members" and link in ("is", "was")):
            continue
        if link.startswith("consider"):
            thing = part(sentence, text.index(" ", found.start()), found.end() - len("to be"))
            yield Reading(sentence, answer, (thing,), strength)
        subject = part(sentence, 0, found.end() if link.startswith("define") else found.start())
        # Only a sentence's main verb says what its subject is.
        aside = link.split(" ")[0].endswith("ing") or any(other.end() <= found.start() for other, _ in cues)
        aside = (aside or bool(_SUBORDINATE.search(subject.text))) and not link.startswith("define")
        yield Reading(sentence, (subject,), answer, strength - ASIDE * (aside or amount))
    for found in word_lists().naming.finditer(text):
        yield Reading(sentence, (part(sentence, found.end()),), (part(sentence, 0, found.start()),), LIKELY)
    if want in ("parts", "subject"):
        yield from _remainder(match, NO_CUE)


def _caption(match: _Match) -> Iterator[Reading]:
    sentence, text = match.sentence, match.sentence.text
    opening, closing, unit = (cue.search(text) for cue in (_INTRODUCES_TABLE, _AS_FOLLOWS, _CLOSING_BRACKET))
    if opening and opening.start() < len(text) / 2:
        yield match.reading((part(sentence, opening.end(), unit.start() if unit else None),), ASKED_FOR)
    elif closing and closing.start():
        yield match.reading((part(sentence, 0, closing.start()),), LIKELY)


def _typed(match: _Match) -> Iterator[Reading]:
    found = _TYPED[match.ask.want].finditer(match.sentence.text)
    return _nearest(match, [Span(*each.span()) for each in found])


def _person(match: _Match) -> Iterator[Reading]:
    names = _TYPED["person"].finditer(match.sentence.text)
    titles = word_lists().titles
    others = titles.union(match.asked)
    people = [
        Span(*name.span())
        for name in names
        if others.isdisjoint(stems(name[0])) and stems(name[0].split()[0])
    ]
    asks_for_a_name = not titles.isdisjoint(stems(match.ask.topic))
    if not asks_for_a_name:
        yield from _linked(match)
    elif _names_the_post(match):
        post, text = _extent(match), match.sentence.text
        after = [
            name for name in people if name.start >= post.end and _IS.fullmatch(text, post.end, name.start)
        ]
        yield from _nearest(match, after or [name for name in people if name.end <= post.start][:1])


def _names_the_post(match: _Match) -> bool:
    """An executive who is chief financial officer is not the chief executive officer."""
    post = _POST.search(match.ask.topic)
    text = match.sentence.text
    return (post is None or post[0].lower() in text.lower()) and not _PAST_POST.search(text)


def _time(match: _Match) -> Iterator[Reading]:
    text = match.sentence.text
    spans = []
    for found in find_periods(text):
        opening = _DATE_OPENING.search(text, 0, found.start)
        if found.period not in match.ask.periods:
            spans.append(Span(opening.start() if opening else found.start, found.end))
    dates, conditions = list(_nearest(match, spans)), list(_opened(match))
    repeats = list(_nearest(match, [Span(*each.span()) for each in _TYPED["frequency"].finditer(text)]))
    if _ASKS_FOR_A_DATE.search(match.ask.question):
        yield from dates or conditions
    else:
        yield from _remainder(match, LIKELY) if repeats else conditions or dates


def _nearest(match: _Match, spans: list[Span]) -> Iterator[Reading]:
    """The one that lies closest to the question's words, and is not made of them."""
    places = [token.start for token in tokens(match.sentence.text) if match.hit(token)] or [0]
    quotes = {span: part(match.sentence, *span) for span in spans}
    fresh = [span for span, quote in quotes.items() if not all(match.hit(t) for t in quote.tokens if t.stems)]
    if fresh:
        span = min(
            fresh, key=lambda span: sum(min(abs(at - span.start), abs(at - span.end)) for at in places)
        )
        yield match.reading((quotes[span],), ASKED_FOR if len(fresh) == 1 else LIKELY)


def _opened(match: _Match) -> Iterator[Reading]:
    """A phrase that opens with a fitting word, right after the question's words or ahead of them."""
    sentence, text, opener = match.sentence, match.sentence.text, _OPENERS[match.ask.want]
    extent = _extent(match)
    after = opener.search(text, extent.end)
    if after and (answer := rest(sentence, after.start(), _phrase_end(match, after.start()))):
        close = word_count(text[extent.end : after.start()]) <= ADJACENT_WORDS
        if close or match.ask.want == "time":
            yield match.reading(_or_whole(sentence, answer), ASKED_FOR if close else POSSIBLE)
    elif match.ask.want == "time" and (first := opener.search(text, 0, extent.start)):
        comma = text.rfind(", ", first.end(), extent.start)
        yield match.reading((part(sentence, first.start(), comma if comma > 0 else extent.start),), LIKELY)


def _phrase_end(match: _Match, start: int) -> int | None:
    """A time or a place ends with its clause. A method may take the rest of the sentence."""
    text = match.sentence.text
    following = _NEXT_CLAUSE.search(text, start)
    brief = match.ask.want == "manner" or word_count(text[start:]) <= SHORT_PHRASE_WORDS
    return following.start() if following and not brief else None


def _circumstance(match: _Match) -> Iterator[Reading]:
    yield from _opened(match)
    yield from _remainder(match)


def _manner(match: _Match) -> Iterator[Reading]:
    """A definition says how a thing is worked out. A figure does not."""
    worked_out = _WORKED_OUT.search(match.ask.question)
    for reading in [*_circumstance(match), *(_linked(match) if worked_out else ())]:
        if not _AMOUNT.match(reading.answer[0].text):
            yield reading


def _extent(match: _Match) -> Span:
    """The stretch of a sentence that is densest in the question's words."""
    found = tokens(match.sentence.text)
    hits = [index for index, token in enumerate(found) if match.hit(token)]

    def density(first: int, last: int) -> float:
        inside = found[first : last + 1]
        distinct = {match.asked[stem] for token in inside for stem in token.stems if stem in match.asked}
        others = sum(bool(token.stems) and not match.hit(token) for token in inside)
        return len(distinct) - GAP_COST * others - last / len(found) / 100 - (last - first) / 1000

    stretches = [(first, last) for first in hits for last in hits if first <= last]
    if not stretches:
        return Span(0, 0)
    first, last = max(stretches, key=lambda stretch: density(*stretch))
    return Span(found[first].start, found[last].end)


def _or_whole(sentence: Sentence, answer: tuple[Quote, ...]) -> tuple[Quote, ...]:
    """A short sentence reads better whole, and a part of a denial would say the opposite."""
    before = sentence.paragraph.text[sentence.span.start : answer[0].span.start]
    own = answer[0].paragraph is sentence.paragraph
    whole = word_count(sentence.text) <= SHORT_SENTENCE_WORDS or _DENIAL.search(before)
    return (part(sentence),) if own and whole else answer


def _remainder(match: _Match, cue: float = REMAINDER) -> Iterator[Reading]:
    """What a sentence says beyond the question: after its words, or else before or among them."""
    sentence, (start, end) = match.sentence, _extent(match)
    if sentence.text.endswith(":") and not rest(sentence, end):
        return
    stranded = _STRANDED.search(match.ask.question)
    if stranded and sentence.text.startswith(f" {stranded[1]} ", end) and rest(sentence, end):
        yield match.reading(rest(sentence, end), LIKELY)
    after, before, among = rest(sentence, end), (part(sentence, 0, start),), (part(sentence, start, end),)
    if match.news(after) >= max(1, match.news(before) / 2, match.news(among)):
        yield match.reading(_or_whole(sentence, after), cue)
    elif match.news(before) > 2 * match.news(among) and not _DENIAL.search(before[0].text):
        yield match.reading(_or_whole(sentence, before), cue)
    elif match.news(among) or _DENIAL.search(sentence.text):
        yield match.reading((part(sentence),), cue)


def _whole(match: _Match) -> Iterator[Reading]:
    yield match.reading((part(match.sentence),), REMAINDER)


def _denial(match: _Match) -> Iterator[Reading]:
    """The only words that answer for a figure are those that say that there was none."""
    if _DENIAL.search(match.sentence.text, 0, _extent(match).start):
        yield from _whole(match)


def _business(match: _Match) -> Iterator[Reading]:
    """An issuer says what it is near the start of its report."""
    sentence = match.sentence
    found = _DESCRIBES_ITSELF.search(sentence.text)
    if found is None:
        return
    subject = tokens(sentence.text[: found.start()])
    identity = sentence.paragraph.source.identity
    if any(token.word in ("we", "company") or identity.intersection(token.stems) for token in subject):
        depth = int(sentence.paragraph.passage.id[1:]) / len(sentence.paragraph.source.document.passages)
        yield match.reading(rest(sentence, found.end()), ASKED_FOR - depth)


def _instance(match: _Match) -> Iterator[Reading]:
    """The name that has the kind of thing asked for in it, as "Article 160" has for "which article"."""
    text, kind = match.sentence.text, stems(match.ask.focus)[-1:]
    names = (Span(*found.span()) for found in _PROPER_PHRASE.finditer(text))
    return _nearest(match, [name for name in names if kind and kind[0] in stems(name.of(text))])


def _thing(match: _Match) -> Iterator[Reading]:
    """Words do not answer "what was the cost", unless to say that there was none."""
    question = match.ask.question
    if _ASKS_FOR_A_VALUE.search(question) and not word_lists().measures.isdisjoint(
        stems(match.ask.topic)[:HEAD_WORDS]
    ):
        yield from _denial(match)
    elif not _POINTS_ELSEWHERE.search(match.sentence.text):
        yield from _instance(match)
        yield from _remainder(match)


def _members(match: _Match) -> Iterator[Reading]:
    """An answer with several members has a comma or an "and"."""
    for reading in [*_linked(match), *_remainder(match)]:
        if len(reading.answer) > 1 or _SEVERAL.search(reading.answer[0].text):
            yield reading


_READERS: dict[Want, Callable[[_Match], Iterator[Reading]]] = {
    "meaning": _linked,
    "parts": _linked,
    "subject": _linked,
    "identity": _linked,
    "members": _members,
    "caption": _caption,
    "frequency": _typed,
    "duration": _typed,
    "person": _person,
    "time": _time,
    "place": _circumstance,
    "manner": _manner,
    "business": _business,
    "fact": _whole,
    "amount": _denial,
    "thing": _thing,
}
