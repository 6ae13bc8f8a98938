"""Gold-SUB: how many annotators gave each substitute."""

from collections.abc import Sequence

from probekit import Encoded, Runtime, Usage
from probekit_plugins.citations import cited
from probekit_plugins.encoders.substitute_vectors import from_weights


class GoldSubstitutes:
    scope = "word"

    citations = cited("mccarthy2007")

    def layers(self) -> Sequence[int]:
        return [1]

    def fingerprint(self) -> str:
        return "1"

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        why = "the corpus gives no gold substitutes (Usim's come from `probekit data get lexsub`)"
        return from_weights([dict(usage.substitutes or ()) for usage in usages], why)
