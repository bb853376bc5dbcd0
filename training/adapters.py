"""Tunes the model that gives the ranker a second opinion, and fits how the two are blended."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from clairfin.documents.workers import worker_count
from clairfin.ranking.second_opinion import FACTS_READ, HOPELESS, asked_as, shown_as
from training.contests import Job, loaded, student_of
from training.data import FOLDS, REPORTS, Report

LEFT_OUT = ((), (0, 1), (2, 3, 4))
"""The folds that each fit leaves out. A fit is slow, so there are three and not six. The first one ships."""


@dataclass(frozen=True)
class Heat:
    """An operand's best few Facts, by the ranker that left its publisher out."""

    fold: int
    asked: str
    shown: list[str]
    scores: list[float]
    right: list[bool]

    @property
    def winners(self) -> list[bool]:
        """The last place is for "none of them"."""
        return [*self.right, not any(self.right)]


def heats_in(job: Job, report: Report) -> list[Heat]:
    examples = [
        each
        for each in loaded(job, "examples").get(report.path.name, ())
        if each.question.source in REPORTS and each.kind in ("figure", "operand")
        if each.right or (each.question.abstain and each.kind == "figure")
    ]
    ranker, heats = examples and student_of(job, report.fold).rankers(report.shelf()).each[0], []
    for example in examples:
        best = ranker.candidates(example.operand)[:FACTS_READ]
        if best and best[0].rating.score > HOPELESS:
            shown = [shown_as(e.fact, e.line, ranker.catalogue.exhibits[e.line.item]) for e in best]
            scores, right = [e.rating.score for e in best], [e.fact.id in example.right for e in best]
            heats.append(Heat(report.fold, asked_as(example.operand), shown, scores, right))
    return heats


def fit_adapters(heats: Sequence[Heat], folder: Path) -> list[Path]:
    """The file for each fold, and last the one that ships."""
    from training.tuning import tuned  # It needs torch.

    taught = ([each for each in heats if each.fold not in folds] for folds in LEFT_OUT)
    unseen = [[each for each in heats if each.fold in folds] for folds in LEFT_OUT]
    with ProcessPoolExecutor(worker_count(), get_context("spawn")) as pool:
        fits = list(pool.map(tuned, taught, unseen))
    blend = _blend([each for some in unseen for each in some], [each for _, some in fits for each in some])
    paths = {}
    for at, (folds, (changes, _)) in enumerate(zip(LEFT_OUT, fits, strict=True)):
        np.savez_compressed(path := folder / f"adapter-{at}.npz", blend=blend, **changes)
        paths |= dict.fromkeys(folds or [FOLDS], path)
    return [paths[fold] for fold in range(FOLDS + 1)]


def _blend(heats: Sequence[Heat], opinions: Sequence[list[float]]) -> np.ndarray:
    """The weights of the ranker's score and of the opinion, and an offset."""
    full = [at for at, each in enumerate(heats) if len(each.scores) == FACTS_READ]
    inputs = np.array([[heats[at].scores, opinions[at], [1] * FACTS_READ] for at in full])
    winners = np.array([heats[at].winners for at in full])

    def scored(weights: np.ndarray) -> np.ndarray:
        return np.pad(np.einsum("w,hwf->hf", weights, inputs), ((0, 0), (0, 1)))

    def loss(weights: np.ndarray) -> float:
        scores = scored(weights)
        return float(np.mean(logsumexp(scores, axis=1) - logsumexp(scores, axis=1, b=winners)))

    alone = np.array([1.0, 0, 0])
    blend = minimize(loss, alone).x
    for name, weights in (("The ranker alone", alone), ("With a second opinion", blend)):
        first = winners[np.arange(len(full)), scored(weights)[:, :-1].argmax(axis=1)].sum()
        print(f"{name}: log loss {loss(weights):.3f}, first for {first} of {len(full)} operands")
    return blend.astype(np.float32)
