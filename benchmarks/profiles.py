"""Whether `read --json` gives each report's issuer and the end of the period that it reports on.

uv run python -m benchmarks.profiles DATA [--sets wide] [--misses]

DATA is the training data's folder. The labels in profiles.jsonl are model-labelled, from each report's
source and first pages. Where a label is a month, as for a meeting, any day of that month is right.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from clairfin.documents.reading import ReadOptions, read_document
from clairfin.exports.read_records import document_record

LABELS = Path(__file__).with_suffix(".jsonl")
_NO_PART_OF_A_NAME = {"the", "of", "and", "inc", "incorporated", "corp", "corporation", "company", "co"}
_NO_PART_OF_A_NAME |= {"ltd", "limited", "plc", "ag", "aktiengesellschaft", "us", "u", "s"}


def name_words(name: str) -> set[str]:
    """Case, punctuation, order and the legal form do not tell two names apart."""
    return set(re.findall(r"\w+", name.casefold())) - _NO_PART_OF_A_NAME


def faults(label: dict[str, Any], profile: dict[str, Any]) -> list[str]:
    issuer = name_words(profile["issuer"]) in map(name_words, label["issuers"])
    period = (profile["period_end"] or "").startswith(tuple(label["period_ends"]))
    return ["issuer"] * (not issuer) + ["period"] * (not period)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.profiles", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["corpus", "wide", "reports"])
    parser.add_argument("--ocr", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    counts = defaultdict[str, Counter[str]](Counter)
    for label in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        if label["set"] in arguments.sets:
            path = arguments.data / label["set"] / "docs" / label["doc"]
            profile = document_record(read_document(path, options=ReadOptions(ocr=arguments.ocr)))["profile"]
            wrong = faults(label, profile)
            counts[label["set"]].update(["reports", *({"issuer", "period"} - set(wrong))])
            if wrong and arguments.misses:
                print(f"{', '.join(wrong)} | {path.name} | {profile['issuer']} | {profile['period_end']}")
    print(json.dumps({name: dict(sorted(found.items())) for name, found in counts.items()}, indent=1))


if __name__ == "__main__":
    main()
