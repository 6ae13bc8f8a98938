"""Doing a run's work on this machine: encoding on its devices, and analysis on its cores."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from queue import SimpleQueue
from typing import TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from probekit.components import Named
from probekit.engine.encoder_calls import encode_checked
from probekit.engine.machines import Order, in_order
from probekit.engine.shards import Item
from probekit.protocols import Encoder, Runtime
from probekit.system.devices import resolve_devices
from probekit.usage import Usage

T = TypeVar("T")
R = TypeVar("R")
_SECONDS_TO_START_PROCESSES = 4


class ThisMachine:
    def __init__(self, device: str | None, keeps_models: bool = False) -> None:
        self._device, self._keeps_models = device, keeps_models
        self._kept: dict[tuple[Named[Encoder], str], Named[Encoder]] = {}
        if device:
            _ = self.devices

    @cached_property
    def devices(self) -> Sequence[str]:
        return resolve_devices(self._device)

    def encode(self, order: Order, chunks: Iterable[Sequence[Usage]]) -> Iterator[list[Item]]:
        # Each device gets a fresh encoder, whose model is freed afterwards. A ready object is not copied.
        encoder = order.encoder
        idle: SimpleQueue[tuple[Named[Encoder], Runtime]] = SimpleQueue()
        devices = self.devices[: None if encoder.factory else 1]
        kept = self._kept if self._keeps_models else {}
        for device in devices:
            runtime = Runtime(device, order.precision, order.depth)
            idle.put(
                (kept.setdefault((encoder, device), encoder.but() if encoder.factory else encoder), runtime)
            )

        def on_an_idle_device(chunk: Sequence[Usage]) -> list[Item]:
            own, runtime = idle.get()
            try:
                return encode_checked(own, chunk, runtime)
            finally:
                idle.put((own, runtime))

        if len(devices) == 1:
            yield from map(on_an_idle_device, chunks)
            return
        with ThreadPoolExecutor(len(devices)) as pool:
            yield from in_order(lambda chunk: pool.submit(on_an_idle_device, chunk), chunks, 2 * len(devices))

    def map(self, function: Callable[[T], R], items: Iterable[T], total: int) -> Iterator[R]:
        """Starts here, and moves to a process for each core once the time left would repay that."""
        remaining = iter(items)
        cores = joblib.cpu_count()
        threads = ThreadpoolController()
        spent = 0.0
        for done, item in enumerate(remaining, 1):
            started = time.perf_counter()
            # One thread, as in the processes, so that results do not depend on where they were computed.
            with threads.limit(limits=1):
                result = function(item)
            spent += time.perf_counter() - started
            yield result
            saving = spent / done * (total - done) * (1 - 1 / cores)
            if spent > 1 and saving > _SECONDS_TO_START_PROCESSES:
                with joblib.parallel_config("loky", inner_max_num_threads=1):
                    parallel = joblib.Parallel(cores, return_as="generator", max_nbytes=None)
                yield from parallel(joblib.delayed(function)(rest) for rest in remaining)

    def close(self) -> None:
        self._kept.clear()
