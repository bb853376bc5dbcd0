import pytest

import clairfin
from clairfin.documents.reading import read_document

INCOME = """## Consolidated statement of profit or loss

(In thousands of euros)

| | Note | 2024 | 2023 |
|---|---|---|---|
| Turnover | 3 | 91,340 | 82,170 |
| Cost of sales | | (54,210) | (50,930) |
| Gross profit | | 37,130 | 31,240 |
| Distribution costs | | (9,870) | (8,420) |
| Administrative expenses | | (12,650) | (11,310) |
| Operating profit | | 14,610 | 11,510 |
| Finance costs | 6 | (1,830) | (1,470) |
| Profit before tax | | 12,780 | 10,040 |
| Taxation | 7 | (3,110) | (2,460) |
| Profit for the year | | 9,670 | 7,580 |
| Attributable to owners of the parent | | 9,150 | 7,230 |
| Attributable to non-controlling interests | | 520 | 350 |
| Basic earnings per share (cents) | 8 | 45.8 | 36.2 |
"""
BALANCE = """## Consolidated statement of financial position

(In thousands of euros)

| | 31 December 2024 | 31 December 2023 |
|---|---|---|
| Property, plant and equipment | 61,420 | 57,380 |
| Goodwill | 8,310 | 8,310 |
| Total non-current assets | 69,730 | 65,690 |
| Inventories | 11,270 | 9,940 |
| Trade receivables | 14,860 | 13,120 |
| Cash and cash equivalents | 7,490 | 5,130 |
| Total current assets | 33,620 | 28,190 |
| Total assets | 103,350 | 93,880 |
| Trade payables | 12,730 | 11,860 |
| Bank overdraft and short-term loans | 4,170 | 3,590 |
| Total current liabilities | 16,900 | 15,450 |
| Long-term borrowings | 21,640 | 19,870 |
| Deferred tax liabilities | 3,280 | 3,060 |
| Total non-current liabilities | 24,920 | 22,930 |
| Total liabilities | 41,820 | 38,380 |
| Share capital | 20,000 | 20,000 |
| Retained earnings | 38,790 | 33,280 |
| Equity attributable to owners of the parent | 58,790 | 53,280 |
| Non-controlling interests | 2,740 | 2,220 |
| Total equity | 61,530 | 55,500 |
"""
CASH_FLOW = """## Consolidated statement of cash flows

(In thousands of euros)

| | 2024 | 2023 |
|---|---|---|
| Profit for the year | 9,670 | 7,580 |
| Depreciation | 5,890 | 5,470 |
| Inventories | (1,330) | (780) |
| Other working capital | (650) | 1,140 |
| Net cash from operating activities | 13,580 | 13,410 |
| Purchase of property, plant and equipment | (10,360) | (8,920) |
| Proceeds from sale of property, plant and equipment | 430 | 170 |
| Net cash used in investing activities | (9,930) | (8,750) |
| Proceeds from borrowings | 2,350 | 610 |
| Dividends paid | (3,640) | (3,190) |
| Net cash used in financing activities | (1,290) | (2,580) |
| Net increase in cash and cash equivalents | 2,360 | 2,080 |
| Cash and cash equivalents at beginning of year | 5,130 | 3,050 |
| Cash and cash equivalents at end of year | 7,490 | 5,130 |
"""
PARENT = BALANCE.replace("Consolidated statement", "Parent company statement").replace(",", "")
OPENING = "# Heron NV annual report 2024\n\nFor the year ended 31 December 2024.\n\n"
REPORT = OPENING + "\n".join([INCOME, BALANCE, CASH_FLOW])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("books")


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def statements(folder, name, text):
    found = clairfin.statements([written(folder, name, text)], library=folder / "library")
    return found, {line.item: line for line in found.lines if line.period_end.year == 2024}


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


@pytest.mark.parametrize(
    ("question", "short", "cited"),
    [
        ("What was total debt at the end of 2024?", "EUR 25,810 thousand", {"4,170", "21,640"}),
        ("What was capex in 2024?", "EUR 10,360 thousand", {"(10,360)"}),
        ("What was free cash flow in 2023?", "EUR 4,490 thousand", {"13,410", "(8,920)"}),
        ("What was return on equity in 2024?", "16.33%", {"9,150", "58,790", "53,280"}),
    ],
)
def test_a_question_takes_its_operands_from_the_statements(folder, question, short, cited):
    answer = clairfin.ask(question, [written(folder, "heron.md", REPORT)], library=folder / "library")
    assert answer.short_answer == short
    assert {each.quote for each in answer.claims[0].citations} == cited


def test_total_debt_names_its_parts(folder):
    report = written(folder, "heron.md", REPORT)
    answer = clairfin.ask("What was total debt in 2024?", [report], library=folder / "library")
    assert "Bank overdraft and short-term loans" in answer.answer
    assert "Long-term borrowings" in answer.answer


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
