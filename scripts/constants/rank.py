"""The constants of `rank`, which maximise rho with WordNet's sense counts, for BERT with no lens."""

import numpy as np

import probekit
from constants import development
from constants.search import Grid, Row, search
from probekit.analysis import lexicons
from probekit.analysis.correlations import spearman
from probekit.analysis.layers import depths
from probekit.analysis.sampling import background, usages_in
from probekit.analysis.spaces import Scale
from probekit.analysis.stats import Estimate
from probekit_plugins.experiments.rank import polysemy, predictor
from probekit_plugins.experiments.rank.constants import RANK, RankConstants

#: Every run of three or four of BERT's layers. The neutral choice is all its contextual layers.
_DEPTHS = Grid(
    [
        (round((first - 0.5) / 12, 2), round((first + size - 0.5) / 12, 2))
        for size in (3, 4)
        for first in range(1, 14 - size)
    ],
    neutral=(0.01, 1.0),
)
_SCORE_GRIDS = {"spread_depths": _DEPTHS, "core_depths": _DEPTHS}
_PREDICTOR_GRIDS = {
    "predictor_centroid_depth": Grid([layer / 12 for layer in (2, 4, 6, 10)], neutral=1.0),
    "predictor_profile_weight": Grid([0.3, 1.0, 10.0, 30.0], neutral=0.0),
    "predictor_centroid_weight": Grid([0.1, 0.3, 1.5, 3.0], neutral=0.0),
    "predictor_ridge": Grid([0.1, 0.3, 3.0, 10.0], neutral=1e-6),
}


def fit() -> list[Row]:
    corpus, seed, words = development.semcor(), development.SEED, development.ranked_words()
    wordnet, wordfreq = probekit.build("lexicon", "wordnet"), probekit.build("lexicon", "wordfreq")
    count_of = lexicons.sense_counts(corpus, usages_in(words), wordnet).values
    frequency_of = lexicons.frequencies(corpus, usages_in(words), [wordfreq]).values
    counts = np.array([count_of.get(word, np.nan) for word in words])
    frequencies = np.array([frequency_of.get(word, np.nan) for word in words])
    lemmas = [usages[0].headword.lemma for usages in words.values()]

    sample = development.encoded(background(corpus, seed), "bert")
    scale, relative = Scale.of(sample.vectors), depths(sample.layers, len(sample.layers) - 1)
    raw = [word.vectors for word in development.encoded_words(words, "bert")]
    standardised = [scale(vectors) for vectors in raw]

    def of_the_score(constants: RankConstants) -> Estimate:
        scores = [polysemy.polysemy(vectors, relative, constants)[0] for vectors in standardised]
        return spearman(scores, counts, seed)

    def of_the_predictor(constants: RankConstants) -> Estimate:
        features = [
            predictor.Features.of(*word, constants) for word in zip(lemmas, raw, standardised, strict=True)
        ]
        predicted, _ = predictor.predict(features, frequencies, lemmas, counts, seed, constants)
        return spearman(predicted, counts, seed)

    return [
        *search(RANK, _SCORE_GRIDS, "rho of polysemy", of_the_score),
        *search(RANK, _PREDICTOR_GRIDS, "rho of the predictor", of_the_predictor),
    ]
