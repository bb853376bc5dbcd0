import json
from unittest.mock import AsyncMock

import pytest

from clairfin.api.basis import settings_key
from clairfin.api.batch_files import Row, read_rows
from clairfin.errors import InputError, ModelCallError
from clairfin.settings import load_settings

ROWS = [
    {"id": "a", "question": "What were copper exports in FY24?", "doc": "sample-report.pdf"},
    {"id": 2, "question": "What was the unemployment rate in FY23?"},
]
ANSWERS = ["USD 2,455 million", "6.4%"]
FORMULA = """[[formula]]
names = ["cushion"]
definitions = ["revenue {} costs"]
"""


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


@pytest.mark.parametrize("held", ["My notes", json.dumps(ROWS[0]), json.dumps(ROWS[0] | {"answer": "2,455"})])
def test_a_file_that_is_not_answers_is_never_overwritten(batch, held):
    batch.out.write_text(held)
    assert "something other than answers" in batch(ROWS).err
    assert batch.out.read_text() == held


@pytest.mark.parametrize(
    ("rows", "cause"), [([ROWS[0]] * 2, "repeats the id"), ([{"id": 1}], "has no question")]
)
def test_a_bad_line_is_named_before_any_work(batch, rows, cause):
    assert cause in batch(rows).err
    assert not batch.out.exists()


@pytest.mark.parametrize("out", [".", "answers.xlsx"])
def test_answers_go_neither_to_a_folder_nor_to_a_spreadsheet(batch, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert batch(ROWS, "--out", out).code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["questions.jsonl"]


def test_a_question_with_no_doc_is_asked_again_when_another_report_fits_it(batch, cli, tmp_path):
    library, report = ["--library", tmp_path / "own"], tmp_path / "accounts.csv"
    for revenue in (455, 460):
        report.write_text(f"In USD million\nItem,2023,2024\nRevenue,410,{revenue}\nCosts,300,320\n")
        cli("ingest", report, *library)
        batch([{"question": "What was revenue in 2024?"}], *library)
        assert [row["short_answer"] for row in batch.answers()] == [f"USD {revenue} million"]


@pytest.mark.parametrize(
    "change", [{"model": "large"}, {"fast_model": "small"}, {"openai_base_url": "http://other"}]
)
def test_another_models_answer_is_not_kept(change):
    usual = load_settings(model="usual")
    assert settings_key(usual) != settings_key(usual.model_copy(update=change))
    assert settings_key(usual) == settings_key(usual.model_copy(update={"timeout": 1}))


@pytest.fixture
def accounts(tmp_path):
    """Options for a folder of one report, with a library of its own."""
    (docs := tmp_path / "docs").mkdir()
    (docs / "acme.csv").write_text("In USD million\nItem,2023,2024\nRevenue,410,500\nCosts,300,320\n")
    return ["--docs", docs, "--library", tmp_path / "own"]


def test_a_changed_formula_is_answered_afresh(batch, accounts, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_VOCABULARY", str(tmp_path))
    for sign, expected in (("-", "USD 180 million"), ("+", "USD 820 million")):
        (tmp_path / "formulas.toml").write_text(FORMULA.format(sign))
        batch([{"question": "What was the cushion in 2024?", "doc": "acme.csv"}], *accounts)
        assert [row["short_answer"] for row in batch.answers()] == [expected]


def test_a_rerun_that_finds_no_documents_keeps_the_answers(batch, accounts, tmp_path):
    rows = [{"question": "What was revenue in 2024?", "doc": "acme.csv"}]
    batch(rows, *accounts)
    before, done = batch.out.read_text(), batch(rows, "--library", tmp_path / "empty")
    assert (done.code, batch.out.read_text()) == (2, before)
    assert "keep an earlier run's answer" in done.err


def test_an_answer_that_could_not_be_redone_is_kept_and_marked(batch, monkeypatch):
    batch(ROWS[:1])
    with monkeypatch.context() as patch:
        patch.setattr(
            "clairfin.api.engine.Engine.answer", AsyncMock(side_effect=ModelCallError("Timed out."))
        )
        assert batch(ROWS[:1], "--set", "aea=false").code == 2
    assert [(row["short_answer"], row["outdated"]) for row in batch.answers()] == [(ANSWERS[0], True)]
    batch(ROWS[:1])
    assert "outdated" not in batch.answers()[0]


def test_another_files_answers_are_neither_mixed_in_nor_lost(batch, cli, tmp_path, sample_library):
    batch(ROWS[:1])
    before = batch.out.read_text()
    (other := tmp_path / "other.jsonl").write_text(json.dumps(ROWS[1]))
    command = ("batch", other, "--out", batch.out, "--library", sample_library)
    assert ("other questions" in cli(*command).err, batch.out.read_text()) == (True, before)
    cli(*command, "--force")
    assert [row["short_answer"] for row in batch.answers()] == ANSWERS[1:]
    assert (tmp_path / "answers.earlier-1.jsonl").read_text() == before


def test_an_answer_follows_its_question_when_the_file_is_edited(batch):
    numbered = [{"question": row["question"]} for row in ROWS]
    batch(numbered)
    second = batch.answers()[1]
    assert "answers.earlier-1.jsonl" in batch(numbered[1:]).err
    assert batch.answers() == [second | {"id": 1}]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("q.jsonl", '{"id": 1, "question": "Why, café?", "doc": "a.pdf"}\r\n', "utf-16"),
        ("q.json", '[\n {"Question": "Why, café?",\n  "Document": "a.pdf"}\n]', "utf-8"),
        ("q.csv", "My questions;\n;\nQuestion;File\nWhy, café?;a.pdf\n;\n", "cp1252"),
    ],
)
def test_questions_are_read_however_they_were_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text, encoding)
    assert read_rows(tmp_path / name) == [Row(id=1, question="Why, café?", doc="a.pdf")]


def test_broken_json_is_named_by_its_line(tmp_path):
    (tmp_path / "q.jsonl").write_text('{"question": "Why?"}\n\n{"question": “Why?”}\n', "utf-8")
    with pytest.raises(InputError, match="line 3, column 14"):
        read_rows(tmp_path / "q.jsonl")
