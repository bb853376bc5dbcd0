"""Finds the names of companies and public bodies in a text."""

import re
from collections.abc import Iterator

MAX_NAME_WORDS = 9

_LEGAL = (
    r"Inc\.?|Incorporated|Corp\.?|Corporation|Company|Co\.|Ltd\.?|Limited|plc|p\.l\.c\.|LLC|L\.?P\.?|N\.?V\.?"
    r"|S\.?A\.?|S\.p\.A\.|AG|Aktiengesellschaft|SE|AB|ASA|A/S|Oyj|GmbH|KGaA|Berhad|Bhd|Tbk|PJSC|JSC|Pty"
    r"|Holdings?|Group|Bancorp"
)
_BODIES = (
    r"Bank|Banco|Banca|Banque|Bangko|\w+sbank|Ministry|Treasury|Monetary Fund|Federal Reserve|Authority"
    r"|Bureau|Statistics|Statistical (?:Service|Office|Institute)"
)
_LESSER_BODIES = (
    r"Government|Department|Office|Agency|Commission|Council|Board|Institute|Organi[sz]ation|Trust|Foundation"
    r"|University|Association|Fund"
)
_PLACES = r"State|City|County|Province|Commonwealth|Republic|Kingdom"
_WORD = r"(?:\d?[A-ZÀ-Þ][\w&’'.-]*|[a-z]{1,2}[A-Z]\w+)"
_JOINT = "of|for|and|the|de|del|do|da|ng|&"
NAME = rf"{_WORD}(?: A/S|(?: (?:{_JOINT})){{0,2}} {_WORD}|,? (?i:{_LEGAL})(?!\w)){{0,11}}"
_NAMES = re.compile(rf"(?<![\w’']){NAME}")
_SMALL_LETTERED = re.compile(rf"[a-z]\w+(?: {_WORD})* (?i:{_LEGAL})")
_ENDS_LEGALLY = re.compile(rf"^(.*?\w(?:,? (?:{_LEGAL})(?!\w))(?:.*,? (?:{_LEGAL})(?!\w))?)", re.IGNORECASE)
_STARTS_LEGALLY = re.compile(r"((?:AB|PT|PJSC|JSC|OJSC)(?: [A-Z][a-z]+)+)")
_GROUP_OF_COMPANY = re.compile(r"(?:(?<=\.)|(?<=plc)|(?<= AG)) Group$", re.IGNORECASE)
_LEGAL_END = re.compile(rf"(?:,? (?:&|and|{_LEGAL}))+$", re.IGNORECASE)
_LOOSE_END = re.compile(r" (?:Group|Company|Holdings?)$", re.IGNORECASE)
_BODY = re.compile(rf"\b(?:{_BODIES})\b", re.IGNORECASE)
_LESSER_BODY = re.compile(rf"\b(?:{_LESSER_BODIES})\b|^(?:{_PLACES})(?= of )", re.IGNORECASE)
_ORGAN_OF = re.compile(
    r"^.*\b(?:directors|shareholders|stockholders|members|statements?|report|committee|meeting|minutes"
    r"|governor|president|chair\w*|accounts|component|publication|management) (?:of|for) (?:the )?",
    re.IGNORECASE,
)
_NEXT_BODY = re.compile(
    r"(?<=\w{4})(?<! and)(?<! the)(?<! for) (?=(?:national|department of|ministry of|government of) )", re.I
)
_LEAD_IN = re.compile(r"^(?:(?:the|on|for|by|in|at|to|from|and) )+", re.IGNORECASE)
FIRST_OF_TWO = (
    r"new|south|north|western|sri|saudi|hong|costa|united|czech|russian|st\.|san|el|nova|papua|sierra"
)
_OF_A_PLACE = re.compile(
    rf"(?:.* )?(?:bank|government|{_PLACES}) of (?:the )?(?:(?:{FIRST_OF_TWO}) )*\w+(?: of \w+)?",
    re.IGNORECASE,
)
_GOES_ON = re.compile(rf" (?:{_JOINT}) ", re.IGNORECASE)
_HEAD_FIRST = re.compile(r"(?:Ban(?:k|co|ca|que|gko)|Statistics) \w{4}", re.IGNORECASE)
_SHOUTED_REST = re.compile(r" (?:ON|IN|AT|TO|BY|HELD|FOR THE)\b.*")
KIND_OF_REPORT = re.compile(
    r"(?:^|[ :,–—|-]+)(?:\(|(?:annual|quarterly|monthly|interim|half[- ]year(?:ly)?|full[- ]year|earnings"
    r"|investor|(?:first|second|third|fourth)[- ]quarter|consolidated|independent"
    r"|financial (?:statements|results|report|review|stability)|monetary policy"
    r"|economic (?:outlook|survey|review)"
    r"|statistical (?:bulletin|release)|results|report|review|bulletin|presentation|form|fact ?sheet"
    r"|(?:january|february|march|april|may|june|july|august|september|october|november|december) \d+"
    r"|Q[1-4]|[1-4]Q\d*|H[12]|FY ?\d*|fiscal|(?:19|20)\d\d)\b).*",
    re.IGNORECASE,
)
_COMMON_WORD = (
    r"the|our|a|this|of|and|for|parent|central|executive|consolidated|monetary|policy|general|management"
    r"|supervisory|registered|head|other|total|operating|holding|public|private|national|federal|investment"
)
_NOT_A_NAME = re.compile(
    r"securities (?:and|&) exchange|documents incorporated|stock exchange|\b(?:nasdaq|nyse|bse)\b|\bLLP\b"
    r"|^(?:net|gross|total) |accounting (?:oversight|standards)|board of directors"
    rf"|^(?:(?:{_COMMON_WORD}|{_LEGAL}|Bank|Authority|{_LESSER_BODIES})(?: |$))+$"
    r"|\b(?:rates?|loans|credit|deposits|lending|money|borrowing|debt|bills?|bonds|securities|yields?|balances?"
    r"|requirements?|revenue|income|summary|highlights|key|total|act|assets|liabilities|shares|stock)$",
    re.IGNORECASE,
)


