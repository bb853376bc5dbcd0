"""Sets the labels in `accounts/printed/` on statements as they are read, and scores items by them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from difflib import SequenceMatcher

from clairfin.accounts.books import Books, books_in
from clairfin.accounts.mapping import Mapped, labels_of
from clairfin.library.library import Loaded
from clairfin.ranking.rows import WEIGHTS_FILE, RowModel
from training.data import FOLDS, Report
from training.rows import FOLDER, Labelled, fit, save, statements_in

WELL_READ = 0.85
"""The share of its labelled rows that a statement must have been read with, to be trained on."""


def fit_rows(reports: Sequence[Report]) -> None:
    """The invented statements alone fit the model that finds the printed ones."""
    invented = [each for path in sorted(FOLDER.glob("invented/*.txt")) for each in statements_in(path)]
    first, paths = fit(invented), {path.stem: path for path in FOLDER.glob("printed/*.txt")}
    folds = {each.path.stem: each.fold for each in reports}
    shelves = {each.path.stem: each.shelf() for each in reports if each.path.stem in paths}
    loaded = {name: shelf.library.load(shelf.entries[0].id) for name, shelf in shelves.items()}
    gold = {name: statements_in(paths[name]) for name in loaded}
    printed = {each: list(as_read(_books(loaded[each], first), gold[each])) for each in gold}
    counts = Counter[str]()
    for fold in range(FOLDS):
        model = fit(invented + [one for each in gold if folds[each] != fold for one in printed[each]])
        for each in (each for each in gold if folds[each] == fold):
            counts.update(outcome for outcome, _ in scored(_books(loaded[each], model), gold[each]))
    right = counts["right"]
    print(f"Standard items of {len(gold)} reports, with the publisher left out: {dict(counts)}")
    print(f"correct {right / (counts.total() - counts['extra']):.3f}", end=" ")
    print(f"precision {right / (counts.total() - counts['missed']):.3f}")
    save(fit(invented + [one for each in printed.values() for one in each]), WEIGHTS_FILE)


def _books(loaded: Loaded, model: RowModel) -> Books:
    return books_in(loaded.document, loaded.facts, model)


def _latest(mapped: Mapped) -> int:
    return max(range(len(mapped.spans)), key=lambda at: (mapped.spans[at].end, -at))


def as_read(books: Books, gold: Sequence[Labelled]) -> Iterator[Labelled]:
    for labelled in (each for each in gold if each.kind in books.statements):
        mapped = books.statements[labelled.kind]
        rows, column = mapped.sheet.rows, _latest(mapped)
        items = [""] * len(rows)
        for label, item, figure in zip(labelled.rows, labelled.items, labelled.figures, strict=True):
            same = [at for at, row in enumerate(rows) if abs(row.values[column]) == (figure or 0)]
            likeness = {
                at: SequenceMatcher(None, label.own.lower(), rows[at].label.lower()).ratio()
                for at in same
                if not items[at]
            }
            best = max(likeness, key=likeness.__getitem__, default=None)
            if best is not None and (figure or likeness[best] > WELL_READ):
                items[best] = item
        if sum(map(bool, items)) >= WELL_READ * sum(map(bool, labelled.figures)):
            yield Labelled(labelled.issuer, labelled.header, labels_of(mapped.sheet, mapped.sums), items)


def scored(books: Books, gold: Sequence[Labelled]) -> Iterator[tuple[str, str]]:
    """Each item of the latest period is right, wrong or missed, or else is extra, with no label for it."""
    for labelled in gold:
        wanted: dict[str, list[Decimal]] = {}
        for names, figure in zip(labelled.items, labelled.figures, strict=True):
            for name in names.split() if figure else ():
                wanted.setdefault(name, []).append(figure)
        mapped = books.statements.get(labelled.kind)
        amounts = books.amounts[mapped.spans[_latest(mapped)]] if mapped else {}
        for name in dict.fromkeys([*wanted, *(mapped.rows if mapped else ())]):
            addends = amounts[name].addends if name in amounts else ()
            given = sorted(abs(each.printed.value) for each in addends if each.value)
            meant = sorted(wanted.get(name, []))
            is_a_sum = bool(given) and abs(sum(given) - sum(meant)) <= 1
            is_derived = mapped is not None and name not in mapped.rows
            outcome = (
                "right"
                if is_a_sum
                else "missed"
                if not given or is_derived
                else "wrong"
                if meant
                else "extra"
            )
            if given or meant:
                yield outcome, f"{name}: {[each.label for each in addends]} {given}, labelled {meant}"
