"""Invented records in the shapes of the published sets."""

import json
from decimal import Decimal

import pytest

import clairfin
from clairfin.evaluation.formats import read_questions
from clairfin.evaluation.scoring import outcome_of


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "set").write_text(text, "utf-8-sig")
        return read_questions(tmp_path / "set", tmp_path / "excerpts")

    return run


def test_financebench_pages_count_from_zero_and_only_plain_answers_get_keys(read):
    base = {"doc_name": "NORLAND_2020_10K", "question": "?", "evidence": [{"evidence_page_num": 59}]}
    answers = ["$412.00", "No. Margins fell.", "Mostly new stores."]
    figure, verdict, open_ended = read(
        "\n".join(json.dumps(base | {"financebench_id": a, "answer": a}) for a in answers)
    )
    assert (figure.doc, figure.pages) == ("NORLAND_2020_10K.pdf", [60])
    assert (figure.figures[0].value, figure.figures[0].any_scale) == (412, True)
    assert (verdict.verdict, open_ended.keyed) == ("no", False)


def test_a_tatqa_context_becomes_a_document_that_can_be_asked(read, tmp_path):
    asked = {"answer_from": "table", "answer_type": "span", "scale": "thousand"}
    context = {
        "table": {
            "uid": "../a",
            "table": [["", "2019", "2018"], ["R&D <net>", "$9", "$8"], ["Rent", "$1,200", "$900"]],
        },
        "paragraphs": [{"order": 1, "text": "Costs were as follows (in thousands):"}],
        "questions": [
            asked | {"uid": "q1", "question": "What was rent in 2019?", "answer": ["$1,200"]},
            asked | {"uid": "q2", "question": "When was rent higher?", "answer": ["2019"]},
        ],
    }
    figure, year = read(json.dumps([context], indent=1))
    assert (year.years, figure.doc) == (["2019"], str(tmp_path / "excerpts" / "___a.html"))
    answer = clairfin.ask(figure.question, figure.doc, library=tmp_path / "library")
    assert outcome_of(figure, answer) == "correct"


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_bb_finqa_is_read_from_a_sheet_however_it_was_saved(read, separator):
    rows = [
        ["ID", "Question", "Answer", "Query Type", "Presentation Format", "Source Page"],
        ["1", "What was growth?", "4.2 percent", "Factual", "Table", "12 and 13"],
        [""] * 6,
    ]
    (question,) = read("\r\n".join(map(separator.join, rows)))
    assert (question.format, question.pages, question.figures[0].value) == ("Table", [12, 13], Decimal("4.2"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": 1}', "Record 1 .* has no question"),
        ('{"id": 1, "question": "?", "figures": [{"value": 1, "scale": "mln"}]}', "figures.0.scale"),
        ('{"paragraphs": 1}', "no known format"),
        ("{", "not valid JSON"),
        ("", "holds no questions"),
    ],
)
def test_a_bad_file_is_named(read, text, message):
    with pytest.raises(clairfin.ClairfinError, match=message):
        read(text)


def test_a_sheet_of_questions_and_plain_answers_is_scored_by_code(read):
    figure, verdict = read('Question,Answer,Pages\nHow much?,"10,530 million",4\nDid it?,Yes,\n')
    assert (figure.id, figure.pages, verdict.verdict) == (1, [4], "yes")
    assert (figure.figures[0].value, figure.figures[0].scale) == (10530, "million")
