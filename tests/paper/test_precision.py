"""Each command's figure in float32 and in bfloat16, on sets that are small enough to encode twice."""

import pandas as pd
import pytest

import probekit
from paper import sense_sets
from paper.test_change import gold_of, rho
from paper.test_tagging import definition_rows
from probekit.analysis import stats
from probekit.analysis.sampling import by_word, choose, usages_in
from probekit_plugins.experiments.induction.word_sets import hashed_split
from support import Given

pytestmark = pytest.mark.paper
#: Definitions change no cluster, and would add to the encoding.
UNNAMED = {"set": {"experiment.dictionary": None}}


def stays_within_its_interval(name, measure):
    exact, half = measure("float32"), measure("bfloat16")
    print(
        f"\n{name}: {exact.value:.3f} ({exact.low:.3f} to {exact.high:.3f}), and {half.value:.3f} in bfloat16"
    )
    return exact.low <= half.value <= exact.high


def mean_ari(corpus, **options):
    def measure(precision):
        return stats.mean(
            probekit.senses(corpus, precision=precision, **UNNAMED, **options).tables["words"].ari, 0
        )

    return measure


def test_senses_in_english(semcor):
    words = hashed_split(semcor[1], 80, 50, 10, 100, 0).test
    assert stays_within_its_interval("senses, SemCor", mean_ari(Given(usages_in(words), "en"), usages=20))


@pytest.mark.parametrize(
    ("name", "language", "encoder"), [("dwug_de_sense", "de", "xlm-r"), ("rudsi", "ru", "xlm-r-large")]
)
def test_senses(shared, name, language, encoder):
    measure = mean_ari(f"wug:{name}", language=language, encoder=encoder)
    assert stays_within_its_interval(f"senses, {name}, {encoder}", measure)


def test_tag(shared):
    words = sense_sets.dwug_de_sense()
    usages = [usage for word in words for usage in word.usages]
    inventory = pd.DataFrame([row for word in words for row in definition_rows(word)])

    def measure(precision):
        tags = probekit.tag(usages, inventory, language="de", precision=precision, **UNNAMED).tables["tags"]
        return stats.mean((tags.sense == [usage.sense for usage in usages]).groupby(tags.word).mean(), 0)

    assert stays_within_its_interval("tag, DWUG DE Sense", measure)


def test_change(shared):
    verdicts = []

    def measure(precision):
        table = probekit.change("wug:nordiachange", language="nb", precision=precision).tables["change"]
        verdicts.append(table.set_index("word").verdict.sort_index())
        return rho(table.set_index("word"), gold_of(shared, "nordiachange").change_graded)

    assert stays_within_its_interval("change, NorDiaChange", measure)
    print(f"The same verdict for {(verdicts[0] == verdicts[1]).sum()} of {len(verdicts[0])} words")


def test_rank(shared):
    pools = probekit.build("corpus", "monopoly:en").component.pools()
    words = by_word(usages_in(pools["mono"], pools["poly-rand"]), None, 0)
    corpus = Given([usage for word in choose(words, 150, 0) for usage in words[word]], "en")

    def measure(precision):
        table = probekit.rank(corpus, reference="wordnet", precision=precision).tables["agreement"]
        return table.set_index("measure").loc["polysemy with reference", ["value", "low", "high"]]

    assert stays_within_its_interval("rank, Mono-Poly", measure)


def test_benchmark(shared):
    def measure(precision):
        run = probekit.benchmark("bert", "wic", space="standardised", precision=precision)
        return (
            run.tables["leaderboard"]
            .query("measure == 'accuracy'")
            .rename(columns={"score": "value"})
            .iloc[0]
        )

    assert stays_within_its_interval("benchmark, WiC", measure)
