"""Runs the product's own search and features over the examples, each with the weights that left it out."""

import pickle
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from clairfin.evaluation.scoring import is_right
from clairfin.query import cues
from clairfin.query.parser import Parsed
from clairfin.ranking.quotations import Quotation, quotation_field
from clairfin.ranking.readings import Worked, reading_table
from clairfin.ranking.weights import Weights
from clairfin.reasoners.local.proposals import worked_out
from clairfin.reasoners.local.study import Student
from training.data import Question, Report
from training.examples import Example, narrowed_questions
from training.generated_sums import worked_questions
from training.habits import Sighting, sighting
from training.losses import Contest

WEIGHTS = {"generated": 0.4, "tatqa": 0.7, "charts": 0.5}
"""Of a source's questions, beside those written on whole reports."""
COPIED = ("fact", "span", "cause", "description", "unanswerable")
LEAST_REASON, SURE_REASON = 0.1, 0.5
VARIANT_WEIGHT, UNREAD_WEIGHT, FIGURE_SENTENCE_WEIGHT = 0.4, 0.4, 0.4


@dataclass(frozen=True)
class Job:
    """What a worker needs beside a report: each fold's weights, and each report's examples."""

    folder: Path

    def save(self, name: str, value: object) -> None:
        (self.folder / f"{name}.pickle").write_bytes(pickle.dumps(value))

    def load(self, name: str):
        return pickle.loads((self.folder / f"{name}.pickle").read_bytes())


@cache
def loaded(job: Job, name: str):
    return job.load(name)


@cache
def fold_weights(job: Job, fold: int) -> Weights:
    return Weights(loaded(job, "vectors"), *loaded(job, "folds")[fold])


@cache
def student_of(job: Job, fold: int) -> Student:
    return Student(None, fold_weights(job, fold))


def sightings_of(job: Job, report: Report) -> list[Sighting]:
    shelf = report.shelf()
    facts = shelf.library.load(shelf.entries[0].id).facts
    return [
        seen for each in loaded(job, "examples").get(report.path.name, ()) if (seen := sighting(each, facts))
    ]


def evidence_contests(job: Job, name: str, report: Report) -> list[tuple[Example, Contest]]:
    ranker, found = student_of(job, report.fold).rankers(report.shelf()).each[0], []
    for example in loaded(job, name).get(report.path.name, ()):
        weight = WEIGHTS.get(example.question.source, 1)
        if example.kind == "sentence" and ranker.prose.sentences:
            kept, table = ranker.sentence_field(example.operand, example.why)
            right = [ranker.prose.sentences[at].text in example.right for at in kept]
            weight *= FIGURE_SENTENCE_WEIGHT if example.question.figures or example.question.abstain else 1
        elif example.kind != "sentence" and ranker.catalogue.lines:
            field = ranker.field(example.operand)
            table, right = field.table, [ranker.catalogue.facts[at].id in example.right for at in field.facts]
            weight *= VARIANT_WEIGHT if example.kind == "variant" else 1
        else:
            continue
        weight *= 1 if any(right) or example.question.abstain else UNREAD_WEIGHT
        found.append((example, Contest(table, np.array(right), report.fold, weight)))
    return found


def quotation_contests(job: Job, report: Report) -> list[tuple[Question, Contest]]:
    """Of the questions that are answered in words, and those that seem to be and have no answer."""
    student, shelf, contests = student_of(job, report.fold), report.shelf(), []
    ranker = student.rankers(shelf).each[0]
    for question in report.questions:
        if not (question.abstain or (question.query_type in COPIED and (question.terms or question.spans))):
            continue
        parsed = student.parts(question.question, shelf)[0]
        for query in [each for each in parsed.queries if each.operation == "quotation"][-1:]:
            why = bool(cues.CAUSES.search(parsed.text))
            found, table = quotation_field(parsed.in_full, query.operands()[0], why, ranker)
            if found:
                right = np.array([not question.abstain and _holds(question, each) for each in found])
                contests.append(
                    (question, Contest(table, right, report.fold, WEIGHTS.get(question.source, 1)))
                )
    return contests


def _holds(question: Question, quotation: Quotation) -> bool:
    return is_right(question, quotation.text)


def reading_contests(job: Job, report: Report) -> list[Contest]:
    shelf, contests = report.shelf(), []
    facts = shelf.library.load(shelf.entries[0].id).facts
    for question in (
        *report.questions,
        *worked_questions(report.path, facts),
        *narrowed_questions(report, facts),
    ):
        parsed, readings = _readings(job, report, question)
        if readings:
            right = np.array([_is_right_for_a_reason(question, each) for each in readings])
            contests.append(
                Contest(reading_table(parsed, readings), right, report.fold, WEIGHTS.get(question.source, 1))
            )
    return contests


def taught_examples(job: Job, report: Report) -> list[Example]:
    """The operands of each calculation's likeliest right reading, with the Facts that made it right."""
    examples = []
    for question in (each for each in report.questions if each.query_type not in COPIED):
        right = [
            each
            for each in _readings(job, report, question, in_words=False)[1]
            if _is_right_for_a_reason(question, each)
        ]
        examples += _taught(report, question, right)
    return examples


def _readings(
    job: Job, report: Report, question: Question, in_words: bool = True
) -> tuple[Parsed, list[Worked]]:
    student, shelf = student_of(job, report.fold), report.shelf()
    parsed = student.parts(question.question, shelf)[0]
    parsed = replace(parsed, queries=tuple(q for q in parsed.queries if in_words or q.form != "words"))
    proposals, _ = worked_out(question.question, parsed, student.rankers(shelf), shelf, student.standard)
    return parsed, [each.reading for each in proposals]


def _is_right_for_a_reason(question: Question, reading: Worked) -> bool:
    """A yes or a direction is often right by chance, and a longer answer by opening with the right figure."""
    if question.abstain or not is_right(question, reading.answer):
        return False
    if question.figures:
        return reading.quoted is None and reading.answer.count(";") + 1 == len(question.figures)
    if reading.quoted and question.query_type in ("comparison", "trend"):
        return reading.query.operation != "quotation" and reading.weakest.probability > LEAST_REASON
    if reading.quoted or question.spans:
        return True
    printed = {each.printed.replace(",", "") for each in question.operands}
    used = {str(abs(each.fact.value)) for each in reading.candidates}
    return len(printed & used) >= min(2, len(printed)) > 0 or reading.weakest.probability > (
        SURE_REASON if printed else LEAST_REASON
    )


def _taught(report: Report, question: Question, right: list[Worked]) -> list[Example]:
    """A yes or a direction can be right by chance, so only a worked-out figure or a name teaches."""
    readings = [each for each in right if each.binding and each.query.form not in ("direction", "verdict")]
    best = max(readings, key=lambda each: each.weakest.probability, default=None)
    if best is None:
        return []
    if best.query.form != "figure" and not any(operand.spread for operand in best.binding):
        return []
    shelf = report.shelf()
    facts = shelf.library.load(shelf.entries[0].id).facts
    examples = []
    for operand, found in best.binding.items():
        if not (operand.when.back or operand.when.step):
            ids, values = (
                {each.fact.id for each in found},
                {abs(each.fact.value) for each in found if not operand.spread},
            )
            ids |= {id for id, fact in facts.by_id.items() if abs(fact.value) in values}
            examples.append(
                Example(
                    report.path.name,
                    report.publisher,
                    report.fold,
                    question,
                    operand,
                    frozenset(ids),
                    "operand",
                )
            )
    return [replace(each, kind="variant") for each in examples] if len(examples) > 2 else examples
