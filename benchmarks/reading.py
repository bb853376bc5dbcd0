"""Times reading and ingestion against pdfplumber, on the same pages in the same run.

    python benchmarks/reading.py peers REPORT.pdf ...    CPU time to Facts, wall time of ingestion
    python benchmarks/reading.py scale REPORT.pdf ...    200 pages against 2,000, and peak memory (Linux)

Exits 1 if a target is missed. Wall times mean something only on an idle machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pdfplumber
import pypdfium2

from clairfin.documents.reading import ReadOptions, read_document
from clairfin.documents.workers import stop_idle_workers
from clairfin.facts.making import facts_of
from clairfin.library import Library
from clairfin.settings import load_settings

MAX_CPU_RATIO, MAX_WALL_RATIO = 0.2, 0.5
SMALL, LARGE, MAX_GROWTH, MAX_MEGABYTES = 200, 2_000, 12, 1_500


def timed(work):
    """CPU seconds, those of child processes included, and wall seconds."""
    before = os.times()
    work()
    stop_idle_workers()
    after = os.times()
    return sum(after[:4]) - sum(before[:4]), after.elapsed - before.elapsed


def excerpt(source, pages, target):
    """Pages spread evenly over a file, and how many."""
    with pypdfium2.PdfDocument(source) as whole, pypdfium2.PdfDocument.new() as part:
        count = min(pages or len(whole), len(whole))
        part.import_pages(whole, [index * len(whole) // count for index in range(count)])
        part.save(target)
    return count


def with_pdfplumber(paths):
    for path in paths:
        with pdfplumber.open(path) as document:
            for page in document.pages:
                page.extract_text()
                page.extract_tables()
                page.close()


def report(name, value, limit):
    print(f"{name}: {value:.2f} (at most {limit:g}) {'ok' if value <= limit else 'MISSED'}")
    return value <= limit


def peers(sources, pages, folder, ingest):
    paths = [folder / f"{index}.pdf" for index in range(len(sources))]
    total = sum(excerpt(source, pages, path) for source, path in zip(sources, paths, strict=True))
    runs = {
        "pdfplumber, text and tables": lambda: with_pdfplumber(paths),
        # pdfplumber has no OCR, so reading is compared without it. Ingestion runs as it does by default.
        "clairfin, reading and Facts": lambda: [
            facts_of(read_document(p, options=ReadOptions(ocr=False))) for p in paths
        ],
    }
    if ingest:
        library = Library(load_settings(library=folder / "library"))
        library.embed(["The model may need to be downloaded, which is not timed."])
        runs["clairfin, whole ingestion"] = lambda: [library.add(path) for path in paths]
    print(f"{total} pages of {len(paths)} files\n{'':36} CPU ms/page  wall ms/page")
    times = []
    for name, work in runs.items():
        times.append(timed(work))
        print(
            f"{name:36} {times[-1][0] / total * 1000:11.1f} {times[-1][1] / total * 1000:13.1f}", flush=True
        )
    met = [report("Reading CPU over pdfplumber's", times[1][0] / times[0][0], MAX_CPU_RATIO)]
    if ingest:
        met.append(report("Ingestion wall over pdfplumber's", times[2][1] / times[0][1], MAX_WALL_RATIO))
    return all(met)


def joined(sources, pages, target):
    with pypdfium2.PdfDocument.new() as whole:
        for source in cycle(sources):
            with pypdfium2.PdfDocument(source) as part:
                whole.import_pages(part, list(range(min(len(part), pages - len(whole)))))
            if len(whole) == pages:
                whole.save(target)
                return


def resident_megabytes(pid):
    """Of a process and all its descendants."""
    total = 0.0
    with suppress(FileNotFoundError, ProcessLookupError):
        total = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(resident_megabytes, children.read_text().split()))
    return total


def scale(sources, folder, ingest):
    large, small = folder / "large.pdf", folder / "small.pdf"
    joined(sources, LARGE, large)
    excerpt(large, SMALL, small)
    results = []
    for path, pages in ((small, SMALL), (large, LARGE)):
        arguments = ["ingest", path, "--library", folder / path.stem] if ingest else ["read", path]
        command = [sys.executable, "-c", "from clairfin.cli import main; main()", *arguments]
        peaks = [0.0]

        def run(command=command, peaks=peaks):
            with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    peaks.append(resident_megabytes(process.pid))
                    time.sleep(0.1)
            if process.returncode:
                sys.exit(f"clairfin {command[3]} failed with code {process.returncode}")

        cpu, wall = timed(run)
        results.append((wall, max(peaks)))
        print(
            f"{pages:5} pages: {wall:6.1f} s wall, {cpu:6.1f} s CPU, {max(peaks):5.0f} MB at the peak",
            flush=True,
        )
    growth = report(
        "Wall time of the large file over the small one's", results[1][0] / results[0][0], MAX_GROWTH
    )
    return report("Peak MB, children included", results[1][1], MAX_MEGABYTES) and growth


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=("peers", "scale"))
    parser.add_argument("pdfs", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=40, help="Pages of each file for `peers`, or 0 for all.")
    parser.add_argument("--no-ingest", action="store_true", help="Only read: compute no embeddings.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.benchmark == "peers":
            met = peers(options.pdfs, options.pages, Path(folder), not options.no_ingest)
        else:
            met = scale(options.pdfs, Path(folder), not options.no_ingest)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
