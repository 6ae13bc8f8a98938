"""What was written against a release, or stored by it, keeps working. `released.py` made the folder."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

import probekit
import released
from probekit import testing
from probekit.cli import terminal

FOLDER = Path(__file__).with_name("0.1")
FEW_WORDS = "low high"
#: Columns that the release got wrong, as the upgrade notes list them.
CORRECTED = {
    "classification/by_layer": f"accuracy {FEW_WORDS}",
    "classification/classification": f"accuracy layer {FEW_WORDS}",
    "classification/comparison": f"difference p p_adjusted real {FEW_WORDS}",
    "clusterability/by_layer": FEW_WORDS,
    "frequency-pos/balanced": FEW_WORDS,
    "frequency-pos/by_frequency": FEW_WORDS,
    "frequency-pos/by_pos": FEW_WORDS,
    "frequency-pos/comparison": f"p p_adjusted real {FEW_WORDS}",
    "mono-poly/tests": "test p p_adjusted significant",
    "frequency-pos/tests": "test p p_adjusted significant",
    "polysemy-bands/tests": "test p p_adjusted significant",
    "polysemy-bands/bands": FEW_WORDS,
    "polysemy-bands/comparison": f"p p_adjusted real {FEW_WORDS}",
    "sense-induction/best": f"p {FEW_WORDS}",
    "sense-induction/induction": f"b_cubed_low b_cubed_high {FEW_WORDS}",
    "senses/trade_off": FEW_WORDS,
    "separability/words": "low high",
}


def pinned(name, release="0.1"):
    return json.loads((FOLDER.with_name(release) / f"{name}.json").read_text())


every_release = pytest.mark.parametrize("release", ["0.1", "0.2"])


@pytest.fixture
def plugin(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr("probekit.engine.registry.entry_points", released.with_plugin)
    terminal.registry.cache_clear()
    yield
    terminal.registry.cache_clear()


def takes_the_same_calls(old, new):
    positional = [p for p in old if p[1].startswith("POSITIONAL")]
    added = [p for p in new if p not in old]
    return (
        new[: len(positional)] == positional
        and all(p in new for p in old)
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


@every_release
def test_public_names_and_signatures(release):
    for address, members in pinned("names", release).items():
        module, name = address.split(":")
        if name in ("PARTICLE_TAGS", "wrong_language", "find_words", "Doubt"):
            continue
        now = released.described(getattr(import_module(module), name))
        for member, old in members.items():
            assert member in now, f"{address} has lost {member}"
            assert old is None or takes_the_same_calls(old, now[member]), f"{address} {member}"


def test_moved_modules_import_in_every_way():
    program = (
        "import probekit.sampling; from probekit import stats, progress; from probekit.tabular import *; "
        "from probekit.protocols import Experiment; import probekit.analysis.stats as new; "
        "assert stats.mean is new.mean and probekit.sampling.lot and probekit.files.digest and read_table"
    )
    assert subprocess.run([sys.executable, "-W", "error", "-c", program]).returncode == 0
    with pytest.raises(ImportError):
        import_module("probekit.never_was")


@every_release
def test_components_keep_their_options_and_defaults(release):
    now = released.components()
    for name, options in pinned("components", release).items():
        assert {option: now[name][option] for option in options} == options, name
        assert "required" not in [now[name][option] for option in now[name].keys() - options], name


@every_release
def test_commands_keep_their_flags(release):
    now = released.commands()
    for name, flags in pinned("commands", release).items():
        assert {flag: now[name][flag] for flag in flags} == flags, name
        assert not any(now[name][flag][-1] for flag in now[name].keys() - flags), name


def test_a_stored_lens_opens_whole():
    assert released.lens_as_read(FOLDER.with_name("0.2") / "stored.lens") == pinned("lens", "0.2")


@pytest.mark.parametrize("recipe", pinned("tables"))
def test_shipped_recipes_keep_their_tables(recipe):
    now = released.checksums(released.run_shipped(recipe).tables)
    for table, columns in pinned("tables")[recipe].items():
        assert list(now[table])[: len(columns)] == list(columns)
        changed = {c for c, old in columns.items() if now[table][c] != pytest.approx(old, rel=1e-6, abs=1e-5)}
        assert changed <= set(CORRECTED.get(f"{recipe}/{table}", "").split()), table


def test_the_plugin_conforms_and_its_command_runs(plugin, cli):
    for component in import_module("released_plugin").probekit_components():
        checks = getattr(testing, f"{component.kind.capitalize()}Checks")
        if component.kind not in ("encoder", "experiment"):
            checks.run(component.name)
    assert cli("survey").out.strip() == pinned("results/run")["findings"][0]


@pytest.mark.parametrize(
    "recipe", [FOLDER / "recipe.toml", pinned("results/run")["recipe"]], ids=["toml", "json"]
)
@pytest.mark.parametrize("warm", [True, False])
def test_a_stored_recipe_hits_its_cache_and_renews_its_results(plugin, tmp_path, recipe, warm):
    if warm:
        shutil.copytree(FOLDER / "cache", tmp_path / "cache")
    shutil.copytree(FOLDER / "results", tmp_path / "out")
    record = probekit.run(recipe, out="out").record
    assert [encoding["encoded"] for encoding in record["encodings"]] == [0 if warm else 12] * 4
    now, then = (
        pd.read_csv(folder / "tables" / "survey.csv") for folder in (Path("out"), FOLDER / "results")
    )
    pd.testing.assert_frame_equal(now, then)
    assert pinned("results/run").keys() <= json.loads(Path("out/run.json").read_text()).keys()
