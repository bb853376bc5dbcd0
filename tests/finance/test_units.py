import pytest

from clairfin.finance.units import Unit, find_unit, same_currency, unit_exceptions


@pytest.mark.parametrize(
    ("caption", "unit"),
    [
        ("(In millions of US dollars)", Unit("million", "USD")),
        ("BDT in crore", Unit("crore", "BDT")),
        ("$'000", Unit("thousand", "$")),
        ("2019 £m", Unit("million", "GBP")),
        ("Rs bn", Unit("billion", "Rs")),
        ("USDm", Unit("million", "USD")),
        ("Purchases of PP&E", None),
        ("Dividend from BP", None),
        ("Profit attributable to bp shareholders", None),
        ("Dividends paid to bp", None),
        ("Spread (bp)", Unit("basis point")),
        ("Fond du Lac", None),
        ("Lac metric ton", Unit("lakh", measure="tonnes")),
        ("Rs. Crs", Unit("crore", "Rs")),
        ("Nashville, TN", None),
        ("Rs. Cr", Unit("crore", "Rs")),
        ("Net of tax of $(29) million", Unit(currency="$")),
        ("Fees | €1,000", Unit("thousand", "EUR")),
        ("In USD ‘000, except shares", Unit("thousand", "USD")),
        ("Number of shares (1,000)", Unit("thousand", measure="shares")),
        ("MSEK", Unit("million", "SEK")),
        ("TEUR", Unit("thousand", "EUR")),
        ("Rm", Unit("million")),
        ("KShs Million", Unit("million", "KES")),
        ("(inthousands)", Unit("thousand")),
        ("(100 million yen)", Unit("hundred million", "JPY")),
        ("Ten thousand yuan", Unit("ten thousand", "CNY")),
        ("In 10 million rupees", Unit("crore", "Rs")),
        ("% of GDP", Unit("percent", measure="of GDP")),
        ("Change, percentage points", Unit("percentage point")),
        ("Earnings per share (cents)", Unit("cent", measure="per share")),
        ("USD/bbl", Unit("", "USD", "per barrel")),
        ("(in thousands, except per share data)", Unit("thousand")),
    ],
)
def test_a_caption_gives_its_unit(caption, unit):
    assert find_unit(caption) == unit


@pytest.mark.parametrize(
    "label",
    ["Total", "5% notes", "Term loan ($100 million)", "Euro area", "Percentile rank", "Treasury shares"],
)
def test_a_label_that_only_looks_like_a_unit_has_none(label):
    assert find_unit(label) is None


def test_a_caption_names_what_its_scale_does_not_cover():
    assert unit_exceptions("(in millions, except share and per-share data)") == {"shares", "per share"}
    assert unit_exceptions("(in millions, except per share amounts)") == {"per share"}
    assert unit_exceptions("(in millions)") == set()


def test_a_shared_sign_fits_only_the_currencies_that_use_it():
    assert same_currency("$", "AUD")
    assert same_currency("", "EUR")
    assert not same_currency("$", "EUR")
    assert not same_currency("USD", "AUD")
