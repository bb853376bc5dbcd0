"""Small PDFs drawn for a test. Positions are in points from the top left corner."""

import io
from contextlib import contextmanager

import pypdfium2
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
SALES = (
    ("", "2024", "2023"),
    ("Coffee", "1,250.5", "1,104.0"),
    ("Copper", "2,300.0", "2,180.5"),
    ("Hedging losses", "-40.5", "-14.5"),
    ("Total sales", "3,510.0", "3,270.0"),
)


class Sheet(Canvas):
    def text(self, x, y, text, size=10, bold=False):
        """Gives the text's right edge."""
        font = "Helvetica-Bold" if bold else "Helvetica"
        self.setFont(font, size)
        self.drawString(x, HEIGHT - y, text)
        return x + self.stringWidth(text, font, size)

    def lines(self, x, y, lines, size=10):
        """Gives the next line's baseline."""
        for index, line in enumerate(lines):
            self.text(x, y + 1.2 * size * index, line, size)
        return y + 1.2 * size * len(lines)

    def paragraph(self, x, y, text, width=460, size=10):
        return self.lines(x, y, simpleSplit(text, "Helvetica", size, width), size)

    def table(self, x, y, rows=SALES):
        for index, (label, *cells) in enumerate(rows):
            self.text(x, y + 16 * index, label, bold=index == 0)
            for column, cell in enumerate(cells):
                self.drawRightString(x + 220 + 80 * column, HEIGHT - y - 16 * index, cell)


@contextmanager
def drawn(path, **options):
    sheet = Sheet(str(path), pagesize=options.pop("pagesize", (WIDTH, HEIGHT)), invariant=True, **options)
    yield sheet
    sheet.save()


def sales_report(path):
    with drawn(path) as sheet:
        sheet.text(72, 100, "Table 1. Sales by product", 12, bold=True)
        sheet.text(72, 118, "(In millions of US dollars)")
        sheet.table(72, 145)
        sheet.text(72, 260, "Sales grew by 7.3 percent in 2024, helped by higher copper prices.")
    return path


def page_image(source, dpi=200):
    with pypdfium2.PdfDocument(source) as document:
        return document[0].render(scale=dpi / 72).to_pil().convert("L")


def scanned(source, target, *, degrees=0.0, dpi=200):
    """The top half of the first page, as a scanner would save it."""
    image = page_image(source, dpi)
    image = image.crop((0, 0, image.width, image.height // 2))
    image = image.rotate(degrees, resample=3, fillcolor=255, expand=abs(degrees) > 45)
    image.save(target, resolution=dpi, quality=80)
    return target


def png_size(png):
    from PIL import Image

    return Image.open(io.BytesIO(png)).size
