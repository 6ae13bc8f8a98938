"""Finding gaps: a word's usages are clustered with its examples, and each group is then tested."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from probekit import defaults
from probekit.analysis.copies import lot_of
from probekit.components import Named, option
from probekit.errors import Undefined
from probekit.meaning.gaps.distances import are_gaps
from probekit.meaning.naming import ContextWords, Describer, inventory_name
from probekit.meaning.space import sense_points
from probekit.meaning.tagging import Fitted, InventoryTagger
from probekit.points import NOISE, Array, Points, unit
from probekit.protocols import Clusterer
from probekit.usage import Usage

#: At most this many distinct usages and examples are clustered. Other usages join the nearest group.
_USAGES_CLUSTERED, _EXAMPLES_CLUSTERED = 300, 100
_LEAST_USAGES = 3
#: A group is named from this many of its most typical usages.
USAGES_TO_NAME = 20


@dataclass(kw_only=True)
class GapFinder(Describer):
    """Finds and names the gaps, for `Tags.of`."""

    gaps: bool = option(True, "Report groups of usages that no sense fits.")
    clusterer: Named[Clusterer] = option(defaults.GAP_CLUSTERER, "Finds the groups that may be gaps.")

    def gaps_in(
        self, usages: Sequence[Usage], rows: Array, fitted: Fitted, tagger: InventoryTagger, seed: int
    ) -> list[Array]:
        """Each gap's positions among the usages, the most typical first. The largest gap comes first."""
        # Copies of a sentence share a random key, and so cannot form a group.
        by_key = {lot_of(seed, usage): at for at, usage in enumerate(usages)}
        sample = np.array([by_key[key] for key in sorted(by_key)[:_USAGES_CLUSTERED]])
        if not self.gaps or len(sample) < self.clusterer.traits.min_usages:
            return []
        vectors, meanings = tagger.split(rows)
        shown = slice(None, None, len(fitted.usages) // _EXAMPLES_CLUSTERED + 1)
        together = np.vstack([vectors, *fitted.vectors[shown]])
        points = sense_points([*usages, *fitted.usages[shown]], together, tagger.space.core_scale).vectors
        clustered = np.append(sample, np.arange(len(usages), len(points)))
        try:
            labels = self.clusterer.component.cluster(Points(points[clustered]), seed).labels[: len(sample)]
        except Undefined:
            return []
        groups = [sample[labels == label] for label in np.unique(labels[labels != NOISE])]
        groups = [group for group in groups if len(group) >= _LEAST_USAGES]
        if not groups:
            return []
        flags = are_gaps(
            [vectors[group] for group in groups],
            [meanings[group] for group in groups],
            fitted,
            tagger.space.likeness,
        )
        whole = _with_the_rest(groups, unit(points[: len(usages)]), sample)
        return sorted(compress(whole, flags), key=len, reverse=True)

    def gap_names(
        self,
        words: Mapping[str, Sequence[Sequence[Usage]]],
        senses: Mapping[str, Sequence[str]],
        tagger: InventoryTagger,
        seed: int,
    ) -> dict[str, list[tuple[str, str]]]:
        """Each group's name and any definition. A word's gaps come first, and then its senses."""
        language = tagger.examples.language
        usages = [usage for groups in words.values() for group in groups for usage in group]
        vectors = tagger.vectors.of_others(usages, "gaps")
        described = self.describe(words, vectors, tagger.space, language, seed)
        context_words = ContextWords.against((), language)
        found: dict[str, list[tuple[str, str]]] = {word: [] for word in words}
        for word, groups in words.items():
            taken = list(senses[word])
            for description, context in zip(described[word], context_words.of(groups), strict=True):
                name = inventory_name(description.name or context, len(taken) + 1, taken)
                taken.append(name)
                found[word].append((name, description.definition))
        return found


def _with_the_rest(groups: Sequence[Array], points: Array, sample: Array) -> list[Array]:
    """Each group's name and any definition. A word's gaps come before its senses."""
    cosines = points @ unit(np.array([points[group].mean(axis=0) for group in groups])).T
    is_new = ~np.isin(np.arange(len(points)), sample)
    whole = []
    for at, group in enumerate(groups):
        joins = is_new & (cosines.argmax(axis=1) == at) & (cosines[:, at] >= cosines[group, at].min() - 1e-6)
        members = np.append(group, np.flatnonzero(joins))
        whole.append(members[np.argsort(-cosines[members, at], kind="stable")])
    return whole
