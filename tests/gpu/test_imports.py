"""What the checks on a card may import."""

import subprocess
import sys

from support import ROOT

NOT_FOR_ENCODING = {
    "matplotlib",
    "nltk",
    "pandas",
    "platformdirs",
    "pydantic",
    "sentencex",
    "spacy",
    "tomlkit",
}


def test_encoding_imports_nothing_of_recipes_reports_or_text():
    script = (
        "import sys; sys.path[:0] = ['plugins', 'tests']; from tests.gpu import direct; "
        "[component.load() for component in direct.BY_NAME.values()]; print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert "probekit_plugins.encoders.elmo" in done.stdout and not NOT_FOR_ENCODING & set(done.stdout.split())
