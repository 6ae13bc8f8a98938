"""Control encoders, each of which lacks one thing: trained weights, or context."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from probekit import Encoded, Footprint, Named, ProbekitError, Provenance, Runtime, Unavailable, Usage, option
from probekit.protocols import Encoder
from probekit.system.files import digest
from probekit_plugins.citations import cited

#: What a control inherits. A lens belongs to the trained model in context.
_INHERITED = (
    "languages", "parameter_count", "span_only", "reads_rest", "caveat", "citations", "head", "head_count",
    "revision", "places_itself", "suits_bfloat16", "footprint",
)  # fmt: skip


@dataclass
class _Control:
    encoder: Named[Encoder] = option(doc="Any encoder's name, such as bert or hf:MODEL.")
    _: KW_ONLY
    read: str = option(None, "Sets the encoder's option of that name.", changes_vectors=False)

    def __post_init__(self) -> None:
        if self.read is not None:
            if "read" not in self.encoder.options:
                raise ProbekitError(f"{self.encoder.label} has no option 'read'.")
            self.encoder = self.encoder.but(read=self.read)
        self.read = self.encoder.traits.read

    def __getattr__(self, name: str) -> Any:
        if name not in _INHERITED:
            raise AttributeError(name)
        return getattr(self.encoder.traits, name)

    def layers(self) -> Sequence[int]:
        return self.encoder.component.layers()

    def provenance(self) -> Provenance:
        return self.encoder.traits.provenance()

    def fingerprint(self) -> str | None:
        # A ready object's options are not on record, so two that differ could not be told apart.
        return self.encoder.traits.fingerprint() if self.encoder.factory else None


@dataclass
class Random(_Control):
    """The same architecture and tokenizer, untrained."""

    seed: int = option(0, "Seeds the weights.", ge=0)

    @property
    def citations(self) -> tuple[str, ...]:
        return (*self.encoder.traits.citations, *cited("hewitt2019"))

    def prepare(self, download: bool) -> None:
        _ = self._untrained
        self.encoder.traits.prepare(download)

    @cached_property
    def _untrained(self) -> Named[Encoder]:
        if not (untrained := self.encoder.traits.untrained):
            raise Unavailable(
                f"{self.encoder.label} cannot draw its weights at random: it has no `untrained(seed)`."
            )
        return replace(self.encoder, component=untrained(self.seed))

    def fingerprint(self) -> str | None:
        trained = super().fingerprint()
        # Another version may draw other weights from the same seed.
        return trained and digest(trained, version("torch"), version("numpy"))

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        return Encoded.of(self._untrained.component.encode(usages, runtime))

    def footprint(self, precision: str) -> Footprint | None:
        return self._untrained.traits.footprint(precision)

    @property
    def encode_reads(self) -> Any:
        return self._untrained.traits.encode_reads

    @property
    def intervene(self) -> Any:
        return self._untrained.traits.intervene


@dataclass
class Static(_Control):
    """The word alone, as it is written: one vector for each form, whatever its context."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._known: dict[tuple[Any, ...], Mapping[str, Encoded]] = {}

    def prepare(self, download: bool) -> None:
        if self.encoder.traits.scope == "word":
            raise Unavailable(f"{self.encoder.label} has no vector for a word alone.")
        self.encoder.traits.prepare(download)

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        return self.encode_reads(usages, runtime, {self.read: runtime.depth or len(self.layers())})[self.read]

    def encode_reads(
        self, usages: Sequence[Usage], runtime: Runtime, depths: Mapping[str, int]
    ) -> Mapping[str, Encoded]:
        outputs = [self._alone(usage, runtime, depths) for usage in usages]
        return {read: _joined([output[read] for output in outputs]) for read in depths}

    def _alone(self, usage: Usage, runtime: Runtime, depths: Mapping[str, int]) -> Mapping[str, Encoded]:
        form = " ".join(usage.text[start:end] for start, end in usage.spans)
        alone = Usage(form if self.span_only else usage.word, form, 0, len(form))
        # One at a time: in a batch, rounding would make one form's vectors differ, and a probe can find that.
        if (key := (alone, runtime, *depths.items())) not in self._known:
            if encode_reads := self.encoder.traits.encode_reads:
                self._known[key] = encode_reads([alone], runtime, depths)
            else:
                self._known[key] = {self.read: Encoded.of(self.encoder.component.encode([alone], runtime))}
        return self._known[key]


def _joined(outputs: Sequence[Encoded]) -> Encoded:
    """Each has one usage. One that is declined may have no dimensions."""
    declined = {at: output.declined[0] for at, output in enumerate(outputs) if output.declined}
    blank = np.zeros_like(max((output.vectors for output in outputs), key=np.size))
    return Encoded(
        np.concatenate([blank if output.declined else output.vectors for output in outputs]), declined
    )
