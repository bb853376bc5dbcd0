"""A run's figures: gathered, written to its folder, and laid out for a terminal."""

import json
from collections.abc import Iterator, Mapping, Sequence

from clairfin.evaluation import metrics
from clairfin.evaluation.folder import RunFolder
from clairfin.evaluation.outcomes import Result
from clairfin.evaluation.plot import risk_coverage_svg
from clairfin.evaluation.promise import Tally, audit_formulas, audit_quotes
from clairfin.evaluation.risk_fit import Example
from clairfin.evaluation.run import BASELINES, FULL
from clairfin.library import Library
from clairfin.state.record import Json

Runs = Mapping[str, Sequence[Result]]


def write_report(runs: Runs, library: Library, out: RunFolder) -> Json:
    report = {variant: _figures(variant, results) for variant, results in runs.items()}
    if FULL in runs:
        results = runs[FULL]
        claims = [claim for result in results for claim in result.published.claims if claim.passed]
        audits = {
            "quotes_in_boxes": audit_quotes(claims, library.original),
            "formulas": audit_formulas(claims),
        }
        report[FULL]["promise"] = {name: _audit(tally) for name, tally in audits.items()}
        curves = {
            s: metrics.risk_coverage(metrics.risks_of(results, s), len(results)) for s in ("risk", "hri")
        }
        out.plot.save(risk_coverage_svg(curves).encode())
        examples = _examples(results, out.path.resolve().name)
        out.examples.save("".join(example.model_dump_json() + "\n" for example in examples).encode())
    out.figures.save(json.dumps(report, indent=2).encode())
    return report


def _figures(variant: str, results: Sequence[Result]) -> Json:
    figures = {
        "outcomes": metrics.outcomes(results),
        "by_type": metrics.outcomes_by(results, lambda result: result.question.query_type),
        "by_format": metrics.outcomes_by(results, lambda result: result.question.format),
        "process": metrics.process(results),
        "misses": [_miss(result) for result in results if result.error or _is_a_miss(result)],
    }
    if variant not in BASELINES:
        figures["calibration"] = {
            s: metrics.calibration(metrics.risks_of(results, s)) for s in ("risk", "hri")
        }
    return figures


def _is_a_miss(result: Result) -> bool:
    return result.published.outcome in ("wrong", "abstained")


def _miss(result: Result) -> Json:
    question, answer = result.question, result.published.answer
    given = result.error or (answer and (answer.short_answer or answer.answer))
    facts = {"id": question.id, "outcome": result.published.outcome, "question": question.question}
    return facts | {"gold": question.answer, "given": given}


def _audit(tally: Tally) -> Json:
    held = round(1 - len(tally.faults) / tally.checked, 4) if tally.checked else None
    return {"checked": tally.checked, "held": held, "faults": tally.faults}


def _examples(results: Sequence[Result], run: str) -> Iterator[Example]:
    for scored in (result.uncapped for result in results):
        if scored.answer and scored.given:
            yield Example(
                run=run,
                document=scored.answer.sources[0].sha256,
                reasoner=scored.answer.reasoner,
                claims=[claim.trial.features for claim in scored.claims if claim.passed],
                wrong=scored.outcome == "wrong",
            )


def report_text(report: Json) -> str:
    """The first variant in detail, and the others beside it."""
    first = next(iter(report.values()))
    groups = {f"{key}={name}": row for key in ("type", "format") for name, row in first[f"by_{key}"].items()}
    process = {
        name: {variant: each["process"][name] for variant, each in report.items()}
        for name in first["process"]
    }
    tables = [
        table("Outcomes", {variant: each["outcomes"] for variant, each in report.items()}),
        table(f"Within {next(iter(report))}", groups),
        table("Process", process),
        table("Calibration, with no ceiling", first.get("calibration", {})),
        table("Risk", first.get("calibration", {}).get("risk", {}).get("bands", {})),
        table("The promise", first.get("promise", {})),
    ]
    return "\n\n".join(filter(None, tables))


def table(title: str, rows: Mapping[str, Json]) -> str:
    if not rows:
        return ""
    columns = [
        name for name, value in next(iter(rows.values())).items() if not isinstance(value, dict | list)
    ]
    body = [[name, *("-" if row[c] is None else str(row[c]) for c in columns)] for name, row in rows.items()]
    lines = [[title, *columns], *body]
    widths = [max(len(line[index]) for line in lines) for index in range(len(columns) + 1)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines
    )
