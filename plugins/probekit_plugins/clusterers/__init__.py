"""The built-in clusterers."""

from probekit_plugins import lister

_clusterer = lister("clusterer", __name__)

COMPONENTS = [
    _clusterer("kmeans", "kmeans:KMeans", "k-means, with k chosen by silhouette"),
    _clusterer("agglomerative", "agglomerative:Agglomerative",
               "A linkage tree, cut where the silhouette is best"),
    _clusterer("ward", "agglomerative:Agglomerative", "Ward's linkage, cut where the silhouette is best",
               linkage="ward", distance="euclidean"),
    _clusterer("affinity-propagation", "affinity_propagation:AffinityPropagation",
               "Affinity propagation, from scikit-learn"),
    _clusterer("dbscan", "dbscan:Dbscan", "DBSCAN, from scikit-learn"),
    _clusterer("hdbscan", "hdbscan:Hdbscan", "HDBSCAN, from the hdbscan package"),
    _clusterer("mean-shift", "mean_shift:MeanShift", "Mean shift with a flat kernel"),
    _clusterer("chinese-whispers", "chinese_whispers:ChineseWhispers",
               "Chinese Whispers, as Yenicelik et al. modify it"),
    _clusterer("one-cluster", "one_cluster:OneCluster", "Every usage in one cluster, as a baseline"),
    _clusterer("merging", "merging:Merging", "Average linkage to a threshold, down to one cluster"),
]  # fmt: skip
