"""Who published a document."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

COVER_WEIGHT, COPYRIGHT_WEIGHT, RUNNING_WEIGHT = 20, 30, 15
MIN_MENTIONS, MAX_MENTIONS = 5, 15
"""A name that is only mentioned needs this many mentions, and no number of them outweighs the cover."""
SEARCHED_LETTERS = 120_000
MAX_NAME_WORDS = 9

_LEGAL = (
    r"Inc\.?|Incorporated|Corp\.?|Corporation|Company|Co\.|Ltd\.?|Limited|plc|LLC|L\.?P\.?|N\.?V\.?|S\.?A\.?"
    r"|S\.p\.A\.|AG|SE|AB|ASA|A/S|Oyj|GmbH|Berhad|Bhd|Holdings?|Group|Bancorp"
)
_BODIES = r"Bank|Ministry|Treasury|Fund|Reserve|Authority|Bureau|Statistics|Statistical Service|\w+sbank"
_LESSER_BODIES = (
    r"Government|Department|Office|Agency|Commission|Council|Board|Institute|Organi[sz]ation|Trust|Foundation"
    r"|University|Association"
)
_EXCHANGES = "NYSE|Nasdaq|LSE|ASX|TSX|JSE|SGX|NSE|BSE|Euronext"
_WORD = r"(?:\d?[A-Z][\w&’'.-]*|[a-z]{1,2}[A-Z]\w+)"
_NAME = rf"{_WORD}(?:(?: (?:of|for|and|the|de|&)){{0,2}} {_WORD}|,? (?i:{_LEGAL})(?!\w)){{0,11}}"
_NAMES = re.compile(rf"(?<![\w’']){_NAME}")
_ENDS_LEGALLY = re.compile(rf"^(.*\w,? (?:{_LEGAL}))(?!\w)", re.IGNORECASE)
_BODY = re.compile(rf"\b(?:{_BODIES})\b", re.IGNORECASE)
_LESSER_BODY = re.compile(rf"\b(?:{_LESSER_BODIES})\b", re.IGNORECASE)
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?registrant", re.IGNORECASE)
_LISTED = re.compile(rf"({_NAME}) ?[(\[](?:[^()]{{0,40}}\) \()?(?i:{_EXCHANGES})\b")
_ANNOUNCES = re.compile(r"^(.{2,60}?) (?:reports|announces|posts|delivers|releases) ", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:©|Copyright)[ ©]*(?:\d{4},? )?(.{3,80})")
_KIND = re.compile(
    r"(?:^|[ :,–—|-]+)(?:\(|(?:annual|quarterly|monthly|interim"
    r"|half[- ]year(?:ly)?|full[- ]year|earnings|investor"
    r"|(?:first|second|third|fourth)[- ]quarter|consolidated"
    r"|financial (?:statements|results|report|review|stability)"
    r"|monetary policy|statistical (?:bulletin|release)|results|report|review|bulletin|presentation|form"
    r"|Q[1-4]|[1-4]Q\d*|H[12]|FY ?\d*|fiscal|(?:19|20)\d\d)\b).*",
    re.IGNORECASE,
)
_COMPANY_KIND = re.compile(
    r"earnings|investor|results|annual report|financial statements|interim report", re.I
)
_NOT_A_NAME = re.compile(
    r"securities and exchange|documents incorporated|stock exchange"
    r"|^(?:the|our|a|this)? ?(?:parent |central |executive )?"
    rf"(?:{_LEGAL}|{_BODIES}|{_LESSER_BODIES})$|\b(?:rates?|loans|credit|deposits|lending|money|borrowing|debt"
    r"|bills?|bonds|securities|yields?|balance|requirements?|revenue|income|summary|highlights|key|total)$",
    re.IGNORECASE,
)


def issuer_of(
    title: str, lines: Sequence[str], front: Sequence[str], running: Sequence[str], text: str, *, filing: bool
) -> str:
    """`lines` are the cover's short passages, `front` the first passages, and `text` the whole."""
    if name := _registrant(front) or (filing and next(filter(None, map(_company, lines)), "")):
        return name
    if listed := next(filter(None, map(_LISTED.search, front[:20])), None):
        return listed[1].rpartition("--")[2]
    if announces := _ANNOUNCES.match(title):
        return announces[1]
    scores, spellings = Counter[str](), dict[str, str]()
    notices = [match[1] for passage in (*front, *running) for match in _COPYRIGHT.finditer(passage)]
    for texts, weight in ((notices, COPYRIGHT_WEIGHT), (lines, COVER_WEIGHT), (running, RUNNING_WEIGHT)):
        for name in dict.fromkeys(_organisations(texts)):
            scores[name.casefold()] += weight // 2 if _is_lesser(name) else weight
            spellings.setdefault(name.casefold(), name)
    lead = _KIND.sub("", title) if _COMPANY_KIND.search(title) else ""
    if lead and lead != title and not _NOT_A_NAME.search(lead):
        return next(
            (spellings[key] for key, _ in scores.most_common() if key.startswith(lead.casefold())), lead
        )
    mentions = Counter(name for name in _organisations([text[:SEARCHED_LETTERS]]) if not _is_lesser(name))
    for rank, (name, count) in enumerate(mentions.most_common()):
        if name.casefold() in scores or (rank == 0 and count >= MIN_MENTIONS and not scores):
            scores[name.casefold()] += min(count, MAX_MENTIONS)
            spellings.setdefault(name.casefold(), name)
    return _with_country(spellings[scores.most_common(1)[0][0]], lines) if scores else ""


def _with_country(name: str, lines: Sequence[str]) -> str:
    """Every country has a Ministry of Finance."""
    placed = re.compile(rf"{re.escape(name)}, {_WORD}(?: {_WORD})?$")
    return next((m[0] for m in map(placed.search, lines) if m and "ministry" in name.lower()), name)


def _registrant(front: Sequence[str]) -> str:
    for index, text in enumerate(front):
        if match := _REGISTRANT.search(text):
            before = text[: match.start()].strip(" _") or (front[index - 1] if index else "")
            name = re.sub(r".*\d-\d+[ _]*", "", before).strip(" _")
            return name if 0 < len(name.split()) <= MAX_NAME_WORDS else ""
    return ""


def _company(text: str) -> str:
    match = _ENDS_LEGALLY.match(text)
    name = match[1] if match and _NAMES.fullmatch(match[1]) else ""
    return "" if _NOT_A_NAME.search(name) else name


def _is_lesser(name: str) -> bool:
    return not _BODY.search(name) and not _ENDS_LEGALLY.match(name)


def _organisations(texts: Iterable[str]) -> Iterable[str]:
    for text in texts:
        for found in _NAMES.findall(text):
            if " " not in found:
                continue
            name = _company(found) or _KIND.sub("", re.split(r"[’']s\b|\. ", found)[0]).rstrip(".")
            name = re.sub(r"^(?:The|THE) ", "", name)
            known = _ENDS_LEGALLY.match(name) or _BODY.search(name) or _LESSER_BODY.search(name)
            if known and 1 < len(name.split()) <= MAX_NAME_WORDS and not _NOT_A_NAME.search(name):
                yield name
