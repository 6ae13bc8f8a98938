"""Finding the groups of a word's usages that no sense fits, by inducing senses with the inventory in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from probekit import defaults
from probekit.analysis.copies import lot_of
from probekit.components import Named, option
from probekit.errors import Undefined
from probekit.meaning.gaps import distances as gaps
from probekit.meaning.naming import Describer, Namer, sense_name
from probekit.meaning.space import sense_points
from probekit.meaning.tagging import Fitted, InventoryTagger
from probekit.points import NOISE, Array, Points, unit
from probekit.protocols import Clusterer
from probekit.results import Cluster
from probekit.usage import Usage

#: Groups are found among so many distinct usages and examples, and the rest join the nearest.
_USAGES_CLUSTERED, _EXAMPLES_CLUSTERED = 300, 100
_LEAST_USAGES = 3
#: So many of a group's most typical usages name it.
USAGES_TO_NAME = 20


@dataclass(kw_only=True)
class GapFinder(Describer):
    """`Tags.of` takes one."""

    gaps: bool = option(True, "Report groups of usages that no sense fits.")
    clusterer: Named[Clusterer] = option(defaults.GAP_CLUSTERER, "It finds the groups that may be gaps.")

    def gaps_in(
        self, usages: Sequence[Usage], rows: Array, fitted: Fitted, tagger: InventoryTagger, seed: int
    ) -> list[Array]:
        """Each gap's positions among the usages, the most typical first. The largest gap comes first."""
        # Copies of a sentence draw one lot, and so cannot pass for a group.
        by_lot = {lot_of(seed, usage): at for at, usage in enumerate(usages)}
        sample = np.array([by_lot[ticket] for ticket in sorted(by_lot)[:_USAGES_CLUSTERED]])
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
        is_a_gap = np.ones(len(groups), bool)
        if fitted.usages:
            members = [vectors[group] for group in groups]
            is_a_gap &= gaps.beyond_examples(members, fitted.vectors, fitted.senses, tagger.space.likeness)
        # Examples tell far more than a definition, so that is asked only for a sense that has none.
        if (defined := fitted.tagger.defined) and len(unshown := _unshown(fitted)):
            is_a_gap &= gaps.beyond_definitions(
                [meanings[group] for group in groups], defined.vectors[unshown]
            )
        whole = _with_the_rest(groups, unit(points[: len(usages)]), sample)
        return sorted(
            (group for group, flag in zip(whole, is_a_gap, strict=True) if flag), key=len, reverse=True
        )

    def gap_names(
        self,
        words: Mapping[str, Sequence[Sequence[Usage]]],
        senses: Mapping[str, Sequence[str]],
        tagger: InventoryTagger,
        seed: int,
    ) -> dict[str, list[tuple[str, str]]]:
        """Each group's name and any definition. A word's groups are its gaps, and then its other usages."""
        language = tagger.examples.language
        usages = [usage for groups in words.values() for group in groups for usage in group]
        vectors = tagger.vectors.of_others(usages, "gaps")
        described, namer = self.describe(words, vectors, tagger.space, language, seed), Namer.of((), language)
        found: dict[str, list[tuple[str, str]]] = {word: [] for word in words}
        for word, groups in words.items():
            contexts = namer.facts([Cluster("", group) for group in groups])
            for number, (details, facts) in enumerate(zip(described[word], contexts, strict=True), 1):
                taken = [*senses[word], *(name for name, _ in found[word])]
                name = sense_name(details.get("name") or facts["Context"], len(senses[word]) + number, taken)
                found[word].append((name, details.get("definition", "")))
        return found


def _unshown(fitted: Fitted) -> Array:
    return np.setdiff1d(np.arange(len(fitted.names)), fitted.senses)


def _with_the_rest(groups: Sequence[Array], points: Array, sample: Array) -> list[Array]:
    """A usage that was not clustered joins the nearest group, if it is as near as that group's furthest."""
    cosines = points @ unit(np.array([points[group].mean(axis=0) for group in groups])).T
    is_new = ~np.isin(np.arange(len(points)), sample)
    whole = []
    for at, group in enumerate(groups):
        joins = is_new & (cosines.argmax(axis=1) == at) & (cosines[:, at] >= cosines[group, at].min() - 1e-6)
        members = np.append(group, np.flatnonzero(joins))
        whole.append(members[np.argsort(-cosines[members, at], kind="stable")])
    return whole
