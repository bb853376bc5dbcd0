"""A small file in every format, and seeded ways of damaging one."""

import io
import random
import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx

from clairfin.documents.reading import ReadOptions, read_document
from clairfin.errors import DocumentError
from tests.support.pdfs import SALES, drawn

SENTENCE = "Sales grew by 7.3 percent in 2024, helped by higher copper prices."
ODD_NUMBERS = (b"0", b"-1", b"999999999", b"1e99", b"2147483648", b"0.000001", b"")


def samples(folder: Path) -> list[Path]:
    rows = [("USD million", *SALES[0][1:]), *SALES[1:]]
    cells = "".join("<tr>" + "".join(f'<td colspan="1">{c}</td>' for c in row) + "</tr>" for row in rows)
    pipes = ["| " + " | ".join(row) + " |" for row in (rows[0], ("---",) * 3, *rows[1:])]
    texts = {
        "html": f"<html><body><h1>Sales</h1><p>{SENTENCE}</p><table>{cells}</table></body></html>",
        "md": "\n".join(["# Sales", "", SENTENCE, "", *pipes]),
        "csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows),
        "txt": f"Sales\n\n{SENTENCE}\n",
    }
    for suffix, text in texts.items():
        (folder / f"sales.{suffix}").write_text(text)
    _office_files(folder, rows)
    # Left uncompressed, so that damage reaches the drawing operators.
    with drawn(folder / "sales.pdf", pageCompression=0) as sheet:
        sheet.text(72, 100, "Table 1. Sales in millions of US dollars", 12, bold=True)
        sheet.table(72, 130)
        sheet.text(72, 240, SENTENCE)
        sheet.text(72, 290, "Chart 1. Sales", 12, bold=True)
        for step in range(4):
            sheet.text(75, 453 - 40 * step, str(10 * step))
            sheet.line(95, 342 + 40 * step, 330, 342 + 40 * step)
            sheet.rect(110 + 55 * step, 342, 30, 40 + 20 * step, fill=1)
            sheet.text(114 + 55 * step, 465, str(2021 + step))
    return sorted(folder.glob("sales.*"))


def _office_files(folder, rows):
    workbook, document, deck = openpyxl.Workbook(), docx.Document(), pptx.Presentation()
    document.add_paragraph(SENTENCE)
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Sales"
    tables = document.add_table(len(rows), 3), slide.shapes.add_table(len(rows), 3, 0, 0, 6**9, 5**9).table
    for index, row in enumerate(rows):
        workbook.active.append(row)
        for column, text in enumerate(row):
            for table in tables:
                table.cell(index, column).text = text
    for suffix, file in (("xlsx", workbook), ("docx", document), ("pptx", deck)):
        file.save(str(folder / f"sales.{suffix}"))


def corrupted(data: bytes, rng: random.Random) -> bytes:
    """Most damage to a zip is caught by its checksums, so it is mostly done to one member instead."""
    if not data.startswith(b"PK") or rng.random() < 0.25:
        return _damaged(data, rng)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
        names = source.namelist()
        victim = rng.choice(names + 8 * [n for n in names if re.search(r"(document|sheet1|slide1)\.xml$", n)])
        for name in names:
            if name != victim:
                target.writestr(name, source.read(name))
            elif rng.random() < 0.9:
                target.writestr(name, _damaged(source.read(name), rng))
    return packed.getvalue()


def _damaged(data: bytes, rng: random.Random) -> bytes:
    start = rng.randrange(len(data))
    end = min(start + rng.randint(1, max(len(data) // 10, 1)), len(data))
    kind = rng.choice(("cut", "flip", "blank", "drop", "repeat", "numbers", "numbers"))
    if kind == "numbers":
        share = rng.choice((0.01, 0.05, 0.2))
        return re.sub(rb"\d+", lambda n: rng.choice(ODD_NUMBERS) if rng.random() < share else n[0], data)
    if kind == "flip":
        flipped = bytearray(data)
        for _ in range(rng.randint(1, 20)):
            flipped[rng.randrange(len(data))] = rng.randrange(256)
        return bytes(flipped)
    middle = {"cut": None, "blank": bytes(end - start), "drop": b"", "repeat": data[start:end] * 3}[kind]
    return data[:start] if middle is None else data[:start] + middle + data[end:]


def outcome(source: Path, seed: int, folder: Path) -> str:
    """Whether it was read, or refused in one line that names the file. Anything else raises."""
    path = folder / f"damaged{source.suffix}"
    path.write_bytes(corrupted(source.read_bytes(), random.Random(seed)))
    try:
        problems = read_document(path, options=ReadOptions(ocr=False)).problems
    except DocumentError as error:
        assert path.name in str(error) and "\n" not in str(error), str(error)
        assert "Please report" not in str(error), str(error)
        return "refused"
    assert not any("Please report" in problem.message for problem in problems), problems
    return "read"
