import random
from collections import Counter

import pytest

from clairfin.documents.pdf.tables.continued import carry_over
from clairfin.documents.pdf.tables.table_finder import find_tables
from tests.support.typeset import Sheet

TEXTS = [
    "1,204",
    "(3.5)",
    "12",
    "2023",
    "2024",
    "—",
    "$",
    "%",
    ")",
    "Total",
    "net of",
    "Sales:",
    "FY24",
    "(In millions)",
    "....",
    "1.",
    "(a)",
    "n.a.",
    "Year ended June 30,",
    "(+4.1)",
]


def jumble(seed):
    rng = random.Random(seed)
    sheet = Sheet(seed + 1)
    xs = sorted(rng.sample(range(40, 560, 40), rng.randint(2, 8)))
    ys = sorted(rng.sample(range(60, 300, 12), rng.randint(2, 16)))
    for y in ys:
        for x in xs:
            if rng.random() < 0.75:
                text = rng.choice(TEXTS[: rng.choice([3, len(TEXTS)])])
                sheet.text(x, y + rng.choice([0, 0, 0, 5]), text, rng.choice(["left", "right", "right"]))
    for _ in range(rng.choice([0, 4, 30])):
        (left, right), (top, bottom) = sorted(rng.sample(xs, 2)), sorted(rng.sample(ys, 2))
        sheet.lattice((left + 3, right + 3), (top + 3, bottom + 3))
    return sheet.page


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_in_any_jumble_no_word_is_claimed_twice_and_no_cells_collide(first):
    pages = []
    for seed in range(first, first + 100):
        tables = find_tables(jumble(seed))
        assert max(Counter(word for table in tables for word in table.words).values(), default=1) == 1, seed
        for grid in (grid for table in tables for grid in table.readings):
            assert len({(cell.row, cell.column) for cell in grid.cells}) == len(grid.cells), seed
            assert all(cell.text and cell.row_span > 0 and cell.column_span > 0 for cell in grid.cells), seed
        pages.append([table.readings for table in tables])
    assert any(pages)
    assert [len(page) for page in carry_over(pages)] == [len(page) for page in pages]
