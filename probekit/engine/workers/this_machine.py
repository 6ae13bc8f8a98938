"""Doing a run's work on this machine: encoding on its devices, and analysis on its cores."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import inf
from typing import NamedTuple, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from probekit.components import Named
from probekit.engine.cache.shards import Item
from probekit.engine.workers import device_processes
from probekit.engine.workers.encoder_calls import encode_checked
from probekit.engine.workers.machines import Order
from probekit.protocols import Encoder, Runtime
from probekit.system.devices import has_bfloat16, memory_of, resolve_devices
from probekit.system.helpers import follow
from probekit.usage import Usage

T = TypeVar("T")
R = TypeVar("R")
_SECONDS_TO_START_PROCESSES = 4
#: The first item may wait this long for libraries, which the others do not.
_SECONDS_TO_IMPORT = 1
#: Models stay loaded while their weights take at most this share of the device's memory.
_SHARE_FOR_WEIGHTS = 1 / 4


class _Loaded(NamedTuple):
    #: A copy, so that its model can be freed.
    encoder: Named[Encoder]
    weight_bytes: float


class ThisMachine:
    def __init__(self, device: str | None, in_one_process: bool = False) -> None:
        self._device, self._in_one_process = device, in_one_process
        #: The least recently used first.
        self._loaded: dict[Named[Encoder], _Loaded] = {}
        if device:
            _ = self.devices

    @cached_property
    def devices(self) -> Sequence[str]:
        return resolve_devices(self._device)

    @property
    def has_cards(self) -> bool:
        # Asking would import PyTorch, which a run with every vector cached does not need.
        return "torch" in sys.modules and self.devices[0].startswith("cuda")

    def has_bfloat16(self) -> bool:
        return has_bfloat16(self._device)

    def encode(self, order: Order, chunks: Iterable[Sequence[Usage]]) -> Iterator[list[Item]]:
        is_little = isinstance(chunks, Sequence) and len(chunks) < 2
        # A ready object cannot be copied to other processes, so it gets one device.
        is_tied = not order.encoder.factory or order.encoder.traits.places_itself
        stays_here, remaining = self._in_one_process or is_little or is_tied, iter(chunks)
        for chunk in remaining:
            if not chunk:
                yield []
            elif stays_here or len(self.devices) == 1:
                self.prepare(order)
                runtime = Runtime(self.devices[0], order.precision, order.depth)
                yield encode_checked(self._loaded[order.encoder].encoder, chunk, runtime, order.reads)
            else:
                self.close()
                yield from device_processes.encode(order, chain([chunk], remaining), self.devices)

    def prepare(self, order: Order) -> None:
        """Before a model loads, others are freed, unless they are needed later and known to leave it room."""
        encoder = order.encoder
        if not (own := self._loaded.pop(encoder, None)):
            may_share = order.is_needed_later and not encoder.traits.places_itself
            footprint = encoder.traits.footprint(order.precision) if may_share else None
            size = footprint.weight_bytes + footprint.loading_bytes if footprint else inf
            self._keep_at_most(_SHARE_FOR_WEIGHTS * memory_of(self.devices[0]) - size)
            own = _Loaded(encoder.but() if encoder.factory else encoder, size)
        self._loaded[encoder] = own

    def _keep_at_most(self, weight_bytes: float) -> None:
        while self._loaded and sum(own.weight_bytes for own in self._loaded.values()) > weight_bytes:
            if self._loaded.pop(next(iter(self._loaded))).encoder.traits.places_itself:
                # accelerate's hooks make cycles, which would keep this model while the next one loads.
                gc.collect()

    def map(self, function: Callable[[T], R], items: Iterable[T], total: int) -> Iterator[R]:
        """Starts in this process, and moves to one for each core once that would save time."""
        remaining = iter(items)
        cores = joblib.cpu_count()
        threads = ThreadpoolController()
        spent = 0.0
        for done, item in enumerate(remaining, 1):
            started = time.perf_counter()
            # One thread, as in the processes, so that results do not depend on where they were computed.
            with threads.limit(limits=1):
                result = function(item)
            seconds = time.perf_counter() - started
            spent += seconds if done > 1 else max(seconds - _SECONDS_TO_IMPORT, 0)
            yield result
            saving = spent / done * (total - done) * (1 - 1 / cores)
            if spent > 1 and saving > _SECONDS_TO_START_PROCESSES:
                following = {"initializer": follow, "initargs": (os.getpid(),)}
                with joblib.parallel_config("loky", inner_max_num_threads=1, **following):
                    parallel = joblib.Parallel(cores, return_as="generator", max_nbytes=None)
                yield from parallel(joblib.delayed(function)(rest) for rest in remaining)

    def close(self) -> None:
        self._keep_at_most(-inf)
