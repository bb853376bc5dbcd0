"""Fits boosted trees with LightGBM, and writes them in the form that the package evaluates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import lightgbm
import numpy as np

from clairfin.ranking.trees import Table, Trees

SETTINGS = {
    "learning_rate": 0.07,
    "num_leaves": 31,
    "max_depth": 8,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 1.0,
    "lambda_l2": 10.0,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "force_col_wise": True,
    "deterministic": True,
    "seed": 1,
    "verbosity": -1,
}
STARTING_SCORE = -3.0


@dataclass(frozen=True)
class Contest:
    """The candidates for one question, and which of them are right. Perhaps none is."""

    table: Table
    right: np.ndarray
    fold: int
    weight: float = 1.0


def fit(contests: Sequence[Contest], rounds: int, alone: bool = False) -> Trees:
    """Makes the right candidates likeliest, or "none of them" where none is. `alone` judges each by itself."""
    rows = np.concatenate([each.table.rows for each in contests])
    right = np.concatenate([each.right for each in contests]).astype(float)
    sizes = np.array([len(each.right) for each in contests])
    starts, weights = np.cumsum(sizes) - sizes, np.repeat([each.weight for each in contests], sizes)

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(np.clip(scores + STARTING_SCORE, -30, 30))
        if alone:
            chance, wanted = odds / (1 + odds), right
        else:
            chance = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
            wanted = odds * right / np.repeat(np.add.reduceat(odds * right, starts) + 1e-30, sizes)
        return weights * (chance - wanted), weights * np.maximum(chance * (1 - chance), 1e-6)

    data = lightgbm.Dataset(rows, right, params={"max_bin": SETTINGS["max_bin"], "verbosity": -1})
    return _trees(lightgbm.train(SETTINGS | {"objective": slopes}, data, rounds), contests[0].table.names)


def _trees(booster: lightgbm.Booster, names: tuple[str, ...]) -> Trees:
    features, thresholds, children, values = [], [], [], []

    def add(node: dict, offset: float) -> int:
        at = len(values)
        features.append(node.get("split_feature", 0))
        thresholds.append(node.get("threshold", 0))
        values.append(node.get("leaf_value", 0) + offset)
        children.extend([at, at])
        if "left_child" in node:
            children[2 * at], children[2 * at + 1] = add(node["left_child"], offset), add(node["right_child"], offset)
        return at

    trees = booster.dump_model()["tree_info"]
    roots = [add(tree["tree_structure"], STARTING_SCORE * (at == 0)) for at, tree in enumerate(trees)]
    whole, real = (lambda each: np.array(each, np.int32)), (lambda each: np.array(each, np.float32))
    return Trees(names, whole(roots), whole(features), real(thresholds), whole(children), real(values), SETTINGS["max_depth"])


def save(trees: Trees, path: Path) -> None:
    np.savez_compressed(path, **asdict(trees))
