from decimal import Decimal

import pytest

from clairfin.audit.fusion import fuse
from clairfin.documents.model import Cell, Place, RowLabel, Table
from clairfin.reasoners.local.prose import plan_in_words, precedence_of_words, worded
from clairfin.reasoners.protocol import Case
from clairfin.state.ledger import Finding, Ledger, Trial
from clairfin.state.method import Method
from tests.support.prose import chosen, listed, quoted, shelf_of

REVIEW = (
    "Fuel costs rose 9% in 2023, mainly due to dearer diesel. Freight revenue fell because a port closed.",
    "Fuel costs fell 4% in 2022, reflecting fewer sailings.",
    "Wages increased by $2 million in 2023. The increase was driven by overtime.",
    "Passenger numbers were higher in 2023.",
    "Owing to a mild winter, heating costs declined.",
    "A shortage of cranes led to longer delays at the docks.",
)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Why did fuel costs rise in 2023?", "mainly due to dearer diesel"),
        ("Why did fuel costs go down in 2022?", "reflecting fewer sailings"),
        ("What drove the change in Norland Ferries' fuel expenses in 2022?", "reflecting fewer sailings"),
        ("What was the reason for the increase in wages?", "driven by overtime"),
        ("What explains the drop in freight revenue in 2023?", "because a port closed"),
        ("Why did heating costs fall?", "Owing to a mild winter"),
        ("What caused the delays at the docks?", "A shortage of cranes"),
    ],
)
def test_a_cause_is_quoted_for_the_effect_and_period_asked(question, cause):
    assert quoted(question, *REVIEW) == [cause]


@pytest.mark.parametrize(
    "question",
    [
        "Why did fuel costs fall in 2023?",
        "Why did fuel costs rise in 2019?",
        "Why did passenger numbers rise in 2023?",
        "Why did catering revenue fall?",
        "Why did diesel become dearer?",
        "Why was there a shortage of cranes?",
    ],
)
def test_no_cause_is_quoted_that_the_text_does_not_give_for_that_effect(question):
    assert quoted(question, *REVIEW) == []


def test_a_cause_that_opens_a_list_is_its_items():
    text = (
        "Repair costs rose in 2023, primarily as a result of:",
        "• two engine failures;",
        "• a hull survey.",
    )
    assert quoted("Why did repair costs rise?", *text) == ["two engine failures", "a hull survey"]


NOTES = (
    "Deferred fares represent tickets sold for crossings that have not yet taken place.",
    "Port charges consist primarily of berthing fees, pilotage and waste disposal.",
    "Having weighed several other ways of spreading their cost, we decided long ago that vessels are "
    "depreciated using the straight-line method.",
    "The board reviews the fuel hedging policy annually. We adopted the lease standard on 1 April 2019.",
    "Ada Lindqvist has served as Chief Financial Officer since 2020.",
    "We had no overdue loans at the end of 2023.",
    "The following table shows crossings by route (in thousands):",
)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What do deferred fares represent?", "tickets sold for crossings that have not yet taken place"),
        ("What are port charges?", "berthing fees, pilotage and waste disposal"),
        ("What is included in port charges?", "berthing fees, pilotage and waste disposal"),
        ("How are vessels depreciated?", "using the straight-line method"),
        ("How often is the hedging policy reviewed?", "annually"),
        ("When did the company adopt the lease standard?", "1 April 2019"),
        ("Who is the chief financial officer?", "Ada Lindqvist"),
        ("What was the amount of overdue loans in 2023?", "We had no overdue loans at the end of 2023"),
        ("What does the table show?", "crossings by route"),
    ],
)
def test_the_words_that_answer_are_quoted(question, answer):
    assert quoted(question, *NOTES) == [answer]


@pytest.mark.parametrize(
    "question",
    [
        "What do accrued fares represent?",
        "What does goodwill consist of?",
        "How are buildings depreciated?",
        "Who is the chief operating officer?",
        "What was the amount of overdue loans in 2018?",
        "How much were port charges?",
    ],
)
def test_words_about_something_else_are_not_quoted(question):
    assert quoted(question, *NOTES) == []


def table_of(*paths, caption="", footnotes=None):
    labels = tuple(RowLabel(row, path[-1], Place(1), path) for row, path in enumerate(paths))
    cells = tuple(
        Cell(
            *("1", Place(1), row, 0, path, ("Amount",), Decimal(1)),
            total=path[-1].startswith("Total"),
            footnotes=(footnotes or {}).get(path[-1], ()),
        )
        for row, path in enumerate(paths)
    )
    return Table("t0", Place(1), cells, labels, caption)


def test_a_footnote_describes_the_row_that_it_annotates():
    notes = {"Crew costs": ("Includes wages and training.",), "Shore costs": ("Includes rent and power.",)}
    table = table_of(("Crew costs",), ("Shore costs",), footnotes=notes)
    text = ("(1) Includes wages and training.", "(2) Includes rent and power.")
    assert quoted("What is included in shore costs?", *text, tables=[table]) == ["rent and power"]


def test_components_are_the_rows_of_their_section_without_its_total():
    assets, debts = ("Assets",), ("Liabilities",)
    rows = [(*assets, "Ships"), (*assets, "Cash"), (*debts, "Loans"), (*debts, "Leases"), (*debts, "Total")]
    assert listed("What are the components of liabilities?", table_of(*rows)) == ["Loans", "Leases"]
    assert listed("What are the components of equity?", table_of(*rows)) == []


