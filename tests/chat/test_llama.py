"""Runs against real llama.cpp and Ollama servers, named by CLAIRFIN_TEST_*. Any model will do.

Set CLAIRFIN_TEST_LLAMA_URL for a llama-server with a context of 8,192, or CLAIRFIN_TEST_OLLAMA_URL and
CLAIRFIN_TEST_OLLAMA_MODEL. Ollama's context must be 4,096: one test sends more, and expects the remedy.
"""

import os
import re

import pytest

import clairfin
from clairfin.errors import ModelSetupError
from tests.support.callers import chat

OUTPUT_TOKENS = 128


@pytest.fixture
def model(request, monkeypatch):
    url = os.environ.get(f"CLAIRFIN_TEST_{request.param}_URL")
    if not url:
        pytest.skip(f"CLAIRFIN_TEST_{request.param}_URL names no server")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    monkeypatch.setenv("CLAIRFIN_TIMEOUT", "900")
    monkeypatch.setenv("CLAIRFIN_CACHE", "false")
    monkeypatch.setenv("CLAIRFIN_REQUEST_SIZE", "2000")
    monkeypatch.setenv("CLAIRFIN_OUTPUT_TOKENS", str(OUTPUT_TOKENS))
    return os.environ.get(f"CLAIRFIN_TEST_{request.param}_MODEL", "local")


@pytest.mark.parametrize("model", ["LLAMA", "OLLAMA"], indirect=True)
def test_a_run_completes_with_an_abstention_or_the_true_figure(model, sample_library):
    answer = clairfin.ask("What were copper exports in FY24?", model=model, library=sample_library)
    print(answer.answer, answer.usage)
    assert answer.usage.model_calls > 1 and answer.usage.output_tokens > 0
    assert answer.usage.output_tokens <= answer.usage.model_calls * OUTPUT_TOKENS
    assert "HTTP" not in answer.answer
    assert set(re.findall(r"\d[\d,.]*\d", answer.short_answer)) <= {"2,455"}


@pytest.mark.parametrize("model", ["OLLAMA"], indirect=True)
def test_a_request_past_ollamas_default_context_ends_with_the_remedy(model):
    with pytest.raises(ModelSetupError, match="OLLAMA_CONTEXT_LENGTH"):
        chat(model, output_tokens=16)(" ".join(f"Sales in region {n} rose." for n in range(480)))
