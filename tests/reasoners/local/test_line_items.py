import pytest

import clairfin

UNIT = "(In thousands of Australian dollars)"
REPORT = f"""# Wombat Ltd annual report 2024

For the year ended 30 June 2024.

## Consolidated statement of profit or loss

{UNIT}

| | 2024 | 2023 |
|---|---|---|
| Voyage revenues | 9,100 | 8,200 |
| Other income | 473 | 310 |
| Depreciation and amortisation expense | (960) | (870) |
| (Loss)/profit before income tax | (1,500) | 2,000 |
| Income tax benefit/(expense) | 420 | (610) |
| (Loss)/profit after income tax for the year attributable to the owners of Wombat Ltd | (1,080) | 1,390 |

## Consolidated statement of financial position

{UNIT}

| | 2024 | 2023 |
|---|---|---|
| Cash and cash equivalents | 3,300 | 2,900 |
| Vessels | 18,700 | 17,100 |
| Total assets | 22,000 | 20,000 |
| Total current liabilities | 4,100 | 3,800 |
| Net assets | 15,500 | 14,900 |
| Additional paid-in capital | 12,800 | 12,700 |

## Consolidated statement of cash flows

{UNIT}

| | 2024 | 2023 |
|---|---|---|
| Receipts from customers | 8,900 | 8,100 |
| Inventories | (75) | (60) |
| Net cash used in operating activities | (240) | 1,150 |
| Payments for plant, equipment and software | (348) | (290) |
| Net cash used in investing activities | (351) | (295) |

## Note 30. Parent entity information

### Statement of financial position

{UNIT}

| | 2024 | 2023 |
|---|---|---|
| Cash and cash equivalents | 700 | 650 |
| Receivables | 1,900 | 1,700 |
| Investments | 6,400 | 6,400 |
| Total assets | 9,000 | 8,750 |
| Payables | 800 | 700 |
| Borrowings | 300 | 350 |
| Total liabilities | 1,100 | 1,050 |
"""
EXPECTED = {
    "Revenue": 9100,
    "Net income": -1080,
    "Net income in 2023": 1390,
    "Income tax expense": -420,
    "Income tax expense, prior year": 610,
    "Depreciation and amortization": 960,
    "Capital expenditure": 348,
    "Operating cash flow": -240,
    "Total assets": 22000,
    "Operating income": None,
    "Total liabilities": None,
    "Inventory": None,
}


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    folder = tmp_path_factory.mktemp("items")
    (folder / "wombat.md").write_text(REPORT)
    grid = clairfin.grid(EXPECTED, folder / "wombat.md", library=folder / "library")
    return {row.question: row.cells[0] for row in grid.rows}


@pytest.mark.parametrize("row", EXPECTED)
def test_a_line_item_is_the_groups_own_line_with_the_sign_of_its_name_or_nothing(cells, row):
    assert cells[row].value == EXPECTED[row]
