"""Numbers written in words."""

import re
from decimal import Decimal

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL_NUMBERS: dict[str, int] = {
    **{word: number for number, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
}
_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}

_DIGIT = rf"(?:{_UNITS.replace(' ', '|')})\b"
_BELOW_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})\b(?:[-\s]{_DIGIT})?|(?:{_TEENS.replace(' ', '|')})\b|{_DIGIT})"
)
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a)\shundred\b(?:\s(?:and\s)?{_BELOW_100})?|{_BELOW_100})"
_PART = rf"(?:{'|'.join(_DENOMINATORS)})s?\b"
WORDS_PATTERN = (
    # "Three quarters" is mostly a length of time, so a fraction needs its hyphen or an "of a".
    rf"(?i:\b(?:(?:{_DIGIT}|a)[-\s]{_PART}\s(?:of\s)?an?\b(?=\s(?:percent|per\scent|[mb]illion))|{_DIGIT}-{_PART}"
    rf"|(?:a\s)?(?:half(?:\san?)?|quarter)(?=[-\s](?:percent|per\scent|[mb]illion))"
    rf"|{_BELOW_1000}(?:\sthousand\s(?:and\s)?{_BELOW_1000})?"
    rf"(?:\spoint(?:\s{_DIGIT})+|[-\s]and[-\s](?:(?:a|{_DIGIT})[-\s]{_PART}|half\b))?"
    r"|a(?=\s(?:thousand|[mb]illion|trillion|percentage\spoint)\b)))"
)


def fraction(numerator: int, denominator: int) -> Decimal:
    """A fraction as a decimal, to two places where it would not end."""
    value = Decimal(numerator) / denominator
    return value if 1000 % denominator == 0 else round(value, 2)


def value_of_words(phrase: str) -> Decimal:
    """The value of a phrase that WORDS_PATTERN matched."""
    words = re.split(r"[-\s]+", phrase.lower())
    if "point" in words:
        point = words.index("point")
        decimals = "".join(str(SMALL_NUMBERS[word]) for word in words[point + 1 :])
        return Decimal(f"{_whole(words[:point])}.{decimals}")
    for index, word in enumerate(words):
        if denominator := _DENOMINATORS.get(word.removesuffix("s")):
            numerator = SMALL_NUMBERS.get(words[index - 1], 1) if index else 1
            return _whole(words[: max(index - 1, 0)]) + fraction(numerator, denominator)
    return Decimal(_whole(words))


def _whole(words: list[str]) -> int:
    thousands = rest = 0
    for word in words:
        if word == "thousand":
            thousands, rest = 1000 * rest, 0
        elif word == "hundred":
            rest *= 100
        else:
            rest += 1 if word == "a" else SMALL_NUMBERS.get(word, 0)
    return thousands + rest
