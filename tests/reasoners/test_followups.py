import pytest
from langgraph.checkpoint.memory import InMemorySaver

from clairfin.graph import build_graph
from clairfin.library import Library
from clairfin.query.fragments import outline
from clairfin.settings import load_settings

REPORT = """# {name} Corporation annual report {new}

© {name} Corporation

Exports fell in {new} because a drought cut the harvest.

## Trade

| USD million | {older} | {old} | {new} |
|-|-|-|-|
| Exports | {0} | {1} | {2} |
| Imports | 700 | 750 | 900 |
| GDP | 1,600 | 1,800 | 2,000 |

## Exports by product

| USD million | {older} | {old} | {new} |
|-|-|-|-|
| Coffee | 110 | 120 | 130 |
| Gold | 50 | 60 | 65 |

## Segments in {new}

| USD million | Retail | Wholesale | Total |
|-|-|-|-|
| Revenue | 310 | 520 | 830 |
| Gross profit | 41 | 72 | 113 |

## Inflation

| Percent | {old} | {new} | FY26 forecast |
|-|-|-|-|
| Headline inflation | 7.1 | 6.2 | 4.5 |
| Food inflation | 9.3 | 8.4 | 5.6 |
"""
EXPORTS = "What were Acme's exports in FY24?"
RETAIL = "What was Acme's revenue from Retail in FY24?"
INFLATION = "What was Acme's headline inflation in FY24?"


def library_in(folder):
    library = Library(load_settings(library=folder / "library"))
    for name, year, exports in (
        ("Acme", 24, (450, 500, 400)),
        ("Acme", 21, (210, 220, 230)),
        ("Globex", 24, (610, 620, 730)),
    ):
        years = {"new": f"FY{year}", "old": f"FY{year - 1}", "older": f"FY{year - 2}"}
        path = folder / f"{name}-{year}.md"
        path.write_text(REPORT.format(*exports, name=name, **years))
        library.add(path)
    return library


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    library_in(made := tmp_path_factory.mktemp("reports"))
    return made / "library"


def on_a_thread(folder):
    graph = build_graph(library=folder, checkpointer=InMemorySaver())
    return lambda question: graph.invoke({"question": question}, {"configurable": {"thread_id": "1"}})


def by_messages(folder):
    graph, chat = build_graph(library=folder), []

    def ask(question):
        answer = graph.invoke({"messages": [*chat, ("user", question)]})
        chat.extend([("user", question), ("assistant", answer["messages"][-1].text)])
        return answer

    return ask


@pytest.mark.parametrize(
    ("turns", "understood", "short"),
    [
        ([EXPORTS, "and FY22?"], "What were Acme's exports in FY22?", "USD 450 million"),
        ([EXPORTS, "and the year before?"], "What were Acme's exports in FY2023?", "USD 500 million"),
        ([EXPORTS, "and 2022?"], "What were Acme's exports in FY2022?", "USD 450 million"),
        ([EXPORTS, "and FY20?"], "What were Acme's exports in FY20?", "USD 220 million"),
        ([EXPORTS, "what about imports?"], "What were Acme's imports in FY24?", "USD 900 million"),
        ([EXPORTS, "and for Globex?"], "What were Globex's exports in FY24?", "USD 730 million"),
        (
            [EXPORTS, "and Globex's imports in FY23?"],
            "What were Globex's imports in FY23?",
            "USD 750 million",
        ),
        ([EXPORTS, "and coffee?", "gold?"], "What were Acme's gold exports in FY24?", "USD 65 million"),
        ([EXPORTS, "What were its imports?"], "What were Acme's imports in FY24?", "USD 900 million"),
        ([EXPORTS, "and growth?"], "By what percentage did Acme's exports change in FY24?", "-20.0%"),
        ([EXPORTS, "as a share of GDP?"], "What were Acme's exports as a share of GDP in FY24?", "20.0%"),
        ([EXPORTS, "why did they fall?"], "Why did Acme's exports fall in FY24?", "drought"),
        ([INFLATION, "and food?"], "What was Acme's food inflation in FY24?", "8.4%"),
        (
            [INFLATION, "the forecast for FY26?"],
            "What is Acme's forecast headline inflation in FY26?",
            "4.5%",
        ),
        ([EXPORTS, "What were Globex's imports in FY22?"], "What were Globex's imports in FY22?", "700"),
    ],
)
def test_a_follow_up_edits_the_last_query(folder, turns, understood, short):
    *_, answer = map(on_a_thread(folder), turns)
    assert answer["question"] == understood
    assert short in answer["short_answer"]


