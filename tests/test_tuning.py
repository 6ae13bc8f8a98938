import pytest

import probekit
from probekit import Undefined, tuning


class Objective:
    def __init__(self, stop_after=None):
        self.calls, self.stop_after = 0, stop_after

    def __call__(self, clusterer):
        if self.calls == self.stop_after:
            raise KeyboardInterrupt
        self.calls += 1
        if clusterer.component.hubs > 150:
            raise Undefined("did not converge")
        return -abs(clusterer.component.cutoff - 1)


def tune(objective, search="bayesian", seed=0, key="data"):
    return tuning.tune(probekit.build("clusterer", "chinese-whispers"), objective, 40, search, seed, key)


@pytest.mark.parametrize("search", ["bayesian", "random"])
def test_an_interrupted_search_ends_where_an_unbroken_one_does(search):
    with pytest.raises(KeyboardInterrupt):
        tune(Objective(stop_after=25), search)
    resumed = Objective()
    assert tune(resumed, search) == tune(Objective(), search, key="other data")
    assert resumed.calls == 15


def test_it_finds_the_best_and_never_scores_a_failure():
    trials = tune(Objective())
    failed = [trial for trial in trials if trial.options["hubs"] > 150]
    assert failed and all(trial.score is None and trial.failure == "did not converge" for trial in failed)
    assert tuning.best(trials).options["cutoff"] == pytest.approx(1, abs=0.15)
    assert trials != tune(Objective(), seed=1)


def test_a_damaged_journal_is_not_believed(tmp_path):
    first = tune(Objective())
    (journal,) = (tmp_path / "cache").rglob("*.jsonl")
    journal.write_text(journal.read_text().replace("}, -", "}, 9")[:-7])
    assert tune(Objective()) == first
