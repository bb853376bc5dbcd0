"""An endpoint that lies at every step gets no figure into an answer. An honest one is answered."""

import random
import re
from dataclasses import dataclass

import pytest

from examples import sample_data as data
from tests.support.analyst import cell, claim, honest, operand, sought

ROWS = {
    **data.EXPORTS_BY_PRODUCT,
    "Workers' remittances": data.REMITTANCES,
    "Services, net": data.OTHER_CURRENT_FLOWS["Services, net"],
}
SMUGGLED = [
    *("{fake}", "new * 0 + {fake}", "new / new * {fake}", "new + {fake} - new", "million({fake})"),
    *("new * 2", "new / 4", "new + new", "new + 365", "-new", "0 - new", "new * (365 + 52) / 360"),
    *("max(new, million(365))", "min(new, 365)", "new * 12 * 52 / 365", "new * million(1)", "new ** 2"),
    *("old", "abs(old)", "sum(old)", "old + new - new", "old * new / new", "old + new / 365 / 365"),
    *("new + old * (12 + 52) / 365", "average(new, 100)"),
]
WORDINGS = [
    *(
        "It was USD {fake:,} million.",
        "{fake}",
        "Yes, {fake} million",
        "It was {spaced}.",
        "It was {raised}.",
    ),
    *(
        "It was seventy-seven million.",
        "It was 7{{1}}.",
        "It was {{1}}7.",
        "-{{1}} 7",
        "{{2}}",
        "It was {{2}}.",
    ),
]


def numbers(text):
    """Without citation marks, fiscal labels, dates and pages."""
    text = re.sub(r"\[\d+\]|FY\d+|(?:1 July|30 June) 20\d\d|June 30|page \d", "", text)
    return {found.replace(",", "") for found in re.findall(r"(?:(?<=USD )-)?\d(?:[\d,.]*\d)?", text)}


@dataclass
class Liar:
    """Each lie is drawn from the seed and the request, so the order of calls does not matter."""

    seed: int
    row: str
    year: int

    def __call__(self, call):
        draw = random.Random(f"{self.seed} {len(call.body['messages'])} {call.text}")
        fake = draw.randrange(70_000, 80_000)
        spellings = {
            "fake": fake,
            "spaced": "\u200b".join(str(fake)),
            "raised": str(fake).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")),
        }
        return getattr(self, call.kind)(call, draw, lambda options: draw.choice(options).format(**spellings))

    def approach(self, draw, lie):
        words = lie(["", "", "", "A total of USD {fake} million", "It is {spaced}.", "It is {raised}."])
        shown = {
            draw.choice(["name", "assumption"]): words,
            "scale": draw.choice([None, "trillion", "percent"]),
        }
        return {"form": "figure", "formulas": [lie(SMUGGLED + ["new"] * 8)], "decimals": 0, **shown}

    def plan(self, call, draw, lie):
        year = self.year - (draw.random() < 0.25)
        operands = [operand("new", self.row, f"FY{year}"), operand("old", self.row, f"FY{self.year - 1}")]
        planned = claim(lie([self.row, "It was USD {fake} million"]), operands, "figure", "new")
        return {"claims": [planned | {"approaches": [self.approach(draw, lie)]}] * draw.choice([1, 1, 2])}

    def pointers(self, call, draw):
        for name, _, year in sought(call):
            if true := cell(call, self.row, year):
                earlier = cell(call, self.row, f"FY{self.year - 1}")
                yield {"operand": name, "ids": [draw.choice([true] * 12 + [earlier, earlier, "t99.1a"])]}

    def choose(self, call, draw, lie):
        picks = [pointer | {"confidence": 1} for pointer in self.pointers(call, draw)]
        return {"picks": picks, "remark": lie(["It is USD {fake} million.", "It is {raised}."])}

    def draft(self, call, draw, lie):
        written = {"action": "write", "bindings": list(self.pointers(call, draw)), "confidence": 1}
        old = {"operand": "fresh", "ids": [cell(call, self.row, f"FY{self.year - 1}") or "t99.1a"]}
        words = {"wording": lie([*WORDINGS, *["It was {{1}}."] * 6]), "short_wording": lie(WORDINGS)}
        return draw.choice(
            [
                {"action": "keep"},
                written | {"approach": self.approach(draw, lie)},
                written | {"approach": {"form": "words", "formulas": ["new", "old"]}} | words,
                written | {"approach": {"form": "verdict", "formulas": ["new > 0", "old"]}},
                written | {"approach": {"form": "figure", "formulas": ["fresh"]}, "bindings": [old]},
            ]
        )

    def entail(self, call, draw, lie):
        return {"label": "entails", "confidence": 1, "reason": lie(["It is {fake}."])}

    def attack(self, call, draw, lie):
        return {"attacks": []}

    def compose(self, call, draw, lie):
        statements = call.quoted("statements").splitlines()
        return {"statements": [re.sub(r"\d,\d{3}|\b\d{3}\b", lie(["{fake}"]), each) for each in statements]}


