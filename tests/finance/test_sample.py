import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_committed_sample_is_what_its_script_draws(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "make_sample.py", tmp_path], check=True)
    for name in ("sample-report.pdf", "questions.jsonl"):
        assert (tmp_path / name).read_bytes() == (EXAMPLES / name).read_bytes(), name
