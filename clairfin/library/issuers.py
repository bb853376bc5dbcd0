"""The names that a question may use for each issuer in the library, and the names in a question."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from clairfin.finance.formulas import load_formulas
from clairfin.finance.periods import MONTH_NAMES
from clairfin.finance.terms import STOP_WORDS, terms
from clairfin.finance.vocabulary import load_vocabulary

LEGAL_FORMS = frozenset(
    """inc incorporated corp corporation co company companies ltd limited plc llc lp llp sa ag nv se spa ab
    asa oyj gmbh bhd berhad pte pty kk group holding holdings com""".split()  # noqa: SIM905
)
# Words that name a kind of body, document, period or measure, and so never one issuer on their own.
GENERIC = (
    STOP_WORDS
    | LEGAL_FORMS
    | {name.lower()[:length] for name in MONTH_NAMES for length in (3, 9)}
    | frozenset(
        """bank banks central federal national international general united american global world first new
        north south east west ministry department office board government state republic authority committee
        council commission fund reserve system service services financial finance monetary policy economic
        statistics statistical treasury management annual quarterly monthly interim report reports review
        statement statements accounts results earnings release press deck slides presentation budget brief
        summary excerpt draft final copy version form filing dated document doc file scan sample data table
        chart figure page note notes appendix chapter sheet book untitled download upload fiscal year half
        quarter month fy cy ar pdf k q h v en eng balance income cash flow revenue sales profit inflation
        tax debt trade outlook indicators total net gross capital let today last prior usd eur gbp gaap ifrs
        ceo cfo""".split()  # noqa: SIM905
    )
)
_LONGEST_NAME = 9
_TOKEN = re.compile(r"[^\W_]+(?:(?<=\b\w)\.\w\b)*")
_FILE_WORD = re.compile(r"(?<![^\W_])\d[A-Z](?![^\W_])(?<![68]K)(?<![1-4]Q)(?<![12]H)|[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"\.?(?:['’][sS]\b|(?<=[sS])['’](?!\w))")
_OWNER_BEFORE = re.compile(r"\b(?:for|at|does|did|has|have|is|was|will|of|by)\s+$", re.IGNORECASE)
_CONSONANTS = re.compile(r"[^aeiouy]{3,}")
_PLACE_BEFORE = re.compile(r"\b(?:in|outside|across)\s+(?:the\s+)?$", re.IGNORECASE)
_NAME_GAP = re.compile(r"\s?[-&]\s?|\s")
_DATED = re.compile(r"(?:fy|cy|[qh])?\d+(?:[qh]\d*|k|st|nd|rd|th)?|[qh]\dfy\d+")


class Token(NamedTuple):
    word: str
    """In lower case, without accents or stops."""
    start: int
    end: int
    capital: bool


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    ids: frozenset[str]
    """The issuer's documents. Empty for a name that no issuer in the library has."""
    capital: bool = True
    whole: bool = True
    """False for a part of a name, or a word of a file name, which may be an ordinary word."""


def tokens(text: str) -> list[Token]:
    return [Token(_fold(m[0]), m.start(), m.end(), m[0] != m[0].lower()) for m in _TOKEN.finditer(text)]


