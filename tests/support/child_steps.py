"""Work for a child process, which must be able to import it by name."""

import os
import sys
import time

from clairfin.documents.pdf.pages import read_pages


def crash_on_page_two(path, name, numbers):
    for page in read_pages(path, name, numbers):
        if page.number == 2:
            os._exit(139)
        yield page


def hang():
    yield time.sleep(600)


def packages_after_reading(path):
    list(read_pages(path, path.name, [1]))
    yield {name.partition(".")[0] for name in sys.modules}
