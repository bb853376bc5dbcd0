import json
from uuid import uuid4
from xml.etree import ElementTree

import pytest
from langsmith.utils import get_env_var

from tests.support.analyst import honest
from tests.support.endpoint import Endpoint, Response

COPPER = {"question": "What was Copper in FY24?", "doc": "sample-report.pdf", "pages": [4]}
GOLD = {"figures": [{"value": 2455, "scale": "million"}]}
QUESTIONS = [
    COPPER | GOLD | {"id": "right", "query_type": "fact"},
    COPPER | {"id": "mislabelled", "query_type": "fact", "pages": [99], "figures": [{"value": 1}]},
    COPPER | {"id": "keyless", "query_type": "open", "answer": "A little under two and a half billion"},
    {"id": "absent", "question": "What was Copper in FY15?", "abstain": True},
]


@pytest.fixture
def evaluate(cli, tmp_path, sample_library):
    def run(questions, *options):
        (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, questions)))
        return cli(
            "eval", tmp_path / "set.jsonl", "--out", tmp_path / "run", "--library", sample_library, *options
        )

    return run


def test_outcomes_recall_and_the_promise_are_reported_for_each_variant(evaluate, tmp_path):
    report = json.loads(evaluate(QUESTIONS, "--compare", "--json").out)
    assert list(report) == ["full", "no-audit", "no-arc", "no-aea", "no-cocv", "rag"]
    assert report["full"]["outcomes"] == {
        **{"questions": 4, "correct": 0.5, "precision": 0.5, "refused": 1.0},
        **{"evidence_recall": 0.667, "failed": 0, "unscored": 1},
    }
    assert report["full"]["by_type"]["fact"]["questions"] == 2
    assert [miss["id"] for miss in report["full"]["misses"]] == ["mislabelled"]
    assert report["full"]["promise"]["quotes_in_boxes"] == {"checked": 1, "held": 1.0, "faults": []}
    assert report["rag"]["outcomes"]["refused"] == 0
    assert len(ElementTree.parse(tmp_path / "run" / "risk-coverage.svg").findall("{*}polyline")) == 2


def test_the_ceiling_changes_outcomes_but_not_calibration_and_nothing_is_redone(evaluate, tmp_path):
    assert "Within full" in evaluate(QUESTIONS).out
    answers = (tmp_path / "run" / "full.jsonl").read_text()
    full = json.loads(evaluate(QUESTIONS, "--max-risk", "0", "--json").out)["full"]
    assert (full["outcomes"]["correct"], full["calibration"]["risk"]["answers"]) == (0, 2)
    assert (tmp_path / "run" / "full.jsonl").read_text() == answers


def test_a_named_model_judges_and_runs_the_baselines(evaluate, monkeypatch):
    def respond(call):
        fields = set(call.body["response_format"]["json_schema"]["schema"]["properties"])
        if fields == {"passage"}:
            return {"passage": "Exports of copper were USD 2 billion."}
        if fields == {"short_answer", "answer"}:
            assert "Copper" in call.quoted("extracts")
            return {"short_answer": "USD 9 million", "answer": "It was USD 9 million."}
        if "faithful" in fields:
            sound = "2,455" in call.quoted("answer") and "2,455" in call.quoted("evidence")
            return {"reason": "Checked.", "faithful": sound, "correct": sound}
        return honest(call)

    with Endpoint(respond) as endpoint:
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        variants = ["--variant", "full", "--variant", "hyde"]
        report = json.loads(evaluate(QUESTIONS[2:3], "--model", uuid4().hex, "--json", *variants).out)
    figures = [(each["outcomes"]["correct"], each["process"]["faithfulness"]) for each in report.values()]
    assert figures == [(1, 1), (0, 0)]
    assert report["hyde"]["process"]["calls_a_question"] == 2


def test_hyde_needs_a_model(evaluate):
    assert "Name one with --model" in evaluate(QUESTIONS, "--variant", "hyde").err


def test_langsmith_hears_of_a_run_only_when_asked(evaluate, monkeypatch):
    with Endpoint(lambda call: Response({})) as langsmith:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", langsmith.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "key")
        get_env_var.cache_clear()
        evaluate(QUESTIONS)
        assert langsmith.calls == []
        assert evaluate(QUESTIONS, "--langsmith").code == 0
    get_env_var.cache_clear()
    (upload,) = langsmith.calls
    assert (upload.headers["x-api-key"], upload.body["dataset_name"]) == ("key", "set")
    scores = [row["evaluation_scores"][0].get("score") for row in upload.body["results"]]
    assert scores == [1, 0, None, 1]
