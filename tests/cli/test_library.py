"""A command touches only the documents that it names, and answers from what is on the disk now."""

import json
from pathlib import Path

import openpyxl
import pytest

import clairfin
from clairfin.graph import build_graph
from clairfin.library.own_files import own_kind

QUESTION = "What was revenue in 2024?"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(tmp_path / "library"))


def accounts(name, revenue):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"In USD million\nItem,2023,2024\nRevenue,410,{revenue}\nCosts,300,320\n")
    return name


def held(cli):
    return sorted(
        str(Path(e["source"]).relative_to(Path.cwd())) for e in json.loads(cli("list", "--json").out)
    )


def test_replace_keeps_the_namesakes_that_come_together(cli):
    cli("ingest", accounts("old/report.csv", 1))
    done = cli("ingest", "--replace", accounts("a/report.csv", 2), accounts("b/report.csv", 3))
    assert held(cli) == ["a/report.csv", "b/report.csv"]
    assert "old/report.csv" in done.err


@pytest.mark.parametrize(
    ("name", "on_disk"), [("./report.csv", True), ("./report.csv", False), ("report.csv", True)]
)
def test_a_path_never_removes_a_namesake(cli, name, on_disk):
    cli("ingest", accounts("a/report.csv", 1))
    if on_disk:
        accounts("report.csv", 2)
    assert (cli("remove", name).code, held(cli)) == (2, ["a/report.csv"])


@pytest.mark.parametrize("revenue", [1, 2], ids=["a copy", "another report"])
def test_a_path_removes_its_own_document_alone(cli, revenue):
    cli("ingest", accounts("report.csv", revenue), accounts("a/report.csv", 1))
    Path("report.csv").unlink()
    assert (cli("remove", "./report.csv").code, held(cli)) == (0, ["a/report.csv"])


def test_a_path_that_is_missing_is_not_answered_from_a_namesake(cli):
    cli("ingest", accounts("a/report.csv", 1))
    assert "There is no file" in cli("ask", QUESTION, "./report.csv").err


def short(cli, *documents):
    return cli("ask", QUESTION, *documents).out.partition("\n")[0]


ASKERS = {
    "by name": lambda cli: short(cli, "acme"),
    "of the library": short,
    "in Python": lambda _: clairfin.ask(QUESTION, "acme").short_answer,
    "in a grid": lambda _: clairfin.grid([QUESTION]).rows[0].cells[0].answer.short_answer,
    "in the graph": lambda _: build_graph().invoke({"question": QUESTION, "documents": ["acme"]})[
        "short_answer"
    ],
}


@pytest.mark.parametrize("ask", ASKERS.values(), ids=list(ASKERS))
def test_a_changed_file_is_read_again_and_one_that_is_gone_is_still_answered(cli, ask):
    cli("ingest", accounts("a/acme.csv", 455))
    accounts("a/acme.csv", 460)
    assert ask(cli) == "USD 460 million"
    Path("a/acme.csv").unlink()
    assert ask(cli) == "USD 460 million"


def test_a_file_that_changed_and_cannot_be_read_is_not_answered_from_its_old_copy(cli):
    cli("ingest", accounts("a/acme.csv", 455))
    Path("a/acme.csv").write_text("")
    done = cli("ask", QUESTION, "acme")
    assert (done.code, done.out, "acme.csv has changed" in done.err) == (2, "", True)


@pytest.fixture
def littered(cli):
    """A folder with a corrected report, and all that was made from it before."""
    accounts("r/acme.csv", 455)
    Path("r/questions.csv").write_text(f"id,question\n17,{QUESTION}\n")
    Path("draft.md").write_text("Revenue was USD 455 million in 2024.")
    Path("r/answer.txt").write_text(cli("ask", QUESTION, "r/acme.csv", "--report", "r/audit.html").out)
    Path("r/json.txt").write_text(cli("ask", QUESTION, "r/acme.csv", "--json").out)
    Path("r/verdicts.txt").write_text(cli("verify", "draft.md", "r/acme.csv").out)
    Path("r/figures.txt").write_text(cli("eval", "r/questions.csv", "--out", "r/run").out)
    cli("batch", "r/questions.csv", "--out", "r/answers.txt")
    cli("read", "r/acme.csv", "--csv", "r")
    for grid in ("r/grid.csv", "r/grid.xlsx"):
        cli("grid", "r/questions.csv", "r", "--out", grid)
    openpyxl.load_workbook("r/grid.xlsx").save("r/saved again.xlsx")
    accounts("r/acme.csv", 460)


def test_our_own_files_are_no_reports_in_a_folder_or_among_its_files(cli, littered):
    for documents in (["r"], sorted(Path("r").glob("[!.]*.*"))):
        done = cli("ask", QUESTION, *documents)
        assert done.out.startswith("USD 460 million")
        assert "Skipped as an audit file: r/audit.html" in done.err
    cli("ingest", ".")
    assert cli("batch", "r/questions.csv", "--docs", "r", "--out", "answers.jsonl").code == 0
    assert held(cli) == ["draft.md", "r/acme.csv"]


def test_one_that_is_in_the_library_is_searched_only_when_named(cli, littered):
    cli("ingest", "r/audit.html", "r/questions.csv")
    for entry in Path("library/entries").iterdir():  # As an earlier release stored them.
        entry.write_text(
            json.dumps({k: v for k, v in json.loads(entry.read_text()).items() if k != "own_kind"})
        )
    assert "an audit file, searched only when named" in cli("list").out
    assert [source.name for source in clairfin.ask(QUESTION).sources] == ["acme.csv"]
    assert clairfin.grid([QUESTION]).columns == ["acme.csv"]
    assert [source.name for source in clairfin.ask(QUESTION, "audit.html").sources] == ["audit.html"]


@pytest.mark.parametrize(
    ("name", "text", "is_ours"),
    [
        ("q.txt", "My list\n\n1. What was revenue in 2024?\n2. Did costs exceed USD 5 million", True),
        ("q.csv", "ID;Question;Doc;Answer\n7;Revenue in 2024;a.pdf;455\n", True),
        ("q.csv", "id,metric\n1,Revenue\n2,Costs\n", True),
        ("q.tsv", "1\tWhat was revenue?\n2\tWhat were costs?\n", True),
        ("survey.csv", "Question,2023,2024\nDo you expect sales to rise?,45%,52%\n", False),
        ("faq.md", "What was revenue?\n\nIt was USD 5 million.\n\nWhy?\n\nPrices rose.\n", False),
        ("note.txt", "Revenue was USD 5 million. Will it last?", False),
        ("items.csv", "Item,Comment\nRevenue,It rose to USD 5 million\n", False),
        ("sales-t1.csv", "\ufeffItem,2024\r\nRevenue,5\r\n", False),
    ],
)
def test_questions_are_told_from_reports_that_ask_some(name, text, is_ours):
    Path(name).write_text(text)
    assert bool(own_kind(Path(name))) == is_ours


def test_a_draft_is_not_checked_against_itself_or_its_copy(cli):
    accounts("r/acme.csv", 460)
    for name in ("r/draft.md", "r/copy.md"):
        Path(name).write_text("Revenue was USD 999 million in 2024.")
    assert cli("verify", "r/draft.md", *Path("r").iterdir()).code == 1
