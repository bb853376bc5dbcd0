"""Times warm questions on a company's annual filing, and a cold `ask` against importing its dependencies.

Run from the project's root: python -m benchmarks.questions FILING.pdf YEAR
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import clairfin
from clairfin.api.ask import open_engine

WARM_TARGET = 0.3
COLD_TARGET = 1.5
COLD_RUNS = 5
QUESTIONS = [
    "What was net income in FY{year}?",
    "What was capital expenditure in FY{year}?",
    "What were total assets at the end of FY{year}?",
    "How much cash did operating activities provide in FY{year}?",
    "What were diluted earnings per share in FY{last}?",
    "By how much did revenue grow from FY{last} to FY{year}?",
    "What was the operating margin in FY{year}?",
    "What was the current ratio in FY{year}?",
    "What were days payable outstanding in FY{year}?",
    "Did inventories rise between FY{last} and FY{year}?",
    "What were cost of sales, interest expense and dividends paid in FY{year}?",
    "Why did operating income change in FY{year}?",
    "What are the company's business segments?",
    "How many employees did the company have in FY{year}?",
    "What was spending on lunar mining in FY{year}?",
]
# The third-party packages that an `ask` with no model imports.
DEPENDENCIES = (
    "from clairfin.cli.start_up import hasten; hasten();"
    "import langgraph.graph, onnxruntime, tokenizers, Stemmer, pydantic_settings, typer"
)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU, children included."""
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - cpu


def report(name: str, runs: list[tuple[float, float]]) -> float:
    wall, cpu = zip(*runs, strict=True)
    print(f"{name}: median {median(wall):.2f} s ({median(cpu):.2f} s of CPU), slowest {max(wall):.2f} s")
    return median(wall)


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    if len(sys.argv) != 3 or not sys.argv[2].isdecimal():
        sys.exit(__doc__)
    filing, year = Path(sys.argv[1]), int(sys.argv[2])
    first, *questions = (question.format(year=year, last=year - 1) for question in QUESTIONS)
    # As an install does. Under PYTHONDONTWRITEBYTECODE, every cold run would compile the package again.
    compileall.compile_dir(Path(clairfin.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as library:
        entry = open_engine(library=library).library.add(filing)
        ask = partial(clairfin.ask, documents=[entry.id], library=library)
        ask(first)
        # Each is new to the process, so that only the document and the models are warm.
        warm = [timed(partial(ask, question)) for question in questions]
        answered = sum(not ask(question).abstained for question in questions)
        commands = (["-c", DEPENDENCIES], ["-m", "clairfin", "ask", first, entry.id, "--library", library])
        cold = [[timed(partial(python, *command)) for command in commands] for _ in range(COLD_RUNS)]
    print(f"{entry.name}: {entry.pages} pages; {answered} of {len(questions)} questions answered")
    question = report("warm question", warm)
    importing, asking = map(report, ("importing dependencies", "cold ask"), zip(*cold, strict=True))
    print(f"warm: {question:.2f} s (target: at most {WARM_TARGET})")
    print(f"cold: {asking - importing:.2f} s more than the imports (target: at most {COLD_TARGET})")
    sys.exit(question > WARM_TARGET or asking - importing > COLD_TARGET)


if __name__ == "__main__":
    main()
