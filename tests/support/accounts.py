"""An invented company's annual report, for any year."""

REPORT = """# {issuer} annual report {year}

For the year ended 31 December {year}.

## Consolidated income statement

(In millions of US dollars)

| | {year} | {before} |
|---|---|---|
| Revenue | {revenue:,} | {earlier:,} |
| Cost of sales | (700) | (650) |
| Depreciation and amortisation | (45) | (41) |
| Profit before income tax | 310 | 260 |
| Income tax expense | (62) | (52) |
| Net income | 248 | 208 |
| Net income attributable to shareholders | 230 | 199 |
"""


def annual_report(folder, year, revenue, earlier, issuer="Acme Corp"):
    path = folder / f"{issuer.split()[0].lower()}-{year}.md"
    path.write_text(
        REPORT.format(issuer=issuer, year=year, before=year - 1, revenue=revenue, earlier=earlier)
    )
    return path
