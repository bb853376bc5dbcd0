"""Calls that are not made, calls that are not made twice, and who makes the rest."""

import asyncio
import json
import re
import shutil

import pytest
from langchain_core.language_models import SimpleChatModel
from langchain_openai import ChatOpenAI

import clairfin
from clairfin.graph import build_graph
from clairfin.library.quoted_replies import FILE_NAME
from tests.support.analyst import but, honest
from tests.support.endpoint import Call

QUESTION = "What was Copper in FY24?"
COPPER = "USD 2,455 million"


def picked_with(confidence):
    return lambda call: {"picks": [pick | {"confidence": confidence} for pick in honest(call)["picks"]]}


@pytest.mark.parametrize(
    ("question", "short"),
    [(QUESTION, COPPER), ("What was Trade balance in FY23?", "USD -4,615 million")],
)
def test_a_confident_lookup_takes_four_calls(endpoint, ask, question, short):
    answer = ask(question)
    assert (answer.short_answer, endpoint.kinds()) == (short, ["plan", "choose", "choose", "entail"])
    assert answer["usage"] == {"model_calls": 4, "input_tokens": 400, "output_tokens": 40}


def test_a_lookup_that_a_chart_fits_too_is_shown_all_three_kinds_in_two_calls(endpoint, ask):
    endpoint.respond = but(choose={"picks": []})
    ask("What was Headline inflation in FY25?")
    shown = [call.quoted("exhibits") for call in endpoint.calls if call.kind == "choose"]
    assert len(shown) == 2
    assert set(re.findall(r"^# (\w)", "\n".join(shown), re.MULTILINE)) == {"t", "p", "c"}


def test_no_chart_is_shown_where_none_fits(endpoint, ask):
    assert not ask("By what percentage did Workers' remittances grow in FY24?").abstained
    assert endpoint.kinds().count("choose") == 2
    assert not any(re.search(r"^# c\d", call.text, re.MULTILINE) for call in endpoint.calls)


@pytest.mark.parametrize(
    ("doubt", "more"),
    [
        ({"choose": picked_with(0.8)}, ["draft", "entail", "attack"]),
        ({"entail": {"label": "entails", "confidence": 0.8}}, ["entail", "attack"]),
    ],
)
def test_a_lookup_in_doubt_is_debated(endpoint, ask, doubt, more):
    endpoint.respond = but(**doubt)
    assert (ask().short_answer, endpoint.kinds()[3:]) == (COPPER, more)


def test_a_question_stops_at_its_budget(endpoint, ask):
    assert "budget of model calls" in ask(max_calls=3).answer
    assert len(endpoint.calls) <= 3


def test_calls_in_flight_are_capped(endpoint, ask, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_CONCURRENCY", "2")
    endpoint.latency = 0.05
    assert not ask("What was Copper; Coffee; Textiles in FY24?").abstained
    assert endpoint.most_at_once <= 2


def test_the_cheap_model_chooses_and_composes(endpoint, ask, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_FAST_MODEL", "cheap")
    ask("What was Copper; Coffee in FY24?")
    assert {call.kind for call in endpoint.calls if call.body["model"] == "cheap"} == {"choose", "compose"}


@pytest.fixture
def cached(endpoint, sample_library, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAIRFIN_CACHE")
    folder = shutil.copytree(sample_library, tmp_path / "library")
    return lambda model="m": clairfin.ask(QUESTION, model=model, library=folder)


def test_good_replies_are_cached_for_their_model_and_bad_ones_are_not(endpoint, cached):
    endpoint.respond = but(entail="Hmm.")
    assert cached().claims[0].failed
    endpoint.respond = honest
    endpoint.calls.clear()
    assert (cached().short_answer, endpoint.kinds()[0]) == (COPPER, "entail")
    endpoint.calls.clear()
    again = cached()
    assert (again.short_answer, endpoint.calls) == (COPPER, [])
    assert set(again["usage"].values()) == {0}
    assert cached("another").usage.model_calls == len(endpoint.calls) > 0


def test_a_damaged_cache_costs_no_answer(cached, tmp_path, caplog):
    (tmp_path / "library" / FILE_NAME).write_text("not a database, but long enough to be read as one" * 9)
    assert cached().short_answer == COPPER
    assert caplog.text.count("Replies cannot be cached") == 1


def test_one_graph_runs_on_several_loops_and_streams_no_raw_reply(endpoint, sample_library):
    graph, asked = build_graph("m", sample_library), {"question": QUESTION}
    answers = [asyncio.run(graph.ainvoke(asked)), graph.invoke(asked), asyncio.run(graph.ainvoke(asked))]
    assert [answer["short_answer"] for answer in answers] == [COPPER] * 3
    streamed = graph.stream({"messages": [("user", QUESTION)]}, stream_mode="messages", subgraphs=True)
    (only,) = [message.text for _, (message, _) in streamed]
    assert COPPER in only


def test_any_langchain_chat_model_will_do(sample_library, monkeypatch):
    class Analyst(SimpleChatModel):
        _llm_type = "analyst"

        def _call(self, messages, *_, **__):
            return json.dumps(honest(Call({"messages": [{"content": each.text} for each in messages]})))

    monkeypatch.setenv("CLAIRFIN_CACHE", "false")
    answer = clairfin.ask(QUESTION, model=Analyst(), library=sample_library)
    assert (answer.short_answer, answer.reasoner) == (COPPER, "chat")


def test_an_answer_records_the_model_that_gave_it(endpoint, sample_library):
    assert clairfin.ask(QUESTION, model="analyst", library=sample_library).model == "analyst"


def test_a_users_own_openai_client_keeps_its_settings(endpoint, sample_library):
    model = ChatOpenAI(model="mine", base_url=endpoint.url, api_key="k", temperature=0.3)
    assert clairfin.ask(QUESTION, model=model, library=sample_library).short_answer == COPPER
    sent = {(call.body["temperature"], call.body["response_format"]["type"]) for call in endpoint.calls}
    assert sent == {(0.3, "json_schema")}


def test_risk_is_a_fitted_probability_that_rises_with_doubt_and_can_withhold(endpoint, ask):
    sure = ask()
    assert sure.risk_calibrated and sure.risk < 0.1 < sure.claims[0].hri
    endpoint.respond = but(choose=picked_with(0.2), entail={"label": "entails", "confidence": 0.55})
    assert "too uncertain to publish" in ask(max_risk=0.2).answer


def test_where_a_model_picks_nothing_the_ranker_shows_where_to_look(endpoint, ask):
    endpoint.respond = but(choose={"picks": []})
    (claim,) = ask(QUESTION).claims
    assert (claim.cause_kind, claim.nearest[0].quote) == ("weak_match", "2,455")
    assert len({lead.where for lead in claim.nearest[:3]}) == 3
