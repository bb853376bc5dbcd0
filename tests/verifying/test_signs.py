import pytest

from clairfin.verifying.signs import sign_under


@pytest.mark.parametrize(
    ("label", "printed", "meant"),
    [
        ("Net income (loss)", -1, -1),
        ("Net loss", 1, -1),
        ("Net loss", -1, -1),
        ("Translation (gain) loss", 1, -1),
        ("Translation (gain) loss", -1, 1),
        ("Deficit (surplus)", -1, 1),
    ],
)
def test_a_label_says_what_its_figures_sign_means(label, printed, meant):
    assert sign_under(label, printed) == meant
