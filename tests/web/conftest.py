import shutil

import pytest
from fastapi.testclient import TestClient

from clairfin.web.app import create_app
from clairfin.web.workspace import Workspace


@pytest.fixture
def library(sample_library, tmp_path):
    return shutil.copytree(sample_library, tmp_path / "library")


@pytest.fixture
def connect(library):
    """A client of a newly started app, which runs in this process."""

    def client(peer="127.0.0.1"):
        app = create_app(Workspace(library=library))
        return TestClient(app, base_url="http://localhost:8000/workbench/api/", client=(peer, 50000))

    return client
