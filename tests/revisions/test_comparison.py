import json

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

import clairfin
from clairfin.library import Library
from clairfin.library.copying import copy_evidence
from clairfin.settings import load_settings

RISK = "We depend on a single supplier of copper wire, and its plant lies in an area that often floods."
CYBER = (
    "An attack on our computer systems could halt deliveries for weeks and expose the records of customers."
)
CONTROL = "Management has concluded that our internal control over financial reporting is effective."
INCOME = {
    "Revenue": (900, 1000, 1200),
    "Cost of sales": (500, 600, 700),
    "Rent": (31, 32, 33),
    "Salaries": (201, 212, 223),
    "Operating income": (168, 156, 244),
    "Interest": (21, 23, 26),
    "Income taxes": (57, 24, 78),
    "Net income": (90, 110, 140),
}


def table(title, year, rows, scale="millions"):
    """Each row has figures for 2022 to 2024, of which the year's and the one before are printed."""
    lines = [f"## {title}", f"(USD in {scale})", "", f"| | {year} | {year - 1} |", "|---|---|---|"]
    lines += [f"| {label} | {row[year - 2022]} | {row[year - 2023]} |" for label, row in rows.items()]
    return "\n".join(lines)


def report(year, *parts, issuer="Acme Wire Inc."):
    cover = f"# {issuer}\n\nAnnual report for the year ended December 31, {year}"
    return "\n\n".join([cover, *parts])


def income(year, scale="millions", **rows):
    rows = {label: row for label, row in (INCOME | rows).items() if row}
    return table("Consolidated Statements of Income", year, rows, scale)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_LIBRARY", str(tmp_path / "library"))

    def write(*texts, suffix="md"):
        paths = [tmp_path / f"{name}.{suffix}" for name in ("old", "new")]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return paths

    return write


@pytest.fixture
def yearly(files):
    return lambda old, new: clairfin.changes(*files(report(2023, *old), report(2024, *new))).changes


def edits(changes):
    return [(edit.old, edit.new) for each in changes for detail in each.details for edit in detail.edits]


def test_a_restated_figure_has_both_citations_and_the_statements_come_first(yearly):
    regions = {"Europe": (400, 450, 500), "Asia": (300, 350, 400), "Africa": (200, 200, 300)}
    moved = regions | {"Europe": (400, 250, 500)}
    first, second = yearly(
        [table("Sales by region", 2023, regions), income(2023)],
        [table("Sales by region", 2024, moved), income(2024, Rent=(31, 35, 33))],
    )
    (detail,) = first.details
    assert (first.kind, first.statement, detail.difference) == ("restated", "income", 3)
    assert (detail.old.source, detail.old.quote, detail.new.source, detail.new.quote) == (
        "old.md",
        "32",
        "new.md",
        "35",
    )
    assert (second.kind, second.details[0].difference) == ("restated", -200)


def test_scale_rounding_sign_convention_and_a_new_label_are_no_change(yearly):
    thousands = {label: tuple(f"{1000 * each + 321:,}" for each in row) for label, row in INCOME.items()}
    thousands["Cost of sales"] = tuple(f"({each})" for each in thousands["Cost of sales"])
    thousands |= {"Rent": None, "Cost of premises": thousands["Rent"]}
    assert yearly([income(2023)], [income(2024, "thousands", **thousands)]) == []


def test_one_sign_that_turns_in_a_row_is_restated(files):
    versions = (report(2024, income(2024, Rent=(31, rent, 33))) for rent in ("32", "(32)"))
    (change,) = clairfin.changes(*files(*versions)).changes
    assert change.details[0].difference == -64


def test_a_row_that_is_both_relabelled_and_restated(yearly):
    (change,) = yearly([income(2023)], [income(2024, Rent=None, **{"Rent, net": (31, 34, 33)})])
    assert (change.kind, change.old.quote, change.new.quote) == ("restated", "32", "34")


def test_lines_added_and_dropped(yearly):
    found = yearly([income(2023)], [income(2024, Rent=None, Impairment=(0, 0, 75))])
    added, dropped = found
    assert (added.kind, added.new.quote, added.old.source) == ("lines_added", "Impairment", "old.md")
    assert (dropped.kind, dropped.old.quote, dropped.details[0].new) == ("lines_dropped", "Rent", None)