def organisations(text: str) -> Iterator[str]:
    """A name in small letters is only told from other words where it has a line to itself."""
    if len(text.split(maxsplit=MAX_NAME_WORDS)) <= MAX_NAME_WORDS and _SMALL_LETTERED.fullmatch(text):
        yield from filter(is_a_name, [text])
        return
    for found in _NAMES.findall(text):
        if " " in found:
            yield from filter(None, map(_organisation, _parts(found)))


def _parts(found: str) -> list[str]:
    """A letterhead's lines run together: "Ministry of Planning National Statistics Office"."""
    found = _ORGAN_OF.sub("", found)
    if is_company(found):
        return [found]
    if " and the " in found:
        return found.split(" and the ")
    parts = _NEXT_BODY.split(_SHOUTED_REST.sub("", found))
    return parts if _BODY.search(parts[0]) or _LESSER_BODY.search(parts[0]) else [" ".join(parts)]


def _organisation(found: str) -> str:
    company = _STARTS_LEGALLY.match(found) or _ENDS_LEGALLY.match(found)
    name = _GROUP_OF_COMPANY.sub("", company[1]) if company else _body(_LEAD_IN.sub("", found))
    name = _LEAD_IN.sub("", name)
    return name if " " in name and is_a_name(name) else ""


def _body(found: str) -> str:
    """Its name stops at the word for what it is, or at what it is of: the rest is a title or an address."""
    name = KIND_OF_REPORT.sub("", re.split(r"(?<!People)[’']s\b|(?<=\w\w)(?<!St)\. ", found)[0]).rstrip(".")
    if placed := _OF_A_PLACE.match(name):
        return placed[0]
    heads = [*_BODY.finditer(name), *_LESSER_BODY.finditer(name)]
    head = max(heads, key=lambda match: match.end(), default=None)
    if head is None:
        return ""
    return name if _GOES_ON.match(name, head.end()) or _HEAD_FIRST.match(name) else name[: head.end()]


def is_a_name(name: str) -> bool:
    return 0 < len(name.split()) <= MAX_NAME_WORDS and not _NOT_A_NAME.search(name)


def is_company(name: str) -> bool:
    return bool(_ENDS_LEGALLY.match(name) or _STARTS_LEGALLY.match(name))


def has_legal_form(name: str) -> bool:
    return is_company(name) and not _LOOSE_END.search(name)


def is_lesser(name: str) -> bool:
    """Such bodies are more often a part of the issuer, or the whole that it is a part of."""
    return not _BODY.search(name) and not is_company(name) and _LESSER_BODY.search(name) is not None


def core_of(name: str) -> str:
    """What every spelling of a name shares."""
    return _LEGAL_END.sub("", re.sub(r"^(?:the |u\.s\. )", "", name.lower())).rstrip(".,")


def initials_of(name: str) -> set[str]:
    """With and without its small words: "Bank of Norland" may be BON or BN."""
    words = [word for word in re.findall(r"\w\w+", name.lower()) if word not in ("the", "and")]
    large = [word for word in words if not re.fullmatch(_JOINT, word)]
    return {"".join(word[0] for word in each).upper() for each in (words, large) if len(each) > 2}
