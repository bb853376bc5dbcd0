"""Finds the stage at which each cross-validated miss was lost, to show where work would gain most."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from clairfin.evaluation.scoring import is_right
from clairfin.finance.quantities import format_quantity
from clairfin.query.model import Operand
from clairfin.ranking.ranker import Ranker
from clairfin.reasoners.local.proposals import weighed, worked_out
from training.contests import Job, fold_weights, loaded, student_of
from training.data import Question, Report
from training.examples import is_one_figure, lookups_in, printed_as, queries_in, right_facts, right_sentences

STAGES = ("reading", "context", "parsing", "candidates", "ranking", "withholding", "unknown")
"""The last is for a calculation whose operands are not labelled."""


def misses_in(job: Job, report: Report) -> list[tuple[Question, str]]:
    missed = loaded(job, "missed")
    return [(each, _stage(job, report, each)) for each in report.questions if each.id in missed]


def _stage(job: Job, report: Report, question: Question) -> str:
    student, shelf = student_of(job, report.fold), report.shelf()
    rankers, parsed = student.rankers(shelf), student.parts(question.question, shelf)[0]
    proposals, _ = worked_out(question.question, parsed, rankers, shelf, student.standard)
    right = [
        is_right(question, each.reading.answer)
        for each in weighed(parsed, proposals, fold_weights(job, report.fold))
    ]
    if any(right):
        return "withholding" if right[0] else "ranking"
    ranker, facts = rankers.each[0], rankers.each[0].loaded.facts
    if is_one_figure(question):
        ids = right_facts(question, facts)
        printed = (facts.by_id[id].quantity for id in ids)
        either_way = (replace(each, value=sign * each.value) for each in printed for sign in (1, -1))
        if ids and not any(is_right(question, format_quantity(each)) for each in either_way):
            return "context"  # Its digits were read, in another scale.
        return _of_a_figure(ids, lookups_in(parsed.queries), ranker)
    if question.operands:
        own = [each for query in parsed.queries if query.form != "words" for each in query.operands()]
        stages = set[str]()
        for operand in question.operands:
            ids = printed_as(operand.printed, question.pages, facts)
            stage = _of_a_figure(ids, own, ranker)
            alone = lookups_in(queries_in(operand.asks, shelf))
            is_found_alone = stage == "candidates" and _of_a_figure(ids, alone, ranker) != stage
            stages.add("parsing" if is_found_alone else stage)
        # Parsing is what is left, once every operand is first among its candidates.
        return min(stages, key=lambda stage: (stage == "parsing", STAGES.index(stage)))
    quoted = [query.operands()[0] for query in parsed.queries if query.operation == "quotation"]
    return _of_words(question, quoted, ranker)


def _of_a_figure(ids: Collection[str], operands: Sequence[Operand], ranker: Ranker) -> str:
    if not ids:
        return "reading"
    stages = [stage for operand in operands for stage in _for_operand(ids, operand, ranker)]
    order = ("parsing", "ranking", "context", "candidates")
    return min(stages, key=order.index, default="parsing")


def _for_operand(ids: Collection[str], operand: Operand, ranker: Ranker) -> Iterator[str]:
    if any(each.fact.id in ids for each in ranker.candidates(operand)[:1]):
        yield "parsing"  # It was found, and nothing right was made of it.
    field, catalogue = ranker.field(operand), ranker.catalogue
    for line, fact, ruled_out in zip(field.lines, field.facts, field.table.column("ruled out"), strict=True):
        if catalogue.facts[fact].id in ids and not ruled_out:
            yield "ranking"
        elif any(each.id in ids for each in catalogue.lines[line].facts):
            yield "ranking" if operand.spread or operand.when.back or operand.when.step else "context"
    yield "candidates"


def _of_words(question: Question, quoted: Sequence[Operand], ranker: Ranker) -> str:
    sentences = right_sentences(question, ranker.prose.sentences, ranker.loaded.facts)
    if sentences is None:
        return "unknown"
    if not sentences or not quoted:
        return "parsing" if sentences else "reading"
    found = (at for each in quoted for why in (False, True) for at in ranker.sentence_field(each, why)[0])
    return "ranking" if any(ranker.prose.sentences[at].text in sentences for at in found) else "candidates"
