"""The workers and the cache, from which a run, `embed` and an inventory all get their vectors."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from probekit import defaults
from probekit.components import Named
from probekit.engine.cache import store
from probekit.engine.cache.keys import identity, weights_of
from probekit.engine.encoding.cached import CachedEncoder
from probekit.engine.encoding.derived import Intervening, PatchedUsage, SomeLayers
from probekit.engine.encoding.streaming import Streamer
from probekit.engine.encoding.tally import Tally
from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry
from probekit.engine.workers.dask_cluster import DaskCluster
from probekit.engine.workers.machines import Machines, Order
from probekit.engine.workers.this_machine import ThisMachine
from probekit.errors import ProbekitError, suggest
from probekit.protocols import Encoder, Precision
from probekit.study import Losses, Part, Patches, Reader, Reduce, SentenceVectors, Vectors
from probekit.system import progress
from probekit.usage import Usage

_OPENING_CHARACTERS = 100


@dataclass
class Session:
    machines: Machines
    #: As the user gave it. "auto" is settled by `choose_precision`.
    asked: Precision | Literal["auto"]
    #: In bytes, what the cache is pruned to at the end.
    cache_limit: int | None
    #: The record of all that has been encoded.
    encodings: list[dict[str, Any]] = field(default_factory=list)
    #: What an interrupted stream would resume from.
    journals: list[Path] = field(default_factory=list)
    #: By model: its last layer, and all of it. They are built once, so that a kept model is found again.
    sentence_encoders: dict[str, tuple[Named[Encoder], Named[Encoder]]] = field(default_factory=dict)
    #: The encoders whose models are worth keeping while others load.
    needed_later: set[Named[Encoder]] = field(default_factory=set)
    _chosen: Precision | None = None

    @staticmethod
    def open(
        device: str | None, precision: Any, scheduler: str | None, in_one_process: bool = False
    ) -> "Session":
        if precision not in (names := ["auto", *get_args(Precision)]):
            raise ProbekitError(f"'{precision}' is no precision. {suggest(precision, names)}")
        limit = store.configured_limit()
        machines = (
            ThisMachine(device, in_one_process) if scheduler is None else DaskCluster(scheduler, device)
        )
        return Session(machines, precision, limit)

    def choose_precision(self, encoders: Sequence[Named[Encoder]]) -> None:
        """Once, and for all of them, so that they are compared on equal terms."""
        if self.asked == "auto" and not self._chosen:
            all_suit = bool(encoders) and all(encoder.traits.suits_bfloat16() for encoder in encoders)
            self._chosen = "bfloat16" if all_suit and self.machines.has_bfloat16() else "float32"

    @property
    def precision(self) -> Precision:
        return (self._chosen or "float32") if self.asked == "auto" else self.asked

    def precisions_read(self) -> str:
        """Those of the vectors so far, in words."""
        if not (borrowed := sum(each.get("cached_in_float32", 0) for each in self.encodings)):
            return self.precision
        are_all_borrowed = borrowed == sum(each["usages"] for each in self.encodings)
        return "float32" if are_all_borrowed else "bfloat16 and float32"

    def order(self, encoder: Named[Encoder], depth: int) -> Order:
        self.choose_precision([encoder])
        return Order(
            encoder,
            identity(encoder),
            self.precision,
            depth,
            takes_float32=self._chosen == "bfloat16",
            is_needed_later=encoder in self.needed_later,
        )

    def cached(
        self, encoder: Named[Encoder], layers: Sequence[int], usages: Iterable[Usage], only: bool = False
    ) -> CachedEncoder:
        """`layers` are positions. The cache holds `only` those, or else all down to the deepest of them."""
        if only:
            encoder, layers = SomeLayers(encoder, layers).named("some layers"), range(len(layers))
        return CachedEncoder(self.order(encoder, max(layers) + 1), usages, self.machines)

    def vectors(
        self,
        encoder: Named[Encoder],
        positions: Sequence[int],
        usages: Sequence[Usage] = (),
        subject: str = "",
        background: Sequence[Usage] = (),
        only_these_layers: bool = False,
        cached: CachedEncoder | None = None,
    ) -> tuple[Vectors, Tally]:
        """Encodes what the cache lacks of these usages. The vectors can ask for others later."""
        cached = cached or self.cached(encoder, positions, [*usages, *background], only_these_layers)
        tally = cached.fill(f"Encoding {subject} with {encoder.label}")
        layers = [encoder.component.layers()[position] for position in positions]
        order = self.order(encoder, max(positions) + 1)
        later = _Later(self, Streamer(order, positions, self.machines, self.journals), layers, cached)
        if subject:
            later.record(subject, tally)
        stored = range(len(positions)) if only_these_layers else positions
        read = partial(cached.read, layers=stored)
        vectors = Vectors(encoder, layers, read, self.machines, later, background, layers)
        return replace(vectors, encoded=tally.encoded, seconds=tally.seconds), tally

    def drop_journals(self) -> None:
        for folder in self.journals:
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self.machines.close()
        if self.cache_limit is not None:
            store.prune(self.cache_limit)


@dataclass(frozen=True)
class _Later:
    """Encodes what an experiment asks for while it runs."""

    session: Session
    streamer: Streamer
    layers: Sequence[int]
    planned: CachedEncoder

    @property
    def _encoder(self) -> Named[Encoder]:
        return self.streamer.order.encoder

    def record(self, subject: str, tally: Tally) -> None:
        about = {"corpus": subject, "encoder": self._encoder.label, "layers": list(map(int, self.layers))}
        self.session.encodings.append(about | tally.as_record())

    def reader(self, usages: Sequence[Usage], description: str) -> Reader:
        cached = self.session.cached(self._encoder, self.streamer.positions, usages)
        cached.share_like(self.planned)
        if usages:
            self.record(description, cached.fill(f"Encoding {description} with {self._encoder.label}"))
        return partial(cached.read, layers=self.streamer.positions)

    def losses(self, patches: Patches) -> dict[Usage, Losses]:
        originals: dict[Usage, Usage] = {PatchedUsage.of(usage, own): usage for usage, own in patches.items()}
        cached = self.session.cached(Intervening(self._encoder).named("patched"), [0], originals)
        self.record("patched usages", cached.fill(f"Intervening in {self._encoder.label}"))
        kept, rows = cached.read(list(originals), [0])
        by_usage = zip((originals[usage] for usage in kept), rows, strict=True)
        return {usage: Losses(*row.reshape(-1, len(patches[usage]))) for usage, row in by_usage}

    def sentences(self, model: str, texts: Sequence[str]) -> SentenceVectors:
        if model not in self.session.sentence_encoders:
            built = Builder(Registry()).build("encoder", defaults.sentence_encoder(model))
            built.traits.prepare(True)
            last = len(built.component.layers()) - 1
            self.session.sentence_encoders[model] = SomeLayers(built, [last]).named("last layer"), built
        encoder, whole = self.session.sentence_encoders[model]
        self.session.needed_later.add(encoder)
        # The pooling takes in the whole text. The target only says that a long one is cut at its end.
        usages = [Usage("", text, 0, min(len(text), _OPENING_CHARACTERS)) for text in texts]
        order = self.session.order(encoder, 1)
        if order.takes_float32:
            # For a few short texts, converting the model's vocabulary would cost more than bfloat16 saves.
            order = replace(order, precision="float32", takes_float32=False)
        cached = CachedEncoder(order, usages, self.session.machines)
        cached.fill(f"Encoding definitions with {model}")
        kept, vectors = cached.read(usages, [0])
        by_text = {usage.text: vector for usage, vector in zip(kept, vectors[:, 0], strict=True)}
        return SentenceVectors(by_text, weights_of(whole))

    def stream(
        self, usages: Iterable[Usage], reduce: Reduce, key: str | None, keep: bool, description: str
    ) -> Iterator[Part]:
        tally = Tally()
        with progress.task(f"Encoding {description} with {self._encoder.label}", None) as advance:
            for part in self.streamer.parts(usages, reduce, key, keep, tally):
                advance(len(part.usages))
                yield part
        self.record(description, tally)
