import json

import pytest
from reportlab.pdfgen.canvas import Canvas

import clairfin
from tests.support.shelving import files_in, write_report

COPPER = "What were copper exports in FY24?"
GROWTH = "By what percentage did copper exports grow from FY24 to FY25?"


def test_ask_prints_the_answer_then_each_claim_with_its_formula_and_sources(cli, sample_library):
    done = cli("ask", GROWTH, "sample-report.pdf", "--library", sample_library)
    assert (done.code, done.out.splitlines()[0]) == (0, "18.86%")
    assert "Formula: (2918 / 2455 - 1) * 100" in done.out
    assert "[1] sample-report.pdf, page 4, table: “2,455”" in done.out
    assert "Docket" not in done.out


def test_explain_adds_the_ledger_and_the_debate(cli, sample_library):
    printed = cli("ask", COPPER, "--explain", "--library", sample_library).out
    for part in (
        "table_cell “2,455” SUPPORTS the claim",
        "Opening draft:",
        "Custody, draft:",
        "Docket: table",
    ):
        assert part in printed


def test_the_command_and_the_python_call_give_the_same_answer(cli, sample, sample_library):
    printed = json.loads(cli("ask", COPPER, sample, "--json", "--library", sample_library).out)
    answer = clairfin.ask(COPPER, [sample], library=sample_library)
    assert printed == answer.to_json()
    assert answer.short_answer == answer["short_answer"] == "USD 2,455 million"


def test_an_abstention_is_no_failure(cli, sample_library):
    done = cli("ask", "What were copper exports in FY15?", "--library", sample_library)
    assert (done.code, done.out.startswith("Not established")) == (0, True)


def test_a_key_in_the_environment_does_not_choose_a_model(cli, sample_library, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-lying-about")
    answer = json.loads(cli("ask", COPPER, "--json", "--library", sample_library).out)
    assert (answer["reasoner"], answer["usage"]["model_calls"]) == ("local", 0)


def locked(path):
    canvas = Canvas(str(path), encrypt="secret")
    canvas.drawString(72, 500, "Exports rose.")
    canvas.save()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no file"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_bytes(write_report(path, "Exports rose.").read_bytes()[:500]), "damaged"),
        (locked, "password"),
    ],
)
def test_a_bad_file_gives_one_line_and_leaves_the_library_as_it_was(cli, tmp_path, make, cause):
    library, bad = tmp_path / "library", tmp_path / "bad.pdf"
    cli("ingest", write_report(tmp_path / "good.pdf", "Exports rose."), "--library", library)
    before = files_in(library)
    make(bad)
    done = cli("ask", COPPER, bad, "--library", library)
    assert (done.code, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert cause in done.err and "bad.pdf" in done.err
    assert files_in(library) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "The question is empty."),
        ([__file__, COPPER], "The question comes first"),
        (COPPER.split(), "The question comes first"),
        ([COPPER, "~$report.docx"], "There is no file ~$report.docx"),
        ([COPPER, "https://example.invalid/a.pdf"], "https://example.invalid/a.pdf is a web address."),
        ([COPPER], "The library is empty."),
        ([COPPER, "--max-risk", "3"], "The setting max_risk is not valid"),
        ([COPPER, "--set", "ark=false"], "There is no setting called ark."),
        ([COPPER, "--set", "arc"], "--set arc gives no value."),
    ],
)
def test_bad_arguments_give_one_line(cli, tmp_path, arguments, cause):
    done = cli("ask", *arguments, "--library", tmp_path)
    assert (done.code, done.err.startswith(cause), len(done.err.splitlines())) == (2, True, 1)


def test_ingest_names_a_bad_file_and_keeps_the_rest_until_they_are_removed(cli, tmp_path):
    write_report(tmp_path / "in" / "good.pdf", "Exports rose.")
    (tmp_path / "in" / "bad.pdf").write_bytes(b"")
    library = ["--library", tmp_path / "library"]
    done = cli("ingest", tmp_path / "in", *library)
    assert (done.code, "bad.pdf" in done.err) == (2, True)
    assert [entry["name"] for entry in json.loads(cli("list", "--json", *library).out)] == ["good.pdf"]
    assert cli("remove", "good.pdf", "other.pdf", *library).code == 2
    assert cli("remove", "good.pdf", *library).out == "Removed good.pdf\n"
    assert cli("list", *library).out == ""
