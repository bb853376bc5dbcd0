import pytest

import clairfin


@pytest.fixture
def checked(sample_library):
    """The one statement of a draft, checked against the sample report."""

    def check(text):
        (statement,) = clairfin.verify(text, library=sample_library).statements
        return statement

    return check
