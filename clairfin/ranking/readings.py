"""The features by which the worked-out readings of one question are weighed against each other."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from clairfin.finance.quantities import Quantity, in_units
from clairfin.finance.units import RATE_SCALES, SCALE_FACTORS
from clairfin.query import cues
from clairfin.query.model import MEASURES, OPERATIONS, Form, Kind, Operand, Query
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Binding
from clairfin.ranking.catalogue import unit_kind
from clairfin.ranking.models import Rating, Table
from clairfin.ranking.networks import ABSENT
from clairfin.ranking.quotations import Quotation
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.series import SET_FEATURES
from clairfin.ranking.stems import stems_of

SECOND_LOOK = ("relevance", "odds of any answer", "share of answers", "odds of the figure")
_TELLING_READINGS = ("each period", "each item", "difference", "extreme member", "share", "ratio", "formula")
# More of the rankers' features than these made the choice worse on left-out publishers.
_OF_EITHER = ("all lacks most", "all lacks a name", "absent from document", "own covers", "lacks a modifier")
_OF_FIGURES = ("modality", "unit kind", "fit", "is a change", "lines in document", "kind fits", "same basis")
_OF_SENTENCES = (
    "sentences in document",
    "length",
    "gives a cause",
    "next carries on",
    "first way",
    "defines",
)
_FACETS: dict[str, Callable[[Candidate], object]] = {
    "exhibits": lambda each: each.line.item,
    "rows": lambda each: (each.line.above, each.line.own),
    "columns": lambda each: each.line.across,
    "periods": lambda each: each.fact.period,
    "lengths": lambda each: each.fact.period and each.fact.period.months,
    "scales": lambda each: each.fact.unit.scale,
    "units": lambda each: unit_kind(each.fact.unit),
    "modalities": lambda each: each.modality,
}
_SUM = cues.cue("sum|add(?:ed)?|combined|together")
_WHAT_SHARE = cues.cue(r"what (?:share|proportion|fraction) (?:of|was|were|is|did|does|do)")
_PER_SHARE = re.compile(r"(?i)^(?!.*\b(?:shares|used|total)\b).*\bper share\W*(?:(?:in|for|at) [^,]*)?$")
_LEAVING_OUT = cues.cue("excluding|excl|net of|without|other than")
_SAYS_WHAT_IS_LEFT_OUT = re.compile(
    r"(?i)\b(?:exclu\w+|excl?|ex|net|without|other than|before|non)\b|\w\W+less\b"
)
_ADDING = re.compile("sum|average|added")
_COSTS = cues.cue(
    r"costs?|expenses?|spen[dt]\w*|pa(?:id|y\w*)|purchases?|capex|dividends?|buybacks?|charges?"
    r"|liabilit\w+|tax"
)
_ASKS_FOR_CHANGE = cues.cue(
    r"by (?:how|what)|how (?:much|many)(?: \w+){0,2} (?:more|less|fewer|higher|lower)|chg|changed?|difference"
)
_PHRASINGS = (
    "how (?:much|large|big|high); how many; by (?:how|what); which; who|when|where|how (?:long|often); and|&;"
    f"how {cues.AUXILIARY}; what (?:do|does|did); what(?: is| are|'s); what (?:was|were); {cues.WH};"
    "respective(?:ly)?|each; sum|combined|together|altogether|add(?:ed)? up|in total|plus; between;"
    f"difference|gap|spread; vs|versus|than|compared; ratio|times; {cues.SHARES} of; weighted[ -]average;"
    "where|who|whom|what (?:is|was) (?:in|ex)cluded; /|less|minus|plus|divided; loss(?:es)?|deficit|negative;"
    r"amount|value|number|balance; components?|consists?|compris\w+|includ\w+|represents?|types?|items|mean;"
    "years?|quarters?|periods?"
)
_CUES = (
    *(cues.CHANGES, cues.RISES, cues.FALLS, cues.GROWS, cues.PERCENT, cues.POINTS, cues.MONEY, cues.AVERAGES),
    *(cues.ADDS, cues.CAUSES, cues.SUPERLATIVES, cues.COMPARES),
    *(cues.cue(phrasing.strip()) for phrasing in _PHRASINGS.split(";")),
)
"""The model is told which of these a question has, and learns what each is worth."""


@dataclass(frozen=True)
class Worked:
    """A Query with its evidence, and what it comes to."""

    query: Query
    binding: Binding = field(default_factory=dict)
    quoted: Quotation | None = None
    by_size: bool = False
    """Whether figures printed as negative are taken by their size."""
    answer: str = ""
    result: Quantity | None = None
    obstacle: str = ""
    """Why it cannot be answered. It is weighed all the same, so that no worse reading takes its place."""
    total: Candidate | None = None
    """What the table prints as the total of a set."""
    whole: Candidate | None = None
    """The one figure that a list was found by: its total, or its latest."""
    second_look: dict[str, float] = field(default_factory=dict)
    """What the models that read prose make of its one figure, by the names in SECOND_LOOK."""
    expected: float = 0.9
    """The probability that the question asks for its kind of answer. A list's kind is not in doubt."""

    @property
    def candidates(self) -> list[Candidate]:
        return [each for found in self.binding.values() for each in found]

    def is_negative(self, operand: Operand) -> bool:
        """Whether it is printed as negative at every time that the Query wants it for."""
        alike = (found for other, found in self.binding.items() if other.subject == operand.subject)
        return all(each.fact.value < 0 for found in alike for each in found)

    @property
    def weakest(self) -> Rating:
        ratings = [self.quoted.rating] if self.quoted else [each.rating for each in self.candidates]
        return min(ratings, key=lambda each: each.probability)

    @property
    def outcome(self) -> object:
        """The same for readings that give one answer, however it is rounded or cut."""
        if self.quoted and self.query.operation == "quotation":
            return self.quoted.document, self.quoted.rating.score
        if self.query.form == "figure":
            # Either end of a range gives the whole of it.
            several = ";" in self.answer or (self.result and self.result.is_a_range)
            return f"{in_units(self.result):.3g}" if self.result and not several else self.answer
        return (
            self.answer.partition(",")[0]
            if self.query.form in ("direction", "verdict", "words")
            else self.answer
        )


