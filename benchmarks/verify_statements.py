"""Measures `verify` on labelled statements: the true ones that it passes, and the corrupted ones it catches.

Run from the project's root: python -m benchmarks.verify_statements STATEMENTS.jsonl FOLDER... [--misses]
Each line has `doc` (a file in one of the folders), `text`, and `truth` (true or false).
Each statement is checked alone, against its document, with no model. The documents join CLAIRFIN_LIBRARY.
It exits 1 if a rate misses its target.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError, field_validator

import clairfin
from clairfin.api.ask import open_engine
from clairfin.state.verification import Outcome, Verification

Truth = Literal["true", "corrupt"]
# By truth and status: the least and the most that their share may be.
TARGETS: dict[tuple[Truth, Outcome], tuple[float, float]] = {
    ("true", "supported"): (0.7, 1),
    ("true", "contradicted"): (0, 0.03),
    ("corrupt", "contradicted"): (0.65, 1),
    ("corrupt", "supported"): (0, 0),
}


class Labelled(BaseModel):
    doc: str
    text: str
    truth: Truth

    @field_validator("truth", mode="before")
    @classmethod
    def _named(cls, given: object) -> object:
        return ("true" if given else "corrupt") if isinstance(given, bool) else given


def read_labelled(path: Path) -> list[Labelled]:
    try:
        lines = path.read_text(encoding="utf-8").splitlines()
        return [Labelled.model_validate_json(line) for line in lines if line.strip()]
    except (OSError, ValidationError) as error:
        sys.exit(f"{path} could not be read: {error}")


def file_named(name: str, folders: list[Path]) -> Path:
    found = next((folder / name for folder in folders if (folder / name).is_file()), None)
    return found or sys.exit(f"{name} is in none of the folders.")


def status_of(verification: Verification) -> Outcome:
    """A text in which nothing was seen to check counts as not found."""
    if verification.count("contradicted"):
        return "contradicted"
    return "supported" if 0 < verification.count("supported") == len(verification.statements) else "not_found"


def show_miss(labelled: Labelled, verification: Verification) -> None:
    print(f"{labelled.truth}, {status_of(verification)} ({labelled.doc}): {labelled.text}")
    for check in (check for statement in verification.statements for check in statement.checks):
        places = "; ".join(dict.fromkeys(citation.where for citation in check.citations))
        print(f"  {check.stated}: {check.status}. {check.question}\n      {check.note} {places}", flush=True)


def report(counts: Counter[tuple[Truth, Outcome]]) -> bool:
    """Prints the four rates, and says whether all met their targets."""
    met = []
    for (truth, status), (least, most) in TARGETS.items():
        count, total = counts[truth, status], sum(n for (kind, _), n in counts.items() if kind == truth)
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        print(f"{truth} statements {status}: {count} of {total}, {count / total:.1%} ({target})")
        met.append(least <= count / total <= most)
    return all(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("statements", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="show each miss, its questions and the reason")
    options = parser.parse_args()
    statements = read_labelled(options.statements)
    if {each.truth for each in statements} != {"true", "corrupt"}:
        sys.exit("The file needs both true and corrupted statements.")
    files = {each.doc: file_named(each.doc, options.folders) for each in statements}
    entries = {name: open_engine().library.add(file) for name, file in files.items()}
    counts: Counter[tuple[Truth, Outcome]] = Counter()
    for labelled in sorted(statements, key=lambda each: each.doc):
        verification = clairfin.verify(labelled.text, entries[labelled.doc].id)
        status = status_of(verification)
        counts[labelled.truth, status] += 1
        if options.misses and status != ("supported" if labelled.truth == "true" else "contradicted"):
            show_miss(labelled, verification)
    sys.exit(not report(counts))


if __name__ == "__main__":
    main()
