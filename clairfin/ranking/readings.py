"""The features by which the worked-out readings of one question are weighed against each other."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from clairfin.finance.quantities import Quantity, in_units
from clairfin.finance.terms import terms
from clairfin.query import cues
from clairfin.query.model import MEASURES, OPERATIONS, Form, Kind, Operand, Query
from clairfin.query.parser import Parsed
from clairfin.ranking.binding import Binding
from clairfin.ranking.catalogue import unit_kind
from clairfin.ranking.quotations import CUTS, Quotation
from clairfin.ranking.ranker import PASSED_ON, Candidate
from clairfin.ranking.trees import Table

ABSENT = -9.0
_OF_SETS = ("axis", "members are of the category", "category is printed", "members are asked")
_OF_SENTENCES = (
    *("own covers", "own nearly covers", "own lacks most", "with before covers", "all lacks", "all lacks most", "all is far from"),
    *("all lacks a name", "absent from document", "gives a cause", "next gives a cause", "next carries on", "defines", "has a figure"),
    *("own period", "passage's period", "period asked", "first way", "any way", "length", "sentences in document", "own is near"),
    *("effect covers", "rough, behind best", "words", "own has pairs", "introduces"),
)
_COSTS = cues.cue(r"costs?|expenses?|spen[dt]\w*|pa(?:id|y\w*)|purchases?|capex|dividends?|buybacks?|charges?|liabilit\w+|tax")
_CUES = {
    name: cue if isinstance(cue, re.Pattern) else cues.cue(cue)
    for name, cue in {
        **{"change": cues.CHANGES, "rise": cues.RISES, "fall": cues.FALLS, "grow": cues.GROWS, "percent": cues.PERCENT},
        **{"points": cues.POINTS, "money": cues.MONEY, "average": cues.AVERAGES, "add": cues.ADDS, "cause": cues.CAUSES},
        **{"superlative": cues.SUPERLATIVES, "compare": cues.COMPARES, "how much": "how (?:much|large|big|high)", "how many": "how many"},
        **{"by how": "by (?:how|what)", "which": "which", "who or when": "who|when|where|how (?:long|often)", "and": "and|&"},
        **{"how": f"how {cues.AUXILIARY}", "what does": "what (?:do|does|did)", "what is": "what(?: is| are|'s)", "what was": "what (?:was|were)"},
        **{"respective": "respective(?:ly)?|each", "together": "sum|combined|together|altogether|add(?:ed)? up|in total|plus"},
        **{"difference": "difference|gap|spread", "between": "between", "versus": r"vs\.?|versus|than|compared", "ratio": "ratio|times"},
        **{"share of": f"{cues.SHARES} of", "operator": r"/|less|minus|plus|divided", "loss": r"loss(?:es)?|deficit|negative", "amount": "amount|value|number|balance", "weighted": "weighted[ -]average"},
        **{"made of": r"components?|consists?|compris\w+|includ\w+|represents?|types?|items|mean|refer", "year": "years?|quarters?|periods?"},
    }.items()
}


@dataclass(frozen=True)
class Quoted:
    quotation: Quotation
    document: str
    score: float
    probability: float
    features: dict[str, float]


@dataclass(frozen=True)
class Worked:
    """A Query with its evidence, and what it comes to."""

    query: Query
    binding: Binding = field(default_factory=dict)
    quoted: Quoted | None = None
    by_size: bool = False
    """Whether figures printed as negative are taken by their size."""
    answer: str = ""
    result: Quantity | None = None

    @property
    def candidates(self) -> list[Candidate]:
        return [each for found in self.binding.values() for each in found]

    def is_negative(self, operand: Operand) -> bool:
        """Whether it is printed as negative at every time that the Query wants it for."""
        alike = (found for other, found in self.binding.items() if other.subject == operand.subject)
        return all(each.fact.value < 0 for found in alike for each in found)

    @property
    def strength(self) -> float:
        """How likely its evidence is to be what its operands ask for."""
        if self.quoted:
            return self.quoted.probability
        return min(each.probability for each in self.candidates)

    @property
    def outcome(self) -> object:
        """The same for readings that give one answer, however it is rounded or cut."""
        if self.quoted and self.query.operation == "quotation":
            first = self.quoted.quotation.spans[0]
            return self.quoted.document, first.passage.id, self.quoted.score
        if self.query.form == "figure":
            return f"{in_units(self.result):.3g}" if self.result and ";" not in self.answer else self.answer
        return self.answer.partition(",")[0] if self.query.form in ("direction", "verdict", "words") else self.answer


def reading_table(parsed: Parsed, readings: Sequence[Worked]) -> Table:
    asked = {f"says {name}": float(bool(cue.search(parsed.text))) for name, cue in _CUES.items()}
    asked |= {"kind asked": get_args(Kind).index(parsed.kind), "question's words": len(parsed.text.split())}
    asked |= {f"could be {name}": float(any(q.operation == name for q in parsed.queries)) for name in ("each period", "each item", "difference", "extreme member")}
    asked["could be a share"] = any(query.measure in ("share", "ratio") for query in parsed.queries)
    rows = [_of_query(each) | _of_evidence(each) | _of_quotation(each, parsed) | _of_result(each) | asked for each in readings]
    columns: dict[str, object] = {name: [row[name] for row in rows] for name in rows[0]}
    return Table.of(columns | _among_rivals(readings), len(rows))


def _of_query(reading: Worked) -> dict[str, float]:
    query, operands = reading.query, reading.query.operands()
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
        "fewest words": min(len(terms(operand.words)) for operand in operands),
        "change left in words": any(cues.CHANGES.search(operand.words) for operand in operands),
        "sum left in words": any(cues.AVERAGES.search(operand.words) or " and " in operand.words for operand in operands),
        "by size": reading.by_size,
        "costs in words": any(_COSTS.search(operand.words) for operand in operands),
    }


def _of_evidence(reading: Worked) -> dict[str, float]:
    found = reading.candidates
    if not found:
        return dict.fromkeys(_evidence_names(), ABSENT)
    weakest, lines, facts = min(found, key=lambda each: each.score), [e.line for e in found], [e.fact for e in found]
    several = len(found) > 1
    return dict(
        zip(
            _evidence_names(),
            (
                weakest.score,
                sum(each.score for each in found) / len(found),
                max(each.probability for each in found),
                len(found),
                *(len(set(values)) if several else 0 for values in _facets(found)),
                sum(fact.value < 0 for fact in facts) / len(facts),
                any(line.total for line in lines),
                lines[-1].total + (lines[0].block == lines[-1].position) if several else 0,
                *(weakest.features[name] for name in PASSED_ON),
                *(weakest.features.get(name, ABSENT) for name in _OF_SETS),
            ),
            strict=True,
        )
    )


def _evidence_names() -> tuple[str, ...]:
    facets = ("exhibits", "rows", "columns", "periods", "lengths", "scales", "units", "modalities")
    own = ("least score", "mean score", "best probability", "figures", *facets, "negative", "has a total", "part and whole")
    return (*own, *(f"weakest {name}" for name in PASSED_ON), *_OF_SETS)


def _facets(found: list[Candidate]) -> list[list[object]]:
    return [
        [each.line.item for each in found],
        [(each.line.above, each.line.own) for each in found],
        [each.line.across for each in found],
        [each.fact.period for each in found],
        [each.fact.period and each.fact.period.months for each in found],
        [each.fact.unit.scale for each in found],
        [unit_kind(each.fact.unit) for each in found],
        [each.modality for each in found],
    ]


def _of_quotation(reading: Worked, parsed: Parsed) -> dict[str, float]:
    quoted = reading.quoted
    told = {f"sentence's {name}": quoted.features[name] if quoted else ABSENT for name in _OF_SENTENCES}
    text = quoted.quotation.text if quoted else ""
    stems, asked = terms(text), set(terms(parsed.text))
    return told | {
        "sentence's score": quoted.score if quoted else ABSENT,
        **{f"cut {cut}": bool(quoted and quoted.quotation.cut == cut) for cut in CUTS},
        "quoted words": len(text.split()),
        "share of sentence": len(text.split()) / quoted.features["length"] if quoted else ABSENT,
        "new words": sum(stem not in asked for stem in stems),
        "echo": sum(stem in asked for stem in stems) / max(len(stems), 1),
        "quotes a figure": bool(re.search(r"[$€£%]|\d[.,]\d", text)),
    }


def _of_result(reading: Worked) -> dict[str, float]:
    result = reading.result
    return {
        "result's unit": unit_kind(result.unit) if result else ABSENT,
        "result's sign": float(result.value.compare(0)) if result else ABSENT,
        "result's size": math.log10(abs(float(in_units(result))) + 1e-6) if result else ABSENT,
        "result's digits": math.log10(abs(float(result.value)) + 1e-6) if result else ABSENT,
    }


def _among_rivals(readings: Sequence[Worked]) -> dict[str, object]:
    def same(keys: Sequence[object]) -> np.ndarray:
        return np.array([[one == other for other in keys] for one in keys])

    strength = np.array([each.strength for each in readings], np.float32)
    agrees = same([each.outcome for each in readings])
    alike = same([(each.query.operation, each.query.measure) for each in readings])
    looked_up = np.array([each.query.operation == "lookup" and each.query.measure == "printed" for each in readings])
    in_words = np.array([each.quoted is not None for each in readings])
    return {
        "strength": strength,
        "ahead of rivals": strength - (~agrees * strength).max(axis=1),
        "ahead of its kind": strength - ((alike & ~agrees) * strength).max(axis=1),
        "another kind agrees": ((agrees & ~alike) * strength).max(axis=1),
        "best lookup": (looked_up * strength).max(),
        "best worked out": ((~looked_up & ~in_words) * strength).max(),
        "best quotation": (in_words * strength).max(),
    }
