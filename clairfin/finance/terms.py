"""The one tokenizer for search and matching."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

# Words that change a metric's meaning (net, total, other, before, after, non, not, per, over) are not here.
STOP_WORDS = frozenset(
    """a an the and or but if of to in on at by for from with as into onto about during is are was were be
    been being am do does did has have had having will would shall should can could might this that these
    those it its their they them he she his her we our you your i me my what which who whom whose when where
    why how there here than then so such also any each some much many very please s""".split()  # noqa: SIM905
)

# A figure with its separators, or a word. "SG&A" and "FY24" are single words.
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W\d_]{1,3}&[^\W\d_]{1,2}\b|[^\W_]+")
# Each opens with a plain character and then looks behind it, which is searched for far faster than \b.
_REWRITES = (
    (re.compile(r"['’]s\b|\(s\)"), ""),
    (re.compile(r"\.(?<=\b[a-z]\.)(?:[a-z]\.)+"), lambda initials: initials[0].replace(".", "") + " "),
    (re.compile(r"per(?<=\bper) cent\b"), "%"),
    (re.compile("%"), " percent "),
    (re.compile(r"non(?<=\bnon)(?=[a-z]{4})(?!etheless)"), "non "),
)
_BRITISH_ENDING = re.compile(r"(?<=[a-z]{2}[lntr])is(?=(?:e[ds]?|ing|ations?)$)")
# Their stems are those of "compared", "organ", "internal" and "provision", which mean other things.
_KEPT_WHOLE = re.compile(r"comparable|organic|international|provisional")

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def words(text: str) -> list[str]:
    """The lower-cased words of a text, with one spelling for "U.S." and "US", or "%" and "per cent"."""
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _WORD.findall(text)


def terms(text: str) -> list[str]:
    """The stems of a text's words, in order, without stop words."""
    return [_stem(word) for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    if whole := _KEPT_WHOLE.match(word):
        return whole[0]
    with _stemmer_lock:  # A stemmer keeps state between calls.
        return str(_stemmer.stemWord(_BRITISH_ENDING.sub("iz", word)))