def test_segments_with_the_same_rows_are_not_mistaken_for_each_other(yearly):
    wire = {"Sales": (400, 450, 500), "Profit": (41, 46, 51)}
    cable = {"Sales": (300, 350, 400), "Profit": (31, 36, 42)}
    assert not yearly(
        [table("Wire", 2023, wire), table("Cable", 2023, cable)],
        [table("Cable", 2024, cable), table("Wire", 2024, wire)],
    )


def test_passages_added_removed_and_reworded_by_section(yearly):
    found = yearly(
        ["## Risks", RISK, "## Controls", CONTROL],
        ["## Risks", CYBER, "## Controls", CONTROL.replace("is effective", "is not effective")],
    )
    assert {(each.kind, each.title) for each in found} == {
        ("reworded", "Controls"),
        ("added", "Risks"),
        ("removed", "Risks"),
    }
    assert edits(found[:1]) == [("", "not")]
    assert {each.kind: each.new.quote for each in found}["added"] == CYBER
    assert all(each.old.source == "old.md" and each.new.source == "new.md" for each in found)


def test_an_exhibit_is_one_change_that_ranks_below_the_reports_own(yearly):
    trades = ("drawing", "coating", "twisting", "packing", "testing", "shipping", "billing", "hiring")
    clauses = [f"## {e}\n\nFor {e} work the {e} agent keeps {e} records of {e} fees." for e in trades]
    contract = ["## Exhibit 10.4", *clauses[:4], RISK, *clauses[4:]]
    own, attached = yearly([income(2023), RISK], [f"{CYBER} {CONTROL}", income(2024), *contract])
    assert (own.kind, own.new.quote) == ("added", f"{CYBER} {CONTROL}")
    assert (attached.section, len(attached.details)) == ("Exhibit 10.4", len(clauses))


def test_a_restatement_that_two_tables_print_is_one_change(yearly):
    def tables(year, europe):
        regions = {"Europe": (400, europe, 500), "Asia": (300, 350, 400), "Africa": (200, 210, 300)}
        lines = {"Europe": (400, europe, 500), "Wire": (71, 72, 73), "Cable": (81, 82, 83)}
        return [table("Sales by region", year, regions), table("Sales by division", year, lines)]

    (change,) = yearly(tables(2023, 450), tables(2024, 250))
    assert [each.difference for each in change.details] == [-200, -200]


def test_a_run_is_titled_by_most_of_its_words(yearly):
    (change,) = yearly([CONTROL], [CONTROL, "## Year", "Our year has thirteen periods.", "## Risks", CYBER])
    assert change.title == "Risks"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We had 410 stores as of December 31, 2023.", "We had 432 stores as of December 31, 2024."),
        ("Sales increased 5% to $900 million in 2023.", "Sales decreased 3% to $873 million in 2024."),
        (
            "Rent was $32 million and $31 million in 2023 and 2022, respectively.",
            "Rent was $33 million, $32 million and $31 million in 2024, 2023 and 2022, respectively.",
        ),
        ("Our leases are described in Note 7 on page 41.", "Our leases are described in Note 9 on page 44."),
        (
            "We have long-term contracts with non-core buyers.",
            "We have long term con- tracts with noncore buyers.",
        ),
        (
            "The facility allows us to borrow $1,200 million.",
            "The facility allows us to borrow $1.2 billion.",
        ),
        (f"{RISK}\n\n{CYBER}", f"{CYBER} {RISK}"),
        (f"{RISK}\n\n{CONTROL}", RISK.replace(" plant ", f" plant\n\n## Controls\n\n{CONTROL}\n\n")),
        (
            "## Contents\n\nBusiness and strategy ........ 3",
            "## Contents\n\nOur people and our planet ........ 5",
        ),
    ],
)
def test_what_is_no_change(yearly, old, new):
    assert yearly([old], [new]) == []


def test_balances_by_the_year_that_they_arose_or_fall_due_are_not_restated(yearly):
    def parts(year, loans, due):
        rows = table("Loans", year, {"New customers": loans, "Old customers": (5, 6, 7)})
        rows = rows.replace(f"| {year} | {year - 1} |", f"| Origination {year} | Origination {year - 1} |")
        return [income(year), rows, f"Of these commitments, ${due} million is attributable to 2026."]

    found = yearly(parts(2023, (300, 900, 0), 56), parts(2024, (0, 400, 950), 69))
    assert [each for each in found if each.kind == "restated"] == []


