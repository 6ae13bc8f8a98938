"""Vectors with a dimension for each substitute of one word (McCarthy, Apidianaki and Erk, 2016)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from probekit import Encoded, Named, Provenance, Runtime, Usage, option
from probekit.protocols import Encoder, Paraphrases
from probekit.system.files import digest, file_digest
from probekit_plugins.citations import cited


class GoldSubstitutes:
    """Gold-SUB: how many annotators gave each substitute."""

    scope = "word"

    citations = cited("mccarthy2007")

    def layers(self) -> Sequence[int]:
        return [1]

    def fingerprint(self) -> str:
        return "1"

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        why = "the corpus gives no gold substitutes (Usim's come from `probekit data get lexsub`)"
        return _from_weights([dict(usage.substitutes or ()) for usage in usages], why)


@dataclass
class RankedSubstitutes:
    """BERT-SUB: paraphrases, ranked in context and cut by the filter of Garí Soler et al. (2019)."""

    encoder: Named[Encoder] = option("bert", "Ranks candidates, by the cosine at its last layer.")
    candidates: Named[Paraphrases] = option("ppdb", "Gives the candidates, and says which are related.")

    scope = "word"

    @property
    def citations(self) -> tuple[str, ...]:
        return (*cited("garisoler2019"), *self.encoder.traits.citations, *self.candidates.traits.citations)

    @property
    def languages(self) -> Sequence[str]:
        return self.encoder.traits.languages

    def prepare(self, download: bool) -> None:
        self.candidates.traits.prepare(download)
        self.encoder.traits.prepare(download)

    def layers(self) -> Sequence[int]:
        return [1]

    def fingerprint(self) -> str | None:
        model = self.encoder.traits.fingerprint()
        files = self.candidates.traits.provenance().files
        return digest(1, model, list(map(file_digest, files))) if model and files else None

    def provenance(self) -> Provenance:
        source = self.candidates.component.source(None)
        return Provenance([f"Its candidates are from {source}. The paper's are from PPDB 2.0 XXL."])

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        candidates = sorted(self.candidates.component.paraphrases(usages[0].headword.lemma))
        weights = [self._rank(usage, candidates, replace(runtime, depth=None)) for usage in usages]
        return _from_weights(weights, "the word has no paraphrases that the encoder can rank")

    def _rank(self, usage: Usage, candidates: Sequence[str], runtime: Runtime) -> dict[str, float]:
        if not candidates:
            return {}
        before, after = usage.text[: usage.start], usage.text[usage.end :]
        swapped = [
            Usage(c, before + c + after, usage.start, usage.start + len(c), pos=usage.pos) for c in candidates
        ]
        output = Encoded.of(self.encoder.component.encode([usage, *swapped], runtime))
        if 0 in output.declined:
            return {}
        vectors = output.vectors[:, -1].astype(np.float64)
        rows = [(row, word) for row, word in enumerate(candidates, 1) if row not in output.declined]
        lengths = [np.linalg.norm(vector) for vector in vectors]
        cosines = {word: float(vectors[0] @ vectors[row] / lengths[0] / lengths[row]) for row, word in rows}
        ranking = sorted(cosines, key=lambda candidate: -cosines[candidate])
        kept = ranking[:1]
        for above, below in pairwise(ranking):
            if below not in self.candidates.component.paraphrases(above):
                break
            kept.append(below)
        return {candidate: cosines[candidate] for candidate in kept}


def _from_weights(weights: Sequence[Mapping[str, float]], why_empty: str) -> Encoded:
    """A usage with no substitutes is declined."""
    substitutes = sorted({substitute for of_usage in weights for substitute in of_usage})
    vectors = np.array(
        [[[of_usage.get(substitute, 0.0) for substitute in substitutes]] for of_usage in weights]
    )
    return Encoded(vectors, {index: why_empty for index, of_usage in enumerate(weights) if not of_usage})
