"""Other names for what a draft measures, for when the report does not know it by the draft's."""

from clairfin.drafts.subjects import DEALINGS
from clairfin.facts.prose.grammar import pattern

# A report prints a balance under one name whichever its sign, and the draft may have the sign wrong.
_OTHER_NAMES = [
    (pattern(source), names)
    for source, names in (
        (r"\bdeficit\b", ("balance", "surplus")),
        (r"\bsurplus\b", ("balance", "deficit")),
        (r"\bloss\b", ("income", "gain")),
        (r"\bprofit\b", ("income", "loss")),
        (r"\bgain\b", ("loss",)),
        (r"\b(?:in|out)flows?\b", ("flow",)),
    )
]
# Words that a writer adds for the sentence's sake. None of them picks out a part, as "tea" does of "exports".
_DOER = (
    r"^(?:migrant )?(?:lenders|employers|workers|markets|investors|authorities) "
    rf"|(?:^(?:federal |central )?government|\bboard) (?={DEALINGS}|spending on)|^results "
)
_FRAME = (
    r"(?<=\w )(?:receipts|collections?|inflows?|figure|bill|outlays?|allocation|(?<!consumer )spending"
    r"|funding|segment|unit|division|business|arm|sector|category|worldwide)\b(?: (?:on|for|of|by)\b)?"
    r"|^(?:(?:spending|outlays?|allocation|funding) (?:on|for|to)|headline|overall|total|annual|quarterly) "
)
_VERB = rf"\b(?:{DEALINGS})\b(?: (?:out|in|up|for|to|on|a net|an?)\b)?"
_OPTIONAL = [pattern(source) for source in (f"{_DOER}|{_FRAME}", _VERB)]


def names_for(subject: str) -> list[str]:
    """The draft's own name first, then plainer ones."""
    plainer = [subject]
    for words in _OPTIONAL:
        plainer.append(" ".join(words.sub(" ", plainer[-1]).split()))
    signed = [word.sub(name, plainer[-1], count=1) for word, names in _OTHER_NAMES for name in names]
    return [name for name in dict.fromkeys([*plainer, *signed]) if name]
