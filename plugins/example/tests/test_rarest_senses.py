from pathlib import Path

import pytest

import probekit
from probekit.meaning import Inducer
from rarest_senses import RarestSenses
from released_rarest_senses import RarestSenses as ReleasedRarestSenses
from support import Bag, marked

TOPICS = {"muddy river water": 30, "loan money interest": 10}
USAGES = [
    marked(f"{topic} «bank» {topic} {number}") for topic, count in TOPICS.items() for number in range(count)
]


def holding_an_inducer(**options):
    return RarestSenses(sample=30, inducer=Inducer(**options))


def inheriting_as_released(**options):
    return ReleasedRarestSenses(sample=30, **options)


@pytest.mark.parametrize("experiment", [holding_an_inducer, inheriting_as_released])
def test_it_finds_the_planted_shares(tmp_path, monkeypatch, experiment):
    monkeypatch.setenv("PROBEKIT_CACHE", str(tmp_path / "cache"))
    recipe = {"experiment": experiment(space="raw", calibrate=False, clusterer=two_clusters())}
    run = probekit.run(recipe, corpora=probekit.corpus_of(USAGES), encoders=Bag(), out=tmp_path / "out")
    assert list(run.tables["shares"].share) == pytest.approx([0.75, 0.25])
    assert "loan" in run.findings[0] and "25%" in run.report.read_text(encoding="utf-8")


def two_clusters():
    return probekit.build("clusterer", "ward", k=2)


def test_it_is_short():
    assert len((Path(__file__).parent.parent / "rarest_senses.py").read_text().splitlines()) <= 50
