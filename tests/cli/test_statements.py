import json

import openpyxl
import pytest

import clairfin
from tests.support.accounts import annual_report


@pytest.fixture(autouse=True)
def reports(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(tmp_path / "library"))
    (folder := tmp_path / "reports").mkdir()
    monkeypatch.chdir(folder)
    return [annual_report(folder, 2023, 1100, 1000), annual_report(folder, 2024, 1200, 1090)]


def test_json_has_one_line_for_each_period_as_last_restated(cli, reports):
    found = json.loads(cli("statements", *reports, reports[0], "--json").out)
    revenue = [each for each in found["lines"] if each["item"] == "revenue"]
    assert [(each["period_end"][:4], each["value"], len(each["earlier"])) for each in revenue] == [
        ("2022", 1000e6, 0),
        ("2023", 1090e6, 1),
        ("2024", 1200e6, 0),
    ]
    assert found == clairfin.statements(reports).to_json()
    assert "acme-2024.md: No balance sheet was found." in found["problems"]


def test_its_outputs_in_the_folder_are_not_read_as_reports(cli, reports):
    text = cli("statements", ".").out
    assert "1,090*" in text
    reports[0].with_name("spread.txt").write_text(text)
    for _ in range(2):
        assert cli("statements", ".", "--out", "spread.xlsx").code == 0
    assert cli("statements", ".").out == text
    openpyxl.load_workbook("spread.xlsx").save("spread.xlsx")
    assert "--force" in cli("statements", ".", "--out", "spread.xlsx").err


def test_a_report_with_no_statements_fails_only_where_a_workbook_is_wanted(cli, reports):
    reports[0].write_text("# Minutes\n\nThe committee held the rate at 4.5 percent.\n")
    assert cli("statements", reports[0], "--out", "spread.xlsx").code == 2
    outcome = cli("statements", reports[0])
    assert (outcome.code, outcome.out.startswith("No income statement, balance sheet or")) == (0, True)
    assert json.loads(cli("statements", reports[0], "--json").out)["lines"] == []


def test_two_issuers_are_refused_until_a_name_is_corrected(cli, reports):
    renamed = annual_report(reports[0].parent, 2025, 1300, 1200, issuer="Boreal Group")
    outcome = cli("statements", *reports, renamed)
    assert (outcome.code, "A spread is of one issuer" in outcome.err) == (2, True)
    cli("profile", renamed, "--issuer", "Acme Corp")
    assert cli("statements", *reports, renamed).code == 0
