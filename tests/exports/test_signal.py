import pytest

import clairfin
from clairfin.exports.answer_text import answer_text
from clairfin.exports.audit_file import audit_html
from clairfin.exports.signal import risk_signal
from clairfin.exports.views import answer_view
from clairfin.library import Library
from clairfin.settings import load_settings


@pytest.mark.parametrize(
    ("risk", "calibrated", "signal"),
    [
        (0.004, True, ("Low risk of error (under 1%)", "good")),
        (0.094, True, ("Low risk of error (9%)", "good")),
        (0.096, True, ("Medium risk of error (10%)", "warn")),
        (0.25, True, ("High risk of error (25%)", "bad")),
        (0.04, False, ("Risk index 0.04 (not a probability)", "neutral")),
    ],
)
def test_the_band_is_that_of_the_percentage_shown(risk, calibrated, signal):
    assert risk_signal(risk, calibrated) == signal


def test_a_risky_claim_is_nowhere_called_supported(sample_library):
    answer = clairfin.ask("What were copper exports in FY24?", library=sample_library)
    answer = answer.but(claims=[answer.claims[0].but(verdict="StronglySupported", risk=0.4)])
    library = Library(load_settings(library=sample_library))
    for shown in (answer_text(answer), audit_html(answer, library)):
        assert "High risk of error (40%)" in shown
        assert "Supported" not in shown
    assert answer_view(answer)["claims"][0]["signal"] == {"text": "High risk of error (40%)", "tone": "bad"}
