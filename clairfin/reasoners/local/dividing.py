"""Divides a question that asks for several things, so that each is answered or named as missing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from clairfin.query import cues
from clairfin.query.model import Expression, Operand, Query, operands_in, swapped
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Rankers
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.readings import Worked
from clairfin.ranking.stems import stems_of
from clairfin.reasoners.local.proposals import Proposal

SURE, FOUND = 0.6, 0.5
LONGEST_NAME, MOST_PIECES, NAMES_TRIED = 5, 12, 6
_LINK = re.compile(r",? (?:and|&|as well as) ")
_SEVERAL = ("each item", "each period", "each member")
_ON_ONE_LINE = ("change", "fall", "growth", "shrinkage", "direction", "movement", "threshold", "comparison")
_OF_ONE_THING = ("lookup", "period in name", "quotation", *_ON_ONE_LINE)
_JOINS = cues.cue(
    r"between|sum|combined|together|altogether|add(?:s|ed)?|plus|in total|on average",
    rf"(?:total|average|mean|ratio|{cues.SHARES}) of",
)


def pieces_of(parsed: Parsed, proposals: list[Proposal], rankers: Rankers) -> list[Parsed]:
    """Empty if the question asks for one thing, or if its best reading surely gives all that it asks for."""
    first, best = next(iter(parsed.queries), None), next(iter(proposals), None)
    if first and first.operation == "each member" and first.results[1:]:
        return _by_result(parsed, first, rankers)
    if first is None or _JOINS.search(parsed.text) or cues.CAUSES.search(parsed.text):
        return []
    sure = best.reading if best and best.draft.confidence >= SURE else None
    if sure and sure.query.operation not in _OF_ONE_THING and not sure.query.is_a_list:
        return []
    ways = [each for each in _ways(parsed, rankers) if _are_apart(each, sure, rankers)]
    return max(ways, key=lambda way: sum(_chance(each, rankers) for each in way) / len(way), default=[])


def _ways(parsed: Parsed, rankers: Rankers) -> Iterator[list[Parsed]]:
    first = parsed.queries[0]
    if not (first.form != "figure" or _asks_for_change(parsed.text)):
        several = (each for each in parsed.queries if each.operation in _SEVERAL and not each.set_aside)
        yield from (_by_result(parsed, each, rankers) for each in several if each.measure == "printed")
        return
    worked = [q for q in parsed.queries if q.is_a_list or q.operation in _ON_ONE_LINE]
    phrase = worked[0].operands()[0].words if worked else ""
    alike = [q for q in worked if all(each.words == phrase for each in q.operands())]
    if phrase in parsed.text and (sides := _LINK.split(phrase))[1:]:
        yield [
            replace(
                parsed,
                text=parsed.text.replace(phrase, side),
                queries=tuple(_asked_of(side, sides[-1], each) for each in alike),
            )
            for side in sides
        ]


def _asks_for_change(text: str) -> bool:
    return any(found[0].lower() != "compare" for found in cues.CHANGES.finditer(text))


def _asked_of(side: str, last: str, query: Query) -> Query:
    """In "copper and coffee exports", the last side has a word that the first needs."""
    shared = " ".join(last.split()[1:]) * (side != last)
    new = {
        each: replace(each, words=side, hints=f"{shared} {each.hints}".strip()) for each in query.operands()
    }
    return replace(query, results=tuple(swapped(each, new) for each in query.results))


def _by_result(parsed: Parsed, query: Query, rankers: Rankers) -> list[Parsed]:
    def called(result: Expression) -> str:
        operand = next(operands_in(result))
        owner = "".join(
            f"{rankers.of(id).catalogue.document.profile.issuer}'s " for id in operand.documents[:1]
        )
        by = f" by {operand.category}" * bool(operand.category)
        period = f" in {operand.when.period.label}" if operand.when.period else ""
        return f"{owner}{operand.words}{by}{period}{' a year earlier' * bool(operand.when.back)}"

    operation = query.operation if query.is_a_list else "lookup"
    return [
        replace(parsed, text=called(each), queries=(replace(query, results=(each,), operation=operation),))
        for each in query.results
    ]


def _operand(piece: Parsed) -> Operand:
    return piece.queries[0].operands()[-1]


def _chance(piece: Parsed, rankers: Rankers) -> float:
    return next((each.rating.probability for each in rankers.candidates(_operand(piece))), 0)


def _are_apart(pieces: list[Parsed], sure: Worked | None, rankers: Rankers) -> bool:
    """They are names, the report has one of them, and together they are not one printed name."""
    names = list(dict.fromkeys(_operand(each).words for each in pieces))
    if not 1 < len(pieces) <= MOST_PIECES or any(len(name.split()) > LONGEST_NAME for name in names):
        return False
    if max(_chance(each, rankers) for each in pieces) < FOUND:
        return False
    found = (each for piece in pieces for each in rankers.candidates(_operand(piece))[:1])
    if all(name.split()[0].istitle() for name in names) and all(each.line.sentence for each in found):
        return False  # A proper name, such as that of a law.
    if not names[1:]:
        return sure is None or not sure.quoted
    whole = replace(_operand(pieces[0]), words=" and ".join(names))
    labels = [_label(each) for each in rankers.candidates(whole)[:NAMES_TRIED] if not each.line.sentence]
    if sure:
        labels += [sure.quoted.text] if sure.quoted else map(_label, sure.candidates)
    return not any(_has_each(label, names) for label in labels)


def _label(candidate: Candidate) -> str:
    line = candidate.line
    return f"{line.above} {line.own} {line.across}"


def _has_each(label: str, names: list[str]) -> bool:
    """It has a word that only one name has, for each name. "Cash" has none beside "cash equivalents"."""
    printed, stems = set(stems_of(label)), [set(stems_of(name)) for name in names]
    shared = set.intersection(*stems)
    return all(not printed.isdisjoint(each - shared or each) for each in stems)
