import json

import pytest

from probekit import ProbekitError
from probekit.engine.recipe.loading import load_recipe, parse_setting
from probekit.engine.registry import Registry

RECIPE = """format = 1
seed = 0
corpora = ["file:usages.csv"]
encoders = [
    "bert",
    { name = "hf:./model", label = "mine", pooling = "first" },
]

[experiment]
name = "clusterability"
clusterers = ["kmeans", { name = "agglomerative", linkage = "average" }]
"""


@pytest.fixture
def load(tmp_path):
    def load(text=RECIPE, **options):
        (tmp_path / "study").mkdir(exist_ok=True)
        (tmp_path / "study" / "r.toml").write_bytes(text.encode())
        return load_recipe("study/r.toml", Registry(), **options)

    return load


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("seed", "sede", 2, "Did you mean 'seed'"),
        ("seed", "Seed", 2, "Did you mean 'seed'"),
        ("seed = 0", "seed = true", 2, "valid integer"),
        ('"bert"', '"bret"', 5, "Did you mean 'bert'"),
        ('"bert"', '"roberta/base"', 5, "hf:roberta/base"),
        ('"bert"', '"bert:large"', 5, "Write bert"),
        ('"bert"', '"hf"', 5, "hf:MODEL"),
        ('"bert"', "5", 5, "is no encoder"),
        ("pooling", "poling", 6, "Did you mean 'pooling'"),
        ('"first"', '"frist"', 6, "Did you mean 'first'"),
        ('label = "mine"', 'label = "bert"', 6, "listed twice"),
        ('label = "mine"', "optinal = true", 6, "Did you mean 'optional'"),
        ('label = "mine"', 'corpora = ["usmi"]', 6, "Did you mean 'usim'"),
        ("[experiment]", "[experimnet]", 9, "Did you mean 'experiment'"),
        ("clusterability", "clusterabilty", 10, "Did you mean 'clusterability'"),
        ("linkage", "linkgae", 11, "Did you mean 'linkage'"),
        ('"average"', '"ward"', 11, "euclidean"),
        ("format = 1", "format = 2", 1, "Upgrade probekit"),
    ],
)
def test_a_mistake_gets_its_line_and_the_nearest_name(load, right, wrong, line, message):
    with pytest.raises(ProbekitError, match=rf"r.toml, line {line} .*{message}"):
        load(RECIPE.replace(right, wrong))


def test_notepad(load):
    assert load("\ufeff" + RECIPE.replace("\n", "\r\n")).resolved() == load().resolved()
    with pytest.raises(ProbekitError, match="straight quotes"):
        load(RECIPE.replace('"bert"', "“bert”"))


def test_paths_follow_the_recipe_or_the_command_line(load, tmp_path):
    recipe = load()
    assert recipe.corpora[0].named.component.path == [tmp_path / "study" / "usages.csv"]
    assert recipe.encoders[1].named.component.model == str(tmp_path / "study" / "model")
    assert load(corpora=["file:u.csv"]).corpora[0].named.component.path == [tmp_path / "u.csv"]
    changed = load(settings={"encoders.mine.name": "hf:./other", "corpora.0.language": "DE"})
    assert changed.encoders[1].named.component.model == str(tmp_path / "other")
    assert changed.corpora[0].named.component.path == [tmp_path / "study" / "usages.csv"]


def test_settings(load):
    typed = [
        'experiment.metrics=["silhouette"]',
        "seed=3",
        "encoders.bert.pooling=last",
        "experiment.clusterers.0.k=2",
    ]
    recipe = load(settings=dict(map(parse_setting, typed)))
    experiment = recipe.experiment.component
    assert (recipe.seed, recipe.encoders[0].named.component.pooling) == (3, "last")
    assert ([m.label for m in experiment.metrics], experiment.clusterers[0].component.k) == (
        ["silhouette"],
        2,
    )
    with pytest.raises(ProbekitError, match=r"--set experiment.metrcs.*Did you mean 'metrics'"):
        load(settings={"experiment.metrcs": []})
    with pytest.raises(ProbekitError, match="not TOML"):
        parse_setting("experiment.metrics=[silhouette]")


@pytest.mark.parametrize("entry", Registry().entries("recipe"), ids=lambda entry: entry.name)
def test_a_shipped_recipe_is_valid_and_its_resolved_form_loads_again(entry):
    needed = {"experiment.senses": "inventory.csv"} if entry.name == "tag.toml" else {}
    resolved = json.loads(json.dumps(load_recipe(entry.name, Registry(), settings=needed).resolved()))
    assert load_recipe(resolved, Registry()).resolved() == resolved
