"""The labelled questions, their documents, and the folds that keep each publisher on one side."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from clairfin.documents.workers import worker_count
from clairfin.evaluation.labelled import Labelled
from clairfin.library import Library
from clairfin.library.shelf import Shelf
from clairfin.settings import load_settings
from training.remembering import Remembering

FOLDS = 5
OWN_QUESTIONS = Path(__file__).with_name("questions")
SETS = ("corpus", "wide", "reports", "charts", "tatqa")
REPORTS = ("own", "wide", "reports")
"""The sources whose questions were written on whole reports, and that scores are given for."""

Result = TypeVar("Result")


class LabelledOperand(BaseModel):
    printed: str
    asks: str


class Question(Labelled):
    source: str = ""
    style: str = "plain"
    printed: str = ""
    """A single figure's digits, as the page has them."""
    operands: tuple[LabelledOperand, ...] = ()
    evidence: str = ""
    """Words from the sentence that answers it."""


@dataclass(frozen=True)
class Report:
    path: Path
    publisher: str
    fold: int
    questions: tuple[Question, ...]
    library: Path

    def shelf(self) -> Shelf:
        library = _library(self.library)
        return Shelf(library, [library.add(self.path)])


@cache
def _library(folder: Path) -> Library:
    library = Library(load_settings(library=folder))
    library.comprehension = Remembering(folder.with_name("comprehension.sqlite"))
    return library


def load_reports(data: Path, library: Path) -> list[Report]:
    """`data` has a folder for each of SETS, with `docs`, and any `questions.jsonl` and `sources.jsonl`."""
    asked = defaultdict(list)
    files = [(path, "own") for path in sorted(OWN_QUESTIONS.glob("*.jsonl"))]
    for path, source in files + [(data / name / "questions.jsonl", name) for name in SETS]:
        for row in _rows(path):
            question = Question.model_validate(row | {"source": source, "answer": str(row["answer"])})
            asked[row["doc"]] += [question] * (question.keyed or question.abstain)
    named = {row["doc"]: row["publisher"] for name in SETS for row in _rows(data / name / "sources.jsonl")}
    paths = [path for name in SETS for path in sorted((data / name / "docs").iterdir()) if asked[path.name]]
    # An excerpt does not say who published it, so it stands for itself.
    publishers = {path: re.sub(r" \(.*", "", named.get(path.name, path.name)) for path in paths}
    folds = _folds({path: len(asked[path.name]) for path in paths}, publishers)
    return [Report(p, publishers[p], folds[publishers[p]], tuple(asked[p.name]), library) for p in paths]


def _rows(path: Path) -> list[dict]:
    return (
        [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        if path.is_file()
        else []
    )


def _folds(sizes: dict[Path, int], publishers: dict[Path, str]) -> dict[str, int]:
    """Largest first, each to the emptiest fold."""
    totals, loads, folds = Counter[str](), [0] * FOLDS, {}
    for path, size in sizes.items():
        totals[publishers[path]] += size
    for publisher, size in totals.most_common():
        folds[publisher] = loads.index(min(loads))
        loads[folds[publisher]] += size
    return folds


def for_each(work: Callable[[Report], list[Result]], reports: Sequence[Report]) -> Iterator[Result]:
    with ProcessPoolExecutor(worker_count(), get_context("spawn")) as pool:
        for results in pool.map(work, reports):
            yield from results
