"""Doing a run's work on Dask. Workers return vectors, so they need not share a disk with the cache."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from probekit.components import Named
from probekit.engine.cache_keys import identity
from probekit.engine.encoder_calls import encode_checked
from probekit.engine.machines import Order, in_order
from probekit.engine.shards import Item
from probekit.errors import ProbekitError
from probekit.protocols import Encoder, Runtime, prepare
from probekit.system.devices import resolve_devices
from probekit.system.files import digest
from probekit.usage import Usage

T = TypeVar("T")
R = TypeVar("R")
_CONNECT_SECONDS = 15
_MAX_LOCAL_WORKERS = 8

# A worker process keeps the encoder that it last used, so that it loads each model once.
_kept: dict[str, Named[Encoder]] = {}
_kept_lock = threading.Lock()


class DaskCluster:
    def __init__(self, address: str, device: str | None) -> None:
        try:
            import distributed
        except ImportError:
            raise ProbekitError(
                "--scheduler needs Dask. Install it with `pip install 'dask[distributed]'`."
            ) from None
        self._device = device
        self._lost = distributed.KilledWorker
        with ExitStack() as stack:
            target = stack.enter_context(_local_cluster(device)) if address == "local" else address
            try:
                self._client = stack.enter_context(
                    distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise ProbekitError(f"The Dask scheduler at '{address}' cannot be reached: {error}") from None
            # This waits for a first worker, which a queue such as Slurm's may take a while to give.
            (self.devices,) = self._run(resolve_devices, [device])
            self._open = stack.pop_all()

    def encode(self, order: Order, chunks: Iterable[Sequence[Usage]]) -> Iterator[list[Item]]:
        key = digest(order.identity or id(order.encoder), None if order.identity else self._client.id)
        return self._run(partial(_encode_here, order, key, self._device), chunks)

    def map(self, function: Callable[[T], R], items: Iterable[T], total: int) -> Iterator[R]:
        return self._run(partial(_on_one_thread, function), items)

    def _run(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        def submit(item: T) -> Any:
            # As one opaque call, since Dask would otherwise take lists and dataclasses apart.
            return self._client.submit(_Call(function, item), pure=False)

        try:
            yield from in_order(submit, items, 4 * max(sum(self._client.nthreads().values()), 2))
        except self._lost:
            raise ProbekitError(
                "Dask workers keep dying on one task, most often for lack of memory. Give them more; "
                "what was encoded is cached."
            ) from None

    def close(self) -> None:
        self._open.close()


class _Call:
    def __init__(self, function: Callable[[Any], Any], item: Any) -> None:
        self.function, self.item = function, item

    def __call__(self) -> Any:
        return self.function(self.item)


def _local_cluster(device: str | None) -> Any:
    import distributed
    import joblib

    devices = resolve_devices(device)
    workers = min(joblib.cpu_count(), _MAX_LOCAL_WORKERS) if devices == ["cpu"] else len(devices)
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.ERROR,
    )


def _on_one_thread(function: Callable[[T], R], item: T) -> R:
    with threadpool_limits(1):
        return function(item)


def _encode_here(order: Order, key: str, device: str | None, chunk: Sequence[Usage]) -> list[Item]:
    from distributed import get_worker

    encoder = order.encoder
    with _kept_lock:
        if key not in _kept:
            _kept.clear()
            prepare(encoder.component, download=True)
            if identity(encoder) != order.identity:
                raise ProbekitError(
                    f"A Dask worker has other weights or library versions for {encoder.label} than this "
                    "machine. Give every worker the same environment and model files."
                )
            _kept[key] = encoder
        # Workers named 0, 1, ... on one machine take a card each.
        devices, name = resolve_devices(device), get_worker().name
        own_device = devices[name % len(devices) if isinstance(name, int) else 0]
        return encode_checked(_kept[key], chunk, Runtime(own_device, order.precision, order.depth))
