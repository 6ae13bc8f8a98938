"""The built-in metrics."""

from probekit_plugins import lister

_metric = lister("metric", __name__)

COMPONENTS = [
    _metric("selfsim", "selfsim:SelfSim", "The mean cosine between a word's usages"),
    _metric("paircos", "selfsim:PairCos", "The cosine of every pair of usages"),
    _metric("variance", "variance:Variance", "The mean standard deviation of a word's vectors"),
    _metric("silhouette", "clusterability:Silhouette", "How much nearer usages are to their own cluster"),
    _metric("variance-ratio", "clusterability:VarianceRatio",
            "Variance between clusters over variance within"),
    _metric("separability", "clusterability:Separability", "The loss at k clusters over the loss at k - 1"),
    _metric("prototype-distance", "change:PrototypeDistance", "Between means of a few usages each"),
    _metric("centroid-distance", "change:CentroidDistance", "Between two groups' centroids"),
    _metric("mean-distance", "change:MeanDistance", "The mean cosine distance across two groups"),
    _metric("neighbour-distance", "change:NeighbourDistance", "To the other group's nearest usage"),
    _metric("sense-divergence", "change:SenseDivergence", "Between two groups' shares of the senses"),
]  # fmt: skip
