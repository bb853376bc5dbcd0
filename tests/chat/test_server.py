"""`langgraph dev` fails any run that blocks its event loop."""

import shutil

from langgraph_sdk import get_sync_client

from tests.support.server import langgraph_dev


def test_the_server_answers_with_a_model_and_then_from_the_cache(endpoint, sample_library, tmp_path):
    library = shutil.copytree(sample_library, tmp_path / "library")
    settings = {"CLAIRFIN_LIBRARY": library, "CLAIRFIN_MODEL": "m", "CLAIRFIN_CACHE": "true"}
    with langgraph_dev(tmp_path, **settings) as url:
        runs, asked = get_sync_client(url=url, api_key=None).runs, {"question": "What was Copper in FY24?"}
        first, second = (runs.wait(None, "clairfin", input=asked) for _ in range(2))
    assert first["short_answer"] == second["short_answer"] == "USD 2,455 million"
    assert (first["usage"]["model_calls"], second["usage"]["model_calls"]) == (len(endpoint.calls), 0)
