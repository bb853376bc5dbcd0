"""`langgraph dev` with no token and no .env, as a newcomer starts it."""

import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from clairfin.web.server import STUDIO
from tests.support.manual import ROOT, blocks, run_python
from tests.support.pdfs import sales_report
from tests.support.server import langgraph_dev, mcp, upload
from tests.support.shelving import write_report

AGENTS = {
    *("planner", "narrative", "tabular", "visual", "ledger_guardian"),
    *("affirmative", "adversarial", "judge", "synthesizer"),
}
MANUALS_URL = "http://127.0.0.1:2024"
UNEMPLOYMENT = "What was the unemployment rate in FY23?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(folder, sample_library):
    with langgraph_dev(folder, CLAIRFIN_LIBRARY=shutil.copytree(sample_library, folder / "library")) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    return get_sync_client(url=url, api_key=None)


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


@pytest.mark.parametrize(
    ("graph", "inputs"),
    [("clairfin", {"question", "documents", "messages"}), ("verify", {"draft", "documents"})],
)
def test_every_field_of_studios_forms_is_described(client, graph, inputs):
    schemas = client.assistants.get_schemas(client.assistants.search(graph_id=graph)[0]["assistant_id"])
    assert set(schemas["input_schema"]["properties"]) == inputs
    for form in ("input_schema", "output_schema", "context_schema"):
        fields = schemas[form]["properties"]
        assert [name for name in fields if "description" not in fields[name]] == []


def test_a_draft_is_checked(client):
    draft = "Copper exports were USD 2,455 million in FY24. The unemployment rate was 9.9% in FY23."
    found = client.runs.wait(None, "verify", input={"draft": draft, "documents": ["sample-report.pdf"]})
    assert [statement["status"] for statement in found["statements"]] == ["supported", "contradicted"]


@pytest.mark.parametrize(("decision", "short_answer"), [("accept", "6.4%"), ("withhold", "")])
def test_a_review_pauses_a_thread_and_a_decision_resumes_it(client, decision, short_answer):
    thread = client.threads.create()["thread_id"]
    paused = client.runs.wait(
        thread, "clairfin", input={"question": UNEMPLOYMENT}, context={"review_above": 0}
    )
    (claim,) = paused["__interrupt__"][0]["value"]["claims"]
    assert "6.4%" in claim["statement"]
    resumed = client.runs.wait(thread, "clairfin", command={"resume": {claim["id"]: decision}})
    assert resumed["short_answer"] == short_answer


@pytest.mark.parametrize(
    ("graph", "run", "message"),
    [
        ("clairfin", {"input": {"question": " "}}, "The question is empty"),
        ("clairfin", {"input": {"question": "GDP?", "documents": ["sample-reprot.pdf"]}}, "Did you mean"),
        ("clairfin", {"input": {"question": "GDP?"}, "context": {"max_claims": 99}}, "max_claims"),
        ("verify", {"input": {"draft": ""}}, "The draft is empty"),
    ],
)
def test_a_users_error_reaches_the_client_in_words(client, graph, run, message):
    assert message in client.runs.wait(None, graph, **run, raise_error=False)["__error__"]["message"]


def test_a_path_on_the_server_is_never_opened(client, tmp_path):
    private = tmp_path / "private.md"
    private.write_text("The unemployment rate was 71.3% in FY23.")
    for graph, given in (
        ("clairfin", {"question": UNEMPLOYMENT}),
        ("verify", {"draft": "GDP was 5 in FY23."}),
    ):
        with pytest.raises(Exception, match="The library has no document named"):
            client.runs.wait(None, graph, input=given | {"documents": [str(private)]})
    assert "71.3" not in str(client.runs.wait(None, "verify", input={"draft": str(private)}))


def test_mcp_offers_both_graphs_as_tools_and_a_call_is_answered(url):
    tools = {tool["name"]: tool for tool in mcp(url, "tools/list", {})["tools"]}
    assert set(tools) == {"clairfin", "verify"}
    assert tools["clairfin"]["description"].startswith("Answers a question")
    called = mcp(url, "tools/call", {"name": "clairfin", "arguments": {"question": UNEMPLOYMENT}})
    assert "'short_answer': '6.4%'" in called["content"][0]["text"]


@pytest.mark.parametrize("origin", STUDIO)
def test_studio_may_call_from_the_browser(url, origin):
    browser = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
    leave = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "x-auth-scheme"}
    preflight = httpx.options(f"{url}/assistants/search", headers=browser | leave)
    call = httpx.post(f"{url}/assistants/search", json={}, headers=browser | {"x-auth-scheme": "langsmith"})
    for reply in (preflight, call):
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, origin)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "https://other.example", "x-auth-scheme": "langsmith"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example"},
    ],
)
def test_another_site_cannot_drive_the_server(url, headers):
    for path in ("/threads", "/mcp", "/internal/truncate", "/workbench/api/ask"):
        reply = httpx.post(url + path, content="{}", headers=headers | {"Content-Type": "text/plain"})
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers


def test_a_client_uploads_a_report_and_asks_about_it(url, client, tmp_path):
    entry = upload(url, sales_report(tmp_path / "sales.pdf")).json()
    asked = {"question": "What were coffee sales in 2024?", "documents": [entry["id"]]}
    answer = client.runs.wait(None, "clairfin", input=asked)
    httpx.delete(f"{url}/workbench/api/documents/{entry['id']}").raise_for_status()
    assert answer["short_answer"] == "USD 1,250.5 million"


def test_the_manuals_client_examples_run(url, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    examples = [text for language, text in blocks(ROOT / "docs" / "deployment.md") if language == "python"]
    names = {}
    assert MANUALS_URL in examples[0]
    for example in examples:
        run_python(example.replace(MANUALS_URL, url), names, capsys)


def crash_readers(server):
    for children in Path(f"/proc/{server}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            for child in children.read_text().split():
                if b"clairfin.documents.workers" in Path(f"/proc/{child}/cmdline").read_bytes():
                    os.kill(int(child), signal.SIGSEGV)


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the server's children in /proc.")
def test_a_crash_inside_pdfium_costs_the_upload_and_not_the_server(url, client, folder, tmp_path):
    report = write_report(tmp_path / "long.pdf", *(f"Page {number} is calm." for number in range(40)))
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload, url, report)
        while not wait([uploading], timeout=0.005).done:
            crash_readers((folder / "server.pid").read_text())
    refused = uploading.result()
    assert refused.status_code == 400
    assert "crashed the reader" in refused.json()["error"]

    assert client.runs.wait(None, "clairfin", input={"question": UNEMPLOYMENT})["short_answer"] == "6.4%"
    entry = upload(url, report).json()
    httpx.delete(f"{url}/workbench/api/documents/{entry['id']}").raise_for_status()
    assert (entry["pages"], entry["problems"]) == (40, [])
