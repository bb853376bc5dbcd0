"""Times questions that name no document, in a library and in one with ten times as many documents.

Run from the project's root: python -m benchmarks.scale [DOCUMENTS]   (20 by default, and at most 30)
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import clairfin
from benchmarks.filings import write_filing
from clairfin.api.ask import open_engine

DEFAULT_DOCUMENTS = 20
GROWTH = 10
QUESTIONS_A_DOCUMENT = 3
TARGET = 2.0


def timed(library: Path, question: str, expected: str) -> float:
    start = time.perf_counter()
    answer = clairfin.ask(question, library=library)
    if answer.short_answer != expected:
        sys.exit(f"{question} should give {expected}: {answer.answer}")
    return time.perf_counter() - start


def main() -> None:
    few = int(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_DOCUMENTS
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        filings = [write_filing(folder, number) for number in range(few * GROWTH)]
        small, large = folder / "small", folder / "large"
        for count, filing in enumerate(filings, start=1):
            open_engine(library=folder / "building").library.add(filing.path)
            if count in (few, len(filings)):
                shutil.copytree(folder / "building", small if count == few else large)
        asked = [
            each
            for filing in filings[:few]
            for each in list(filing.answers.items())[::4][:QUESTIONS_A_DOCUMENT]
        ]
        # Imports are paid for before either clock starts.
        timed(folder / "building", *asked[0])
        # In turns, so that other work on the machine slows both alike.
        seconds = [[timed(library, *each) for library in (small, large)] for each in asked]
    medians = []
    for count, taken in zip((few, len(filings)), zip(*seconds, strict=True), strict=True):
        medians.append(median(taken))
        print(f"{count} documents: median {medians[-1]:.3f} s of {len(taken)}; the first {taken[0]:.3f} s")
    ratio = medians[1] / medians[0]
    print(f"ratio {ratio:.2f} (target: at most {TARGET})")
    sys.exit(ratio > TARGET)


if __name__ == "__main__":
    main()