def reading_table(parsed: Parsed, readings: Sequence[Worked]) -> Table:
    asked = {f"cue {at}": float(bool(cue.search(parsed.text))) for at, cue in enumerate(_CUES)}
    asked |= {"kind asked": get_args(Kind).index(parsed.kind), "question's words": len(parsed.text.split())}
    allowed = {name for query in parsed.queries for name in (query.operation, query.measure)}
    asked |= {f"could be {name}": name in allowed for name in _TELLING_READINGS}
    parts = (_of_query, _of_evidence, _of_quotation, _of_result, _against_question)
    rows = [{k: v for part in parts for k, v in part(each, parsed).items()} | asked for each in readings]
    columns: dict[str, object] = {name: [row[name] for row in rows] for name in rows[0]}
    # "Average" and "total" ask for nothing where the label has them.
    copied = [
        not (e.weakest["all lacks most"] or _ADDING.search(e.query.operation + e.query.measure))
        for e in readings
    ]
    columns |= {
        f"cue {at}": np.where(copied, 0, asked[f"cue {at}"])
        for at in map(_CUES.index, (cues.AVERAGES, cues.ADDS))
    }
    return Table.of(columns | _among_rivals(readings), len(rows))


def _of_query(reading: Worked, _: Parsed) -> dict[str, float]:
    query, operands = reading.query, reading.query.operands()
    words, unprinted = "; ".join(each.words for each in operands), reading.weakest["all lacks most"] > 0
    return {
        **{f"is {name}": query.operation == name for name in OPERATIONS},
        **{f"is {name}": query.measure == name for name in MEASURES},
        "form": get_args(Form).index(query.form),
        "words set aside": query.set_aside,
        "operands": len(operands),
        "subjects": len({operand.subject for operand in operands}),
        "results": len(query.results),
        "dated": all(operand.when.period for operand in operands),
        "steps back": any(operand.when.step for operand in operands),
        "fewest words": min(len(stems_of(operand.words)) for operand in operands),
        "change left in words": unprinted and bool(cues.CHANGES.search(words)),
        "sum left in words": unprinted and bool(cues.AVERAGES.search(words) or " and " in words),
        "by size": reading.by_size,
        "costs in words": bool(_COSTS.search(words)),
    }


