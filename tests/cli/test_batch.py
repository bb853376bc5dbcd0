import json

import pytest

ROWS = [
    {"id": "a", "question": "What were copper exports in FY24?", "doc": "sample-report.pdf"},
    {"id": 2, "question": "What was the unemployment rate in FY23?"},
]
ANSWERS = ["USD 2,455 million", "6.4%"]


@pytest.fixture
def batch(cli, tmp_path, sample_library):
    out = tmp_path / "answers.jsonl"

    def run(rows, *options):
        questions = tmp_path / "questions.jsonl"
        questions.write_text("\r\n\r\n".join(map(json.dumps, rows)), "utf-8-sig")
        return cli("batch", questions, "--out", out, "--library", sample_library, *options)

    run.out, run.answers = out, lambda: [json.loads(line) for line in out.read_text().splitlines()]
    return run


def test_each_row_is_answered_in_order_and_a_bad_row_costs_only_itself(batch, sample):
    bad = [
        {"id": "gone", "question": "What?", "doc": "gone.pdf"},
        {"id": "blank", "question": "", "doc": sample.name},
    ]
    done = batch([ROWS[0], *bad], "--docs", sample.parent)
    first, gone, blank = batch.answers()
    assert (done.code, first["id"], first["short_answer"]) == (2, "a", ANSWERS[0])
    assert set(gone) == set(blank) == {"id", "error"}
    assert "gone.pdf" in gone["error"]


def test_an_interrupted_run_resumes_without_redoing_what_was_written(batch):
    batch(ROWS)
    first, second = batch.out.read_text().splitlines()
    batch.out.write_text(json.dumps(json.loads(first) | {"kept": True}) + "\n" + second[:40])
    assert batch(ROWS).code == 0
    assert [(row["short_answer"], "kept" in row) for row in batch.answers()] == [
        (ANSWERS[0], True),
        (ANSWERS[1], False),
    ]


def test_a_changed_question_or_setting_is_answered_afresh(batch):
    batch(ROWS[:1])
    batch([ROWS[1] | {"id": "a"}])
    assert [row["short_answer"] for row in batch.answers()] == ANSWERS[1:]
    batch([ROWS[1] | {"id": "a"}], "--set", "aea=false")
    assert [row["settings"] for row in batch.answers()] == [{"aea": False}]


@pytest.mark.parametrize("held", ["My notes", json.dumps(ROWS[0])])
def test_a_file_that_is_not_answers_is_never_overwritten(batch, held):
    batch.out.write_text(held)
    assert "something other than answers" in batch(ROWS).err
    assert batch.out.read_text() == held


@pytest.mark.parametrize(
    ("rows", "cause"), [([ROWS[0]] * 2, "repeats the id"), ([{"id": 1}], "is not a question")]
)
def test_a_bad_line_is_named_before_any_work(batch, rows, cause):
    assert cause in batch(rows).err
    assert not batch.out.exists()
