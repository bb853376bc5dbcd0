"""A sentence that a page break cuts is put together on the page where it starts."""

import re
from collections.abc import Sequence
from itertools import pairwise

from clairfin.documents.model import Run, enclosing
from clairfin.documents.pdf.page_contents import PageContents
from clairfin.documents.pdf.paragraphs import SIZE_CHANGE, dangles
from clairfin.documents.pdf.text_blocks import Block, is_cut_short, joint, opens_afresh
from clairfin.documents.sentences import OPENERS, sentence_spans

MAX_PASSED = 8
"""How many footnotes, captions and banners may stand between the two halves, on each page."""
MIN_PROSE_WORDS = 8
MIN_END = 0.5
"""A sentence that stops higher on its page than this was not stopped by the page's foot."""
MAX_ROOM = 0.06
"""A last line that stops this share of the page short of the line above had room for more."""
_FULL_STOP = re.compile(r"\.[\"”’)]?$")


def join_cut_sentences(pages: Sequence[PageContents]) -> None:
    for page, following in pairwise(pages):
        head = _cut_paragraph(page) if following.number == page.number + 1 else None
        tail = head and _continuation(head, following)
        if head and tail:
            _move_first_sentence(tail, head)
            if not tail.text:
                following.items = [item for item in following.items if item is not tail]


def _paragraphs(page: PageContents) -> list[Block]:
    blocks = (item for item in page.items if isinstance(item, Block))
    return [block for block in blocks if block.runs and not block.marked and block.kind is None]


def _cut_paragraph(page: PageContents) -> Block | None:
    """The last paragraph in the page's usual type, if it stops in the middle of a sentence."""
    blocks = _paragraphs(page)
    if not blocks:
        return None
    # Footnotes may be longer than the text, but they are smaller.
    usual = max(
        blocks, key=lambda block: (block.lines > 2 and not block.bold and block.size, len(block.text))
    )
    prose = (b for b in blocks[::-1][:MAX_PASSED] if _same_size(b, usual) and not _is_furniture(b))
    last = next(prose, None)
    return last if last and is_cut_short(last) and last.runs[-1].box.bottom > MIN_END else None


def _is_furniture(block: Block) -> bool:
    """A banner or a footer that did not repeat often enough to be dropped."""
    if not block.edge or _FULL_STOP.search(block.text):
        return False
    words = block.text.split()
    return len(words) < MIN_PROSE_WORDS or sum(map(str.islower, words)) < len(words) / 2


def _same_size(block: Block, other: Block) -> bool:
    return abs(block.size - other.size) <= SIZE_CHANGE * other.size


def _continuation(head: Block, page: PageContents) -> Block | None:
    for block in _paragraphs(page)[:MAX_PASSED]:
        if not _same_size(block, head) or block.bold != head.bold:
            continue
        if opens_afresh(block):
            return None
        if block.text[0].islower():
            return block
        if not _is_furniture(block):
            # A name or a figure may go on with a sentence, but only from a line that was full.
            return block if _may_end_a_sentence(block) and _ends_full(head) else None
    return None


def _may_end_a_sentence(block: Block) -> bool:
    opens = block.opening.lower().rstrip(",") in OPENERS
    return not (opens or block.bold) and bool(_FULL_STOP.search(block.text) or ". " in block.text)


def _ends_full(block: Block) -> bool:
    full = (
        block.lines > 1 and block.text[-1].isalpha() and block.box.right - block.runs[-1].box.right < MAX_ROOM
    )
    words = block.text.split()[-MIN_PROSE_WORDS:]
    return (full and sum(map(str.islower, words)) >= len(words) / 2) or dangles(block.text)


def _move_first_sentence(tail: Block, head: Block) -> None:
    (_, end), *others = sentence_spans(tail.text)
    rest = others[0][0] if others else len(tail.text)
    head.text += joint(head.text, tail.opening, line_start=True)
    shift = head.overleaf = len(head.text)
    head.text += tail.text[:end]
    head.runs += tuple(Run(a + shift, min(b, end) + shift, box) for a, b, box in tail.runs if a < end)
    tail.text = tail.text[rest:]
    tail.runs = tuple(Run(max(a - rest, 0), b - rest, box) for a, b, box in tail.runs if b > rest)
    if tail.runs:
        tail.box = enclosing(run.box for run in tail.runs)
