"""What is asked of a report for each sentence, and how the answers to several wordings are weighed."""

from decimal import Decimal

import pytest

from clairfin.drafts.checks import checks_of
from clairfin.drafts.sentences import Context, Sentence
from clairfin.drafts.verdicts import open_questions, verdict_on
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import Unit
from clairfin.library import Library
from clairfin.nodes.lookalikes import lookalikes
from clairfin.settings import load_settings
from clairfin.state.answer import Source
from clairfin.state.evidence import Citation
from clairfin.state.verification import Measure, Reading, Statement


def statement_of(text):
    return Statement(text=text, checks=checks_of(Sentence(text, Context())))


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("4M's margin was 5% in 2024.", "What was 4M's margin in 2024, in percent?"),
        ("Ferries will swallow $5 million in 2027.", "How much is projected Ferries in 2027, in $?"),
        ("The Higher Courts grant is $5 million in 2027.", "How much is Higher Courts grant in 2027, in $?"),
        ("Rice cost 5% more in May 2024.", "What was year-on-year Rice inflation in May 2024, in percent?"),
        ("Output grew at a 5 percent pace in 2024.", "By what percentage did Output change in 2024?"),
        ("Rents rose 40% over 2014–24.", "By what percentage did Rents change from 2014 to 2024?"),
        (
            "We wrote off $5 million of goodwill in 2024.",
            "How much was impairment of goodwill in 2024, in $?",
        ),
        ("Lenders disbursed $5 million of farm loans in 2024.", "How much was farm loans in 2024, in $?"),
        (
            "The 2026-27 budget cuts pensions relative to the revised 2025-26 estimate.",
            "Does pensions rise or fall from revised 2025-26 to 2026-27?",
        ),
    ],
)
def test_the_question_for_a_sentence(text, question):
    (check,) = statement_of(text).checks
    assert question in check.questions[0]


def reading(millions, confidence):
    value = Decimal(millions)
    quantity = Quantity(value, Unit("million", "USD"))
    cited = Citation(id="d/p0/figure/0", source="report.md", document="d", modality="text", quote=str(value))
    measure = Measure(quantity=quantity, low=value, high=value)
    return Reading(measures=[measure], found=str(value), confidence=confidence, citations=[cited])


@pytest.mark.parametrize(
    ("own_name", "plainer_name", "status"),
    [
        (Reading(), reading(52, 0.9), "supported"),
        (reading(80, 0.8), reading(52, 0.9), "supported"),
        (reading(80, 0.95), reading(52, 0.6), "not_found"),
        (reading(80, 0.9), Reading(), "contradicted"),
        (reading(80, 0.6), Reading(), "not_found"),
        (reading(52_000, 0.6), Reading(), "contradicted"),
    ],
)
def test_a_figure_is_asked_for_in_every_way_and_the_surer_answer_counts(own_name, plainer_name, status):
    statement = statement_of("Ferry outlays were USD 52 million in 2024.")
    first, second = statement.checks[0].questions[0]
    assert open_questions([statement], {first: own_name}) == [second]
    assert verdict_on(statement, {first: own_name, second: plainer_name}, lambda *_: []).status == status


@pytest.mark.parametrize(
    ("text", "confidence", "status"),
    [
        ("The fuel import bill was USD 2,180 million in FY25.", 0.8, "not_found"),
        ("The fuel import bill was USD 2,180 million in FY25.", 0.98, "contradicted"),
        ("Copper exports were USD 2,918 million in FY25.", 0.8, "not_found"),
        ("Copper exports were USD 2,918 million in FY24.", 0.8, "contradicted"),
        ("Gold holdings were USD 2,918 million in FY25.", 0.8, "contradicted"),
    ],
)
def test_a_doubtful_answer_yields_to_the_figure_in_like_words(sample_library, text, confidence, status):
    library, statement = Library(load_settings(library=sample_library)), statement_of(text)
    mistaken = reading(80, confidence).but(sources=[Source.model_construct(id=library.entries()[0].id)])
    readings = {statement.checks[0].questions[0][0]: mistaken}
    assert verdict_on(statement, readings, lambda *given: lookalikes(library, *given)).status == status
