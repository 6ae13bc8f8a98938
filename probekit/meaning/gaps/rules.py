"""Whether a cluster of a word's usages is a gap.

A cluster that holds labelled usages is a gap if most of them are "none of these". Any other is a gap if it is
far from every example, and no definition accounts for it.
"""

from dataclasses import dataclass

import numpy as np

from probekit.meaning.space import mean_cosine
from probekit.meaning.tagging import UNLABELLED, Classifier, Labelled
from probekit.points import Array, unit

#: Fewer usages are no cluster, and are too few to contrast one with.
LEAST_USAGES = 3


@dataclass(frozen=True)
class Constants:
    """Chosen on DWUG DE, and on development words of NOAD and SemCor.

    Some small clusters fit badly by chance, so each threshold tightens with the log of the cluster's share.
    """

    definition_threshold: float = 0.1
    definition_slope: float = 0.1
    #: The weight of a definition's cosine with the cluster, beside that with the cluster's contrast.
    own_cosine_weight: float = 0.25
    example_threshold: float = -0.08
    example_slope: float = 0.15
    #: For that slope a word counts as having at least this many usages, as a few make noisy clusters.
    least_word_size: int = 50
    #: A sense's only example counts as this much nearer. The allowance falls to 0 at three examples.
    lone_example_allowance: float = 0.18
    #: A tighter cluster is a set phrase, and its tightness is no further evidence of a sense.
    tightest_cluster: float = 0.7


CONSTANTS = Constants()


@dataclass(frozen=True)
class GapRules:
    """For one word's usages. `rows` has each one's row among the classifier's examples, or `UNLABELLED`."""

    vectors: Array
    meanings: Array
    rows: Array
    classifier: Classifier

    def is_a_gap(self, cluster: Array, held_out: int = UNLABELLED) -> bool:
        """`held_out` is the row of an example to do without."""
        examples, none = self.classifier.examples, self.classifier.none
        if len(inside := np.setdiff1d(self.rows[cluster], [UNLABELLED, held_out])):
            return bool(np.mean(examples.classes[inside] == none) > 0.5)
        shown = examples.only((examples.classes < none) & (np.arange(len(examples.classes)) != held_out))
        return self._is_beyond_examples(cluster, shown) and self._is_beyond_definitions(cluster, shown)

    def _is_beyond_examples(self, cluster: Array, shown: Labelled) -> bool:
        """Whether its usages are nearer to each other than to any example."""
        if not len(shown.classes):
            return True
        vectors, of_its_sense = self.vectors[cluster], np.bincount(shown.classes)[shown.classes]
        allowances = CONSTANTS.lone_example_allowance * ((3 / of_its_sense - 1) / 2).clip(0)
        nearest = (unit(shown.vectors) @ unit(vectors).mean(axis=0) + allowances).max()
        within = min(mean_cosine(vectors), max(CONSTANTS.tightest_cluster, self.classifier.likeness))
        log_share = np.log(len(cluster) / max(len(self.rows), CONSTANTS.least_word_size))
        return bool(within - nearest >= CONSTANTS.example_threshold - CONSTANTS.example_slope * log_share)

    def _is_beyond_definitions(self, cluster: Array, shown: Labelled) -> bool:
        """Whether no definition fits what sets it apart from the word's other usages."""
        # Examples are far better evidence, so a definition is used only for a sense with no example.
        senses = np.setdiff1d(np.flatnonzero(self.classifier.senses.is_defined), shown.classes)
        if not len(senses):
            return True
        if len(self.rows) - len(cluster) < LEAST_USAGES:
            return False
        centroid = unit(self.meanings[cluster]).mean(axis=0)
        contrast = centroid - unit(np.delete(self.meanings, cluster, axis=0)).mean(axis=0)
        cosines = unit(np.array([contrast, centroid])) @ self.classifier.senses.definitions[senses].T
        of_contrast, of_centroid = cosines.max(axis=1)
        log_share = np.log(len(cluster) / len(self.rows))
        threshold = CONSTANTS.definition_threshold + CONSTANTS.definition_slope * log_share
        return bool(of_contrast + CONSTANTS.own_cosine_weight * of_centroid < threshold)
