"""The built-in transforms."""

from probekit_plugins import lister

_transform = lister("transform", __name__)

COMPONENTS = [
    _transform("average-layers:last", "average_layers:AverageLayers", "The mean of the last few layers",
               last=4),
    _transform("standardise:fit_on", "standardise:Standardise",
               "z-scores, by word or by a background sample", fit_on="word"),
    _transform("pca:components", "pca:PrincipalComponents", "The first principal components", components=20),
    _transform("lens:file", "lens:ThroughLens", "The directions in which a word's senses differ", file=None),
    _transform("normalise", "normalise:Normalise", "Vectors of length one"),
]  # fmt: skip
