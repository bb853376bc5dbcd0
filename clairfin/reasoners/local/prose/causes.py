"""Finds what a sentence gives as a cause, and of what."""

from collections.abc import Iterator

from clairfin.documents.prose.grammar import (
    CAUSE,
    DEGREE,
    FALL,
    MOVEMENT,
    OFFSET,
    RISE,
    direction_of,
    pattern,
)
from clairfin.reasoners.local.prose.readings import Quote, Reading, part, rest
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import word_count

STATED, IMPLIED = 1.0, 0.7
LONGEST_CAUSE_WORDS = 70
FURTHEST_ANTECEDENT = 3

_CAUSE_FOLLOWS = pattern(
    rf"\b(?:{DEGREE} )?(?:{CAUSE}|results? from|in response to|in light of|(?:impact|affect)ed (?:\S+ ){{0,8}}by|ar(?:ose|ises?|ising) (?:\w+ly )?from"
    rf"|(?:reasons?|drivers?|explanation)(?: \S+){{0,12}}? (?:is|was|are|were)(?: that)?)\b"
    rf"|\b{DEGREE} (?:from|relat(?:ed|ing|es) to|on)\b"
)
_CAUSE_MAY_FOLLOW = pattern(
    r"\b(?:in order to|so as to|so that|with a view to|as compensation for|amid(?:st)?|given|following"
    r"|(?:was|were|is|are) related to|in line with|in connection with|on (?=(?:\w+er|strong|weak)\b)"
    r"|(?:as|since)(?= (?:the|we|it|they|its|our|their|these|this|there)\b| (?:[\w-]+ ){1,5}"
    rf"(?:is|are|was|were|ha[sd]|have|\w+ed|{RISE}|{FALL})\b)(?! of| at| well| compared| a )"
    r"|to (?=(?:meet|reduce|fund|finance|support|hedge|manage|mitigate|ensure|avoid|protect|improve|compensate"
    r"|offset|provide|cover|maintain|align|reflect|conform|help|enable|allow|limit|address|contain|curb|promote"
    r"|attract|retain|comply|prevent|strengthen|preserve|minimi[sz]e|facilitate|encourage)\b))"
)
_EFFECT_FOLLOWS = pattern(
    r"(?:,? which )?\b(?:(?:has|have|had) )?(?:le(?:d|ads?|ading) to|result(?:ed|s|ing)? in|drove|driving"
    r"|caus(?:ed|es|ing)(?! by)|contribut(?:ed|es?|ing) to|explains?|g[ai]ve[sn]? rise to|push(?:ed|ing)"
    r"|boost(?:ed|ing)(?! by)|weigh(?:ed|ing) on|prompt(?:ed|ing)(?! by)|limits|(?:is|was|are|were) behind"
    r"|helped(?! by)|mak(?:es|ing) (?=(?:\w+ ){1,4}(?:more|less)))\b"
)
_CONSEQUENCE = pattern(
    r"\b(?:as a (?:result|consequence)(?! of)|consequently|therefore|accordingly|thus|hence|for th\w+ reasons?"
    r"|and so|, so(?! that))\b"
)
_REFERS_BACK = pattern(
    rf"\W*(?:\w+, )?(?:(?:th(?:is|ese|at)|it|they|such)\b|the (?:[\w$.%-]+ ){{0,3}}?(?:{RISE}|{FALL}|changes?"
    r"|movement|variance|difference)\b(?! (?:in|of) [a-z]{3}))"
)
_ANOTHER_CLAUSE = pattern(r";|, (?:while|whereas|but|although)\b")
_OFFSET = pattern(rf",? (?:(?:which|that|and) (?:was|were) |and |but )?{OFFSET}")


def cause_readings(sentence: Sentence) -> Iterator[Reading]:
    text = sentence.text
    for cue, strength in ((_CAUSE_FOLLOWS, STATED), (_CAUSE_MAY_FOLLOW, IMPLIED)):
        for found in cue.finditer(text):
            opening = _clause_start(text, found.start())
            if part(sentence, opening, found.start()).text.lower() in ("", "however", "but", "while"):
                yield from _fronted(sentence, found.start(), strength)
            elif cause := rest(sentence, found.start(), _cause_end(text, found.end())):
                yield Reading(sentence, _effect(sentence, opening, found.start()), cause, strength)
    for found in _EFFECT_FOLLOWS.finditer(text):
        cause = _effect(sentence, _clause_start(text, found.start()), found.start())[-1:]
        yield Reading(sentence, (part(sentence, found.end()),), cause, IMPLIED)
    if consequence := _CONSEQUENCE.search(text):
        before = part(sentence, 0, consequence.start())
        if word_count(before.text) > FURTHEST_ANTECEDENT:
            yield Reading(sentence, (part(sentence, consequence.end()),), (before,), IMPLIED)
        elif sentence.place and sentence.previous:
            yield Reading(sentence, (part(sentence),), (part(sentence.previous),), IMPLIED)


def _clause_start(text: str, before: int) -> int:
    return max((found.end() for found in _ANOTHER_CLAUSE.finditer(text, 0, before)), default=0)


def _fronted(sentence: Sentence, start: int, strength: float) -> Iterator[Reading]:
    """As in "Owing to the drought, output fell"."""
    comma = sentence.text.find(", ", start)
    if comma > 0:
        yield Reading(sentence, (part(sentence, comma),), (part(sentence, start, comma),), strength)


def _cause_end(text: str, start: int) -> int | None:
    """What offsets a cause is part of the explanation, unless that makes it long."""
    other = _ANOTHER_CLAUSE.search(text, start)
    if other and other[0] != ";":
        return other.start()
    offset = _OFFSET.search(text, start)
    return offset.start() if offset and word_count(text[start:]) > LONGEST_CAUSE_WORDS else None


def _effect(sentence: Sentence, start: int, end: int) -> tuple[Quote, ...]:
    """The words before a cue, and the sentence that "this increase" refers to."""
    quotes, current = [part(sentence, start, end)], sentence
    for _ in range(FURTHEST_ANTECEDENT):
        previous = current.previous
        if start or previous is None or not _REFERS_BACK.match(current.text):
            break
        cue = _CAUSE_FOLLOWS.search(previous.text)
        quotes.append(part(previous, 0, cue.start() if cue else None))
        current = previous
    return tuple(quotes)


def direction_in(effect: tuple[Quote, ...]) -> set[int]:
    """The ways in which the nearest words that say so have something move."""
    found = ({direction_of(each) for each in MOVEMENT.finditer(quote.text)} for quote in effect)
    return next(filter(None, found), set())
