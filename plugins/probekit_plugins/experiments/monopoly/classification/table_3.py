"""Table 3 of Garí Soler and Apidianaki (2021): test accuracies and layers, with ELMo's renumbered from 0."""

_CELLS = (("mono-poly", "selfsim"), ("mono-poly", "paircos"), ("bands", "selfsim"), ("bands", "paircos"))
_MODELS: dict[tuple[str, str], tuple[tuple[float, int | None], ...]] = {
    ("en", "bert"): ((0.76, 10), (0.79, 8), (0.49, 10), (0.46, 10)),
    ("en", "mbert"): ((0.77, 8), (0.75, 8), (0.46, 12), (0.43, 12)),
    ("en", "elmo"): ((0.69, 1), (0.63, 2), (0.37, 1), (0.34, 2)),
    ("en", "context2vec"): ((0.61, None), (0.61, None), (0.34, None), (0.31, None)),
    ("fr", "flaubert"): ((0.58, 7), (0.55, 6), (0.29, 8), (0.27, 9)),
    ("fr", "mbert"): ((0.66, 9), (0.64, 9), (0.38, 7), (0.38, 8)),
    ("es", "beto"): ((0.70, 9), (0.66, 7), (0.42, 6), (0.48, 5)),
    ("es", "mbert"): ((0.69, 11), (0.64, 7), (0.38, 9), (0.43, 7)),
    ("el", "greek-bert"): ((0.70, 4), (0.64, 4), (0.34, 4), (0.38, 6)),
    ("el", "mbert"): ((0.60, 7), (0.65, 7), (0.32, 11), (0.34, 9)),
}
#: The frequency baseline's accuracies, on mono-poly and on bands.
_FREQUENCY = {"en": (0.77, 0.41), "fr": (0.61, 0.37), "es": (0.67, 0.41), "el": (0.63, 0.35)}


def published(language: str, encoder: str, task: str, feature: str) -> dict[str, float | None]:
    cells = dict(zip(_CELLS, _MODELS.get((language, encoder), ()), strict=False))
    cells |= {("mono-poly", "majority"): (0.5, None), ("bands", "majority"): (0.25, None)}
    for name, value in zip(("mono-poly", "bands"), _FREQUENCY.get(language, ()), strict=False):
        cells[name, "frequency"] = value, None
    accuracy, layer = cells.get((task, feature), (None, None))
    return {"published": accuracy, "published_layer": layer}
