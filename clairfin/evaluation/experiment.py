"""Records a finished run as a LangSmith experiment. Nothing else in evaluation sends anything there."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5

from clairfin.errors import InputError
from clairfin.evaluation.outcomes import Result
from clairfin.state.record import Json


def record_experiment(dataset: str, variant: str, results: Sequence[Result], scores: Json) -> str:
    """Sends questions, gold answers and answers, but no document. Returns the experiment's name."""
    from langsmith import Client
    from langsmith.utils import LangSmithError

    now = datetime.now(UTC)
    rows = [_row(dataset, result, now) for result in results]
    name = f"{dataset} {variant} {now:%Y-%m-%d %H:%M:%S}"
    body = {
        "experiment_name": name,
        "dataset_name": dataset,
        "experiment_start_time": min(row["start_time"] for row in rows),
        "experiment_end_time": max(row["end_time"] for row in rows),
        "summary_experiment_scores": [{"key": key, "score": s} for key, s in scores.items() if s is not None],
        "results": rows,
    }
    try:
        Client(auto_batch_tracing=False).request_with_retries(
            "POST", "/datasets/upload-experiment", json=body
        )
    except LangSmithError as error:
        remedy = "Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT, then run again: the answers are kept."
        raise InputError(
            f"LangSmith did not take the experiment ({type(error).__name__}). {remedy}"
        ) from error
    return name


def _row(dataset: str, result: Result, now: datetime) -> Json:
    question, scored, started = result.question, result.published, result.started or now
    shown = {"short_answer", "answer", "abstained", "risk"}
    right = {} if scored.outcome == "unscored" else {"score": int(scored.outcome in ("correct", "refused"))}
    return {
        "row_id": str(uuid5(NAMESPACE_URL, f"{dataset}/{question.id}")),
        "inputs": {"question": question.question},
        "expected_outputs": {"answer": question.answer},
        "actual_outputs": scored.answer.model_dump(mode="json", include=shown) if scored.answer else {},
        "evaluation_scores": [{"key": "correct", "comment": scored.outcome, **right}],
        "start_time": started.isoformat(timespec="microseconds"),
        "end_time": (started + timedelta(seconds=result.seconds or 0)).isoformat(timespec="microseconds"),
    }
