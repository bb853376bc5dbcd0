"""A memo is livelier than a report. Its idioms are overwritten in place, so that every offset is kept."""

from clairfin.facts.prose.grammar import pattern

_AFTER_A_FIGURE = r"(?:(?<=[%\d] )|(?<=cent )|(?<=points )|(?<=bps )|(?<=illion ))"
_FRACTIONS = {
    "half": 50,
    "a third": 33,
    "two thirds": 67,
    "a quarter": 25,
    "three quarters": 75,
    "a fifth": 20,
}
_PLAIN = [
    (pattern(source), plain)
    for source, plain in (
        (r"’", "'"),
        (r"(?<=\byear) on (?=year\b)", "-on-"),
        (r"\[\^?\d+(?:\s*[,–-]\s*\d+)*\]|\((?:see )?(?:pp?\.|pages?|table|chart|note) ?\d[^()]*\)", ""),
        (r"\b(?:leapt|leaped|ballooned|rocketed|quickened|deepened|added(?= \S{0,3}\d))\b", "rose"),
        (r"\b(?:sank|collapsed|plummeted|dwindled|trimmed|slashed|pared|compressed|eroded)\b", "fell"),
        (r"\b(?:shed|lost(?= (?:\w+ )?[\d.]+ ?(?:%|per ?cent)(?! of)))\b", "fell"),
        (rf"{_AFTER_A_FIGURE}better\b", "higher"),
        (rf"{_AFTER_A_FIGURE}worse\b", "lower"),
        (rf"{_AFTER_A_FIGURE}(?:larger|bigger|greater|ahead of|above)\b", "more"),
        (rf"{_AFTER_A_FIGURE}(?:smaller|fewer|short of|below)\b", "less"),
        (r"\b(?:topped|passed|north of)(?= \S{0,4} ?\d)", "over"),
        *(
            (rf"(?<!first )(?<!second )(?<!the )\b{words}(?= of (?!a |(?:FY|fiscal )?\d+\W*$))", f"{share}%")
            for words, share in _FRACTIONS.items()
        ),
    )
]
# These are no movements, though the grammar would take them for one. They stay in the figure's words.
_NO_MOVE = pattern(
    r"(?<=&)A\b|\brais(?:e[ds]?|ing)(?= (?:about |some |nearly |over )?(?:[$€£₹]|(?-i:[A-Z]\S{0,2}) ?\d))"
    r"|(?:(?<=wrote )|(?<=written )|(?<=paid ))down\b|(?-i:(?<=\w )Expansion)"
)


def plainly(sentence: str) -> str:
    for idiom, plain in _PLAIN:
        for found in idiom.finditer(sentence):
            sentence = sentence[: found.start()] + plain.ljust(len(found[0])) + sentence[found.end() :]
    return sentence


def without_false_moves(sentence: str) -> str:
    return _NO_MOVE.sub(lambda found: "x" * len(found[0]), sentence)
