"""The built-in clusterers."""

from probekit import Component

COMPONENTS = [
    Component("clusterer", "kmeans", f"{__name__}.kmeans:KMeans", "k-means, with k chosen by silhouette"),
    Component(
        "clusterer",
        "agglomerative",
        f"{__name__}.agglomerative:Agglomerative",
        "A linkage tree, cut where the silhouette is best",
    ),
    Component(
        "clusterer",
        "ward",
        f"{__name__}.agglomerative:Agglomerative",
        "Ward's linkage, cut where the silhouette is best",
        defaults={"linkage": "ward", "distance": "euclidean"},
    ),
    Component(
        "clusterer",
        "affinity-propagation",
        f"{__name__}.affinity_propagation:AffinityPropagation",
        "Affinity propagation, from scikit-learn",
    ),
    Component("clusterer", "dbscan", f"{__name__}.dbscan:Dbscan", "DBSCAN, from scikit-learn"),
    Component("clusterer", "hdbscan", f"{__name__}.hdbscan:Hdbscan", "HDBSCAN, from the hdbscan package"),
    Component("clusterer", "mean-shift", f"{__name__}.mean_shift:MeanShift", "Mean shift with a flat kernel"),
    Component(
        "clusterer",
        "chinese-whispers",
        f"{__name__}.chinese_whispers:ChineseWhispers",
        "Chinese Whispers, as Yenicelik et al. modify it",
    ),
    Component(
        "clusterer",
        "one-cluster",
        f"{__name__}.one_cluster:OneCluster",
        "Every usage in one cluster, as a baseline",
    ),
    Component(
        "clusterer",
        "merging",
        f"{__name__}.merging:Merging",
        "Merges small clusters until they differ enough, down to one",
    ),
]
