"""The `eval` and `fit-risk` commands."""

import asyncio
import json
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import AsJson, Force, LibraryFolder, MaxRisk, MethodSettings, Model, chosen_method
from clairfin.cli.terminal import complain, progress, say
from clairfin.errors import ClairfinError

# With no model the work is all computation, and questions in flight together would only blur their times.
QUESTIONS_IN_FLIGHT_WITH_A_MODEL = 8


def evaluate(
    questions: Annotated[Path, typer.Argument(help="Our format, FinanceBench, TAT-QA or BB-FinQA-X.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Answers and figures. A run resumes from here.")],
    docs: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of the documents.")] = None,
    variant: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="full, no-audit, no-arc, no-aea, no-cocv, rag or hyde. Repeatable."
        ),
    ] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Run every ablation and baseline.")] = False,
    langsmith: Annotated[bool, typer.Option("--langsmith", help="Record the run in LangSmith.")] = False,
    as_json: AsJson = False,
    force: Force = False,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Measure the answers to labelled questions."""
    from clairfin.api.ask import open_engine
    from clairfin.evaluation.experiment import record_experiment
    from clairfin.evaluation.folder import RunFolder
    from clairfin.evaluation.formats import read_questions
    from clairfin.evaluation.report import report_text, write_report
    from clairfin.evaluation.run import Evaluation
    from clairfin.reasoners.chat.asking import open_models
    from clairfin.settings import load_settings

    folder, method = RunFolder(out, force, [questions]), chosen_method(max_risk, settings)
    named = load_settings(model=model, library=library)
    judge = open_models(named, named.model, None)[0] if named.model else None
    in_flight = QUESTIONS_IN_FLIGHT_WITH_A_MODEL if judge else 1
    evaluation = Evaluation(open_engine(model, library), method, judge, questions, docs, folder, in_flight)
    variants = evaluation.variants(variant or [], compare)
    evaluation.check_outputs(variants)
    labelled = read_questions(questions, out / "excerpts", force)
    runs = {}
    with progress() as show:
        for name in variants:
            show(f"Starting {name}")
            runs[name] = asyncio.run(
                evaluation.run(name, labelled, lambda n, of: show(f"Answered {n} of {of}"))
            )
        show("Auditing the citations")
        report = write_report(runs, evaluation.engine.library, folder)
    say(json.dumps(report, indent=2) if as_json else report_text(report))
    if unscored := next(iter(report.values()))["outcomes"]["unscored"]:
        complain(
            f"Not scored: {unscored}. Give each a figure, a year, yes or no to match, or name a --model."
        )
    for name, results in runs.items() if langsmith else ():
        complain(f"Recorded {record_experiment(questions.stem, name, results, report[name]['outcomes'])}")
    if errors := [result.error for results in runs.values() for result in results if result.error]:
        raise ClairfinError(f"{len(errors)} questions failed, and a second run retries them. {errors[0]}")


def fit_risk(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Folders that eval wrote.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model. Name it in CLAIRFIN_RISK_MODEL.")],
    force: Force = False,
) -> None:
    """Fit the risk model on your own labelled questions, and report its calibration out of fold."""
    from clairfin.evaluation.report import table
    from clairfin.evaluation.risk_fit import EXAMPLES_FILE, fit, out_of_fold, read_examples
    from clairfin.exports.kinds import RISK_MODEL
    from clairfin.exports.saving import Output

    output = Output(out, RISK_MODEL, force, [run / EXAMPLES_FILE for run in runs])
    output.check()
    examples = read_examples(runs)
    output.save((fit(examples).model_dump_json(indent=2) + "\n").encode())
    say(table("Out of fold, by document", out_of_fold(examples)) or "One document is too few to validate on.")
