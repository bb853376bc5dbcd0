"""Fits boosted trees with LightGBM, and writes them in the form that the package evaluates."""

from collections.abc import Sequence

import lightgbm
import numpy as np

from clairfin.ranking.trees import Trees
from training.losses import STARTING_SCORE, Contest, slopes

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
    "num_threads": 1,
    "verbosity": -1,
}


def fit(contests: Sequence[Contest], rounds: int, alone: bool = False) -> Trees:
    rows, at = np.concatenate([each.table.rows for each in contests]), slopes(contests, alone)
    data = lightgbm.Dataset(
        rows, np.zeros(len(rows)), params={"max_bin": SETTINGS["max_bin"], "verbosity": -1}
    )
    objective = {"objective": lambda scores, _: at(scores + STARTING_SCORE)}
    return _trees(lightgbm.train(SETTINGS | objective, data, rounds))


def _trees(booster: lightgbm.Booster) -> Trees:
    features, thresholds, children, values = [], [], [], []

    def add(node: dict, offset: float) -> int:
        at = len(values)
        features.append(node.get("split_feature", 0))
        thresholds.append(node.get("threshold", 0))
        values.append(node.get("leaf_value", 0) + offset)
        children.extend([at, at])
        if "left_child" in node:
            children[2 * at], children[2 * at + 1] = (
                add(node["left_child"], offset),
                add(node["right_child"], offset),
            )
        return at

    trees = booster.dump_model()["tree_info"]
    roots = [add(tree["tree_structure"], STARTING_SCORE * (at == 0)) for at, tree in enumerate(trees)]
    whole, real = (lambda each: np.array(each, np.int32)), (lambda each: np.array(each, np.float32))
    return Trees(
        whole(roots), whole(features), real(thresholds), whole(children), real(values), SETTINGS["max_depth"]
    )