def _of_evidence(reading: Worked, _: Parsed) -> dict[str, float]:
    found, lines = reading.candidates, [each.line for each in reading.candidates]
    subjects = {operand.subject: each[0].rating.probability for operand, each in reading.binding.items()}
    of_set = found[0].of_set if found and found[0].of_set else (ABSENT,) * SET_FEATURES
    return {
        "least score": reading.weakest.score,
        **{name: reading.weakest[name] for name in _OF_EITHER},
        **{name: reading.weakest[name] if found else ABSENT for name in _OF_FIGURES},
        **{name: ABSENT if found else reading.weakest[name] for name in _OF_SENTENCES},
        **{name: reading.second_look.get(name, ABSENT) for name in SECOND_LOOK},
        "best probability": max(subjects.values(), default=ABSENT),
        "joint probability": math.prod(subjects.values()) if found else ABSENT,
        "figures": len(found),
        **{
            f"different {name}": len(set(map(facet, found))) * bool(found[1:])
            for name, facet in _FACETS.items()
        },
        "negative": sum(each.fact.value < 0 for each in found) / max(len(found), 1),
        "has a total": any(line.total for line in lines),
        "part and whole": lines[-1].total + (lines[0].block == lines[-1].position) if lines[1:] else 0,
        **{f"set {at}": value for at, value in enumerate(of_set)},
    }


def _of_quotation(reading: Worked, parsed: Parsed) -> dict[str, float]:
    quoted = reading.quoted
    text = quoted.text if quoted else ""
    stems, asked = stems_of(text), set(stems_of(parsed.text))
    return {
        "quoted words": len(text.split()),
        "share of sentence": len(text.split()) / quoted.rating["length"] if quoted else ABSENT,
        "new words": sum(stem not in asked for stem in stems),
        "echo": sum(stem in asked for stem in stems) / max(len(stems), 1),
        "quotes a figure": bool(re.search(r"[$€£%]|\d[.,]\d", text)),
    }


def _of_result(reading: Worked, _: Parsed) -> dict[str, float]:
    result = reading.result
    return {
        "result's unit": unit_kind(result.unit) if result else ABSENT,
        "result's sign": float(result.value.compare(0)) if result else ABSENT,
        "result's size": math.log10(abs(float(in_units(result))) + 1e-6) if result else ABSENT,
        "result's digits": math.log10(abs(float(result.value)) + 1e-6) if result else ABSENT,
    }


def _against_question(reading: Worked, parsed: Parsed) -> dict[str, float]:
    """What the question's wording asks for that this reading leaves undone."""
    query, found = reading.query, reading.candidates
    copied = query.measure == "printed" and query.operation in ("lookup", "period in name")
    level = bool(found) and not found[0].rating["is a change"]
    rates = bool(found) and all(each.fact.unit.scale in RATE_SCALES for each in found)
    times = max(
        len({operand.when for operand in each.operands()})
        for each in parsed.queries
        if each.operation in ("lookup", "each period", query.operation)
    )
    return {
        "kind expected": reading.expected,
        "kind's odds": math.log((reading.expected + 0.003) / (1.003 - reading.expected)),
        "level for a change": copied and level and bool(_ASKS_FOR_CHANGE.search(parsed.text)),
        "amount for a change": copied and level and not rates and bool(cues.CHANGES.search(parsed.text)),
        "growth of a rate": rates and "growth" in query.operation,
        "periods left out": times - len({operand.when for operand in query.operands()}),
        "past the whole": query.name == "the share"
        and reading.result is not None
        and not 0 <= reading.result.value <= 100,
        "undated for a date": any(
            e.fact.period is None and o.when.period is not None
            for o, each in reading.binding.items()
            for e in each
        ),
    }


