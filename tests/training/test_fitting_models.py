import json

import numpy as np
import pytest

from clairfin.audit.risk import load_risk_model
from clairfin.ranking.models import Table, shares
from clairfin.ranking.weights import FOLDER, load_model
from training import chat_risk, models
from training.data import OWN_QUESTIONS, Question, _folds
from training.losses import Contest

MOST_BYTES_SHIPPED = 5_000_000


def contests(count, seed):
    """The right candidate is the one whose "match" is over 0.8. Many contests have none."""
    chance = np.random.default_rng(seed)
    tables = [Table.of({"match": chance.random(4), "noise": chance.random(4)}, 4) for _ in range(count)]
    return [Contest(table, table.column("match") > 0.8, fold=0) for table in tables]


@pytest.mark.parametrize("trees", [0, 80])
def test_a_stored_model_picks_the_right_candidate_and_knows_when_there_is_none(tmp_path, trees):
    models.save(models.fit(contests(1500, 0), models.Recipe(2, 30, trees)), tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    agreed = []
    for contest in contests(200, 1):
        chances = shares(model.scores(contest.table))
        agreed.append(chances[contest.right].sum() > 0.5 if contest.right.any() else chances.sum() < 0.5)
    assert np.mean(agreed) > 0.85


def test_weights_fitted_on_other_features_are_refused():
    model = models.fit(contests(200, 0), models.Recipe(1, 1))
    with pytest.raises(ValueError, match="other features"):
        model.scores(Table.of({"noise": 0, "match": 1}, 1))


def test_a_publishers_reports_share_a_fold():
    sizes = {f"report {at}": 10 + at for at in range(12)}
    folds = _folds(sizes, {name: f"publisher {at % 6}" for at, name in enumerate(sizes)})
    assert sorted(folds) == [f"publisher {at}" for at in range(6)]
    assert len(set(folds.values())) == 5


def test_each_training_question_can_be_scored():
    rows = [
        json.loads(line) for path in OWN_QUESTIONS.glob("*.jsonl") for line in path.read_bytes().splitlines()
    ]
    questions = [Question.model_validate(row | {"answer": str(row["answer"])}) for row in rows]
    assert len({each.id for each in questions}) == len(questions) > 1500
    assert [each.id for each in questions if not (each.keyed or each.abstain)] == []


def test_the_shipped_weights_are_small():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < MOST_BYTES_SHIPPED


def test_the_shipped_chat_risk_is_what_its_answers_give():
    assert chat_risk.fit_level(chat_risk.chat_answers()) == load_risk_model("chat")
