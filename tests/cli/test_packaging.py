"""probekit as it is installed: from a wheel or a git URL, away from the checkout, with plugins beside it."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from probekit.components import KINDS
from support import ROOT


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built through a git URL, which is what `pip install git+...` does."""
    source = tmp_path_factory.mktemp("source")
    for name in ("probekit", "plugins", "recipes"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        call("git", *command, cwd=source)
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", source / "dist", f"git+{source.as_uri()}")
    return next((source / "dist").iterdir())


def test_the_wheel_holds_every_source_file_and_not_the_example(wheel):
    folders = {
        "probekit": "probekit",
        "plugins/probekit_plugins": "probekit_plugins",
        "recipes": "probekit_recipes",
    }
    expected = {
        f"{package}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, package in folders.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == expected


def test_generated_plugins_install_beside_the_wheel_and_run(wheel, tmp_path):
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # The large dependencies are borrowed. probekit itself comes first, from the wheel.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, probekit = Path(paths["scripts"], "python"), Path(paths["scripts"], "probekit")
    install = [sys.executable, "-m", "pip", "--python", python, "install"]
    call(*install, "--no-deps", "--ignore-installed", wheel)
    assert call(python, "-c", "import probekit; print(probekit.__file__)").startswith(str(tmp_path))
    for kind in KINDS:
        call(probekit, "new", kind, f"my-{kind}")
    plugins = sorted(tmp_path.glob("probekit-my-*"))
    call(*install, "--no-build-isolation", *plugins)
    assert "failed" not in call(python, "-m", "pytest", "-q", *plugins)
    listed = {entry["name"]: entry["package"] for entry in json.loads(call(probekit, "list", "--json"))}
    assert all(listed[f"my-{kind}"] == f"probekit-my-{kind}" for kind in KINDS)

    (tmp_path / "talk.turns").write_text("#turns\nAda: The bank is shut.\n")
    call(probekit, "find", "talk.turns", "--word", "bank", "--out", "found.csv")
    assert "The bank is shut." in (found := (tmp_path / "found.csv").read_text()) and "Ada:" not in found

    mine = [f"--set=experiment.{kind}s=my-{kind}" for kind in ("metric", "clusterer")]
    for expected in (800, 0):
        call(probekit, "recipe", "clusterability.toml", "--encoder", "my-encoder", *mine, "--out", "out")
        assert json.loads((tmp_path / "out" / "run.json").read_text())["encodings"][0]["encoded"] == expected
    call(probekit, "benchmark", "--quick", "--encoder", "my-encoder", "--out", "board")
    assert "semcor-sample,induction,my-encoder," in (tmp_path / "board/tables/leaderboard.csv").read_text()
    others = [
        "--corpus",
        "my-corpus",
        "--set",
        "transforms=my-transform",
        "--set",
        "experiment=my-experiment",
    ]
    assert "Vectors are longest" in call(
        probekit, "recipe", "clusterability.toml", "--encoder", "my-encoder", *others
    )
