"""Doing a run's work on Dask. Workers return vectors, so they need not share a disk with the cache."""

import logging
import socket
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from probekit.components import Named
from probekit.engine.cache.keys import identity
from probekit.engine.cache.shards import Item
from probekit.engine.workers.encoder_calls import encode_checked
from probekit.engine.workers.machines import Order, in_order
from probekit.errors import ProbekitError, require_extra
from probekit.protocols import Encoder, Runtime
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
        require_extra("dask", "--scheduler", "dask", "distributed")
        import distributed

        self._device = device
        self._lost = distributed.KilledWorker
        with ExitStack() as stack:
            target = stack.enter_context(_local_cluster(device)) if address == "local" else address
            # Every local worker analyses, and only one for each card encodes.
            cards = resolve_devices(device) if address == "local" else ["cpu"]
            self._encoding_workers = None if cards == ["cpu"] else list(range(len(cards)))
            try:
                self._client = stack.enter_context(
                    distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise ProbekitError(f"The Dask scheduler at '{address}' cannot be reached: {error}") from None
            # This waits for a first worker, which a queue such as Slurm's may take a while to give.
            (self.devices,) = self._run(resolve_devices, [device])
            self._open = stack.pop_all()

    @property
    def has_cards(self) -> bool:
        return self.devices[0].startswith("cuda")

    def has_bfloat16(self) -> bool:
        """Workers of any kind may join a cluster while it runs."""
        return False

    def prepare(self, order: Order) -> None:
        """Each worker keeps one model."""

    def encode(self, order: Order, chunks: Iterable[Sequence[Usage]]) -> Iterator[list[Item]]:
        key = digest(order.identity or id(order.encoder), None if order.identity else self._client.id)
        # An encoder that spreads itself takes every card from one worker.
        workers = (
            [0] if self._encoding_workers and order.encoder.traits.places_itself else self._encoding_workers
        )
        return self._run(partial(_encode_here, order, key, self._device), chunks, workers)

    def map(self, function: Callable[[T], R], items: Iterable[T], total: int) -> Iterator[R]:
        return self._run(partial(_on_one_thread, function), items)

    def _run(
        self, function: Callable[[T], R], items: Iterable[T], workers: Sequence[int] | None = None
    ) -> Iterator[R]:
        def submit(item: T) -> Any:
            # As one opaque call, since Dask would otherwise take lists and dataclasses apart.
            return self._client.submit(partial(function, item), pure=False, workers=workers)

        threads = len(workers) if workers else sum(self._client.nthreads().values())
        try:
            yield from in_order(submit, items, 4 * max(threads, 2))
        except self._lost:
            raise ProbekitError(
                "Dask workers keep dying on one task, most often for lack of memory. Give them more; "
                "what was encoded is cached."
            ) from None

    def close(self) -> None:
        self._open.close()


def _local_cluster(device: str | None) -> Any:
    import distributed
    import joblib

    workers = max(min(joblib.cpu_count(), _MAX_LOCAL_WORKERS), len(resolve_devices(device)))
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
            encoder.traits.prepare(True)
            if identity(encoder) != order.identity:
                raise ProbekitError(
                    f"A Dask worker has other weights or library versions for {encoder.label} than this "
                    "machine. Give every worker the same environment and model files."
                )
            _kept[key] = encoder
        devices, name = resolve_devices(device), get_worker().name
        place = name if isinstance(name, int) else _place_on_this_machine()[0] if devices[1:] else 0
        runtime = Runtime(devices[place % len(devices)], order.precision, order.depth)
        return encode_checked(_kept[key], chunk, runtime, order.reads)


@cache
def _place_on_this_machine() -> tuple[int, FileLock]:
    """`dask worker` numbers no worker. Each takes the lowest free number, and holds it until it dies."""
    user = digest(Path.home(), socket.gethostname())[:12]
    folder = Path(tempfile.gettempdir()) / f"probekit-workers-{user}"
    folder.mkdir(exist_ok=True)
    for place in count():
        with suppress(Timeout):
            (lock := FileLock(folder / f"{place}.lock", thread_local=False)).acquire(blocking=False)
            break
    return place, lock
