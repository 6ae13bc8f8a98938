"""The figures that the docs give for `tag`, on words that no choice was made on."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

import probekit
from probekit.analysis import stats
from probekit.analysis.sampling import by_word, choose, usages_in
from probekit_plugins.experiments.induction.word_sets import hashed_split

pytestmark = pytest.mark.paper
DRAWS = 5


def episodes(usages, each, leaves_one_out):
    """Inventories of `each` example a sense, with the other usages of those senses to tag."""
    for draw in range(DRAWS):
        examples, others = [], []
        for word, own in by_word([usage for usage in usages if usage.sense], None, 0).items():
            counts = Counter(usage.sense for usage in own)
            senses = sorted(sense for sense, count in counts.items() if count >= max(each + 2, 5))
            if len(senses) < 2:
                continue
            absent = choose(senses, int(leaves_one_out), draw, word)
            chosen = [
                usage
                for sense in set(senses) - set(absent)
                for usage in choose([u for u in own if u.sense == sense], each, draw)
            ]
            seen = {(usage.text, usage.start) for usage in chosen}
            examples += chosen
            others += [u for u in own if u.sense in senses and (u.text, u.start) not in seen]
        yield examples, others


def tagged(usages, language, each, leaves_one_out=False):
    encoder = "bert" if language == "en" else "xlm-r"
    raw = dict(
        zip(usages, normalize(probekit.embed(usages, encoder, layers=[-1]).vectors[:, 0]), strict=True)
    )
    frames = []
    for draw, (examples, others) in enumerate(episodes(usages, each, leaves_one_out)):
        rows = [(u.key, u.text, u.start, u.end, u.sense) for u in examples]
        inventory = pd.DataFrame(rows, columns=["word", "text", "start", "end", "sense"])
        tags = probekit.tag(others, inventory, language=language).tables["tags"]
        known = by_word(examples, None, 0)

        def by_raw_vectors(usage, known=known):
            own = known[usage.key]
            senses = sorted({u.sense for u in own})
            centres = normalize([np.mean([raw[u] for u in own if u.sense == s], axis=0) for s in senses])
            return senses[(centres @ raw[usage]).argmax()]

        frames.append(
            tags.assign(
                draw=draw,
                gold=[usage.sense for usage in others],
                raw=list(map(by_raw_vectors, others)),
                is_known=[usage.sense in {u.sense for u in known[usage.key]} for usage in others],
            )
        )
    return pd.concat(frames, ignore_index=True)


def calibration_error(confidence, right):
    """The mean gap between confidence and accuracy, in ten bins of equal width."""
    return (confidence - right).groupby((confidence * 10).astype(int).clip(upper=9)).sum().abs().sum() / len(
        right
    )


@pytest.mark.parametrize(
    ("name", "accuracies"), [("semcor", (0.59, 0.66, 0.76)), ("dwug_de_sense", (0.78, 0.85, 0.89))]
)
def test_tagging_from_a_few_examples(request, shared, name, accuracies):
    if name == "semcor":
        usages, language = (
            usages_in(hashed_split(request.getfixturevalue(name)[1], 80, 50, 10, 100, 0).test),
            "en",
        )
    else:
        usages, language = probekit.build("corpus", f"wug:{name}", language="de").component.usages(), "de"
    found = []
    for each in (1, 3, 10):
        tags, lacking = tagged(usages, language, each), tagged(usages, language, each, leaves_one_out=True)
        right, says_none = tags.sense == tags.gold, lacking.sense.isna()
        commonest = tags.gold == tags.groupby("word").gold.transform(lambda own: own.mode()[0])
        means = [
            stats.mean(own.groupby(tags.word).mean(), 0) for own in (right, tags.raw == tags.gold, commonest)
        ]
        found.append(means[0].value)
        print(
            f"\n{name}, {each}: {means[0].n} words, {len(tags.groupby(['word', 'gold']))} senses; accuracy "
            f"{means[0]}, raw {means[1].value:.2f}, commonest {means[2].value:.2f}; doubtful "
            f"{tags.doubtful.mean():.3f}, error {1 - right.mean():.3f} and "
            f"{1 - right[~tags.doubtful].mean():.3f} among the rest; calibration "
            f"{calibration_error(tags.confidence, right):.3f}; none "
            f"{says_none[~lacking.is_known].mean():.3f} and {says_none[lacking.is_known].mean():.3f}"
        )
    assert found == pytest.approx(accuracies, abs=0.01)
