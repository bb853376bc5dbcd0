"""One run against a real llama.cpp server, named by CLAIRFIN_TEST_LLAMA_URL. Any model will do."""

import os
import re

import pytest

import clairfin

URL = os.environ.get("CLAIRFIN_TEST_LLAMA_URL")


@pytest.mark.skipif(not URL, reason="CLAIRFIN_TEST_LLAMA_URL names no server")
def test_a_run_completes_with_an_abstention_or_the_true_figure(monkeypatch, sample_library):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("CLAIRFIN_TIMEOUT", "900")
    monkeypatch.setenv("CLAIRFIN_CACHE", "false")
    monkeypatch.setenv("CLAIRFIN_REQUEST_SIZE", "2000")
    answer = clairfin.ask("What were copper exports in FY24?", model="local", library=sample_library)
    print(answer.answer, answer.usage)
    assert answer.usage.model_calls > 1 and answer.usage.output_tokens > 0
    assert "HTTP" not in answer.answer
    assert set(re.findall(r"\d[\d,.]*\d", answer.short_answer)) <= {"2,455"}
