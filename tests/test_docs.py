import re
import tomllib
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

import numpy as np
import pytest

import probekit
from probekit.analysis.pools import PoolOptions
from probekit.engine.recipe.loading import load_recipe
from probekit.engine.registry import Registry
from probekit.testing import ExperimentChecks
from support import ROOT, Oracle, two_sense_word

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tutorial_s_encoder_is_the_example_package():
    example = (ROOT / "plugins" / "example" / "probekit_example.py").read_text(encoding="utf-8")
    assert example in (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")


def test_the_documented_recipe_is_valid():
    text = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    assert load_recipe(tomllib.loads(text), Registry()).experiment.name == "clusterability"


def block_under(heading, language):
    page = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    return re.search(rf"## {heading}\n.*?```{language}\n(.*?)```", page, re.DOTALL)[1]


def test_the_documented_experiment_and_command(tmp_path, monkeypatch):
    recipes = "\n@probekit.hookimpl\ndef probekit_recipes():\n    return ['splits.toml']\n"
    (tmp_path / "documented.py").write_text(block_under("An experiment", "python") + recipes)
    (tmp_path / "splits.toml").write_text(block_under("A command", "toml"))
    monkeypatch.syspath_prepend(tmp_path)
    points = [*entry_points(group="probekit"), EntryPoint("documented", "documented", "probekit")]
    monkeypatch.setattr("probekit.engine.registry.entry_points", lambda group: points)
    ExperimentChecks.run("sense-spread")
    run = probekit.run(
        "clusterability.toml", encoders=Oracle(), set={"experiment": "sense-spread"}, out="out"
    )
    pools = PoolOptions().pools_of(probekit.build("corpus", "semcor-sample"), 0).by_pool
    same, mixed = (
        np.mean([Oracle().encode(usages, None)[:, 3].std(axis=0).mean() for usages in pools[pool].values()])
        for pool in ("poly-same", "poly-bal")
    )
    top = run.tables["gain"].iloc[3]
    assert 0 < top.low < top.gain < top.high and top.gain == pytest.approx(mixed - same)
    assert "layer 3" in run.findings[0] and "poly-bal" in (tmp_path / "out/figures/spread.svg").read_text()
    run = probekit.splits(two_sense_word(), most=8, encoder=Oracle())
    assert set(run.tables["clusterability"].usages) == {8}


@pytest.mark.parametrize("package", ["meaning", "analysis", "present", "readers"])
def test_the_documented_names_exist(package):
    page = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
    section = page.partition(f"## probekit.{package}")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*)", section, re.MULTILINE)
    assert rows
    for first, rest in rows:
        modules = [import_module(f"probekit.{package}.{name}") for name in re.findall(r"`(\w+)`", first)]
        for name in re.findall(r"`(\w+)`", rest):
            assert any(hasattr(module, name) for module in modules), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]
