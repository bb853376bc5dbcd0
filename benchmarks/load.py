"""200 questions from 16 clients of `langgraph dev`, beside uploads and the command line.

Each answer must equal, in full, the one given beforehand to the same question asked alone, from Python.
Run from the project's root: python -m benchmarks.load
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from langgraph_sdk import get_sync_client

import clairfin
from benchmarks.filings import Filing, write_filing
from clairfin.api.ask import open_engine
from clairfin.state.answer import Answer
from tests.support.server import langgraph_dev, upload

EXAMPLES = Path(__file__).parents[1] / "examples"
QUESTIONS = 200
CLIENTS = 16
STORED, UPLOADED, INGESTED = 14, 12, 2


def answered_alone(library: Path, filings: list[Filing]) -> list[tuple[dict, Answer]]:
    """The sample report's questions name it, and the filings' questions are routed."""
    sample = EXAMPLES / "sample-report.pdf"
    for path in (sample, *(filing.path for filing in filings)):
        open_engine(library=library).library.add(path)
    rows = map(json.loads, (EXAMPLES / "questions.jsonl").read_text().splitlines())
    inputs = [{"question": row["question"], "documents": [sample.name]} for row in rows]
    inputs += [{"question": question} for filing in filings for question in filing.answers]
    answerable = []
    for asked in inputs:
        if not (answer := clairfin.ask(**asked, library=library)).abstained:
            answerable.append((asked, answer))
        if len(answerable) == QUESTIONS:
            return answerable
    sys.exit(f"Only {len(answerable)} questions were answerable.")


def served(url: str, asked: dict) -> Answer:
    with get_sync_client(url=url, api_key=None) as client:
        return Answer.model_validate(client.runs.wait(None, "clairfin", input=asked))


def expect(found: object, expected: object, what: str) -> None:
    if found != expected:
        raise AssertionError(f"{what} gave {str(found)[:300]}, not {str(expected)[:300]}")


def ask_again(url: str, asked: dict, alone: Answer) -> None:
    expect(served(url, asked), alone, asked["question"])


def upload_and_ask(url: str, filing: Filing) -> None:
    upload(url, filing.path).raise_for_status()
    question, expected = next(iter(filing.answers.items()))
    expect(served(url, {"question": question}).short_answer, expected, question)


def ingest_and_ask(url: str, library: Path, filing: Filing) -> None:
    def command(*arguments: str | Path) -> bytes:
        line = [sys.executable, "-m", "clairfin", *arguments, "--library", library]
        return subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout

    question, expected = next(iter(filing.answers.items()))
    command("ingest", filing.path)
    expect(json.loads(command("ask", question, "--json"))["short_answer"], expected, question)
    expect(served(url, {"question": question}).short_answer, expected, question)


def timed(job: Callable[[], None]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        library = folder / "library"
        filings = [write_filing(folder, number) for number in range(STORED + UPLOADED + INGESTED)]
        alone = answered_alone(library, filings[:STORED])
        with langgraph_dev(folder, CLAIRFIN_LIBRARY=library) as url:
            jobs = [partial(ask_again, url, *each) for each in alone]
            jobs += [partial(upload_and_ask, url, filing) for filing in filings[STORED:-INGESTED]]
            random.Random(0).shuffle(jobs)
            start = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as clients, ThreadPoolExecutor(1) as shell:
                commands = [shell.submit(ingest_and_ask, url, library, each) for each in filings[-INGESTED:]]
                runs = [clients.submit(timed, job) for job in jobs]
            elapsed = time.perf_counter() - start
    errors = [error for run in runs + commands if (error := run.exception())]
    for error in errors:
        print(f"{type(error).__name__}: {error}")
    print(f"{QUESTIONS} questions, {UPLOADED} uploads and {2 * INGESTED} commands in {elapsed:.0f} s")
    print(f"{len(errors)} errors or changed answers (target: 0)")
    if errors:
        sys.exit(1)
    seconds = [run.result() for run in runs]
    print(f"median wait {median(seconds):.1f} s; 95% within {quantiles(seconds, n=20)[-1]:.1f} s")


if __name__ == "__main__":
    main()
