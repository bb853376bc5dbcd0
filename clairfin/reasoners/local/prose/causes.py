"""Finds what a sentence gives as a cause, and of what."""

from collections.abc import Iterator

from clairfin.facts.prose.grammar import (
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
from clairfin.reasoners.local.prose.words import Token, word_count, word_lists

STATED, IMPLIED, HINTED = 1.0, 0.7, 0.5
LONGEST_CAUSE_WORDS = 70
FURTHEST_ANTECEDENT = 3

_STATED = pattern(rf"\b(?:{DEGREE} )?(?:{CAUSE})\b|\b(?!substan){DEGREE} (?:from|relat(?:ed|ing|es) to|on)\b")
_AS_A_CAUSE = pattern(
    r"(?<!such )(?<!well )(?<!as long )(?<!as soon )(?<!as far )(?<!as much )\b(?:as|since|after)"
    r"(?! of| at| well| compared| a | per| part| shown| \w+ed\b| \w+ as\b)"
    r"(?= (?:we|it|they|there)\b| (?:[\w’'-]+ ){1,8}"
    rf"(?:is|are|was|were|ha[sd]|have|would|will|\w+ed|{RISE}|{FALL})\b)"
)
_PRONOUN = pattern(r"(?:this|these|that|it|they)(?:,? [\w-]+){0,2}")
_CLAUSE_END = pattern(r"(?:[,;]|\band) [\w ]{0,18}$")
_THING_MOVED = pattern(
    r"(?<!ed) (?:in|of) (?!fiscal|the (?:\w+ )?(?:year|quarter|half))[a-z][^,;]*"
    r"|(?<=er) (?!in|than)[a-z][^,;]*"
)
_ADVERBIAL = pattern(r"\W*(?:as an?|excluding|including|on an?|in|for|during|compared|despite)\b[^,]*,")
_FRONTED = pattern(r"\W*(?:(?:however|but|while|for example|in addition|also|moreover|in particular)\W*)?")
_REFERS_BACK = pattern(
    rf"\W*(?:\w+, )?(?:(?:th(?:is|ese|at)|it|they|such)\b|the (?:[\w$.%-]+ ){{0,3}}?(?:{RISE}|{FALL}|changes?"
    r"|movement|variance|difference)\b(?! (?:in|of) [a-z]{3})"
    rf"|(?:higher |lower )?[a-z]+ (?=(?:{RISE}|{FALL}|is|was|were) (?:\w+ly )?(?:due|amid|because|as)\b))"
)
_ANOTHER_CLAUSE = pattern(r";|, (?:while|whereas|but|although|which (?:was|were) (?=\d))\b|,” ")
_SECOND_MOVEMENT = pattern(r",? (?:and|but) (?:(?:in|de)creased|rose|fell|grew|declined) (?=by|to|in|[$\d])")
_COUNTED_CAUSES = pattern(r"\s*(?:\w+ ){1,5}(?:factors|reasons|forces|developments)\.")
_WERE_THE_REASONS = pattern(
    r" (?:is|are|was|were|ha(?:s|ve) been|remains?) (?:among |one of )?(?:the|an?) (?:\w+ ){0,2}"
    r"(?:factor|reason|driver|cause|contributor)s?\b(?: (?:behind|for|of|in|to)\b)?"
)
_TAKES_AN_INFINITIVE = pattern(
    r"\b(?:(?:seem|appear|tend|continu|expect|project|fail|need|plan|aim)e?[ds]?"
    r"|(?:un)?(?:able|likely)|set) $"
)
_RULED_OUT = pattern(r"\b(?:unlikely|not likely|cannot explain)\b")
_ORDINAL = pattern(r"(?:the )?(?:first|second|third|fourth|finally|one|another)(?:ly)?\b")
_OFFSET = pattern(rf",? (?:(?:which|that|and) (?:was|were) |and |but )?{OFFSET}")


def cause_readings(sentence: Sentence) -> Iterator[Reading]:
    yield from _effect_first(sentence)
    yield from _cause_first(sentence)


def _effect_first(sentence: Sentence) -> Iterator[Reading]:
    text, cues = sentence.text, word_lists().causes
    strengths = {_STATED: STATED, cues["stated"]: STATED, _AS_A_CAUSE: IMPLIED, cues["implied"]: IMPLIED}
    for cue, strength in (strengths | {cues["hinted"]: HINTED}).items():
        for found in cue.finditer(text):
            if found[0].startswith("to ") and _TAKES_AN_INFINITIVE.search(text, 0, found.start()):
                continue
            if _FRONTED.fullmatch(text, _clause_start(text, found.start()), found.start()):
                yield from _fronted(sentence, found.start(), strength) if strength > HINTED else ()
            elif cause := _spelled_out(sentence, found.end()) or rest(
                sentence, found.start(), _cause_end(text, found.end())
            ):
                for effect in _effects(sentence, found.start()):
                    yield Reading(sentence, effect, cause, strength)
    for found in cues["named"].finditer(text):
        if cause := rest(sentence, found.end()):
            yield Reading(sentence, (part(sentence, found.start(), found.end()),), cause, STATED)


def _cause_first(sentence: Sentence) -> Iterator[Reading]:
    text, cues = sentence.text, word_lists().causes
    for found in cues["effect"].finditer(text):
        subject = part(sentence, _clause_start(text, found.start()), found.start())
        if sentence.previous and _PRONOUN.fullmatch(subject.text):
            subject = part(sentence.previous)
        yield Reading(sentence, (part(sentence, found.end()),), (subject,), IMPLIED)
    if named := _WERE_THE_REASONS.search(text):
        start = _clause_start(text, named.start())
        effect = [part(sentence, named.end()), part(sentence, 0, start)]
        effect += (
            [part(sentence.previous)] if sentence.place and sentence.previous and not effect[0].text else []
        )
        if about := tuple(quote for quote in effect if quote.text):
            yield Reading(sentence, about, (part(sentence, start, named.start()),), STATED)
    consequence = cues["consequence"].search(text)
    if consequence and not _RULED_OUT.search(text, consequence.end()):
        before = part(sentence, 0, consequence.start())
        if word_count(before.text) > FURTHEST_ANTECEDENT and _CLAUSE_END.search(text[: consequence.end()]):
            yield Reading(sentence, (part(sentence, consequence.end()),), (before,), IMPLIED)
        elif sentence.place and sentence.previous:
            yield Reading(sentence, (part(sentence),), (part(sentence.previous),), IMPLIED)


def _spelled_out(sentence: Sentence, start: int) -> tuple[Quote, ...]:
    """After "due to three factors", the sentences that count them off."""
    if not _COUNTED_CAUSES.fullmatch(sentence.text, start):
        return ()
    following = sentence.paragraph.sentences[sentence.place + 1 :]
    counted = [each for each in following if _ORDINAL.match(each.text)]
    return tuple(part(each) for each in counted or following[:1])


def _clause_start(text: str, before: int) -> int:
    return max((found.end() for found in _ANOTHER_CLAUSE.finditer(text, 0, before)), default=0)


def _fronted(sentence: Sentence, start: int, strength: float) -> Iterator[Reading]:
    """As in "Owing to the drought, output fell"."""
    comma = sentence.text.find(", ", start)
    if comma > 0:
        yield Reading(sentence, (part(sentence, comma),), (part(sentence, start, comma),), strength)


def _cause_end(text: str, start: int) -> int | None:
    """What offsets a cause is part of the explanation, unless that makes it long."""
    other = _SECOND_MOVEMENT.search(text, start) or _ANOTHER_CLAUSE.search(text, start)
    if other and other[0] != ";":
        return other.start()
    offset = _OFFSET.search(text, start)
    return offset.start() if offset and word_count(text[start:]) > LONGEST_CAUSE_WORDS else None


def _effects(sentence: Sentence, cue: int) -> Iterator[tuple[Quote, ...]]:
    """What a cue explains: the words back to any earlier cue, once for each of "rose in A and fell in B"."""
    text, clause = sentence.text, _clause_start(sentence.text, cue)
    earlier = [found.end() for each in (_STATED, _OFFSET) for found in each.finditer(text, clause, cue)]
    start = max(earlier, default=clause)
    joints = [found.start() for found in _SECOND_MOVEMENT.finditer(text, start, cue)]
    first = next(iter(movements_in(text[clause:cue])), None)
    subject = part(sentence, clause, clause + first.start() if first else clause)
    if not (earlier and joints):
        yield _with_antecedents(sentence, start, joints[0] if joints else cue)
    for joint, end in zip(joints, [*joints[1:], cue], strict=False):
        yield part(sentence, joint, end), subject


def statements_in(sentence: Sentence) -> Iterator[Reading]:
    """What a sentence says happened, with or without a cause."""
    cue = _STATED.search(sentence.text)
    for effect in _effects(sentence, cue.start() if cue else len(sentence.text)):
        yield Reading(sentence, effect, (part(sentence),), STATED)


def _with_antecedents(sentence: Sentence, start: int, end: int) -> tuple[Quote, ...]:
    """Some words, and the sentence that "this increase" refers to."""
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


def movers_in(effect: tuple[Quote, ...]) -> list[Token]:
    """The words for what rose or fell: "rent" in "As a share of sales, rent fell" and "the fall in rent"."""
    movers: list[Token] = []
    for quote in effect:
        text, start = quote.text, 0
        for moved in movements_in(text):
            if thing := _THING_MOVED.match(text, moved.end()):
                span = thing.span()
            else:
                opening = _ADVERBIAL.match(text, start, moved.start())
                span = (opening.end() if opening else start, moved.start())
            movers += [t for t in quote.tokens if span[0] <= t.start - quote.span.start < span[1]]
            start = moved.end()
    return movers