def test_prose_that_gives_another_figure_for_the_same_period(yearly):
    (change,) = yearly(
        ["Rent was $32 million in 2023 and $31 million in 2022."],
        ["Rent was $39 million in 2024 and $36 million in 2023."],
    )
    assert (change.kind, change.old.quote, change.new.quote) == ("restated", "$32 million", "$36 million")


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("Our credit facility allows us to borrow up to {}.", "$500 million", "$350 million"),
        ("The credit facility expires in {}.", "June 2025", "June 2029"),
    ],
)
def test_a_standing_term_that_changes(yearly, sentence, old, new):
    assert edits(yearly([sentence.format(old)], [sentence.format(new)])) == [(old, new)]


def test_between_versions_nothing_rolls_forward(files):
    versions = (
        report(2024, income(2024), f"We had {stores} stores. The meeting is on {day}, 2025.")
        for stores, day in ((410, "May 6"), (401, "May 9"))
    )
    assert edits(clairfin.changes(*files(*versions)).changes) == [
        ("410", "401"),
        ("May 6, 2025", "May 9, 2025"),
    ]


def test_a_central_banks_decision_changes_but_its_data_roll_forward(files):
    text = (
        "Monetary policy statement, {0} 2024\n\nAt its meeting in {0} 2024, the Committee decided "
        "to set the policy rate at {1} percent.\n\nInflation was {2} percent in {0} 2024. "
        "Job gains have {3} in recent months."
    )
    paths = files(
        text.format("March", "5.25", "3.2", "been strong"),
        text.format("June", "5.00", "2.9", "slowed"),
        suffix="txt",
    )
    assert set(edits(clairfin.changes(*paths).changes)) == {
        ("5.25 percent", "5.00 percent"),
        ("been strong", "slowed"),
    }


def test_a_pdf_set_on_other_pages_differs_only_by_its_edit(tmp_path):
    style = getSampleStyleSheet()["BodyText"]
    towns = ["Leeds", "Perth", "Cork", "Lyon", "Graz", "Turin", "Porto", "Ghent", "Malmo"]
    texts = [f"The works at {town} make wire. {RISK} Staff at {town} know that. {CYBER}" for town in towns]
    for name, width, last in (("old.pdf", 420, CONTROL), ("new.pdf", 330, CONTROL.replace("has", "has not"))):
        SimpleDocTemplate(str(tmp_path / name), pagesize=(width, 400)).build(
            [Paragraph(each, style) for each in [*texts, last]]
        )
    (change,) = clairfin.changes(tmp_path / "old.pdf", tmp_path / "new.pdf").changes
    assert edits([change]) == [("", "not")]
    assert change.old.page < change.new.page
    loaded = Library(load_settings()).load(change.new.document)
    assert copy_evidence(change.new.id, "new.pdf", loaded.document, loaded.facts).bbox == change.new.bbox


def test_a_series_with_its_periods_down_the_rows(files):
    old, new = (
        "Year,Copper,Tin\n2021,931,324\n2022,882,313\n",
        "Year,Copper,Tin\n2021,931,324\n2022,885,313\n2023,849,259\n",
    )
    (change,) = clairfin.changes(*files(old, new, suffix="csv")).changes
    assert (change.old.quote, change.new.quote) == ("882", "885")


def test_the_command_prints_text_or_json(files, cli):
    paths = files(
        report(2023, CONTROL, income(2023)),
        report(2024, CONTROL.replace("is ", "is not "), income(2024, Rent=(31, 35, 33))),
    )
    text = cli("changes", *paths)
    assert (text.code, text.err) == (0, "")
    assert "32 million → USD 35 million (+3)" in text.out
    assert "is {+not+}" in " ".join(text.out.split())
    assert json.loads(cli("changes", *paths, "--json").out) == clairfin.changes(*paths).to_json()


def test_it_warns_of_the_wrong_order_and_of_two_issuers(files, cli):
    assert "wrong order" in cli("changes", *files(report(2024, RISK), report(2023, RISK))).err
    outcome = cli("changes", *files(report(2023, RISK), report(2024, RISK, issuer="Borealis Mining Ltd")))
    assert outcome.code == 0
    assert "different issuers" in outcome.err


def test_anything_but_two_reports_is_refused(files, cli, tmp_path):
    old, _ = files(RISK, CYBER)
    for other, cause in (
        (tmp_path, "is a folder"),
        (old, "not two reports"),
        (tmp_path / "gone.pdf", "no file"),
    ):
        outcome = cli("changes", old, other)
        assert (outcome.code, outcome.out) == (2, "")
        assert cause in outcome.err
