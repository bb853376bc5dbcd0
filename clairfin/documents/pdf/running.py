"""Finds running headers, footers and printed page numbers by how they repeat from page to page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from clairfin.documents.pdf.page_contents import PageContents
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.tables.note_marks import SOURCE_LINE

MIN_REPEATS = 3
NEARBY_PAGES = 4
MAX_RUNNING_LETTERS = 160
MASTHEAD_SHARE = 0.25
_NUMBER = r"(?:[A-Z]{1,2}[-–] ?)?\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE = r"(?i:p ?a ?g ?e)"
_LABEL = rf"[-–—\[(]? ?(?:{_PAGE} ?\|? ?)?({_NUMBER})(?: ?(?:of|/) ?\d+)?(?: ?\|? ?{_PAGE})? ?[-–—\])]?"
_ALONE = re.compile(_LABEL)
_AT_EITHER_END = (re.compile(rf"^{_LABEL}(?: [|·•]? ?)"), re.compile(rf"(?: [|·•]? ?){_LABEL}$"))
_SAYS_PAGE = re.compile(r"\bPage \d+(?: of \d+)?$")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_UNIT = re.compile(r"\bin (?:thousands|millions|billions)\b", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"(?:table|figure|chart|graph|note|exhibit|annex|box|schedule) \S+", re.I)


def drop_running(pages: Sequence[PageContents]) -> tuple[dict[int, str], list[str]]:
    """Takes them off the pages. Gives each page's label, and the running texts, commonest first."""
    for page in pages:
        _mark_deep_header([item for item in page.items if isinstance(item, Block)])
    margins = [
        (page.number, item)
        for page in pages
        for item in page.items
        if isinstance(item, Block) and item.edge and len(item.text) <= MAX_RUNNING_LETTERS
    ]
    labels, rests = _page_numbers(margins)
    repeats: dict[tuple[str, str], list[tuple[int, Block]]] = defaultdict(list)
    for number, block in margins:
        if not block.marked and not SOURCE_LINE.match(block.text):
            repeats[block.edge, rests.get(id(block), block.text)].append((number, block))
    dropped = {key for key, rest in rests.items() if not rest}
    texts = Counter[str]()
    for (edge, text), found in repeats.items():
        if text and _runs_on([number for number, _ in found], len(pages)):
            texts[text] += len(found)
            # The first of a run at the top may be the title of what follows.
            titled = edge == "top" and id(found[0][1]) not in rests and len(found) < len(pages) / 2
            kept = (
                titled
                or (found[0][0] == 1 and id(found[0][1]) not in rests)
                or _UNIT.search(text) is not None
            )
            dropped.update(id(block) for _, block in found[kept:])
    for page in pages:
        running = (item for item in page.items if isinstance(item, Block) and id(item) in dropped)
        page.banners = tuple(filter(None, (rests.get(id(block), block.text) for block in running)))
        page.items = [item for item in page.items if id(item) not in dropped]
    return labels, [text for text, _ in texts.most_common()]


def _mark_deep_header(blocks: list[Block]) -> None:
    """Under a masthead, the line that says "Page 7" may be well below the margin."""
    high = [block for block in blocks if block.box.bottom < MASTHEAD_SHARE and block.lines == 1]
    for numbered in (block for block in high if not block.edge and _SAYS_PAGE.search(block.text)):
        for block in high:
            if block.box.top < numbered.box.bottom and numbered.box.top < block.box.bottom:
                block.edge = "top"


def _runs_on(numbers: list[int], page_count: int) -> bool:
    repeats = max(min(MIN_REPEATS, page_count), 2)
    return any(0 < b - a <= NEARBY_PAGES for a, b in zip(numbers, numbers[repeats - 1 :], strict=False))


def _page_numbers(margins: list[tuple[int, Block]]) -> tuple[dict[int, str], dict[int, str]]:
    """The labels, and what is left of each block that held one. A page number keeps step with the page."""
    candidates = []
    for number, block in margins:
        if _NUMBERED_TITLE.fullmatch(block.text):
            continue
        alone = _ALONE.fullmatch(block.text)
        for match in [alone] if alone else (pattern.search(block.text) for pattern in _AT_EITHER_END):
            if match:
                candidates.append((number, block, match, _ordinal(match[1]) - number))
    in_step = {(number, offset) for number, _, _, offset in candidates}
    labels, rests = {}, {}
    for number, block, match, offset in sorted(candidates, key=lambda found: -len(found[1].text)):
        rest = (block.text[: match.start()] + block.text[match.end() :]).strip()
        if any((number + step, offset) in in_step for step in (-2, -1, 1, 2)) or (offset == 0 and not rest):
            labels[number], rests[id(block)] = match[1], rest
    return dict(sorted(labels.items())), rests


def _ordinal(label: str) -> int:
    if label[-1].isdigit():
        return int(re.sub(r"\D", "", label))
    values = [_ROMAN[letter] for letter in label]
    return sum(-value if value < max(values[index:]) else value for index, value in enumerate(values))
