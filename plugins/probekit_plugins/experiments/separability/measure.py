"""A linear classifier's accuracy on one word's senses, by number of principal components."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from probekit import Usage
from probekit.analysis import Pca, Scale, stats
from probekit.protocols import Array
from probekit.study import WordVectors

FOLDS = 5
MEASURES = ["explained_variance", "accuracy", "std", "balanced_accuracy", "majority"]
BY_DOCUMENT = "by-document"
TOO_FEW_DOCUMENTS = f"some sense is in too few documents for {FOLDS} folds"
_TOO_MANY_COMPONENTS = "there are too few usages or dimensions for this many components"


def score_word(
    components: Sequence[int],
    documents: Mapping[Usage, str | None],
    seed: int,
    is_a_control: bool,
    word: WordVectors,
) -> list[dict[str, Any]]:
    """Rows for each layer, protocol and number of components."""
    senses = np.unique([usage.sense or "" for usage in word.usages], return_inverse=True)[1]
    if len(set(senses)) < 2 or np.bincount(senses).min() < FOLDS:
        return [{"reason": "too few of its usages have vectors"}]
    shuffled = np.random.default_rng(seed).permutation(senses)
    senses = shuffled if is_a_control else senses
    about = {
        "usages": len(senses),
        "senses": len(set(senses)),
        "majority": np.bincount(senses).max() / len(senses),
    }
    protocols: list[tuple[str, Array, Array | None]] = [
        ("paper", senses, None), ("inside-folds", senses, None), ("shuffled", shuffled, None),
    ]  # fmt: skip
    rows = []
    if all(names := [documents[usage] for usage in word.usages]):
        groups = np.array(names)
        if len(set(names)) >= FOLDS and all(
            len(set(senses[train])) == len(set(senses)) for train, _ in _splits(senses, groups, seed)
        ):
            protocols.append((BY_DOCUMENT, senses, groups))
        else:
            rows.append({"protocol": BY_DOCUMENT, "reason": TOO_FEW_DOCUMENTS})
    return rows + [
        {"layer": layer, "protocol": protocol} | row | about
        for layer, points in word.by_layer()
        for protocol, labels, groups in protocols
        for row in _cross_validate(points.vectors, labels, groups, components, protocol == "paper", seed)
    ]


def _splits(senses: Array, documents: Array | None, seed: int) -> list[tuple[Array, Array]]:
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    kind = StratifiedKFold if documents is None else StratifiedGroupKFold
    return list(kind(FOLDS, shuffle=True, random_state=seed).split(senses, senses, documents))


def _cross_validate(
    vectors: Array,
    senses: Array,
    documents: Array | None,
    components: Sequence[int],
    leaking: bool,
    seed: int,
) -> Iterator[dict[str, Any]]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    random, most = np.random.default_rng(seed), max(components)
    # With no context a word has a vector for each form, and so few components, however many usages it has.
    is_static = 2 * len(np.unique(vectors, axis=0)) < len(vectors)
    rows = np.arange(len(senses))
    if leaking:
        # The authors' order: copies of one usage land on both sides of a split.
        rows = _oversample(senses, random)
        senses = senses[rows]
        projected, explained = _project(vectors[rows], np.arange(len(rows)), most, is_static)
    outcomes: dict[int, list[tuple[Array, Array, float]]] = {count: [] for count in components}
    for train, test in _splits(senses, documents, seed):
        if not leaking:
            train = train[_oversample(senses[train], random)]
            projected, explained = _project(vectors, train, most, is_static)
        for count in [count for count in components if count <= len(explained)]:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = LogisticRegression().fit(projected[train, :count], senses[train])
            hits = model.predict(projected[test, :count]) == senses[test]
            outcomes[count].append((hits, test, explained[count - 1]))
    for count, folds in outcomes.items():
        if len(folds) < FOLDS:
            yield {"components": count, "reason": _TOO_MANY_COMPONENTS}
            continue
        right, tested = (np.concatenate([fold[part] for fold in folds]) for part in (0, 1))
        accuracy, truth = proportion_with_copies(right, rows[tested]), senses[tested]
        yield {
            "components": count,
            "explained_variance": np.mean([fold[2] for fold in folds]),
            "accuracy": accuracy.value,
            "low": accuracy.low,
            "high": accuracy.high,
            "std": np.std([fold[0].mean() for fold in folds]),
            "balanced_accuracy": np.mean([right[truth == sense].mean() for sense in set(truth)]),
        }


def proportion_with_copies(hits: Array, originals: Array) -> stats.Estimate:
    """A share of rows, some of which are copies of one original. The interval is for Kish's effective n."""
    size = len(hits) ** 2 / (np.unique(originals, return_counts=True)[1] ** 2).sum()
    return stats.proportion(hits.mean() * size, size)._replace(value=float(hits.mean()))


def _oversample(senses: Array, random: np.random.Generator) -> Array:
    """Every row, and enough copies to bring each sense up to the commonest."""
    sizes = np.bincount(senses)
    extra = [
        random.choice(np.flatnonzero(senses == sense), sizes.max() - size) for sense, size in enumerate(sizes)
    ]
    return np.concatenate([np.arange(len(senses)), *extra])


def _project(vectors: Array, fitted_on: Array, most: int, fills_up: bool) -> tuple[Array, Array]:
    """Scaling and PCA, fitted on some rows and applied to all. Also gives the variance explained.

    With `fills_up`, components that the vectors lack are zero.
    """
    if fills_up and not np.ptp(vectors[fitted_on], axis=0).any():
        return np.zeros((len(vectors), most)), np.ones(most)
    scaled = Scale.of(vectors[fitted_on])(vectors)
    pca = Pca.of(scaled[fitted_on], most)
    explained = np.cumsum(pca.explained[pca.explained > 1e-16 * pca.explained[0]])
    lacking = most - len(explained) if fills_up else 0
    projected = np.pad(pca(scaled)[:, : len(explained)], ((0, 0), (0, lacking)))
    return projected, np.pad(explained, (0, lacking), "edge")
