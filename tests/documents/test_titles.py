import pytest

from clairfin.documents.titles import subjects_in


@pytest.mark.parametrize(
    ("title", "subjects"),
    [
        ("Table 4.2. Grain stocks by province (thousand tonnes)", ["Grain stocks"]),
        (
            "Figure 7. Ports | Container traffic | Percent change from year earlier",
            ["Ports", "Container traffic"],
        ),
        ("12. Shipping A. Monthly arrivals (USD in million)", ["Shipping", "Monthly arrivals"]),
        ("Tolls as a share of revenue In Millions", ["Tolls"]),
        ("The following table sets out the fees that we paid to our auditors in each of the years shown", []),
    ],
)
def test_a_title_gives_its_short_phrases(title, subjects):
    assert subjects_in(title) == subjects
