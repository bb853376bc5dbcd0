"""The graph as `langgraph dev` serves it, through langgraph_sdk."""

import pytest
from langgraph_sdk import get_sync_client

from tests.support.server import langgraph_dev

AGENTS = {
    *("planner", "narrative", "tabular", "visual", "ledger_guardian"),
    *("affirmative", "adversarial", "judge", "synthesizer"),
}
UNEMPLOYMENT = "What was the unemployment rate in FY23?"


@pytest.fixture(scope="module")
def client(tmp_path_factory, sample_library):
    with langgraph_dev(tmp_path_factory.mktemp("server"), CLAIRFIN_LIBRARY=sample_library) as url:
        yield get_sync_client(url=url, api_key=None)


@pytest.fixture(scope="module")
def assistant(client):
    return client.assistants.search(graph_id="clairfin")[0]["assistant_id"]


def test_a_question_is_answered_under_the_runs_context(client):
    asked = {"question": UNEMPLOYMENT, "documents": ["sample-report.pdf"]}
    answer = client.runs.wait(None, "clairfin", input=asked, context={"max_rebuttals": 1})
    assert (answer["short_answer"], answer["settings"]) == ("6.4%", {"max_rebuttals": 1})
    assert answer["claims"][0]["citations"][0]["page"] == 1


def test_later_turns_of_a_thread_do_not_inherit_claims(client):
    thread = client.threads.create()["thread_id"]

    def say(text):
        return client.runs.wait(thread, "clairfin", input={"messages": [{"role": "user", "content": text}]})

    client.runs.wait(thread, "clairfin", input={"question": UNEMPLOYMENT})
    second = say("What were copper exports in FY24?")
    assert [claim["short_answer"] for claim in second["claims"]] == ["USD 2,455 million"]
    assert "USD 2,455 million" in second["messages"][-1]["content"]
    assert say("And the year before?")["short_answer"] == "USD 2,310 million"


def test_a_stream_shows_each_agent_at_work(client):
    parts = client.runs.stream(
        None, "clairfin", input={"question": UNEMPLOYMENT}, stream_mode="updates", stream_subgraphs=True
    )
    updates = [part.data for part in parts if part.event.startswith("updates")]
    assert {node for update in updates for node in update} >= AGENTS
    assert updates[-1]["synthesizer"]["short_answer"] == "6.4%"


def test_the_xray_view_has_the_nine_agents_and_their_conditional_edges(client, assistant):
    drawn = client.assistants.get_graph(assistant, xray=True)
    assert {node["id"].removeprefix("claim:") for node in drawn["nodes"]} >= AGENTS
    conditional = {(edge["source"], edge["target"]) for edge in drawn["edges"] if edge.get("conditional")}
    loops = [("ledger_guardian", "affirmative"), ("adversarial", "affirmative"), ("custody", "repair")]
    assert {(f"claim:{source}", f"claim:{target}") for source, target in loops} <= conditional


def test_every_field_of_studios_forms_is_described(client, assistant):
    schemas = client.assistants.get_schemas(assistant)
    assert set(schemas["input_schema"]["properties"]) == {"question", "documents", "messages"}
    for form in ("input_schema", "output_schema", "context_schema"):
        assert [
            name for name, field in schemas[form]["properties"].items() if "description" not in field
        ] == []
