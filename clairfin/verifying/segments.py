"""The part of an issuer that a statement is about, where only a heading or an earlier sentence names it."""

import re
from collections.abc import Iterator
from itertools import islice

from clairfin.facts.prose.grammar import pattern
from clairfin.query.marks import words_of
from clairfin.query.model import Operand
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.stems import stems_of
from clairfin.state.verification import Check, Statement
from clairfin.verifying.reported import NAMES_THE_SEGMENT, Reports

LIKELY = 0.4
LONGEST_NAME, OPENING_WORDS = 4, 8
_THE_WHOLE = pattern(r"\b(?:consolidated|group(?:-wide)?|company(?:-wide)?|overall|firm-?wide|in total)\b")
_ANY_SEGMENT = pattern("business|operating|reportable|geographic(?:al)?|(?:results|revenues?) by")
_NO_NAME = frozenset(stems_of("other change growth"))
_NAME = re.compile(r"\b[A-Z][\w&-]*(?: (?:and |& )?[A-Z][\w&-]*)*")


def segment_for(check: Check, statement: Statement, reports: Reports) -> tuple[str, bool]:
    """Its name, and whether the statement is surely about it. If not, it may be about the whole issuer."""
    if check.segment:
        return check.segment, True
    own = statement.text[: check.start]
    if name := _declared(check, statement, reports):
        return name, True
    if _THE_WHOLE.search(f"{own} {check.words}") or _segment_in(_NAME.findall(check.words), reports):
        return "", False
    for sentence in (own, *reversed(statement.before)):
        opening = " ".join(sentence.split()[:OPENING_WORDS])
        if name := _segment_in(_NAME.findall(opening), reports):
            return name, False
        if _THE_WHOLE.search(opening):
            break
    for heading in reversed(statement.headings):
        if _THE_WHOLE.search(heading):
            return "", False
        if name := _segment_in(re.split(r"[:(),|]| [-–—] ", heading), reports):
            return name, not check.words.lower().startswith("total")
    names = (name for heading in statement.headings[-1:] for name in islice(_names(heading, reports), 1))
    return next((name for name in names if _narrows(name, check, reports)), ""), False


def _declared(check: Check, statement: Statement, reports: Reports) -> str:
    """A heading that the report calls a segment still governs after a sentence on one of its products."""
    said = " ".join([*statement.before, statement.text])
    if _THE_WHOLE.search(said) or check.words.lower().startswith("total"):
        return ""
    phrases = [*statement.headings[-1:], *_NAME.findall(said)]
    named = [next((n for n in _names(each, reports) if _heads_a_section(n, reports)), "") for each in phrases]
    return named[0] if statement.headings and len(set(filter(None, named))) == 1 else ""


def _narrows(name: str, check: Check, reports: Reports) -> bool:
    """A heading such as "Rural" has no revenue, but the report has the figure under that very label."""
    found = (each.weakest for each in reports.readings(check.but(segment=name))[:1])
    return any(
        {*stems_of(name)} <= {*_labels(each)} and not each.rating["titled lacks most"] for each in found
    )


def _labels(candidate: Candidate) -> list[str]:
    return stems_of(f"{candidate.line.above} {candidate.line.own} {candidate.line.across}")


def _segment_in(phrases: list[str], reports: Reports) -> str:
    names = (name for each in phrases for name in _names(each, reports))
    return next(
        (name for name in names if _heads_a_section(name, reports) or _has_revenue(name, reports)), ""
    )


def _heads_a_section(name: str, reports: Reports) -> bool:
    """Its tables may give it only by its initials."""
    exhibits = (each for ranker in reports.rankers.each for each in ranker.catalogue.exhibits.values())
    headings = {heading.lower() for each in exhibits for heading in each.headings}
    return f"{name.lower()} segment" in headings and not _ANY_SEGMENT.fullmatch(name)


def _names(phrase: str, reports: Reports) -> Iterator[str]:
    """Its opening words, longest first, where they name no line item."""
    lexicon, marks = reports.rankers.each[0].lexicon, reports.phrases.marks
    words = words_of(marks.mark(phrase)).split()[:LONGEST_NAME]
    for name in (words_of(" ".join(words[:count])) for count in range(len(words), 0, -1)):
        if set(stems_of(name)) - lexicon.idle - _NO_NAME and not lexicon.item_in(stems_of(name)):
            yield name


def _has_revenue(name: str, reports: Reports) -> bool:
    """Whether the report gives revenue under this name, other than the issuer's own."""
    asked = (Operand(f"{name} revenue", hints=name, kind="money"), Operand("total revenue", kind="money"))
    own, whole = (next(iter(reports.rankers.candidates(each)), None) for each in asked)
    if (
        not own
        or not whole
        or own.rating.probability < LIKELY
        or own.line.sentence
        or own.rating["is a change"]
    ):
        return False
    item = reports.rankers.of(own.document).lexicon.item_in(_labels(own))
    is_revenue = "revenue" in item[0].names if item else not own.rating["titled lacks most"]
    is_a_part = own.rating["size"] < whole.rating["size"] - 0.01
    return is_revenue and is_a_part and own.rating["all covers hints"] >= NAMES_THE_SEGMENT
