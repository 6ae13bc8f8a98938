"""Plain definitions of the terms in reports, and readable names for their columns."""

from collections.abc import Collection, Iterable

from probekit.results import Term

# fmt: off
TERMS = (
    Term("Layer", "One step of the model, which gives each word a vector. Layer 0 has seen no context, and "
         "each later one has mixed in more. BERT has 12, so layer 10 is near its top.", r"layers?"),
    Term("Silhouette", "How cleanly clusters stand apart, from -1 to 1. Higher is cleaner, and near 0 they "
         "run together.",
         r"silhouettes?"),
    Term("Clusterability", "How cleanly a word's usages fall into groups. Higher is cleaner.",
         r"clusterab(?:le|ility)", ("clusterability",)),
    Term("Variance ratio", "The variance between clusters over that within them. Higher is cleaner.",
         r"variance.ratio|(?-i:VR)"),
    Term("Separability", "What is left of the spread inside clusters when their number rises by one to the "
         "best, from 0 to 1. Lower is cleaner.", r"(?<!linear )separability|(?-i:SEP)"),
    Term("F1", "Here, the share of usages that get a right sense. Higher is better.", r"(?-i:F1)"),
    Term("Paired test", "A comparison on the very same words, which shows smaller differences than two "
         "intervals side by side can.", r"paired tests?"),
    Term("ARI", "The adjusted Rand index: how well clusters match the senses that people gave. Chance "
         "scores 0, and a perfect match 1.", r"(?-i:ARI)", ("ari",)),
    Term("B-cubed", "How far each usage's cluster holds its own sense and no other, from 0 to 1. Higher is "
         "better.",
         r"B.cubed"),
    Term("Gold", "The reference answers, given by people, that a method is scored against.",
         r"gold(?= (?:sense|cluster|degree|label|measure))", ("gold",)),
    Term("Confidence interval", "A range, also written CI, that would hold the true value in 95% of samples, "
         "so a wide one means little evidence.", r"confidence intervals?|95% (?:CI|intervals?)",
         ("low", "high")),
    Term("Bootstrap", "Estimating uncertainty by drawing many samples from the data, with replacement.",
         r"bootstrap"),
    Term("Jackknife", "Estimating uncertainty by leaving out each word, or group of words, in turn.",
         r"jackknife"),
    Term("Permutation test", "A test that shuffles the labels many times, to see how often chance gives so "
         "strong a result.", r"permutation tests?"),
    Term("rho", "Spearman's rank correlation: 1 if two orders agree, 0 if they are unrelated, and -1 if one "
         "is the other reversed.", r"rho|spearman"),
    Term("p-value", "How often chance alone would give a result at least this strong.",
         r"p(?= [<=])|p-values?", ("p",)),
    Term("q-value", "A p-value adjusted for the number of tests, so that of the results with q under .05, "
         "about 5% at most are false.", r"q(?= [<=]| under)|q-values?", ("q", "p_adjusted")),
    Term("False discovery rate", "The expected share of false results among the significant ones, which the "
         "Benjamini-Hochberg correction limits.", r"false discovery rate|(?-i:FDR)|Benjamini-Hochberg"),
    Term("Significant", "Unlikely to be due to chance alone, though not necessarily large.",
         r"significant(?:ly)?", ("real",)),
    Term("SelfSim", "How alike a word's usages are: the mean cosine between their vectors.", r"selfsim"),
    Term("pairCos", "The cosines between all pairs of a word's usages.", r"paircos"),
    Term("Cosine", "How alike two vectors are in direction, from -1 to 1.", r"cosines?"),
    Term("Anisotropy", "How alike the vectors of unrelated words are, which makes every cosine look high.",
         r"anisotropy"),
    Term("Monosemous, polysemous", "Having one sense (mono), or several (poly).",
         r"monosemous|polysemous|mono"),
    Term("Pools", "Samples of a polysemous word's usages: in one sense (poly-same), at random (poly-rand), "
         "or spread over its senses (poly-bal).", r"poly-(?:same|rand|bal)", ("pool",)),
    Term("Cross-validation", "Splitting the data into folds, and scoring each fold with a method that was "
         "fitted or chosen on the others.", r"cross-validat(?:ed|ion)"),
    Term("Held-out", "Kept aside while a method is fitted or chosen, so that it gives a fair test.",
         r"held[- ]out"),
    Term("Baseline", "A simple rule that a method should beat, such as always giving the commonest answer "
         "(the majority baseline).", r"baselines?", ("majority",)),
    Term("Control", "The same experiment with one thing taken away, such as training or context, to show "
         "how much of the result depends on it.", r"controls?", ("control",)),
    Term("Calibration", "Mapping scores to probabilities or error rates, using cases whose answer is known.",
         r"calibrat(?:ed|ion)"),
    Term("Balanced accuracy", "Accuracy averaged over senses, so that a rare one counts as much as a common "
         "one.", r"balanced accuracy"),
    Term("Centroid", "The mean of a group's vectors.", r"centroids?"),
    Term("Drift", "The difference between periods or groups that ordinary words show too, because of style "
         "or topic and not meaning.", r"drift"),
    Term("Collocate", "A word that occurs near the target word more often than chance would predict.",
         r"collocates?"),
    Term("Principal components", "The directions in which vectors vary most.",
         r"principal components?|PCA", ("components",)),
    Term("Lens", "A fixed map of the model's vectors that brings out differences of sense.",
         r"(?<=the )lens|(?<=a )lens|(?<=no )lens"),
    Term("Standardised", "With each dimension scaled to the same spread over a sample of ordinary words.",
         r"standardised"),
    Term("Space", "The form in which vectors are compared: raw, standardised, or through a lens.",
         columns=("space",)),
    Term("Stability", "How much of a cluster comes back when the usages are sampled again, from 0 to 1.",
         r"stability|resamples"),
    Term("k-means", "Clustering that puts each usage with the nearest of k centroids.", r"k-?means"),
    Term("Agglomerative", "Clustering that joins the nearest groups, one pair at a time.", r"agglomerative"),
    Term("AUC", "The probability that two items of different kinds are put in the right order, such as a "
         "pair with one sense and a pair with two. Guessing gives .5, and higher is better.", r"AUC"),
    Term("Uiaa", "How well people agreed on the likeness of a word's usages. It is high for clear senses.",
         r"uiaa"),
    Term("Umid", "The share of people's ratings in the middle of the scale. It is low for clear senses.",
         r"umid(?:-of-means)?"),
)
# fmt: on
_HEADINGS = {
    "low": "95% low",
    "high": "95% high",
    "p": "p",
    "q": "q",
    "p_adjusted": "Adjusted p",
    "rho": "rho",
    "ari": "ARI",
    "dev_ari": "Dev ARI",
    "test_ari": "Test ARI",
    "reference_ari": "Reference's ARI",
    "pos": "Part of speech",
    "selfsim": "SelfSim",
    "b_cubed": "B-cubed",
    "found": "Times found",
    "forms": "Forms found",
    "reason": "Why left out",
    "as_good": "Not significantly worse",
    "chosen": "Chosen by cross-validation",
    "best": "Best on all words",
    "real": "Significant",
}


def headings(columns: Iterable[object], labels: Collection[str] = ()) -> list[str]:
    """`labels` are names that the user chose, such as an encoder's, and stay as they are."""
    names = [str(column) for column in columns]
    spaced = [name.replace("_", " ") for name in names]
    return [
        name if name in labels else _HEADINGS.get(name, with_spaces[:1].upper() + with_spaces[1:])
        for name, with_spaces in zip(names, spaced, strict=True)
    ]
