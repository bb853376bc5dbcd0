"""The stages of training, in order. Each keeps what it makes in the work folder, for those after it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial

from clairfin.audit.risk import built_in
from clairfin.documents.workers import worker_count
from clairfin.ranking.weights import FOLDER, load_vectors
from training import chat_risk, models, scores
from training.answering import answers_on
from training.balances import fit_tagger
from training.contests import (
    Job,
    evidence_contests,
    quotation_contests,
    reading_contests,
    sightings_of,
    taught_examples,
)
from training.data import FOLDS, Report, for_each
from training.examples import Example, examples_of
from training.expectations import fit_expectations
from training.habits import habits_from
from training.losses import Contest
from training.misses import misses_in
from training.printed_rows import fit_rows
from training.vectors import distil
from training.verdicts import fit_verdicts

ROUGH = models.Recipe(networks=1, passes=4)
"""For the rankers that only find what the calculations teach."""
EVERY_FOLD = range(FOLDS + 1)
"""The last leaves no publisher out, and is the one that ships."""


@dataclass(frozen=True)
class Training:
    job: Job
    reports: Sequence[Report]

    def balances(self) -> None:
        fit_tagger(self.reports)

    def vectors(self) -> None:
        distil(self.reports, FOLDER / "words.npz")
        self.job.save("vectors", load_vectors())

    def rows(self) -> None:
        fit_rows(self.reports)

    def habits(self) -> None:
        self.job.save("examples", _by_report(for_each(examples_of, self.reports)))
        seen = list(for_each(partial(sightings_of, self.job), self.reports))
        self.job.save(
            "folds", [(habits_from([each for each in seen if each.fold != fold]), {}) for fold in EVERY_FOLD]
        )

    def expectations(self) -> None:
        def of(fold: int) -> dict[str, list[float]]:
            return fit_expectations(q for each in self.reports if each.fold != fold for q in each.questions)

        folds = enumerate(self.job.load("folds"))
        self.job.save("folds", [(replace(habits, answers=of(at)), own) for at, (habits, own) in folds])

    def labelled(self) -> None:
        self.job.save(
            "labelled", list(for_each(partial(evidence_contests, self.job, "examples"), self.reports))
        )

    def first_rankers(self) -> None:
        self._rankers(self.job.load("labelled"), ROUGH)

    def taught(self) -> None:
        """A calculation that comes out right shows which Facts its operands meant."""
        self.job.save("operands", _by_report(for_each(partial(taught_examples, self.job), self.reports)))

    def rankers(self) -> None:
        taught = for_each(partial(evidence_contests, self.job, "operands"), self.reports)
        contests = [*self.job.load("labelled"), *taught]
        self._rankers(contests)
        for kind in ("figure", "sentence"):
            scores.print_ranking(kind, contests, [fitted[f"{kind}s"] for _, fitted in self.job.load("folds")])

    def quotations(self) -> None:
        contests = list(for_each(partial(quotation_contests, self.job), self.reports))
        self.job.save("quotations", contests)
        self._fit("quotations", [contest for _, contest in contests])

    def readings(self) -> None:
        self.job.save("readings", list(for_each(partial(reading_contests, self.job), self.reports)))

    def choosers(self) -> None:
        contests = self.job.load("readings")
        self._fit("readings", contests)
        self._fit("answers", contests)
        habits, fitted = self.job.load("folds")[FOLDS]
        (FOLDER / "habits.json").write_text(json.dumps(asdict(habits), separators=(",", ":")) + "\n")
        for name, each in fitted.items():
            models.save(each, FOLDER / f"{name}.npz")

    def verdicts(self) -> None:
        fit_verdicts(self.job, self.reports)

    def risk(self) -> None:
        answers = list(for_each(partial(answers_on, self.job), self.reports))
        self.job.save("answers", answers)
        built_in("local").write_text(scores.fit_risk(answers).model_dump_json(indent=2) + "\n")
        scores.print_answers(answers)

    def misses(self) -> None:
        self.job.save("missed", scores.missed(self.job.load("answers")))
        misses = list(for_each(partial(misses_in, self.job), self.reports))
        self.job.save("misses", misses)
        scores.print_misses(misses)

    def chat_risk(self) -> None:
        examples = chat_risk.chat_answers()
        built_in("chat").write_text(chat_risk.fit_level(examples).model_dump_json(indent=2) + "\n")
        print(json.dumps(chat_risk.out_of_fold(examples), indent=2))

    def _rankers(
        self, contests: Sequence[tuple[Example, Contest]], recipe: models.Recipe | None = None
    ) -> None:
        self._fit("figures", [contest for example, contest in contests if example.kind != "sentence"], recipe)
        self._fit(
            "sentences", [contest for example, contest in contests if example.kind == "sentence"], recipe
        )

    def _fit(self, name: str, contests: Sequence[Contest], recipe: models.Recipe | None = None) -> None:
        folds = self.job.load("folds")
        fit = partial(models.fit, recipe=recipe or models.RECIPES[name])
        with ThreadPoolExecutor(worker_count()) as pool:
            fitted = pool.map(fit, ([each for each in contests if each.fold != fold] for fold in EVERY_FOLD))
        for (_, own), model in zip(folds, fitted, strict=True):
            own[name] = model
        self.job.save("folds", folds)


STAGES = (
    "balances",
    "vectors",
    "rows",
    "habits",
    "expectations",
    "labelled",
    "first_rankers",
    "taught",
    "rankers",
    "quotations",
    "readings",
    "choosers",
    "verdicts",
    "risk",
    "misses",
    "chat_risk",
)


def _by_report(examples: Iterable[Example]) -> dict[str, list[Example]]:
    grouped = defaultdict(list)
    for example in examples:
        grouped[example.report].append(example)
    return dict(grouped)
