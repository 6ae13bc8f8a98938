"""Encoding on several devices, each with a process of its own, since threads would share one interpreter."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack

import joblib
from joblib.externals.loky import BrokenProcessPool

from probekit.components import Named
from probekit.engine.cache.shards import Item
from probekit.engine.workers.encoder_calls import encode_checked
from probekit.engine.workers.machines import Order, in_order
from probekit.errors import ProbekitError
from probekit.protocols import Encoder, Runtime
from probekit.system.helpers import one_process
from probekit.usage import Usage

#: In a device's process, its encoder.
_kept: deque[Named[Encoder]] = deque(maxlen=1)


def encode(order: Order, chunks: Iterable[Sequence[Usage]], devices: Sequence[str]) -> Iterator[list[Item]]:
    threads = str(max(joblib.cpu_count() // len(devices), 1))
    limits = {name: os.environ.get(name, threads) for name in ("OMP_NUM_THREADS", "RAYON_NUM_THREADS")}
    with ExitStack() as stack:
        # A process starts only when it is first given work.
        pools = {at: one_process(limits) for at in range(len(devices))}
        for pool in pools.values():
            stack.callback(pool.shutdown, kill_workers=True)
        given: dict[int, list[Future[list[Item]]]] = {at: [] for at in pools}

        def submit(chunk: Sequence[Usage]) -> Future[list[Item]]:
            if not chunk:
                (nothing := Future[list[Item]]()).set_result([])
                return nothing
            given.update({at: [future for future in given[at] if not future.done()] for at in given})
            at = min(given, key=lambda worker: len(given[worker]))
            runtime = Runtime(devices[at], order.precision, order.depth)
            given[at].append(pools[at].submit(_encode_here, order, chunk, runtime))
            return given[at][-1]

        try:
            yield from in_order(submit, chunks, 2 * len(devices))
        except BrokenProcessPool:
            raise ProbekitError(
                "A device's process died, most often for lack of memory. What was encoded is cached. Run it "
                "again, or name one card with --device."
            ) from None


def _encode_here(order: Order, chunk: Sequence[Usage], runtime: Runtime) -> list[Item]:
    if not _kept:
        _kept.append(order.encoder)
    return encode_checked(_kept[0], chunk, runtime, order.reads)
