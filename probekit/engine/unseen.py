"""Keeping the lemmas that a lens was fitted on away from an experiment that scores it against gold."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from probekit.analysis.lens import Lens
from probekit.components import Named
from probekit.protocols import Corpus, HasJudgments, HasPools
from probekit.usage import Usage


def seen_with_gold(corpus: Named[Corpus], usages: Sequence[Usage], lenses: Sequence[Lens]) -> set[str]:
    """The words of these usages that some lens has seen, unless there is no gold to score it against."""
    if not isinstance(corpus.component, HasJudgments | HasPools) and not any(usage.sense for usage in usages):
        return set()
    return {usage.key for usage in usages for lens in lenses if lens.has_seen(usage, corpus.traits.language)}


def without_seen(corpus: Named[Corpus], lenses: Sequence[Lens]) -> Named[Corpus]:
    """The same corpus, less every lemma that some lens has seen."""
    source, view = corpus.component, copy.copy(corpus.component)

    def is_new(usage: Usage) -> bool:
        return not any(lens.has_seen(usage, corpus.traits.language) for lens in lenses)

    vars(view)["usages"] = lambda: filter(is_new, source.usages())
    if isinstance(source, HasPools):
        vars(view)["pools"] = lambda: _filtered(source.pools(), is_new)
        vars(view)["bands"] = lambda: {pool: _filtered(own, is_new) for pool, own in source.bands().items()}
    return replace(corpus, component=view, factory=None)


def _filtered(groups: Mapping[str, Any], keeps: Callable[[Usage], bool]) -> dict[str, Any]:
    return {name: {w: own for w, own in words.items() if keeps(own[0])} for name, words in groups.items()}
