"""How often a labelled page is among a search's first results, under weights not fitted on the publisher.

Run from the project's root, after `python -m training DATA WORK`: python -m benchmarks.search DATA WORK [SET]
SET is `wide` unless given.
"""

import sys
from collections import defaultdict
from pathlib import Path

from clairfin.ranking.search_ranking import Searcher
from training.contests import Job, fold_weights
from training.data import load_reports

TARGET, FIRST = 0.9, 5


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    data, work, source = Path(sys.argv[1]), Path(sys.argv[2]), [*sys.argv, "wide"][3]
    pages_found = defaultdict[str, list[list[bool]]](list)
    for report in load_reports(data, work / "library"):
        questions = [q for q in report.questions if q.source == source and q.pages and not q.abstain]
        if not questions:
            continue
        shelf = report.shelf()
        searcher = Searcher(shelf.library, None, fold_weights(Job(work), report.fold))
        for question in questions:
            results = searcher.search(question.question, shelf.entries, FIRST)
            for group in ("all", str(question.format)):
                pages_found[group].append([each.page in question.pages for each in results])
    for group, found in sorted(pages_found.items()):
        first, among = sum(any(each[:1]) for each in found), sum(map(any, found))
        print(
            f"{group}: {len(found)} questions, first {first / len(found):.1%}, "
            f"among the first {FIRST} {among / len(found):.1%} ({among})"
        )
    sys.exit(sum(map(any, pages_found["all"])) < TARGET * len(pages_found["all"]))


if __name__ == "__main__":
    main()
