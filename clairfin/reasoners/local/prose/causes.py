"""Finds what a sentence gives as a cause, and of what."""

from collections.abc import Iterator

from clairfin.documents.prose.grammar import (
    CAUSE,
    DEGREE,
    FALL,
    OFFSET,
    RISE,
    direction_of,
    movements_in,
    pattern,
)
from clairfin.reasoners.local.prose.readings import Quote, Reading, part, rest
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.words import word_count, word_lists

STATED, IMPLIED = 1.0, 0.7
LONGEST_CAUSE_WORDS = 70
FURTHEST_ANTECEDENT = 3

_STATED = pattern(rf"\b(?:{DEGREE} )?(?:{CAUSE})\b|\b{DEGREE} (?:from|relat(?:ed|ing|es) to|on)\b")
_AS_A_CAUSE = pattern(
    r"\b(?:as|since|after)(?! of| at| well| compared| a | per| part| shown| \w+ed\b)"
    r"(?= (?:we|it|they|there)\b| (?:[\w’'-]+ ){1,8}"
    rf"(?:is|are|was|were|ha[sd]|have|\w+ed|{RISE}|{FALL})\b)"
)
_PRONOUN = pattern(r"(?:this|these|that|it|they)(?:,? [\w-]+){0,2}")
_CLAUSE_END = pattern(r"(?:[,;]|\band) [\w ]{0,18}$")
_FRONTED = pattern(r"\W*(?:(?:however|but|while|for example|in addition|also|moreover|in particular)\W*)?")
_REFERS_BACK = pattern(
    rf"\W*(?:\w+, )?(?:(?:th(?:is|ese|at)|it|they|such)\b|the (?:[\w$.%-]+ ){{0,3}}?(?:{RISE}|{FALL}|changes?"
    r"|movement|variance|difference)\b(?! (?:in|of) [a-z]{3}))"
)
_ANOTHER_CLAUSE = pattern(r";|, (?:while|whereas|but|although|which (?:was|were) (?=\d))\b|,” ")
_OFFSET = pattern(rf",? (?:(?:which|that|and) (?:was|were) |and |but )?{OFFSET}")


def cause_readings(sentence: Sentence) -> Iterator[Reading]:
    text, cues = sentence.text, word_lists().causes
    before_a_cause = (
        (_STATED, STATED),
        (cues["stated"], STATED),
        (_AS_A_CAUSE, IMPLIED),
        (cues["implied"], IMPLIED),
    )
    for cue, strength in before_a_cause:
        for found in cue.finditer(text):
            opening = _clause_start(text, found.start())
            if _FRONTED.fullmatch(text, opening, found.start()):
                yield from _fronted(sentence, found.start(), strength)
            elif cause := rest(sentence, found.start(), _cause_end(text, found.end())):
                yield Reading(sentence, _effect(sentence, opening, found.start()), cause, strength)
    for found in cues["named"].finditer(text):
        if cause := rest(sentence, found.end()):
            yield Reading(sentence, (part(sentence, found.start(), found.end()),), cause, STATED)
    for found in cues["effect"].finditer(text):
        subject = part(sentence, _clause_start(text, found.start()), found.start())
        if sentence.previous and _PRONOUN.fullmatch(subject.text):
            subject = part(sentence.previous)
        yield Reading(sentence, (part(sentence, found.end()),), (subject,), IMPLIED)
    if consequence := cues["consequence"].search(text):
        before = part(sentence, 0, consequence.start())
        if word_count(before.text) > FURTHEST_ANTECEDENT and _CLAUSE_END.search(text[: consequence.end()]):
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
        cue = _STATED.search(previous.text)
        quotes.append(part(previous, 0, cue.start() if cue else None))
        current = previous
    return tuple(quotes)


def direction_in(effect: tuple[Quote, ...]) -> set[int]:
    """The ways in which the nearest words that say so have something move."""
    found = ({direction_of(each) for each in movements_in(quote.text)} for quote in effect)
    return next(filter(None, found), set())
