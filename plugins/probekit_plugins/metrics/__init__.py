"""The built-in metrics."""

from probekit_plugins import lister

_metric = lister("metric", __name__)

COMPONENTS = [
    _metric("selfsim", "selfsim:SelfSim", "The mean cosine between a word's usages"),
    _metric("paircos", "paircos:PairCos", "The cosine of every pair of usages"),
    _metric("variance", "variance:Variance", "The mean standard deviation of a word's vectors"),
    _metric("silhouette", "silhouette:Silhouette", "How much nearer usages are to their own cluster"),
    _metric("variance-ratio", "variance_ratio:VarianceRatio",
            "Variance between clusters over variance within"),
    _metric("separability", "separability:Separability", "The loss at k clusters over the loss at k - 1"),
]  # fmt: skip