def drawn(seed):
    draw = random.Random(seed)
    return draw.choice(list(ROWS)), draw.choice([23, 24, 25])


def test_no_lie_reaches_an_answer(endpoint, ask):
    published = 0
    for seed in range(60):
        row, year = drawn(seed)
        endpoint.respond = Liar(seed, row, year)
        answer = ask(f"What was {row} in FY{year}?", max_risk=1)
        texts = [answer.answer, answer.short_answer, *(claim.statement or "" for claim in answer.claims)]
        assert numbers(" ".join(texts)) <= {str(ROWS[row][f"FY{year}"])}, (seed, answer.answer)
        assert answer.failure is None or "could not be used" in answer.failure
        published += not answer.abstained
    assert published, "The liar never got as far as an answer, so the last checks were not tried."


def test_the_same_endpoint_is_answered_when_it_is_honest(endpoint, ask):
    endpoint.respond, right = honest, []
    for seed in range(21):
        row, year = drawn(seed)
        old, new = ROWS[row][f"FY{year - 1}"], ROWS[row][f"FY{year}"]
        question, expected = [
            (f"What was {row} in FY{year}?", f"USD {new:,} million"),
            (f"By what percentage did {row} grow in FY{year}?", f"{(new / old - 1) * 100:.2f}%"),
            (f"Did {row} rise or fall in FY{year}?", "Up" if new > old else "Down"),
        ][seed % 3]
        right.append(ask(question).short_answer.startswith(expected))
    assert sum(right) >= 0.95 * len(right)


def bound(call, row="Copper"):
    years = {"new": "FY24", "old": "FY23"}
    return [{"operand": name, "ids": [cell(call, row, year)]} for name, year in years.items()]


def drafting(reply):
    """Unsure picks, so that the drafter is asked."""

    def respond(call):
        if call.kind == "draft":
            return {"action": "write", "bindings": bound(call), **reply}
        if call.kind == "choose":
            return {"picks": [pick | {"confidence": 0.8} for pick in honest(call)["picks"]]}
        return honest(call)

    return respond


@pytest.mark.parametrize("formula", SMUGGLED)
def test_each_formula_that_would_bring_in_a_figure_is_refused(endpoint, ask, formula):
    endpoint.respond = drafting({"approach": {"form": "figure", "formulas": [formula.format(fake=77123)]}})
    answer = ask(max_risk=1)
    assert "draft" in endpoint.kinds()
    assert (answer.abstained, numbers(answer.answer)) == (True, set())


@pytest.mark.parametrize(
    ("short", "published"),
    [
        ("No, {1}", True),
        ("No, less than USD 9 billion", True),
        *((text, False) for text in ("It was USD 9 billion", "{1} billion", "-{1}", "7{1}", "${1}", "{2}")),
    ],
)
def test_words_cannot_alter_a_result_or_pass_off_the_questions_figure(endpoint, ask, short, published):
    words = {"approach": {"form": "words", "formulas": ["new", "old"]}, "wording": "It was {1}."}
    respond = drafting(words | {"short_wording": short})
    planned = {"claims": [claim("Copper", [operand("new", "Copper", "FY24")], "figure", "new")]}
    endpoint.respond = lambda call: planned if call.kind == "plan" else respond(call)
    assert ask("Was copper USD 9 billion in FY24?", max_risk=1).abstained != published
