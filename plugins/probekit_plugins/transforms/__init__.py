"""The built-in transforms."""

from probekit import Component

COMPONENTS = [
    Component(
        "transform",
        "average-layers",
        f"{__name__}.average_layers:AverageLayers",
        "The mean of the last few layers",
        argument="last",
        defaults={"last": 4},
    ),
    Component(
        "transform",
        "standardise",
        f"{__name__}.standardise:Standardise",
        "z-scores, by word or by a background sample",
        argument="fit_on",
        defaults={"fit_on": "word"},
    ),
    Component(
        "transform",
        "pca",
        f"{__name__}.pca:Pca",
        "The first principal components",
        argument="components",
        defaults={"components": 20},
    ),
    Component("transform", "normalise", f"{__name__}.normalise:Normalise", "Vectors of length one"),
]
