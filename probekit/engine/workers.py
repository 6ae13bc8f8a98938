"""Doing a run's work on this machine: encoding on its devices, and analysis on its cores."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from probekit.components import Named
from probekit.devices import resolve_devices
from probekit.engine.encoder_calls import encode_checked
from probekit.engine.shards import Item
from probekit.protocols import Encoder, Precision, Runtime
from probekit.study import Workers
from probekit.usage import Usage

T = TypeVar("T")
R = TypeVar("R")
#: A chunk is what an interruption can lose: a few seconds' work.
CPU_CHUNK_CHARACTERS = 40_000
GPU_CHUNK_CHARACTERS = 600_000
_SECONDS_TO_START_PROCESSES = 4


class Machines(Workers, Protocol):
    @property
    def devices(self) -> Sequence[str]: ...

    @property
    def chunk_characters(self) -> int: ...

    def encode(
        self,
        encoder: Named[Encoder],
        identity: str | None,
        chunks: Sequence[Sequence[Usage]],
        precision: Precision,
        depth: int,
    ) -> Iterator[list[Item]]: ...

    def close(self) -> None: ...


class ThisMachine:
    def __init__(self, device: str | None) -> None:
        self._device = device
        if device:
            _ = self.devices

    @cached_property
    def devices(self) -> Sequence[str]:
        return resolve_devices(self._device)

    @property
    def chunk_characters(self) -> int:
        return GPU_CHUNK_CHARACTERS if self.devices[0].startswith("cuda") else CPU_CHUNK_CHARACTERS

    def encode(
        self,
        encoder: Named[Encoder],
        identity: str | None,
        chunks: Sequence[Sequence[Usage]],
        precision: Precision,
        depth: int,
    ) -> Iterator[list[Item]]:
        # Each device gets a fresh encoder, whose model is freed when it is done. A ready object is not
        # copied.
        idle: SimpleQueue[tuple[Named[Encoder], Runtime]] = SimpleQueue()
        devices = self.devices[: len(chunks) if encoder.factory else 1]
        for device in devices:
            idle.put((encoder.but() if encoder.factory else encoder, Runtime(device, precision, depth)))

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
        pass


def in_order(submit: Callable[[T], Any], items: Iterable[T], window: int) -> Iterator[Any]:
    """The results of futures in order, with few enough in flight that memory does not follow the input."""
    running: deque[Any] = deque()
    try:
        for item in items:
            running.append(submit(item))
            if len(running) >= window:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def open_machines(device: str | None, scheduler: str | None) -> Machines:
    if scheduler is None:
        return ThisMachine(device)
    from probekit.engine.cluster import DaskCluster

    return DaskCluster(scheduler, device)
