"""300 trials on Yenicelik et al.'s development words, with the vectors cached. It needs SemCor and BERT."""

import probekit
from measure import timed

CLUSTERERS = ("hdbscan", "chinese-whispers", "dbscan", "mean-shift", "affinity-propagation")


def run(arguments, scratch):
    corpus = probekit.build("corpus", "semcor")

    def tune(clusterer, trials):
        options = {"clusterers": [clusterer], "trials": trials, "word_sets": ["paper"], "umap": False}
        options["pipelines"] = {"paper": ["average-layers:1", "standardise:word", "pca:20"]}
        return probekit.run(
            "sense-induction.toml", corpora=corpus, set={f"experiment.{k}": v for k, v in options.items()}
        )

    tune("one-cluster", 0)
    for clusterer in arguments.clusterer or CLUSTERERS:
        seconds, finished = timed(tune, clusterer, 300)
        trials, tuned = finished.tables["trials"], finished.tables["induction"].query("settings == 'tuned'")
        scores = ", ".join(f"{row.split} ARI {row.ari:.3f}" for row in tuned.itertuples())
        print(f"{clusterer}: {seconds:.0f} s, {trials.failure.notna().sum()} failed; {scores}", flush=True)
