"""Run from the project's root: uv run --group training python -m training DATA WORK"""

import argparse
import os
import sys
from pathlib import Path

# Folds and reports are worked on side by side, so NumPy must not start threads of its own.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from training.contests import Job
from training.data import SETS, load_reports
from training.stages import STAGES, Training


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description="Rebuild every shipped weight.")
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(SETS)}")
    parser.add_argument("work", type=Path, help="a folder for the library, and for what each stage makes")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES, help="run only these again")
    arguments = parser.parse_args()
    if missing := [name for name in SETS if not (arguments.data / name / "docs").is_dir()]:
        parser.error(f"{arguments.data} has no {missing[0]}/docs. training/README.md gives the layout.")
    arguments.work.mkdir(parents=True, exist_ok=True)
    training = Training(Job(arguments.work), load_reports(arguments.data, arguments.work / "library"))
    for stage in arguments.stages:
        print(f"Stage: {stage}", file=sys.stderr, flush=True)
        getattr(training, stage)()


if __name__ == "__main__":
    main()
