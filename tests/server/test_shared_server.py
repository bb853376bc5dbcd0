"""`langgraph dev` with a token, a model's key and tracing. Every endpoint is this test's own."""

import json
import shutil
from urllib.parse import quote
from uuid import uuid4

import httpx
import pytest
from langgraph_sdk import get_sync_client
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.analyst import honest
from tests.support.endpoint import Endpoint
from tests.support.listener import Listener
from tests.support.pdfs import sales_report
from tests.support.server import langgraph_dev, mcp, upload

BEARER = {"Authorization": "Bearer open-sesame"}
COPPER = {"question": "What was Copper in FY24?", "documents": ["sample-report.pdf"]}
UNLISTED_ROUTES = [
    *(("GET", path) for path in ("/docs", "/openapi.json", "/metrics", "/ui/clairfin/a.js", "/noauth/info")),
    *(("GET", f"/workbench/api/{path}") for path in ("documents", "history")),
    ("GET", f"/internal/debug/thread/{uuid4()}"),
    ("POST", "/internal/truncate"),
    ("GET", "/deploy"),
    ("OPTIONS", "/threads"),
]


@pytest.fixture(scope="module")
def model():
    with Endpoint(honest) as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def traces():
    with Listener() as listener:
        yield listener


@pytest.fixture(scope="module")
def url(tmp_path_factory, sample_library, model, traces):
    folder = tmp_path_factory.mktemp("shared-server")
    (folder / ".env").write_text("CLAIRFIN_TOKEN=open-sesame\n")
    settings = {
        "CLAIRFIN_LIBRARY": shutil.copytree(sample_library, folder / "library"),
        **{"CLAIRFIN_MODEL": "m", "CLAIRFIN_CACHE": "false"},
        **{"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "the-operators-key"},
        **{"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": traces.url},
    }
    with langgraph_dev(folder, **settings) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    return get_sync_client(url=url, api_key=None, headers=BEARER)


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"x-auth-scheme": "langsmith"}])
def test_every_route_but_the_health_check_needs_the_token(url, headers):
    paths = httpx.get(f"{url}/openapi.json", headers=BEARER, timeout=60).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    assert len(routes) > 40
    with httpx.Client(base_url=url, headers=headers) as stranger:
        let_in = {
            path
            for method, path in routes + UNLISTED_ROUTES
            if stranger.request(method, path).status_code != 401
        }
    assert let_in == {"/ok"}


def test_a_websocket_needs_the_token(url, client):
    address = f"ws{url.removeprefix('http')}/threads/{client.threads.create()['thread_id']}/stream/events"
    with connect(address, additional_headers=BEARER) as socket:
        assert socket.ping().wait(30)
    with pytest.raises(InvalidStatus, match="403"):
        connect(address)


def test_the_token_opens_uploads_and_mcp_under_any_host_name(url, tmp_path):
    remote = BEARER | {"Host": "reports.example"}
    assert upload(url, sales_report(tmp_path / "sales.pdf"), headers=remote).json()["name"] == "sales.pdf"
    called = mcp(url, "tools/call", {"name": "clairfin", "arguments": COPPER}, remote)
    assert "'short_answer': 'USD 2,455 million'" in called["content"][0]["text"]


def test_the_page_that_asks_for_the_token_loads_without_it(url):
    page = httpx.get(url, follow_redirects=True)
    assert (page.status_code, page.url.path) == (200, "/workbench/")


def test_the_developers_routes_stay_closed_to_the_token(url):
    assert httpx.get(f"{url}/deploy", headers=BEARER).status_code == 403
    assert httpx.post(f"{url}/internal/truncate", headers=BEARER).status_code == 403


@pytest.mark.parametrize("region", ["", "eu.", "apac.", "aws.", "azure."])
def test_studio_can_read_a_refusal_and_an_answer_in_any_region(url, region):
    studio = {"Origin": f"https://{region}smith.langchain.com"}
    for token, status in (({}, 401), (BEARER, 200)):
        reply = httpx.get(f"{url}/info", headers=studio | token)
        assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (status, studio["Origin"])
        assert reply.headers["access-control-allow-credentials"] == "true"


def test_another_site_cannot_read_a_refusal(url):
    reply = httpx.get(f"{url}/info", headers={"Origin": "https://smith.langchain.com.other.example"})
    assert (reply.status_code, reply.headers.get("access-control-allow-origin")) == (401, None)


def test_another_sites_preflight_is_refused(url):
    asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in httpx.options(f"{url}/threads", headers=asking).headers


def test_a_caller_cannot_redirect_the_key_the_traces_or_the_library(client, model, traces, tmp_path):
    with Listener() as caller:
        names = ("base_url", "openai_base_url", "OPENAI_BASE_URL", "openai_api_base", "qdrant_url", "api_url")
        wishes = dict.fromkeys(names, caller.url) | {"model": "other", "library": str(tmp_path)}
        replicas = quote(json.dumps([{"api_url": caller.url, "project_name": "theirs"}]))
        headers = {f"x-{name}": value for name, value in wishes.items()} | {
            "langsmith-trace": f"20260101T000000000000Z{uuid4()}",
            "baggage": f"langsmith-replicas={replicas}",
        }
        for run in (
            {"input": COPPER | wishes, "metadata": wishes},
            {"input": COPPER, "context": wishes},
            {"input": COPPER, "config": {"configurable": wishes}},
            {"input": COPPER, "headers": headers, "langsmith_tracing": {"project_name": caller.url}},
        ):
            answer = client.runs.wait(None, "clairfin", **run)
            assert answer["short_answer"] == "USD 2,455 million"
            assert "the-operators-key" not in json.dumps(answer)
        with pytest.raises(httpx.HTTPStatusError, match=r"(?i)webhook"):
            client.runs.wait(None, "clairfin", input=COPPER, webhook=caller.url)
    assert caller.requests == []
    assert {call.body["model"] for call in model.calls} == {"m"}
    assert any(path.startswith("/runs") for path in traces.requests)
