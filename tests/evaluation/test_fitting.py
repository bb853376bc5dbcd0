import math
import random

import pytest

from clairfin import ClairfinError
from clairfin.audit.risk import load_risk_model
from clairfin.evaluation.risk_fit import EXAMPLES_FILE, Example, fit, out_of_fold


def examples(count, wrong):
    dice = random.Random(1)
    for number in range(count):
        document = number % 40
        features = {"margin": dice.random(), "noise": dice.random(), f"only_in_{document}": 1.0}
        yield Example(
            run="r",
            document=str(document),
            reasoner="local",
            claims=[features],
            wrong=wrong(features, document, dice),
        )


def by_margin(features, document, dice):
    return dice.random() < 1 / (1 + math.exp(4 * features["margin"] - 1))


def test_the_fit_recovers_the_law_that_made_the_labels():
    model = fit(list(examples(4000, by_margin)))
    assert model.weights["margin"] == pytest.approx(-4, abs=0.4)
    assert model.risk({"margin": 0.25}) == pytest.approx(0.5, abs=0.05)


def test_a_feature_that_only_names_the_document_earns_nothing_out_of_fold():
    leaky = list(examples(800, lambda features, document, dice: document % 3 == 0))
    assert fit(leaky).risk({"only_in_3": 1}) > 0.8
    assert out_of_fold(leaky)["r"]["auroc"] < 0.6


def test_the_command_writes_a_model_for_its_reasoner_alone(cli, tmp_path):
    (tmp_path / EXAMPLES_FILE).write_text("\n".join(e.model_dump_json() for e in examples(300, by_margin)))
    done = cli("fit-risk", tmp_path, "--out", tmp_path / "risk.json")
    assert (done.code, "Out of fold" in done.out) == (0, True)
    assert load_risk_model("local", tmp_path / "risk.json").weights["margin"] < -2
    assert load_risk_model("chat", tmp_path / "risk.json") == load_risk_model("chat")


def test_too_few_labels_or_a_bad_model_file_are_refused(cli, tmp_path):
    (tmp_path / EXAMPLES_FILE).write_text("\n".join(e.model_dump_json() for e in examples(12, by_margin)))
    assert "too few" in cli("fit-risk", tmp_path, "--out", tmp_path / "risk.json").err
    with pytest.raises(ClairfinError, match="is not a risk model"):
        load_risk_model("local", tmp_path / EXAMPLES_FILE)
