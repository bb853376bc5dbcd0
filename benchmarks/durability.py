"""Kill ingestions at random moments, refuse their writes, and race them. Nothing may be lost.

    uv run python benchmarks/durability.py [--kills 20] [--seed 0]

Each trial replaces a stored report with a restated one through the command line. The library must then hold
one whole version of it, beside an untouched neighbour, and the next ingestion must work with no clean-up.
"""

import argparse
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from clairfin.library import Library, Search
from clairfin.settings import load_settings

PAGES = 30
LONGEST_COMMIT_SECONDS = 0.03
FILE_SIZE_LIMITS = (1, 2_000, 20_000, 30_000)
CLAIRFIN = Path(sys.executable).with_name("clairfin")


def write_report(path: Path, edition: str) -> None:
    canvas = Canvas(str(path), invariant=True)
    for page in range(PAGES):
        canvas.drawString(72, 500, f"Exports from district {'x' * (page + 1)} rose in the {edition} edition.")
        canvas.showPage()
    canvas.save()


class Trial:
    """A copy of the starting library, and the restated file that is about to be ingested into it."""

    def __init__(self, start: Path, report: Path) -> None:
        self.root, self.report = start.with_name("trial"), report
        shutil.rmtree(self.root, ignore_errors=True)
        shutil.copytree(start, self.root)

    def ingest(self, largest_file: int = resource.RLIM_INFINITY) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [CLAIRFIN, "ingest", self.report, "--library", self.root],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file)),
        )

    def editions(self) -> dict[str, str]:
        """The edition that a search finds in each document."""
        library, found = Library(load_settings(library=self.root)), {}
        for entry in library.entries():
            document = library.document(entry.id)
            hit = library.search([entry.id], Search("exports"), "text", 1)[0]
            assert len(document.passages) == PAGES and library.original(entry.id).is_file()
            found[entry.name] = document.passages[int(hit.items[0][1:])].text.split()[-2]
        return found

    def check(self, *allowed: str) -> str:
        """The edition that survived, once the next ingestion has worked and left nothing behind."""
        survived = self.editions()
        assert survived in [{"neighbour.pdf": "only", "report.pdf": each} for each in allowed], survived
        Library(load_settings(library=self.root)).add(self.report)
        assert self.editions() == {"neighbour.pdf": "only", "report.pdf": "restated"}
        assert len(list(self.root.glob("contents/*"))) == 2 and not list(self.root.rglob(".partial"))
        return survived["report.pdf"]


def kills(start: Path, report: Path, count: int, chance: random.Random) -> Iterator[str]:
    """Writing is a small part of an ingestion, so every second kill is aimed at it."""
    began = time.monotonic()
    Trial(start, report).ingest().communicate()
    seconds = time.monotonic() - began
    number = 0
    while number < count:
        trial = Trial(start, report)
        process, aimed = trial.ingest(), number % 2
        while aimed and process.poll() is None and len(list(trial.root.glob("contents/*"))) == 2:
            time.sleep(0.001)
        time.sleep(delay := chance.uniform(0, LONGEST_COMMIT_SECONDS if aimed else seconds))
        process.kill()
        process.communicate()
        if process.returncode < 0:
            number += 1
        elif not aimed:
            seconds = delay
        outcome = "killed" if process.returncode < 0 else "ended before the kill"
        moment = f"{delay:.3f} s after the {'first write' if aimed else 'start'}"
        yield f"{outcome} {moment}: holds the {trial.check('first', 'restated')} edition"


def full_disks(start: Path, report: Path) -> Iterator[str]:
    """A limit on file size makes the system refuse a write part of the way through, as a full disk does."""
    for limit in FILE_SIZE_LIMITS:
        trial = Trial(start, report)
        process = trial.ingest(limit)
        message = process.communicate()[1].strip().splitlines()[-1]
        assert process.returncode == 2 and "is full" in message, message
        yield f"writes refused past {limit:,} bytes: holds the {trial.check('first')} edition"


def races(start: Path, report: Path) -> Iterator[str]:
    trial = Trial(start, report)
    for process in [trial.ingest(), trial.ingest()]:
        message = process.communicate()[1]
        assert process.returncode == 0, message
    yield f"two ingestions at once: holds the {trial.check('restated')} edition"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        start, report, neighbour = (Path(folder, name) for name in ("start", "report.pdf", "neighbour.pdf"))
        for path, edition in ((neighbour, "only"), (report, "first")):
            write_report(path, edition)
            Library(load_settings(library=start)).add(path)
        write_report(report, "restated")
        chance = random.Random(options.seed)
        for trials in (
            kills(start, report, options.kills, chance),
            full_disks(start, report),
            races(start, report),
        ):
            for line in trials:
                print(line, flush=True)
    print("Nothing was lost, and nothing needed cleaning up.")


if __name__ == "__main__":
    main()
