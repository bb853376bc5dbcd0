"""Turns labelled questions into operands whose right Facts or sentences are known."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from clairfin.evaluation.scoring import is_right
from clairfin.facts.model import Fact, Facts
from clairfin.finance.formulas import load_formulas
from clairfin.finance.quantities import in_units
from clairfin.finance.terms import words
from clairfin.finance.units import SCALE_FACTORS
from clairfin.library.mentions import issuer_spans, present_of
from clairfin.library.shelf import Shelf
from clairfin.query import cues
from clairfin.query.marks import Marks
from clairfin.query.model import Operand, Query
from clairfin.query.parser import parse
from clairfin.query.request import read_request
from clairfin.ranking.quotable import Sentence, sentences_of
from clairfin.ranking.stems import stems_of
from training.data import Question, Report
from training.generated import NARROWINGS, UNTRAINED, generated_questions

TELLING_DIGITS = 4
"""A printed figure with this many digits is the right one on whatever page it stands."""
SHARE_OF_A_SPAN = 0.7
NARROWED_SHARE = 0.16


@dataclass(frozen=True)
class Example:
    report: str
    publisher: str
    fold: int
    question: Question
    operand: Operand
    right: frozenset[str]
    """Fact ids, or sentences. Empty if the document does not have it, or it was not read."""
    kind: str = "figure"
    """figure, variant (another wording of one), operand (of a calculation) or sentence."""

    @property
    def why(self) -> bool:
        return bool(cues.CAUSES.search(self.question.question))


def examples_of(report: Report) -> list[Example]:
    shelf = report.shelf()
    loaded = shelf.library.load(shelf.entries[0].id)
    made = partial(Example, report.path.name, report.publisher, report.fold)
    found, sentences = list[Example](), sentences_of(loaded.document)
    for question in (
        *report.questions,
        *generated_questions(report.path, loaded.facts),
        *narrowed_questions(report, loaded.facts),
    ):
        queries = queries_in(question.question, shelf)
        lookups = lookups_in(queries)
        if is_one_figure(question) or (question.abstain and _only_looks_up(queries)):
            right = right_facts(question, loaded.facts)
            found += [
                made(question, each, right, "variant" if at else "figure") for at, each in enumerate(lookups)
            ]
            # A calculation may ask for what is not there too.
            if question.abstain and question.source != "generated":
                found += [
                    made(question, replace(each, kind="level"), right, "operand") for each in lookups[:1]
                ]
        for operand in question.operands:
            right = printed_as(operand.printed, question.pages, loaded.facts)
            found += [
                made(question, replace(each, kind="level"), right, "operand")
                for each in lookups_in(queries_in(operand.asks, shelf))[:1]
            ]
        quoted = [query.operands()[0] for query in queries if query.operation == "quotation"]
        if (right := right_sentences(question, sentences, loaded.facts)) is not None:
            found += [made(question, each, right, "sentence") for each in quoted[:2]]
    return found


def narrowed_questions(report: Report, facts: Facts) -> list[Question]:
    """Answerable questions made into near misses, by a word that narrows what they ask for."""
    chance, found = random.Random(report.path.name), []
    printed = set(words(" ".join(f"{line.own} {line.across} {line.sentence}" for line in facts.lines)))
    absent = [word for word in NARROWINGS if word.lower() not in printed]
    for question in (
        each for each in report.questions if each.style == "plain" and chance.random() < NARROWED_SHARE
    ):
        ids = right_facts(question, facts) if is_one_figure(question) else ()
        labels = [line.own for line in facts.lines if any(fact.id in ids for fact in line.facts)]
        in_words = question.query_type in ("cause", "description") or question.spans
        named = set(words(" ".join(labels))) if labels else printed if in_words else set()
        nouns = (each for each in re.finditer(r"\b[a-z]{4,}\b", question.question) if each[0] in named)
        if absent and (
            noun := next(
                (
                    each
                    for each in nouns
                    if set(stems_of(each[0])) - UNTRAINED.idle and not cues.CHANGES.match(each[0])
                ),
                None,
            )
        ):
            before, after = question.question[: noun.start()], question.question[noun.start() :]
            text = f"{before}{chance.choice(absent)} {after}"
            found.append(
                Question(id=text, question=text, source="generated", query_type="unanswerable", abstain=True)
            )
    return found


def queries_in(question: str, shelf: Shelf) -> tuple[Query, ...]:
    marks = Marks(partial(issuer_spans, entries=shelf.entries), present_of(shelf.entries))
    return parse(read_request(question), marks, load_formulas())[0].queries


def lookups_in(queries: tuple[Query, ...]) -> list[Operand]:
    plain = (q for q in queries if q.measure == "printed" and q.operation in ("lookup", "period in name"))
    return [query.operands()[0] for query in plain][:3]


def _only_looks_up(queries: tuple[Query, ...]) -> bool:
    return not any(
        query.operation in ("change", "growth", "each period") or query.measure == "share"
        for query in queries
    )


def is_one_figure(question: Question) -> bool:
    return len(question.figures) == 1 and question.query_type in ("fact", "span")


def right_facts(question: Question, facts: Facts) -> frozenset[str]:
    if not question.figures:
        return frozenset()
    gold = question.figures[0]
    size, slack = (abs(each) * SCALE_FACTORS[gold.scale] for each in (gold.value, gold.tolerance))

    def is_it(fact: Fact) -> bool:
        if fact.error and question.format != "chart":
            return False  # A long line on a chart passes through most values.
        close = abs(abs(in_units(fact.quantity)) - size) <= slack
        return close or abs(abs(fact.value) - abs(gold.value)) <= gold.tolerance * (fact.error > 0)

    by_value = _where(is_it, question.pages, facts)
    return by_value | printed_as(question.printed, question.pages, facts)


def printed_as(printed: str, pages: list[int], facts: Facts) -> frozenset[str]:
    digits = re.fullmatch(r"\D*(\d*\.?\d+)\D*", printed.replace(",", ""))
    value = Decimal(digits[1]) if digits else None
    return _where(lambda fact: abs(fact.value) == value, pages, facts)


def _where(is_it, pages: list[int], facts: Facts) -> frozenset[str]:
    return frozenset(
        fact.id
        for line in facts.lines
        for fact in line.facts
        if is_it(fact)
        if not pages
        or facts.exhibits[line.item].page in (None, *pages)
        or (len(fact.value.normalize().as_tuple().digits) >= TELLING_DIGITS and not fact.error)
    )


def right_sentences(question: Question, sentences: list[Sentence], facts: Facts) -> frozenset[str] | None:
    """None for a question that teaches nothing about sentences."""
    if question.abstain:
        return frozenset()
    if is_one_figure(question) and question.format == "text":
        ids = right_facts(question, facts)
        return (
            frozenset(line.sentence for line in facts.lines if line.sentence and line.facts[0].id in ids)
            or None
        )
    if not (
        question.evidence
        or (question.spans and question.format == "text")
        or (question.terms and question.query_type in ("cause", "description"))
    ):
        return None
    return frozenset(
        sentence for sentence in _on_pages(sentences, question.pages) if _answers(question, sentence)
    )


def _on_pages(sentences: list[Sentence], pages: list[int]) -> Iterator[str]:
    for sentence in sentences:
        passage = sentence.passage
        runs_on = passage.overleaf and (passage.place.page or 0) + 1 in pages
        if not pages or runs_on or passage.place.page in (None, *pages):
            yield sentence.text


def _answers(question: Question, sentence: str) -> bool:
    if question.spans:
        said, wanted = set(words(sentence)), [words(span) for span in question.spans]
        return any(sum(word in said for word in span) >= SHARE_OF_A_SPAN * len(span) for span in wanted)
    evidence, own = " ".join(words(question.evidence)), " ".join(words(sentence))
    # The words given may run over several cells of a row, or items of a list.
    has_a_term = any(term.lower() in sentence.lower() for group in question.terms for term in group)
    if evidence and (evidence in own or (own in evidence and has_a_term)):
        return True
    return (
        bool(question.terms)
        and (bool(question.pages) or not question.evidence or len(question.terms) > 1)
        and is_right(question, sentence)
    )
