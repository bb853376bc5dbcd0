"""Damages sample files in every format. Each must be read, or refused with a clear error, and never hang.

python -m benchmarks.corruptions [--count 500] [--first-seed 0] [FILE ...]
"""

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.support.corruptions import outcome, samples

SAMPLE_REPORT = Path(__file__).parents[1] / "examples" / "sample-report.pdf"
HANG_SECONDS = 120


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, help="Files to damage, instead of the samples.")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    counts, slowest = Counter(), 0.0
    with tempfile.TemporaryDirectory() as folder:
        sources = options.files or [*samples(Path(folder)), SAMPLE_REPORT]
        for seed in range(options.first_seed, options.first_seed + options.count):
            source, started = sources[seed % len(sources)], time.monotonic()
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                counts[source.name, outcome(source, seed, Path(folder))] += 1
            except Exception:  # noqa: BLE001 - counted and shown
                counts[source.name, "failed"] += 1
                print(f"Seed {seed}, {source.name}:\n{traceback.format_exc(-2)}", file=sys.stderr)
            slowest = max(slowest, time.monotonic() - started)
    faulthandler.cancel_dump_traceback_later()
    for source in sources:
        print(
            f"{source.name:20}",
            *(f"{counts[source.name, kind]:4} {kind}" for kind in ("read", "refused", "failed")),
        )
    print(f"Slowest: {slowest:.1f} s")
    sys.exit(any(kind == "failed" for _, kind in counts))


if __name__ == "__main__":
    main()
