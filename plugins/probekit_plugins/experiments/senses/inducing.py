"""Finding and naming words' senses, for every experiment that induces them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from probekit import Named, Study, Usage, option
from probekit.analysis.sampling import background
from probekit.analysis.spaces import LensSpace, Space
from probekit.protocols import Clusterer, Defines, Words
from probekit.study import Vectors
from probekit_plugins.experiments.sense_space import SpaceOptions
from probekit_plugins.experiments.senses import definitions, measure, substitutes
from probekit_plugins.experiments.senses.naming import Namer


@dataclass(kw_only=True)
class Inducing(SpaceOptions):
    clusterer: Named[Clusterer] = option("merging", "Its threshold, if any, trades one sense against many.")
    resamples: int = option(0, "How many resamples measure each sense's stability.", ge=0, le=1000)
    substitutes: bool = option(False, "Name senses by the encoder's substitutes, if it gives any.")
    dictionary: Named[Defines] | None = option(None, "With a lens, a sense gets the definition that fits.")

    def induced(
        self, study: Study[Any], vectors: Vectors, space: Space, words: Words, told: list[str]
    ) -> dict[str, measure.Grouped]:
        language = study.corpus.traits.language
        group = partial(measure.group, self.clusterer, space, self.resamples, study.seed)
        grouped = vectors.map(group, words, "Finding senses")
        senses = {word: own.senses for word, own in grouped.items() if own.senses}
        facts: list[Mapping[Usage, Mapping[str, Any]]] = []
        if self.substitutes:
            facts.append(substitutes.names(vectors, senses, language, study.seed, told))
        if isinstance(space, LensSpace) and self.dictionary:
            facts.append(definitions.best(vectors, space, senses, self.dictionary, language, told))
        namer = Namer.of(background(study.corpus.component, study.seed), language)
        return {word: own.named(namer, words[word], facts) for word, own in grouped.items()}
