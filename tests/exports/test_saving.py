"""No command writes over a file that is not its own earlier output, unless it is forced."""

import json
import os
import stat

import openpyxl
import pytest
from PIL import Image

import clairfin
from clairfin.errors import InputError
from clairfin.evaluation.risk_fit import EXAMPLES_FILE, Example
from clairfin.exports.kinds import RISK_MODEL
from clairfin.exports.saving import Output
from tests.support.pdfs import sales_report

QUESTION = "What was revenue in 2024?"
ACCOUNTS = "In USD million\nItem,2023,2024\nRevenue,410,455\nCosts,300,320\n"
EVAL = ("eval", "questions.jsonl", "--out", "out")
WRITERS = {
    "out/audit.html": ("ask", QUESTION, "reports", "--report", "out/audit.html"),
    "out/grid.csv": ("grid", "questions.txt", "reports", "--out", "out/grid.csv"),
    "out/grid.xlsx": ("grid", "questions.txt", "reports", "--out", "out/grid.xlsx"),
    "out/answers.jsonl": ("batch", "questions.jsonl", "--out", "out/answers.jsonl"),
    "out/page.png": ("read", "sales.pdf", "--overlay", 1, "--out", "out/page.png"),
    "out/sales-p1-t0.csv": ("read", "sales.pdf", "--csv", "out"),
    "out/full.jsonl": EVAL,
    "out/report.json": EVAL,
    "out/risk-coverage.svg": EVAL,
    f"out/{EXAMPLES_FILE}": EVAL,
    "out/excerpts/a.html": ("eval", "tatqa.json", "--out", "out"),
    "out/risk.json": ("fit-risk", "run", "--out", "out/risk.json"),
}
each_writer = pytest.mark.parametrize(("name", "command"), WRITERS.items(), ids=list(WRITERS))


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(tmp_path / "library"))
    asked = {"uid": "q", "question": QUESTION, "answer": ["455"], "scale": ""}
    context = {
        "table": {"uid": "a", "table": [["", "2023", "2024"], ["Revenue", "410", "455"]]},
        "paragraphs": [{"order": 1, "text": "Sales <grew>."}],
        "questions": [asked | {"answer_from": "table", "answer_type": "span"}],
    }
    examples = (
        Example(run="r", document="d", reasoner="local", claims=[{"margin": n % 3}], wrong=n % 2 == 0)
        for n in range(40)
    )
    for name, text in {
        "reports/acme.csv": ACCOUNTS,
        "questions.txt": QUESTION,
        "questions.jsonl": json.dumps({"question": QUESTION, "doc": "reports/acme.csv", "answer": "455"}),
        "tatqa.json": json.dumps([context]),
        f"run/{EXAMPLES_FILE}": "\n".join(example.model_dump_json() for example in examples),
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "out" / "excerpts").mkdir(parents=True)
    sales_report(tmp_path / "sales.pdf")


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def mode_of(file):
    return stat.S_IMODE(file.stat().st_mode)


def refused(outcome, cause):
    return (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1) and cause in outcome.err


@each_writer
def test_a_users_file_is_kept_and_no_work_is_done_unless_forced(cli, tmp_path, monkeypatch, name, command):
    (file := tmp_path / name).write_text(ACCOUNTS)
    before = files_in(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("clairfin.documents.reading.read_document", lambda *_, **__: pytest.fail("It read."))
        outcome = cli(*command)
    assert refused(outcome, "holds something other than")
    assert "--force" in outcome.err
    assert files_in(tmp_path) == before
    assert cli(*command, "--force").code == 0
    assert file.read_bytes() != before[file]


@each_writer
def test_an_earlier_output_is_replaced_unless_protected_and_keeps_its_mode(cli, tmp_path, name, command):
    file = tmp_path / name
    assert cli(*command).code == 0
    file.chmod(0o640)
    assert (cli(*command).code, mode_of(file)) == (0, 0o640)
    file.chmod(0o440)
    assert refused(cli(*command), "is write-protected")
    assert (cli(*command, "--force").code, mode_of(file)) == (0, 0o440)


def test_a_report_in_a_named_folder_is_kept(cli, tmp_path):
    (report := tmp_path / "reports" / "beta.csv").write_text(ACCOUNTS, "utf-8-sig", newline="\r\n")
    assert refused(cli("grid", "questions.txt", "reports", "--out", report), "other than an unreviewed grid")


@pytest.mark.parametrize(
    "command",
    [
        ("grid", "questions.txt", "reports/acme.csv", "--out", "reports/acme.csv"),
        ("batch", "questions.jsonl", "--out", "questions.jsonl"),
        ("fit-risk", "run", "--out", f"run/{EXAMPLES_FILE}"),
    ],
)
def test_force_never_replaces_a_named_input(cli, command):
    assert refused(cli(*command, "--force"), "one of the inputs")


def test_an_image_without_the_mark_is_kept(cli, tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "sales-p1.png")
    assert refused(cli("read", "sales.pdf", "--overlay", 1), "other than an overlay")


def test_python_keeps_a_workbook_that_was_edited_unless_forced(tmp_path):
    grid = clairfin.grid([QUESTION], ["reports/acme.csv"])
    grid.save("grid.xlsx")
    book = openpyxl.load_workbook("grid.xlsx")
    book["Grid"]["F2"] = "Checked"
    book.save("grid.xlsx")
    with pytest.raises(InputError, match="force=True"):
        grid.save("grid.xlsx")
    grid.save("grid.xlsx", force=True)
    assert openpyxl.load_workbook("grid.xlsx")["Grid"]["F2"].value is None


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    output = Output(tmp_path / "new", RISK_MODEL)
    output.check()
    output.path.write_text("Mine")
    with pytest.raises(InputError):
        output.save(b"Ours")
    assert output.path.read_text() == "Mine"


def test_a_link_is_written_through_and_an_empty_file_is_no_loss(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "link").symlink_to("empty")
    Output(tmp_path / "link", RISK_MODEL).save(b"Ours")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "empty").read_text()) == (True, "Ours")


def test_what_is_not_a_file_is_never_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not a file"):
        Output(tmp_path / "pipe", RISK_MODEL, force=True).save(b"Ours")


def test_a_users_file_that_is_named_like_a_table_is_kept(cli, tmp_path):
    (tmp_path / "acme-t1.csv").write_text(ACCOUNTS, "utf-8-sig", newline="\r\n")
    assert refused(cli("read", "reports/acme.csv", "--csv", "."), "other than a table")
