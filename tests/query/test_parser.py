import pytest

from clairfin.finance.formulas import load_formulas
from clairfin.finance.relative import Present
from clairfin.query.marks import Marks
from clairfin.query.model import MEASURES, OPERATIONS, spelled
from clairfin.query.parser import parse
from clairfin.query.request import read_request


def parts(question):
    return parse(read_request(question), Marks(lambda _: [], Present()), load_formulas())


def written(operand):
    when = operand.when
    period = f" @{when.period.label}" if when.period else ""
    spread = f" by {operand.spread}" if operand.spread else ""
    return f"<{operand.words}{period}{' a year before' * when.back}{spread}>"


def readings(question):
    return [
        "; ".join(spelled(each, written) for each in query.results) for query in parts(question)[0].queries
    ]


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("R&D exp 9M 2022", "<R&D exp @9M 2022>"),
        ("nim q2 vs q1", "<nim @q2> - <nim @q1>"),
        ("berth fees YE22", "<berth fees @YE22>"),
        ("tolls q2 25 vs q2 24", "<tolls @q2 25> - <tolls @q2 24>"),
        ("freight Dec 25", "<freight @December 2025>"),
        ("Return the zorblat count for 2023.", "<zorblat count @2023>"),
        ("I am writing a note. What were driver costs in 2023?", "<driver costs @2023>"),
        ("How much were the notes due 2027?", "<notes due 2027>"),
        ("What were tolls in the prior year?", "<tolls a year before>"),
        ("By what percentage did tolls grow in 2023?", "growth(<tolls @2022>, <tolls @2023>)"),
        ("What share of fares came from Norway in 2023?", "percent(<Norway @2023> / <fares @2023>)"),
        ("average tolls 2021 to 2023", "average(<tolls @2021>, <tolls @2022>, <tolls @2023>)"),
        ("What was revenue by segment?", "<revenue by members>"),
        ("Were tolls above $5 million in 2023?", "<tolls @2023> > million(5); <tolls @2023>"),
        ("What was cover (fares / tolls) in 2023?", "<fares @2023> / <tolls @2023>"),
        (
            "For Information Services, what were tolls in 2023?",
            "<Information Services what were tolls @2023>",
        ),
        ("Using the balance sheet, what was goodwill in 2023?", "<goodwill @2023>"),
    ],
)
def test_the_meant_reading_is_among_those_given(question, reading):
    assert reading in readings(question)


def test_a_cause_is_only_ever_quoted():
    assert {query.form for query in parts("Why did tolls rise 5% in 2023?")[0].queries} == {"words"}


def test_a_judgement_has_no_reading():
    assert parts("Is the ferry business healthy?")[0].queries == ()


def test_units_and_rounding_are_taken_out_of_the_words():
    [part] = parts("What were tolls in 2023, in billions? Round to one decimal place.")
    assert (part.scale, part.decimals, part.queries[0].operands()[0].words) == ("billion", 1, "tolls")


def test_a_later_part_takes_its_subject_and_period_from_the_one_before():
    operand = parts("What were tolls in 2023, and why did they rise?")[1].queries[0].operands()[0]
    assert "tolls" in operand.words
    assert operand.when.period.year == 2023


def test_the_ranker_has_a_name_for_every_kind_of_reading():
    questions = (
        "total of tolls and fares 2021 to 2023",
        "Which port grew fastest?",
        "tolls less fares, change",
    )
    queries = [query for question in questions for query in parts(question)[0].queries]
    assert {query.operation for query in queries} <= set(OPERATIONS)
    assert {query.measure for query in queries} <= set(MEASURES)


@pytest.mark.parametrize(
    "question", ["?", "\ue000 \uf000", "( / )", "of and to", "2023", "highest", "%", "a" * 500]
)
def test_odd_input_is_parsed_without_a_fault(question):
    assert [part.text for part in parts(question)]
