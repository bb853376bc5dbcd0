import json
from datetime import date

import pytest

import clairfin
from clairfin.documents import reading
from clairfin.documents.model import Profile
from clairfin.errors import InputError
from clairfin.finance.periods import FiscalCalendar
from clairfin.library.corrections import corrections_from

REPORT = """# Figures

| | FY2024 | FY2023 |
|---|---|---|
| Revenue | $1,250 | $1,100 |
| Operating costs | $900 | $850 |
| Earnings per share | $2.50 | $2.10 |

# Borrowing

We borrowed more.

Table 2. Debt (in thousands of euros)

| | FY2024 | FY2023 |
|---|---|---|
| Bank loans | 4,400 | 4,100 |
| Bonds | 700 | 650 |
"""


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "figures.md"
    path.write_text(REPORT)
    return path


def unit_of(library, value):
    facts = library.load(library.resolve("figures.md").id).facts
    unit = next(fact.unit for fact in facts.by_id.values() if str(fact.value) == value)
    return unit.currency, unit.scale


def test_the_command_marks_what_was_corrected(cli, report, root):
    cli("profile", report, "--issuer", "Tern Foods plc", "--library", root)
    shown = cli("profile", "figures", "--year-end", "30 June", "--library", root).out
    assert "Issuer     Tern Foods plc  [corrected]" in shown
    assert "Period     FY2024 (2023-07-01 to 2024-06-30)\n" in shown
    reset = json.loads(cli("profile", "figures", "--reset", "--json", "--library", root).out)
    assert (reset["issuer"], reset["period_end"], reset["corrected"]) == ("", None, [])


def test_a_correction_outlasts_a_new_reader_and_ingesting_again(report, root, reopen, monkeypatch, reads):
    clairfin.profile(report, issuer="Tern Foods plc", kind="budget", period="Q3 2024", library=root)
    monkeypatch.setattr(reading, "READER_VERSION", reading.READER_VERSION + 1)
    library = reopen()
    read_again = library.document(library.resolve("figures").id).profile
    ingested = [library.add(report, replace=replace).profile for replace in (False, True)]
    assert len(reads) == 3
    assert {(each.issuer, each.kind, each.period.quarter) for each in (read_again, *ingested)} == {
        ("Tern Foods plc", "budget", 3)
    }


def test_a_changed_file_starts_without_corrections(report, root, library):
    clairfin.profile(report, period="FY2020", library=root)
    report.write_text(REPORT + "\nRestated.\n")
    assert library.add(report).profile.corrected == ()


def test_a_correction_made_while_the_file_is_read_again_is_kept(report, library, reopen, monkeypatch):
    id, read = library.add(report).id, reading.read_document

    def interrupted(path, **options):
        reopen().correct(id, corrections_from(issuer="Tern"))
        return read(path, **options)

    monkeypatch.setattr(reading, "read_document", interrupted)
    library.add(report, replace=True)
    assert library.document(id).profile.issuer == "Tern"


def test_routing_follows_the_issuer(report, root, library):
    library.add(report)
    clairfin.profile("figures", issuer="Tern Foods plc", library=root)
    assert [entry.name for entry in library.route("What was Tern's revenue?")] == ["figures.md"]
    assert library.route("What was Larkspur's revenue?") == []


def test_only_amounts_that_state_no_unit_follow_the_scale_and_currency(report, root, library):
    library.add(report)
    before = unit_of(library, "1250")
    clairfin.profile("figures", scale="millions", currency="CAD", library=root)
    assert [unit_of(library, value) for value in ("1250", "2.50", "4400")] == [
        ("CAD", "million"),
        ("CAD", ""),
        ("EUR", "thousand"),
    ]
    clairfin.profile("figures", reset=True, library=root)
    assert unit_of(library, "1250") == before


@pytest.mark.parametrize(("said", "scale"), [("million", "million"), ("units", "")])
def test_a_corrected_scale_overrules_the_documents_note(report, root, library, said, scale):
    note = "These financial statements are presented in thousands of US dollars, as the law requires.\n\n"
    report.write_text(note + REPORT)
    library.add(report)
    assert unit_of(library, "1250") == ("USD", "thousand")
    clairfin.profile(report, scale=said, currency="CAD", library=root)
    assert unit_of(library, "1250") == ("CAD", scale)


def test_an_answer_follows_at_once(report, root):
    clairfin.ask("What was revenue in FY2024?", [report], library=root)
    clairfin.profile("figures", scale="million", currency="CAD", year_end="March", library=root)
    answer = clairfin.ask("What was revenue in FY2024?", ["figures"], library=root, max_risk=1)
    assert answer.short_answer == "CAD 1,250 million"
    assert answer.to_json()["claims"][0]["citations"][0]["period_end"] == "2024-03-31"


def test_a_batch_answers_again_after_a_correction(cli, report, root, tmp_path):
    questions, out = tmp_path / "questions.jsonl", tmp_path / "answers.jsonl"
    questions.write_text(
        json.dumps({"id": 1, "question": "What was revenue in FY2024?", "doc": "figures.md"})
    )

    def started():
        assert cli("batch", questions, "--docs", tmp_path, "--out", out, "--library", root).code == 0
        return json.loads(out.read_text())["started"]

    first = started()
    clairfin.profile("figures", scale="million", library=root)
    assert first != started() == started()


@pytest.mark.parametrize(
    ("said", "calendar"),
    [
        ({"year_end": "06-30"}, FiscalCalendar(6, 30)),
        ({"year_end": "january"}, FiscalCalendar(1, None, True, (date(2024, 2, 3),))),
        ({"period": "year ended 31 March 2024"}, FiscalCalendar(3, 31)),
        ({"year_end": "March 31", "named_for": "start"}, FiscalCalendar(3, 31, True)),
    ],
)
def test_another_year_end_drops_what_was_read_of_the_old_one(said, calendar):
    read = Profile(calendar=FiscalCalendar(2, 3, True, (date(2024, 2, 3),)))
    assert corrections_from(**said).applied(read).calendar == calendar


@pytest.mark.parametrize(
    ("part", "text"),
    [
        *(("issuer", text) for text in (" ", "x" * 300, "a\x1b[2Jb", 7)),
        ("kind", "novel"),
        *(("period", text) for text in ("soon", "March", "2023 and 2024", "30 February 2024", "Q5 2024")),
        *(("year_end", text) for text in ("13", "31 June", "00-00", "2024", "Q2", "45 June")),
        ("named_for", "middle"),
        *(("currency", text) for text in ("$", "money")),
        *(("scale", text) for text in ("percent", "lots")),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(report, root, part, text):
    with pytest.raises(InputError):
        clairfin.profile(report, library=root, **{part: text})
    assert not root.exists()


@pytest.mark.parametrize("name", ["absent.pdf", "."])
def test_a_name_that_is_no_one_document_fails_in_one_line(cli, root, name):
    outcome = cli("profile", name, "--issuer", "Tern", "--library", root)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
