"""Whether each single figure that a labelled question asks for is read, with its scale and its period.

uv run python -m benchmarks.context DATA [--sets wide] [--only NAME ...] [--misses]

DATA is the training data's folder. A period is checked only where the question names one.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from clairfin.audit.period_check import asked_periods
from clairfin.documents.model import Document
from clairfin.documents.reading import ReadOptions, read_document
from clairfin.facts.dating import is_for
from clairfin.facts.making import facts_of
from clairfin.facts.model import Fact, Facts
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.quantities import in_units
from clairfin.finance.units import SCALE_FACTORS
from training.data import Question, Report, load_reports
from training.examples import right_facts

PERIOD_OUTCOMES = ("right period", "likeliest period", "implied period", "no period", "wrong period")
"""Best first. A figure with no year of its own has a likeliest period, and may have other implied ones."""


def period_outcome(fact: Fact, asked: Period, calendar: FiscalCalendar) -> str:
    rate = fact.unit.scale == "percent"
    fits = is_for(asked, fact.period, fact.implied, calendar, rate)
    if fact.period and fact.period.year:
        return "right period" if fits else "wrong period"
    if is_for(asked, fact.period, fact.implied[:1], calendar, rate):
        return "likeliest period"
    return "implied period" if fits else "no period"


def outcomes(question: Question, document: Document, facts: Facts) -> list[str]:
    found = [facts.by_id[id] for id in right_facts(question, facts)]
    gold = question.figures[0]
    size, slack = (abs(each) * SCALE_FACTORS[gold.scale] for each in (gold.value, gold.tolerance))
    if not found:
        return ["absent"]
    scaled = [fact for fact in found if abs(abs(in_units(fact.quantity)) - size) <= slack]
    reading, asked = "read" if scaled else "wrong scale", asked_periods(question.question)
    if len(asked) != 1:
        return [reading]
    dated = (period_outcome(fact, asked[0], document.profile.calendar) for fact in scaled or found)
    return [reading, min(dated, key=PERIOD_OUTCOMES.index)]


def score(
    report: Report, document: Document, own: bool, counts: dict[str, Counter[str]], misses: bool
) -> None:
    facts = facts_of(document)
    for question in report.questions:
        if question.query_type == "fact" and len(question.figures) == 1 and (own or question.source != "own"):
            found = outcomes(question, document, facts)
            for group in ("all", question.format):
                counts[group].update(found)
            if misses and (faults := [each for each in found if each not in ("read", *PERIOD_OUTCOMES[:2])]):
                where = f"{report.path.name} {list(question.pages)} {question.format}"
                print(f"{', '.join(faults)} | {where} | {question.question} | {question.answer}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.context", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["corpus", "wide", "reports"])
    parser.add_argument("--only", nargs="+", default=[""], help="files whose names have one of these")
    parser.add_argument(
        "--own", action=argparse.BooleanOptionalAction, default=True, help="our questions too"
    )
    parser.add_argument("--ocr", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    counts = defaultdict[str, Counter[str]](Counter)
    for report in load_reports(arguments.data, Path()):
        if report.path.parts[-3] in arguments.sets and any(
            each in report.path.name for each in arguments.only
        ):
            document = read_document(report.path, options=ReadOptions(ocr=arguments.ocr))
            score(report, document, arguments.own, counts, arguments.misses)
    print(json.dumps({group: dict(sorted(found.items())) for group, found in counts.items()}, indent=1))


if __name__ == "__main__":
    main()
