"""The built-in metrics."""

from probekit import Component

COMPONENTS = [
    Component("metric", "selfsim", f"{__name__}.selfsim:SelfSim", "The mean cosine between a word's usages"),
    Component("metric", "paircos", f"{__name__}.paircos:PairCos", "The cosine of every pair of usages"),
    Component(
        "metric",
        "variance",
        f"{__name__}.variance:Variance",
        "The mean standard deviation of a word's vectors",
    ),
    Component(
        "metric",
        "silhouette",
        f"{__name__}.silhouette:Silhouette",
        "How much nearer usages are to their own cluster",
    ),
    Component(
        "metric",
        "variance-ratio",
        f"{__name__}.variance_ratio:VarianceRatio",
        "Variance between clusters over variance within",
    ),
    Component(
        "metric",
        "separability",
        f"{__name__}.separability:Separability",
        "The loss at k clusters over the loss at k - 1",
    ),
]