def test_a_caption_names_a_tables_outermost_rows():
    table = table_of(("Norway",), ("Denmark",), ("Total",), caption="Ticket sales by country")
    assert listed("Which countries are ticket sales split into?", table) == ["Norway", "Denmark"]


RESULTS = (
    "Revenue rose by $8 million in 2023 compared with 2022, driven by higher fares.",
    "Catering revenue fell in 2023 due to the closure of two kiosks.",
    "Interest expense decreased by $2 million in 2023 due to repayments and increased by $5 million in 2022 "
    "as a result of new loans.",
    "As a percentage of revenue, wages decreased in 2023, mainly due to automation.",
    "A strike could result in a decline in bookings.",
    "Insurance costs rose for two reasons. First, premiums went up. Second, the fleet grew.",
)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Why did interest expense fall in 2023?", ["due to repayments"]),
        ("Why did interest expense rise in 2022?", ["as a result of new loans"]),
        ("Why did insurance costs rise?", ["First, premiums went up", "Second, the fleet grew"]),
        ("Why did interest expense rise in 2023?", []),
        ("Why did revenue fall in 2023?", []),
        ("Why did bookings decline in 2023?", []),
    ],
)
def test_a_cause_belongs_to_one_movement_that_took_place(question, cause):
    assert quoted(question, *RESULTS) == cause


def test_a_cause_is_followed_across_a_page_break():
    broken = "Over the year as a whole, ticket revenue rose sharply in 2023, mainly due to the opening of"
    assert quoted("Why did ticket revenue rise?", broken, "a second route to Bergen. Costs were flat.") == [
        "mainly due to the opening of",
        "a second route to Bergen",
    ]


def test_a_date_that_the_question_gives_is_not_its_answer():
    text = "The minutes of the March meeting were released on 9 April."
    assert quoted("When were the minutes of the March meeting released?", text) == ["9 April"]


def test_an_issuer_says_what_business_it_is_in():
    text = ("We are a leading operator of car ferries in the North Sea.", "The industry is seasonal.")
    answer = quoted("What industry does Norland Ferries operate in?", *text)
    assert answer == ["a leading operator of car ferries in the North Sea"]


@pytest.mark.parametrize(
    ("question", "precedence"),
    [
        ("What is included in port charges?", "only"),
        ("What was the rise in rent driven by?", "only"),
        ("What are port charges?", "first"),
        ("What were port charges in 2023?", "last"),
        ("How many drivers were employed?", "last"),
        ("Which segments grew fastest?", "last"),
        ("Which years does the table cover?", "last"),
    ],
)
def test_words_displace_a_figure_only_where_the_question_asks_for_them(question, precedence):
    assert precedence_of_words(question) == precedence


SEASON = (
    "Bookings decelerated in 2023. The step-down was due in large part to a rail strike.",
    "Delays were long in 2023; fog, a crane failure and staff shortages were the major factors.",
    "Cheap diesel kept operating margins high in 2023.",
    "Charter rates eased substantially from their October peak.",
    "Cabin prices rose in 2023, lifted by a refit.",
    "Our forecasts do not seem to reflect tolls.",
)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Why did bookings slow in 2023?", ["due in large part to a rail strike"]),
        ("Why were delays so long in 2023?", ["fog, a crane failure and staff shortages"]),
        ("What kept operating margins high in 2023?", ["Cheap diesel"]),
        ("What pushed cabin prices up in 2023? Say so if you cannot tell.", ["lifted by a refit"]),
        ("What pushed cabin prices down in 2023?", []),
        ("Why did charter rates ease?", []),
    ],
)
def test_a_cause_is_found_on_either_side_of_its_effect(question, cause):
    assert quoted(question, *SEASON) == cause


def test_two_wordings_of_one_cause_are_no_rivals():
    def doubt(*paragraphs):
        shelf = shelf_of(paragraphs)
        return chosen(plan_in_words("Why did tolls rise?", shelf), shelf).picks[0].features["prose_doubt"]

    first = "Tolls rose due to the new bridge levy."
    assert doubt(first, "Tolls rose, reflecting a bridge levy.") < doubt(first, "Tolls rose due to a storm.")


@pytest.mark.parametrize(
    ("question", "way"),
    [
        ("Did freight volumes rise or fall in 2023?", "Up"),
        ("Which way did car bookings move in 2023?", "Down"),
        ("Did freight volumes rise or fall between 2019 and 2023?", None),
        ("Did charter rates go up or down in 2023?", None),
        ("Did wages rise or fall in 2023?", None),
        ("Did tolls rise or fall in 2023?", None),
    ],
)
def test_a_sentence_without_figures_says_which_way_something_moved(question, way):
    text = (
        "Freight volumes increased markedly in 2023, while car bookings declined.",
        "Charter rates initially fell in 2023 but then recovered.",
        "Wages have not increased in 2023.",
    )
    shelf = shelf_of(text)
    claim = plan_in_words(question, shelf)
    choice = chosen(claim, shelf)
    finding = Finding(modality="text", choice=choice, evidence=[shelf.copy(p.evidence) for p in choice.picks])
    trial = Trial(claim=claim, ledger=fuse(claim, [finding], Ledger(), Method()))
    draft = worded(Case(question, shelf, trial))
    assert (draft and draft.short_wording) == way


def test_a_condition_is_no_cause():
    assert not quoted("Why did fares ease?", "Fares ease as long as fuel prices have declined.")
