"""Fits the risk model on scored claims, and validates it on documents that each fit did not see."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from clairfin.audit.risk import RiskModel
from clairfin.errors import InputError
from clairfin.evaluation.metrics import calibration
from clairfin.state.record import Json, Record

EXAMPLES_FILE = "risk-examples.jsonl"
FOLDS = 5
MOST_FEATURES = 24
# Wrong answers are the scarce kind, and each weight needs about this many to rest on.
WRONG_ANSWERS_A_FEATURE = 5
PENALTY = 15.0
NEWTON_STEPS = 25

Floats = NDArray[np.float64]


class Example(Record):
    """An answer that was given, with the features of each claim in it."""

    run: str
    document: str
    reasoner: str
    claims: list[dict[str, float]]
    wrong: bool


def read_examples(runs: Sequence[Path]) -> list[Example]:
    examples: list[Example] = []
    for run in runs:
        try:
            examples += map(Example.model_validate_json, (run / EXAMPLES_FILE).read_bytes().splitlines())
        except (OSError, ValidationError) as error:
            raise InputError(f"{run} is not the output of clairfin eval. Run that first.") from error
    wrong = sum(example.wrong for example in examples)
    if len({example.reasoner for example in examples}) > 1:
        raise InputError("These runs used different reasoners. Fit each reasoner's runs apart.")
    if min(wrong, len(examples) - wrong) < 2 * WRONG_ANSWERS_A_FEATURE:
        counts = f"{len(examples) - wrong} right and {wrong} wrong answers"
        raise InputError(f"{counts} are too few to fit on. Label questions until there are ten of each.")
    return examples


def fit(examples: Sequence[Example]) -> RiskModel:
    """Penalised logistic regression, refitted as its weakest features are dropped one by one."""
    # An answer of several claims does not say which of them was the wrong one.
    usable = [(e, claim) for e in examples for claim in e.claims if not e.wrong or len(e.claims) == 1]
    names = sorted({name for _, claim in usable for name in claim})
    values = np.array([[claim.get(name, 0.0) for name in names] for _, claim in usable])
    wrong = np.array([float(example.wrong) for example, _ in usable])
    weights = _balanced([example.run for example, _ in usable])
    centre, spread = values.mean(axis=0), values.std(axis=0)
    kept = [index for index in range(len(names)) if spread[index] > 0]
    room = min(MOST_FEATURES, max(1, int(wrong.sum()) // WRONG_ANSWERS_A_FEATURE))
    while True:
        fitted, strengths = _newton((values[:, kept] - centre[kept]) / spread[kept], wrong, weights)
        if len(kept) <= room:
            break
        del kept[int(np.argmin(strengths[1:]))]
    slopes = fitted[1:] / spread[kept]
    return RiskModel(
        reasoner=examples[0].reasoner,
        intercept=round(float(fitted[0] - slopes @ centre[kept]), 3),
        weights={names[index]: round(float(slope), 3) for index, slope in zip(kept, slopes, strict=True)},
    )


def _balanced(runs: list[str]) -> Floats:
    """A run counts by the root of its size, so that a large one does not drown the rest."""
    sizes = Counter(runs)
    weights: Floats = np.array([sizes[run] ** -0.5 for run in runs])
    return weights / float(weights.mean())


def _newton(values: Floats, wrong: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The coefficients, intercept first, and how many standard errors each is from zero."""
    design = np.column_stack([np.ones(len(values)), values])
    penalty = np.diag([1e-3, *[PENALTY] * values.shape[1]])
    fitted, curvature = np.zeros(design.shape[1]), penalty
    for _ in range(NEWTON_STEPS):
        risk = 0.5 + 0.5 * np.tanh(design @ fitted / 2)
        curvature = design.T @ (design * (weights * risk * (1 - risk))[:, None]) + penalty
        step = np.linalg.solve(curvature, design.T @ (weights * (risk - wrong)) + penalty @ fitted)
        fitted = fitted - step
        if np.abs(step).max() < 1e-6:
            break
    return fitted, np.abs(fitted) / np.sqrt(np.diag(np.linalg.inv(curvature)))


def out_of_fold(examples: Sequence[Example]) -> Json:
    """Each run's calibration, with every answer scored by a fit that saw nothing of its document."""
    documents = sorted({(example.run, example.document) for example in examples})
    if len(documents) < 2:
        return {}
    fold_of = {document: index % FOLDS for index, document in enumerate(documents)}
    risks: dict[str, list[tuple[float, bool]]] = {}
    for fold in set(fold_of.values()):
        model = fit([example for example in examples if fold_of[example.run, example.document] != fold])
        for example in (each for each in examples if fold_of[each.run, each.document] == fold):
            risks.setdefault(example.run, []).append((max(map(model.risk, example.claims)), example.wrong))
    together = {"all": [risk for run in risks.values() for risk in run]} if len(risks) > 1 else {}
    return {run: calibration(scored) for run, scored in (dict(sorted(risks.items())) | together).items()}