@pytest.mark.parametrize("caller", [on_a_thread, by_messages])
@pytest.mark.parametrize(
    ("turns", "short"),
    [
        (["and imports?", "what's the difference?"], "USD 500 million"),
        (["and imports?", "which is higher?", "by how much?", "and in FY23?"], "USD 250 million"),
        (["and FY23?", "and FY22?", "add them up"], "USD 1,350 million"),
        (["and FY22?", "what was the change?"], "USD -50 million"),
        (["and coffee?", "and gold?", "the ratio?"], "2"),
        (["and Globex?", "which is higher?"], "Globex Corporation"),
    ],
)
def test_earlier_results_are_operands(folder, caller, turns, short):
    *_, answer = map(caller(folder), [EXPORTS, *turns])
    assert answer["short_answer"] == short


@pytest.mark.parametrize(
    ("turns", "short"),
    [
        ([RETAIL, "What was its gross profit?"], "USD 41 million"),
        (["What was Acme's wholesale revenue in FY24?", "and the gross profit on it?"], "USD 72 million"),
        ([RETAIL, "And the gross profit on that?"], "USD 41 million"),
        (["What were Acme's coffee exports in FY24?", "and the gold ones?"], "USD 65 million"),
        ([EXPORTS, "OK, now show me imports instead, but make it FY22"], "USD 700 million"),
        ([EXPORTS, "Now try imports for FY23"], "USD 750 million"),
        ([EXPORTS, "switch to FY22 if possible"], "USD 450 million"),
        ([EXPORTS, "That seems weak. What happened?"], "drought"),
        ([EXPORTS, "Is there an explanation for the fall?"], "drought"),
        ([EXPORTS, "and imports?", "how large is the gap between them?"], "USD 500 million"),
        ([EXPORTS, "and FY22?", "did they halve?"], "-11.11%"),
    ],
)
def test_a_follow_up_is_read_in_any_wording(folder, turns, short):
    *_, answer = map(on_a_thread(folder), turns)
    assert short in answer["short_answer"], answer["question"]


@pytest.mark.parametrize(
    ("turns", "understood"),
    [
        (["How much did the peso gain against the dollar?", "vs the yen?"], "peso gain against the yen?"),
        (["What was Acme's inflation in May?", "and a month earlier?"], "inflation in April?"),
        ([EXPORTS, "and seasonally?"], "and seasonally?"),
    ],
)
def test_a_fragment_is_not_taken_for_a_new_item(folder, turns, understood):
    *_, answer = map(on_a_thread(folder), turns)
    assert answer["question"].endswith(understood)


@pytest.mark.parametrize(
    ("turns", "short"),
    [
        ([EXPORTS, "not FY24, FY22"], "USD 450 million"),
        ([EXPORTS, "oops, I meant imports rather than exports"], "USD 900 million"),
        ([EXPORTS, "coffee?", "gold, not coffee"], "USD 65 million"),
        ([EXPORTS, "Yikes. I'm writing a note, could you pull FY23 for me as well?"], "USD 500 million"),
        ([EXPORTS, "and imports, did they go up too?"], "Up, from USD 750 million to USD 900 million"),
        ([EXPORTS, "were they any higher in FY23?"], "Down, from USD 500 million to USD 400 million"),
        ([EXPORTS, "and the two years before that?"], "USD 500 million; USD 450 million"),
        ([EXPORTS, "growth?", "just the number, not the change"], "USD 400 million"),
        (
            [EXPORTS, "FY23?", "drop in percent?", "imports for both years"],
            "USD 900 million; USD 750 million",
        ),
        ([EXPORTS, "as a share of GDP?", "so imports would be?"], "USD 900 million"),
        ([EXPORTS, "how much of that was coffee?", "and the rest?"], "USD 270 million"),
        ([EXPORTS, "imports?", "take that off the first number"], "USD 500 million"),
        ([EXPORTS, "imports?", "what was the gap in FY22?"], "USD 250 million"),
        ([EXPORTS, "imports?", "add them up", "what share of GDP is that?"], "65.00%"),
        (["What was Acme's GDP in FY24?", "imports?", "which grew faster?"], "Imports"),
        ([RETAIL, "and gross profit?"], "USD 41 million"),
        ([RETAIL, "and for the company as a whole?"], "USD 830 million"),
    ],
)
def test_no_part_of_a_follow_up_is_dropped(folder, turns, short):
    *_, answer = map(on_a_thread(folder), turns)
    assert answer["short_answer"] == short, answer["question"]


