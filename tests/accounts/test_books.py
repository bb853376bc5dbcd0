"""How statements are found, mapped and checked."""

import pytest

from clairfin.documents.reading import read_document
from tests.support.statements import (
    BALANCE,
    BANK,
    CASH_FLOW,
    FUND,
    INCOME,
    OPENING,
    PARENT,
    REPORT,
    statements,
)


@pytest.mark.parametrize(
    ("item", "value"),
    {
        "revenue": 91_340_000,
        "cost_of_revenue": 54_210_000,
        "income_tax": 3_110_000,
        "net_income": 9_150_000,
        "eps_basic": 0.458,
        "inventory": 11_270_000,
        "total_equity": 58_790_000,
        "total_debt": 25_810_000,
        "capex": 10_360_000,
        "investing_cash_flow": -9_930_000,
        "free_cash_flow": 3_220_000,
    }.items(),
)
def test_a_standard_item_is_in_whole_units_with_costs_positive(folder, item, value):
    _, lines = statements(folder, "heron.md", REPORT)
    assert (float(lines[item].value), lines[item].currency) == (value, "EUR")


def test_the_checks_hold_and_the_subtotals_know_their_rows(folder):
    found, lines = statements(folder, "heron.md", REPORT)
    names = {check.name for check in found.checks}
    assert {"assets equal liabilities plus equity", "cash rolls forward"} < names
    assert "net income agrees between statements" in names
    assert all(check.holds for check in found.checks)
    assert lines["revenue"].ties
    assert [each.quote for each in lines["total_debt"].citations] == ["4,170", "21,640"]


def test_the_groups_statement_comes_before_the_parents(folder):
    parent = PARENT.replace("| 103350 |", "| 99999 |")
    _, lines = statements(folder, "parent.md", OPENING + "\n".join([parent, INCOME, BALANCE, CASH_FLOW]))
    assert lines["total_assets"].value == 103_350_000


def test_a_misprinted_sign_fails_its_check_and_is_left_out(folder):
    found, lines = statements(folder, "sign.md", REPORT.replace("| (10,360) |", "| 10,360 |"))
    [failed] = [check for check in found.checks if not check.holds]
    assert abs(failed.difference) == 20_720_000
    assert "Purchase of property" in failed.note
    assert not {"capex", "free_cash_flow"} & lines.keys()


def test_a_balance_sheet_that_does_not_balance_is_shown_as_it_is(folder):
    found, lines = statements(folder, "digit.md", REPORT.replace("| 103,350 |", "| 108,350 |"))
    failed = {(check.name, abs(check.difference)) for check in found.checks if not check.holds}
    assert ("assets equal liabilities plus equity", 5_000_000) in failed
    assert "total_assets" not in lines


def test_a_report_with_no_statements_says_so(folder):
    text = "# Bulletin 2024\n\n| | 2024 | 2023 |\n|---|---|---|\n| Exports | 410 | 380 |\n"
    found, lines = statements(folder, "bulletin.md", text)
    assert not lines
    assert any("No balance sheet was found" in each for each in found.problems)


def test_a_translation_of_the_latest_year_is_in_its_own_currency_and_is_not_the_statement(folder):
    def translated(line):
        cells = line.split("|")
        if len(cells) < 5 or "---" in line:
            return line + "---|" * ("---" in line)
        return line + (" 2024 US$Note 2 |" if "2024" in line else " 1,001 |")

    text = OPENING + "\n".join(map(translated, INCOME.splitlines()))
    _, lines = statements(folder, "translated.md", text)
    assert (lines["revenue"].value, lines["revenue"].currency) == (91_340_000, "EUR")
    [table] = read_document(folder / "translated.md").tables
    assert {cell.unit.currency for cell in table.cells if cell.text == "1,001"} == {"USD"}


def test_an_item_that_heads_its_parts_is_all_of_them(folder):
    parts = "| Inventories: | | |\n| &emsp;Materials | 5,020 | 4,410 |\n| &emsp;Finished | 6,250 | 5,530 |"
    text = OPENING + BALANCE.replace("| Inventories | 11,270 | 9,940 |", parts)
    _, lines = statements(folder, "parts.md", text)
    assert (lines["inventory"].value, len(lines["inventory"].citations)) == (11_270_000, 2)


def test_a_section_may_say_whose_statements_it_holds(folder):
    bare = REPORT.removeprefix(OPENING).replace("Consolidated statement", "Statement")
    alone = bare.replace("thousands", "millions")
    text = f"{OPENING}# Standalone financial statements\n\n{alone}\n"
    found, _ = statements(folder, "alone.md", text)
    assert sum("is the parent's alone" in each for each in found.problems) == 3
    _, lines = statements(folder, "both.md", f"{text}# Consolidated financial statements\n\n{bare}")
    assert (lines["revenue"].value, lines["capex"].value) == (91_340_000, 10_360_000)


def test_a_banks_repurchase_agreements_are_short_term(folder):
    _, lines = statements(folder, "plover.md", BANK)
    assert (lines["short_term_debt"].value, lines["long_term_debt"].value) == (12_000_000, 115_000_000)


def test_a_funds_balance_sheet_ends_at_its_net_assets(folder):
    _, lines = statements(folder, "tern.md", FUND)
    assert (lines["total_assets"].value, lines["net_assets"].value) == (454_340_850, 451_930_250)
