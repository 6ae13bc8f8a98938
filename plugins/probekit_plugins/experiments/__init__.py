"""The built-in experiments."""

from probekit import Component

COMPONENTS = [
    Component(
        "experiment",
        "clusterability",
        f"{__name__}.clusterability:Clusterability",
        "How cleanly each word's usages split into senses",
    ),
    Component(
        "experiment",
        "mono-poly",
        f"{__name__}.mono_poly:MonoPoly",
        "SelfSim of monosemous and polysemous words",
    ),
    Component(
        "experiment",
        "polysemy-bands",
        f"{__name__}.polysemy_bands:PolysemyBands",
        "SelfSim by number of senses",
    ),
    Component(
        "experiment", "anisotropy", f"{__name__}.anisotropy:Anisotropy", "The similarity of unrelated words"
    ),
    Component(
        "experiment",
        "frequency-pos",
        f"{__name__}.frequency_pos:FrequencyPos",
        "SelfSim by frequency and part of speech, and with both balanced",
    ),
    Component(
        "experiment",
        "classification",
        f"{__name__}.classification:Classification",
        "Classifiers for a word's level of polysemy",
    ),
    Component(
        "experiment",
        "sense-bias",
        f"{__name__}.sense_bias:SenseBias",
        "Sense numbers in a corpus against the dictionary's",
    ),
    Component(
        "experiment",
        "linear-separability",
        f"{__name__}.separability:LinearSeparability",
        "How well a linear classifier tells a word's senses apart",
    ),
    Component(
        "experiment",
        "variance-by-senses",
        f"{__name__}.variance:VarianceBySenses",
        "A word's variance against its number of senses",
    ),
    Component(
        "experiment",
        "sense-induction",
        f"{__name__}.induction:SenseInduction",
        "Clusterers scored against gold senses, before and after tuning",
    ),
    Component(
        "experiment", "rank", f"{__name__}.rank:Rank", "Words ranked by polysemy, as `probekit rank` does"
    ),
    Component(
        "experiment",
        "senses",
        f"{__name__}.senses:Senses",
        "Each word's usages grouped into senses, as `probekit senses` does",
    ),
]
