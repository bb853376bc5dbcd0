"""Invented reports with primary statements: a group, a loss-maker, a bank and a fund."""

import clairfin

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


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def statements(folder, name, text):
    found = clairfin.statements([written(folder, name, text)], library=folder / "library")
    return found, {line.item: line for line in found.lines if line.period_end.year == 2024}


LOSSES = """# Finch Therapeutics, Inc.

Annual report on Form 10-K for the fiscal year ended December 31, 2024

## Consolidated Statements of Operations

(in thousands, except per share data)

| | Year ended December 31, 2023 | Year ended December 31, 2024 |
|---|---|---|
| Revenue | $ 12,410 | $ 18,730 |
| Cost of revenue | 13,900 | 15,220 |
| Gross profit (loss) | (1,490) | 3,510 |
| Operating expenses: | | |
| Research and development | 31,200 | 36,840 |
| General and administrative | 9,450 | 11,120 |
| Total operating expenses | 40,650 | 47,960 |
| Loss from operations | (42,140) | (44,450) |
| Interest expense | (1,210) | (1,730) |
| Interest income | 640 | 910 |
| Loss before income taxes | (42,710) | (45,270) |
| Income tax benefit | (320) | (410) |
| Net loss | (42,390) | (44,860) |
| Net loss per share, basic and diluted | $ (2.12) | $ (1.87) |
| Weighted-average shares outstanding, basic and diluted | 19,995,283 | 23,989,305 |

## Consolidated Balance Sheets

(in thousands, except per share data)

| | December 31, 2023 | December 31, 2024 |
|---|---|---|
| Cash and cash equivalents | $ 41,300 | $ 22,150 |
| Accounts receivable, net | 2,210 | 3,480 |
| Total current assets | 43,510 | 25,630 |
| Property and equipment, net | 6,120 | 7,340 |
| Total assets | 49,630 | 32,970 |
| Accounts payable | 4,310 | 5,270 |
| Current portion of term loan | — | 6,000 |
| Operating lease liabilities, current | 510 | 560 |
| Total current liabilities | 4,820 | 11,830 |
| Term loan, net of current portion | 18,000 | 12,000 |
| Convertible senior notes | 30,000 | 45,000 |
| Operating lease liabilities, noncurrent | 2,400 | 1,840 |
| Total liabilities | 55,220 | 70,670 |
| Additional paid-in capital | 150,110 | 162,860 |
| Accumulated deficit | (155,700) | (200,560) |
| Total stockholders' deficit | (5,590) | (37,700) |
| Total liabilities and stockholders' deficit | 49,630 | 32,970 |

## Consolidated Statements of Cash Flows

(in thousands, except per share data)

| | Year ended December 31, 2023 | Year ended December 31, 2024 |
|---|---|---|
| Net loss | (42,390) | (44,860) |
| Depreciation and amortization | 1,100 | 1,390 |
| Stock-based compensation | 4,200 | 5,750 |
| Changes in working capital | 730 | (820) |
| Net cash used in operating activities | (36,360) | (38,540) |
| Purchases of property and equipment | (1,950) | (2,010) |
| Capitalized internal-use software | (400) | (600) |
| Net cash used in investing activities | (2,350) | (2,610) |
| Proceeds from convertible notes | 30,000 | 15,000 |
| Proceeds from issuance of common stock | 1,200 | 7,000 |
| Net cash provided by financing activities | 31,200 | 22,000 |
| Net decrease in cash and cash equivalents | (7,510) | (19,150) |
| Cash and cash equivalents, beginning of year | 48,810 | 41,300 |
| Cash and cash equivalents, end of year | 41,300 | 22,150 |
"""
BANK = """# Plover Bancorp, Inc.

Annual report for the year ended December 31, 2024

## Consolidated Statements of Income

(dollars in thousands, except per share)

| | 2024 | 2023 |
|---|---|---|
| Interest income | | |
| Loans, including fees | 88,410 | 76,220 |
| Securities | 12,300 | 10,150 |
| Total interest income | 100,710 | 86,370 |
| Interest expense | | |
| Deposits | 31,200 | 20,410 |
| Borrowings | 5,110 | 3,920 |
| Total interest expense | 36,310 | 24,330 |
| Net interest income | 64,400 | 62,040 |
| Provision for (reversal of) credit losses | 3,200 | (1,100) |
| Net interest income after provision for credit losses | 61,200 | 63,140 |
| Noninterest income | | |
| Service charges | 6,120 | 5,870 |
| Card revenue | 3,410 | 3,220 |
| Total noninterest income | 9,530 | 9,090 |
| Noninterest expense | | |
| Salaries and employee benefits | 26,300 | 24,900 |
| Other | 15,210 | 14,730 |
| Total noninterest expense | 41,510 | 39,630 |
| Income before income taxes | 29,220 | 32,600 |
| Income tax expense | 6,140 | 6,850 |
| Net income | 23,080 | 25,750 |
| Preferred stock dividends | 1,500 | 1,500 |
| Net income available to common shareholders | 21,580 | 24,250 |
| Basic earnings per share | 2.16 | 2.43 |
| Diluted earnings per share | 2.14 | 2.41 |

## Consolidated Balance Sheets

(dollars in thousands)

| | December 31, 2024 | December 31, 2023 |
|---|---|---|
| Cash and due from banks | 31,200 | 28,400 |
| Interest-bearing deposits in banks | 60,100 | 45,300 |
| Total cash and cash equivalents | 91,300 | 73,700 |
| Securities available for sale | 310,500 | 322,100 |
| Loans | 1,520,400 | 1,431,900 |
| Allowance for credit losses | (18,200) | (16,700) |
| Loans, net | 1,502,200 | 1,415,200 |
| Other assets | 71,000 | 66,500 |
| Total assets | 1,975,000 | 1,877,500 |
| Deposits: | | |
| Noninterest-bearing | 410,200 | 430,100 |
| Interest-bearing | 1,210,300 | 1,105,200 |
| Total deposits | 1,620,500 | 1,535,300 |
| Securities sold under agreements to repurchase | 12,000 | 14,000 |
| Federal Home Loan Bank advances | 85,000 | 90,000 |
| Subordinated debentures | 30,000 | 30,000 |
| Other liabilities | 17,400 | 15,900 |
| Total liabilities | 1,764,900 | 1,685,200 |
| Preferred stock | 25,000 | 25,000 |
| Common stock | 60,000 | 60,000 |
| Retained earnings | 125,100 | 107,300 |
| Total shareholders' equity | 210,100 | 192,300 |
| Total liabilities and shareholders' equity | 1,975,000 | 1,877,500 |
"""
FUND = """# Tern Income Fund

Annual report, October 31, 2024

## Statement of Assets and Liabilities



| | October 31, 2024 |
|---|---|
| Assets | |
| Investments, at value (cost $410,220,100) | $452,310,400 |
| Cash | 1,210,300 |
| Dividends receivable | 820,150 |
| Total assets | 454,340,850 |
| Liabilities | |
| Payable for investments purchased | 2,100,400 |
| Management fees payable | 310,200 |
| Total liabilities | 2,410,600 |
| Net assets | $451,930,250 |
| Shares outstanding | 20,100,000 |
| Net asset value per share | $22.48 |
"""
