"""Runs one variant of the method over labelled questions, and scores what comes back."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from clairfin.api.batch import Batch, Progress
from clairfin.api.batch_files import AnswerFile
from clairfin.api.engine import Engine
from clairfin.audit.composing import findings
from clairfin.errors import InputError, ModelCallError
from clairfin.evaluation.baselines import SinglePass
from clairfin.evaluation.folder import RunFolder
from clairfin.evaluation.judging import grade
from clairfin.evaluation.labelled import Labelled
from clairfin.evaluation.outcomes import Result, Scored
from clairfin.evaluation.scoring import outcome_of
from clairfin.reasoners.chat.asking import Model
from clairfin.state.answer import Answer
from clairfin.state.method import Method
from clairfin.state.record import Json

TOO_RISKY = "The best match is too uncertain to publish, so it was withheld."
FULL = "full"
ABLATIONS = {"no-audit": "audit", "no-arc": "arc", "no-aea": "aea", "no-cocv": "cocv"}
BASELINES = ("rag", "hyde")
VARIANTS = (FULL, *ABLATIONS, *BASELINES)


@dataclass(frozen=True)
class Evaluation:
    engine: Engine
    method: Method
    model: Model | None
    """The named model, which judges and which the baselines ask."""
    questions_file: Path
    docs: Path | None
    out: RunFolder
    concurrency: int

    def variants(self, named: Sequence[str], compare: bool) -> list[str]:
        if unknown := set(named) - set(VARIANTS):
            raise InputError(f"There is no variant called {min(unknown)}. Use one of: {', '.join(VARIANTS)}.")
        if "hyde" in named and self.model is None:
            raise InputError("HyDE has a model imagine a passage. Name one with --model.")
        every = [variant for variant in VARIANTS if variant != "hyde" or self.model]
        return every if compare else list(dict.fromkeys(named)) or [FULL]

    def check_outputs(self, variants: Sequence[str]) -> None:
        """All at the start, since the last of them is written only when every question is answered."""
        of_full = [self.out.plot, self.out.examples] if FULL in variants else []
        for output in (*map(self.out.answers, variants), self.out.figures, *of_full):
            output.check_existing()

    async def run(self, variant: str, questions: list[Labelled], progress: Progress) -> list[Result]:
        """It runs with no ceiling on risk, which is applied afterwards, so that one run gives both views."""
        switched_off = {ABLATIONS[variant]: False} if variant in ABLATIONS else {}
        method = self.method.model_copy(update={"max_risk": 1.0, **switched_off})
        baseline = (
            SinglePass(self.engine.library, self.model, variant == "hyde") if variant in BASELINES else None
        )
        file = self.out.answers(variant)
        batch = Batch(self.engine, method, self.questions_file, self.docs, self.concurrency, baseline)
        failed = await batch.run(questions, file, progress)
        # The file keeps an earlier answer to a question that failed, and that is not this run's to score.
        records = AnswerFile(file.path).records | {failure["id"]: failure for failure in failed}
        results = [self._scored(question, records[question.id]) for question in questions]
        return list(await asyncio.gather(*map(self._judged, results)))

    def _scored(self, question: Labelled, record: Json) -> Result:
        if "error" in record:
            return Result(question, Scored(None, "failed"), Scored(None, "failed"), error=record["error"])
        uncapped = Answer.model_validate(record)
        published = _capped(uncapped, self.method.max_risk)
        return Result(
            question,
            Scored(published, outcome_of(question, published)),
            Scored(uncapped, outcome_of(question, uncapped)),
            started=datetime.fromisoformat(record["started"]),
            seconds=record["seconds"],
            judged=self.model is not None,
        )

    async def _judged(self, result: Result) -> Result:
        answer = result.published.answer
        if self.model is None or answer is None or answer.abstained:
            return result
        try:
            verdict = await grade(self.model, result.question, answer)
        except ModelCallError as error:
            return replace(result, error=f"The judge failed. {error}")
        if result.published.outcome == "unscored":
            graded = Scored(answer, "correct" if verdict.correct else "wrong")
            same = result.uncapped.answer is answer
            result = replace(result, published=graded, uncapped=graded if same else result.uncapped)
        return replace(result, faithful=verdict.faithful)


def _capped(answer: Answer, max_risk: float) -> Answer:
    if answer.risk <= max_risk:
        return answer
    claims = [
        c.withheld(TOO_RISKY, "weak_match") if c.passed and c.risk > max_risk else c for c in answer.claims
    ]
    return answer.but(**findings(claims, [claim.statement or "" for claim in claims if claim.passed]))
