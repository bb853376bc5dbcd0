"""The image never reads langgraph.json: its graphs and its gate come from the Dockerfile's ENV lines."""

from langgraph_cli.config import config_to_docker, validate_config_file

from tests.support.server import ROOT


def settings(dockerfile):
    return [line for line in dockerfile.splitlines() if line.startswith(("FROM ", "ENV "))]


def test_the_dockerfile_is_in_step_with_langgraph_json():
    config = ROOT / "langgraph.json"
    generated, _ = config_to_docker(config_path=config, config=validate_config_file(config))
    written = settings((ROOT / "Dockerfile").read_text())
    assert written == settings(generated)
    assert any("clairfin.web.server:app" in line for line in written)
