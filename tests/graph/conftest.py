import pytest

from tests.support.trials import Report


@pytest.fixture(scope="session")
def report(tmp_path_factory, private_environment):
    return Report(tmp_path_factory.mktemp("trade"))
