"""The `ask` command."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import (
    AsJson,
    Documents,
    Force,
    LibraryFolder,
    MaxRisk,
    MethodSettings,
    Model,
    chosen_method,
)
from clairfin.cli.start_up import hasten
from clairfin.cli.terminal import entries_with_progress, progress, say
from clairfin.errors import InputError, ModelCallError

QUESTION_WORDS = ("what", "which", "why", "how", "when", "by", "did", "was", "were", "is")


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    documents: Documents = None,
    as_json: AsJson = False,
    explain: Annotated[bool, typer.Option("--explain", help="Also print the ledger and the debate.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained audit file.")
    ] = None,
    force: Force = False,
    model: Model = None,
    max_risk: MaxRisk = None,
    settings: MethodSettings = None,
    library: LibraryFolder = None,
) -> None:
    """Answer a question, with a source for every figure. Files that are new join the library."""
    hasten()
    from clairfin.api.ask import open_engine
    from clairfin.exports.answer_text import answer_text
    from clairfin.exports.kinds import AUDIT_FILE
    from clairfin.exports.saving import Output
    from clairfin.state.turns import checked_question

    _check_order(question, documents or [])
    method, question = chosen_method(max_risk, settings), checked_question(question)
    output = Output(report, AUDIT_FILE, force, documents or []) if report else None
    if output:
        output.check()
    engine = open_engine(model, library)
    entries = entries_with_progress(engine.library, documents, besides=[report] if report else [])
    with progress() as show:
        answering = engine.answer(
            question,
            entries,
            method,
            on_step=lambda step: show(f"{step['agent']}: {step['text'] or question}"),
        )
        answer = asyncio.run(answering)
    if as_json:
        typer.echo(answer.model_dump_json(indent=2))
    else:
        say(answer_text(answer, explain))
    if output:
        from clairfin.exports.audit_file import audit_html

        output.save(audit_html(answer, engine.library).encode())
    if answer.failure:
        raise ModelCallError(answer.failure)


def _check_order(question: str, documents: list[str]) -> None:
    """A file in the question's place, or a question that the shell has cut into words."""
    is_a_file = "." in question and os.path.isfile(question)  # noqa: PTH113
    if is_a_file or (documents and question.lower() in QUESTION_WORDS):
        raise InputError('The question comes first, in quotes: clairfin ask "What was revenue?" report.pdf')