def _fold(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", word.lower()) if letter.isalnum())


def _distinctive(words: Sequence[str]) -> bool:
    return any(word not in GENERIC and len(word) > 1 and not _DATED.fullmatch(word) for word in words)


def _squashed(words: Sequence[str]) -> str:
    return "".join(word for word in words if word not in ("and", "s"))


class Names(NamedTuple):
    """What one document's issuer may be called, each name with its spaces removed."""

    own: str
    filed: str
    whole: frozenset[str]
    acronyms: frozenset[str]
    parts: frozenset[str]


@lru_cache(maxsize=20_000)
def names_of(issuer: str, file_name: str) -> Names:
    full = [token.word for token in tokens(issuer)]
    words = full[1:] if full[:1] == ["the"] else full[:]
    while len(words) > 1 and words[-1] in LEGAL_FORMS | {"and"}:
        words.pop()
    # "Bank of England" is not England, but a question about England's economy is for it if for any.
    starts = [0, *(at + 1 for at, word in enumerate(words) if word in ("of", "the"))]
    runs = [words[start:end] for start in starts for end in range(start + 1, len(words) + 1)]
    parts = {_squashed(run) for run in runs if run[-1] not in STOP_WORDS and (_distinctive(run) or run[1:])}
    filed = _filed_words(file_name)
    parts |= {_squashed(filed[:end]) for end in range(1, len(filed) + 1) if _distinctive(filed[:end])}
    return Names(
        own=_squashed(words),
        filed=_squashed(filed) if _distinctive(filed) else "",
        whole=frozenset({_squashed(words), _squashed(full)} - {""}),
        acronyms=frozenset(each for each in _acronyms(words, full) if len(each) > 1 and each not in GENERIC),
        parts=frozenset(parts),
    )


def _acronyms(words: Sequence[str], full: Sequence[str]) -> Iterator[str]:
    """Initials, as in IMF, BoE and PnG, and openings, as in NATWEST and a name's leading consonants."""
    for name in (words, full):
        yield "".join(word[0] for word in name if word not in STOP_WORDS)
    yield "".join(word[0] for word in words)
    if len(words) > 1:
        yield f"{words[0][0]}n{words[-1][0]}"
        yield from (words[0][:cut] + words[1][:end] for cut in (2, 3) for end in (2, 3, 4))
    if words and (consonants := _CONSONANTS.match(words[0])):
        yield consonants[0]


def _filed_words(file_name: str) -> list[str]:
    """The first run of words in a file name that is neither a date nor a kind of document."""
    words: list[str] = []
    for word in map(_fold, _FILE_WORD.findall(file_name.rpartition(".")[0] or file_name)):
        if word.isdigit() or (word in GENERIC and _distinctive(words)):
            if _distinctive(words):
                break
            words = []
        else:
            words.append(word)
    return words


class Issuers:
    """Looks names up by spelling, so a question costs the same however many documents there are."""

    def __init__(self, names: Mapping[str, Names]) -> None:
        self.issuer = _grouped(names)
        members = defaultdict(set)
        for id, issuer in self.issuer.items():
            members[issuer].add(id)
        self._whole: dict[str, set[str]] = defaultdict(set)
        self._acronyms: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, set[str]] = defaultdict(set)
        for id, each in names.items():
            lookups = ((self._whole, each.whole), (self._acronyms, each.acronyms), (self._parts, each.parts))
            for lookup, spellings in lookups:
                for spelling in spellings:
                    lookup[spelling] |= members[self.issuer[id]]

    def mentions(self, question: str) -> list[Mention]:
        """The library's issuers that a question may name, the longest reading of each name first."""
        found, words, at = [], tokens(question), 0
        while at < len(words):
            for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
                if mention := self._mention(question, words[at:end]):
                    if not _runs_on(question, words, at, end, mention):
                        found.append(mention)
                    at = end - 1
                    break
            at += 1
        # "In the United States" is a place, whichever issuer's name opens that way, if another is named.
        return [
            each for each in found if each.whole or not _PLACE_BEFORE.search(question, 0, each.start)
        ] or found

    def _mention(self, question: str, run: Sequence[Token]) -> Mention | None:
        if run[0].word in ("and", "s", "the") or run[-1].word in ("and", "s"):
            return None
        spelling, start, end = _squashed([token.word for token in run]), run[0].start, run[-1].end
        shouted = len(run) == 1 and sum(map(str.isupper, question[start:end])) > 1
        if ids := self._whole.get(spelling):
            return Mention(start, end, frozenset(ids), run[0].capital)
        if ids := self._parts.get(spelling) or (self._acronyms.get(spelling) if shouted else None):
            return Mention(start, end, frozenset(ids), run[0].capital, whole=False)
        return None


def _runs_on(question: str, words: Sequence[Token], first: int, end: int, mention: Mention) -> bool:
    """Whether a part of a held name only opens another name, as "Delta" does in "Delta Apparel's"."""
    if mention.whole or end == len(words) or not _is_name_word(words[end]):
        return False
    follows = words[end]
    return bool(
        words[first].capital
        and _NAME_GAP.fullmatch(question[mention.end : follows.start])
        and _distinctive([follows.word])
        and _POSSESSIVE.match(question, follows.end)
    )


def _grouped(names: Mapping[str, Names]) -> dict[str, str]:
    """One key for each document's issuer. A file name speaks only for a document that names none."""
    stated = {each.own for each in names.values()}
    filed = defaultdict(set)
    for each in names.values():
        if each.own:
            for spelling in {each.filed, *each.acronyms, *each.parts} - {""}:
                filed[spelling].add(each.own)

    def key(id: str, each: Names) -> str:
        if each.own or each.filed in stated - {""}:
            return each.own or each.filed
        return min(filed[each.filed]) if len(filed[each.filed]) == 1 else each.filed or id

    return {id: key(id, each) for id, each in names.items()}


def _is_name_word(token: Token) -> bool:
    return token.capital and token.word not in STOP_WORDS and not _DATED.fullmatch(token.word)


def is_possessive(question: str, end: int) -> bool:
    return bool(_POSSESSIVE.match(question, end))


def owners(question: str) -> Iterator[tuple[int, int]]:
    """The spans of names that stand where an issuer would: "Acme's", "for Acme", "did Acme"."""
    runs: list[list[Token]] = []
    for token in tokens(question):
        if not (_is_name_word(token) or is_possessive(question, token.end)):
            continue
        if runs and token.capital and _NAME_GAP.fullmatch(question[runs[-1][-1].end : token.start]):
            runs[-1].append(token)
        else:
            runs.append([token])
    for run in runs:
        start, end = run[0].start, run[-1].end
        name = question[start:end]
        # Capitals alone, as in "for EBITDA", are more often a measure than an issuer.
        placed = _OWNER_BEFORE.search(question, max(start - 12, 0), start) and not name.isupper()
        owns = is_possessive(question, end)
        if not (owns or placed) or not _distinctive([token.word for token in run]):
            continue
        if owns or not _finance_terms().issuperset(terms(name)):
            yield start, end


@cache
def _finance_terms() -> frozenset[str]:
    vocabulary = load_vocabulary(None)
    groups = [*vocabulary.synonyms, *vocabulary.places, *(each.names for each in vocabulary.item)]
    groups += [formula.names for formula in load_formulas(None)]
    return frozenset(term for group in groups for phrase in group for term in terms(phrase))
