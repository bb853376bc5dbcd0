"""The sample report's labelled questions, end to end, with the default settings."""

import json


def test_each_is_answered_rightly_or_rightly_refused(cli, sample, sample_library, tmp_path):
    questions = sample.with_name("questions.jsonl")
    done = cli(
        "eval", questions, "--docs", sample.parent, "--library", sample_library, "--out", tmp_path, "--json"
    )
    report = json.loads(done.out)["full"]
    assert report["misses"] == []
    assert (report["outcomes"]["correct"], report["outcomes"]["refused"]) == (1, 1)
