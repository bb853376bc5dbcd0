import random

from clairfin.documents.formats.regions import sheet_items
from clairfin.documents.tables.build import build_table
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import parse_figure
from tests.support.grids import grid

TEXTS = (
    *(
        "",
        "",
        "",
        "<",
        "$",
        ")",
        "%",
        "(12",
        "1",
        "2",
        "3",
        "1,204",
        "(7.5)",
        "(+2.1)",
        "4%",
        "—",
        "2023",
        "2024",
    ),
    *(
        "20241",
        "FY25",
        "July",
        "Year ended June 30,",
        "Balance at June 30, 2023",
        "Total",
        "!Sales",
        "  of which gas",
    ),
    *(
        "Assets:",
        "(in millions)",
        "(1)",
        "*",
        ":",
        "Change",
        "Projections",
        "Note",
        "3-5 years",
        "per share",
        "...",
    ),
)


def test_any_grid_gives_cells_that_are_where_they_say_and_what_they_print():
    chance = random.Random(7)
    checked = 0
    for _ in range(1500):
        width = chance.randint(1, 6)
        rows = ["|".join(chance.choices(TEXTS, k=width)) for _ in range(chance.randint(1, 7))]
        drawn = grid(*rows, header_rows=chance.choice([None, None, 0, 1, 3]))
        printed = {cell.place.locator: cell.text for cell in drawn.cells}
        for one in (drawn, *(item for item in sheet_items(list(drawn.cells)) if isinstance(item, Grid))):
            table = build_table([one], id="t0")
            cells = table.cells if table else ()
            assert len({(cell.row_index, cell.column_index) for cell in cells}) == len(cells), rows
            for cell in cells:
                assert printed[cell.place.locator] in cell.text, rows
                assert cell.value is None or abs(cell.value) == abs(parse_figure(cell.text).value), rows
                checked += 1
    assert checked > 5000