def is_in_unit_asked(reading: Worked, parsed: Parsed) -> bool:
    """Dollars are no percentage or share, and a level is no change."""
    result, query = reading.result, reading.query
    if query.operation in ("extreme period", "extreme member", "extreme option", "threshold"):
        rating, moved = reading.weakest, any(cues.CHANGES.search(each.words) for each in query.operands())
        is_a_rate = reading.candidates[0].fact.unit.scale in RATE_SCALES
        return not moved or is_a_rate or bool(rating["is a change"]) or not rating["all lacks most"]
    if not _adds_up(reading, parsed) or _is_what_was_left_out(reading):
        return False
    if result is None or query.form != "figure":
        return True
    rate = result.unit.scale in RATE_SCALES
    if SCALE_FACTORS[result.unit.scale] >= SCALE_FACTORS["thousand"] and _PER_SHARE.search(parsed.text):
        return query.operation != "lookup" or query.measure != "printed"
    # A share of GDP is not GDP.
    if (
        rate
        and (whole := set(stems_of(result.unit.measure)))
        and whole == set(stems_of(query.operands()[0].words))
    ):
        return False
    if (
        query.measure == "printed"
        and query.operation == "lookup"
        and rate
        and parsed.scale in RATE_SCALES - {"percent"}
    ):
        return any(
            each.rating["is a change"] or each.fact.unit.scale != "percent" for each in reading.candidates
        )
    if _WHAT_SHARE.search(parsed.text) and abs(result.value) > 100 and not rate:
        return False
    if parsed.unit == "percent" or _WHAT_SHARE.search(parsed.text):
        return not (result.unit.currency or (result.unit.scale and not rate))
    return not (rate and parsed.unit == "money")


def _is_what_was_left_out(reading: Worked) -> bool:
    """ "Debt, excluding the current portion" is not the row "Current portion of debt"."""
    for operand, found in reading.binding.items():
        line, (_, *left_out) = found[0].line, _LEAVING_OUT.split(operand.words)
        named = set(stems_of(" ".join(left_out)))
        says_so = line.sentence or _SAYS_WHAT_IS_LEFT_OUT.search(f"{line.own} {line.across}")
        if named and named <= set(stems_of(line.own)) and not says_so:
            return True
    return False


def _adds_up(reading: Worked, parsed: Parsed) -> bool:
    """Rates and balances are added through time only where that is asked outright, and never to flows."""
    operation, sole = reading.query.operation, {each: found[0] for each, found in reading.binding.items()}
    if operation == "added periods":
        return all(
            found.fact.accrues_over(each.when.period) and not found.whole for each, found in sole.items()
        )
    natures = {fact.part.nature for each in reading.candidates for fact in each.cited if fact.part}
    if operation in ("sum of series", "sum"):
        return natures.isdisjoint(("balance", "rate")) or bool(_SUM.search(parsed.text))
    return not (operation.endswith("of members") and natures >= {"flow", "balance"})


def _among_rivals(readings: Sequence[Worked]) -> dict[str, object]:
    def same(keys: Sequence[object]) -> np.ndarray:
        return np.array([[one == other for other in keys] for one in keys])

    strength = np.array([each.weakest.probability for each in readings], np.float32)
    agrees = same([each.outcome for each in readings])
    alike = same([(each.query.operation, each.query.measure) for each in readings])
    looked_up = np.array(
        [each.query.operation == "lookup" and each.query.measure == "printed" for each in readings]
    )
    in_words = np.array([each.quoted is not None for each in readings])
    return {
        "strength": strength,
        "strength's odds": np.log((strength + 0.003) / (1.003 - np.minimum(strength, 1))),
        "ahead of rivals": strength - (~agrees * strength).max(axis=1),
        "ahead of its kind": strength - ((alike & ~agrees) * strength).max(axis=1),
        "another kind agrees": ((agrees & ~alike) * strength).max(axis=1),
        "best lookup": (looked_up * strength).max(),
        "best worked out": ((~looked_up & ~in_words) * strength).max(),
        "best quotation": (in_words * strength).max(),
    }