@pytest.mark.parametrize(
    ("turns", "understood"),
    [
        ([EXPORTS, "why?"], "Why did Acme's exports fall in FY24?"),
        (
            [EXPORTS, "and FY23?", "what's behind the drop?"],
            "Why did Acme's exports fall between FY23 and FY24?",
        ),
        ([EXPORTS, "imports?", "That's a lot, do they explain it?"], "Why did Acme's imports rise in FY24?"),
        ([EXPORTS, "break that down by product"], "What were Acme's exports by product in FY24?"),
        (["What were Acme's exports in Q2 2024?", "and 2023?"], "What were Acme's exports in Q2 2023?"),
        (
            ["What were Acme's exports in Q2 2024?", "full year 2023?"],
            "What were Acme's exports in full year 2023?",
        ),
    ],
)
def test_a_follow_up_is_written_out_in_full(folder, turns, understood):
    *_, answer = map(on_a_thread(folder), turns)
    assert answer["question"] == understood


@pytest.mark.parametrize(
    "typed", ["not that one", "and the other one?", "what was it?", "and the rest?", "and the other segment?"]
)
def test_a_follow_up_that_names_no_change_gets_no_figure(folder, typed):
    *_, answer = map(on_a_thread(folder), [EXPORTS, typed])
    assert answer["abstained"]


def test_a_follow_up_does_not_reach_past_one_that_was_not_understood(folder):
    *_, answer = map(on_a_thread(folder), [EXPORTS, "and organically?", "and the year before?"])
    assert answer["abstained"]


def test_new_words_never_get_the_last_figure_again(folder):
    *_, answer = map(on_a_thread(folder), [EXPORTS, "and exports abroad?"])
    assert answer["abstained"] and "just given" in answer["answer"]


def test_a_figure_in_an_earlier_answers_text_is_never_used(folder):
    chat = [EXPORTS, "USD 1 million [1].", "and imports?", "USD 3 million [1].", "what's the difference?"]
    messages = list(zip(["user", "assistant"] * 3, chat, strict=False))
    answer = build_graph(library=folder).invoke({"messages": messages})
    assert answer["short_answer"] == "USD 500 million"
    assert answer["messages"][-1].text.startswith(f"Taken as: {answer['question']}\n")


def test_one_result_has_no_difference(folder):
    *_, answer = map(on_a_thread(folder), [EXPORTS, "which is higher?"])
    assert answer["abstained"]
    assert "two earlier answers" in answer["answer"]


def test_a_thread_whose_turns_have_only_text_goes_on(folder):
    graph, thread = (
        build_graph(library=folder, checkpointer=InMemorySaver()),
        {"configurable": {"thread_id": "1"}},
    )
    graph.update_state(thread, {"history": [{"question": EXPORTS, "answer": "So much [1]."}]}, "synthesizer")
    assert graph.invoke({"question": "and coffee?"}, thread)["short_answer"] == "USD 130 million"


@pytest.mark.parametrize("caller", [on_a_thread, by_messages])
def test_a_follow_up_on_a_removed_document_says_so(tmp_path, caller):
    library, ask = library_in(tmp_path), caller(tmp_path / "library")
    ask("What were Globex's exports in FY24?")
    library.remove("Globex-24.md")
    for typed in ("and FY23?", "and imports?"):
        assert "was removed" in ask(typed)["answer"]
    assert ask(EXPORTS)["short_answer"] == "USD 400 million"


@pytest.mark.parametrize(
    "typed",
    [
        "What were imports in FY23?",
        "Why did inflation ease?",
        "How much did Globex pay its staff?",
        "What was revenue last year?",
        "What is IT spending?",
        "How much was spent on IT?",
        "What was the dividend, and how much tax was paid on it?",
        "Is it true that reserves rose?",
        "Total assets 2023",
        "What share of total exports came from coffee in FY23?",
        "Please give me total assets for 2023",
        "Tell me about the risk factors",
        "Thanks. New question: what were imports in FY23?",
        "Did imports in FY23 rise from the year before?",
        "What was the difference between exports and imports?",
    ],
)
def test_a_question_that_stands_alone_is_left_alone(typed):
    assert not outline(typed).leans
