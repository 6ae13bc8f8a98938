"""A recipe with a [command] table is a command, whichever package ships it."""

import json

import pytest

import probekit
from probekit import ProbekitError
from probekit.cli import terminal
from samples import running_text
from support import Bag, Given, install_plugin, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")

RECIPE = """# How cleanly words split
seed = 7
encoders = ["hf:./model"]

[experiment]
name = "clusterability"

[command]
table_corpus = "file"
text_corpus = "text"

[command.flags]
most-usages = { sets = "experiment.max_usages", type = "integer", help = "The most of a word." }
metric = { sets = "experiment.metrics", type = "list", help = "Repeat it for several." }
"""


@pytest.fixture
def install(tmp_path, monkeypatch, tiny_bert):
    def install(content=RECIPE, name="split"):
        folder = tmp_path / "package"
        folder.mkdir()
        (folder / "model").symlink_to(tiny_bert)
        (folder / f"{name}.toml").write_text(content)
        (folder / "command_plugin.py").write_text(
            "import pathlib, probekit\n"
            "@probekit.hookimpl\n"
            "def probekit_recipes():\n"
            "    return pathlib.Path('package').absolute().glob('*.toml')\n"
        )
        install_plugin(monkeypatch, folder, "mine", "command_plugin")
        terminal.registry.cache_clear()

    (tmp_path / "text.txt").write_text("\n".join(running_text()))
    yield install
    terminal.registry.cache_clear()


def test_a_plugin_s_recipe_becomes_a_command(install, cli, tmp_path):
    install()
    assert "How cleanly words split" in cli("--help").out and "The most of a word." in cli("split", "-h").out
    flags = ["--most-usages", "9", "--metric", "separability", "--metric", "silhouette"]
    cli("split", "text.txt", "--word", "bank", *flags, "--out", "out")
    recipe = json.loads((tmp_path / "out" / "run.json").read_text())["recipe"]
    assert (recipe["seed"], recipe["experiment"]["max_usages"], len(recipe["experiment"]["metrics"])) == (
        7,
        9,
        2,
    )
    assert "--most-usages: " in cli("split", "text.txt", "--most-usages", "1", status=2).err
    table = probekit.command("split", "text.txt", "bank", {"most-usages": 9}, encoder=Bag()).tables[
        "clusterability"
    ]
    assert set(table.usages) == {9}
    with pytest.raises(ProbekitError, match="Did you mean 'metric'"):
        probekit.command("split", "text.txt", flags={"metrics": "x"})


@pytest.mark.parametrize(
    ("name", "right", "wrong", "message"),
    [
        ("split", "table_corpus", "tables", "'tables'"),
        ("split", '"integer"', '"int"', "no type of flag"),
        ("split", "metric =", "out =", "has the flag 'out' already"),
        ("embed", "", "", "already a command"),
    ],
)
def test_a_faulty_command_is_a_warning(install, cli, name, right, wrong, message):
    install(RECIPE.replace(right, wrong), name)
    shown = cli("--help")
    assert f"{name}.toml in mine" in shown.err and message in shown.err and "rank" in shown.out


def test_the_shipped_ones_run_as_recipes_too_and_no_local_file_replaces_them(tmp_path):
    corpus = Given(two_sense_word(each=10))
    expected = probekit.run("rank.toml", corpora=corpus, encoders=Bag()).tables["ranking"]
    (tmp_path / "rank.toml").write_text("nonsense")
    assert probekit.rank(corpus, encoder=Bag()).tables["ranking"].equals(expected)
    with pytest.raises(ProbekitError, match=r"no \[command\]"):
        probekit.command("variance", corpus)


def test_set_reaches_what_the_command_filled_in(cli, install, no_downloaded_models):
    settings = ["--set", "encoders.xlm-r-large.pooling=first", "--set", "experiment.clusterer.name=ward"]
    assert " xlm-r-large " in cli("senses", "text.txt", "--language", "de", *settings, "--dry-run").out
    other = ["--word", "bank", "--set", "experiment.name=clusterability", "--dry-run"]
    assert "experiment clusterability" in cli("senses", "text.txt", *other).out
