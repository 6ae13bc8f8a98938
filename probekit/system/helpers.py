"""Sharing work with other processes, without ever waiting for one to start."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Generic, TypeVar

from probekit.notes import Notes, note

T = TypeVar("T")
R = TypeVar("R")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
#: For each helper: one item to work on, and one for when that is done.
_ITEMS_AT_ONCE = 2
_SWITCH_SECONDS = 0.0001
#: In a helper's process, its function.
_kept: list[Callable[[Any], Any]] = []


class Helpers(Generic[T, R]):
    """Up to `most` processes on the other cores. Each gets a copy of a pure function, and tries `warm_up`."""

    def __init__(self, function: Callable[[T], R], most: int, warm_up: Sequence[T]) -> None:
        self._function, self._warm_up = function, warm_up
        #: For each helper's pool, its unfinished and failed work. Until it has started, it counts as full.
        self._pools: dict[Any, list[Future[Any]]] = {}
        self.grow_to(most)

    def grow_to(self, most: int) -> None:
        if most and not multiprocessing.current_process().daemon:
            from joblib.externals import loky

            while len(self._pools) < min(most, loky.cpu_count() - 1):
                pool = one_process(_ONE_THREAD)
                self._pools[pool] = [pool.submit(_start, self._function, self._warm_up)] * _ITEMS_AT_ONCE

    def map(self, items: Iterable[T], may_send: Callable[[T], bool] = lambda item: True) -> Iterator[R]:
        """The results in order. An item that no helper is free for is done in this process."""
        waiting: deque[tuple[T, Future[tuple[R, Notes]]]] = deque()
        with _switching_often() if self._pools else nullcontext():
            for item in items:
                waiting.append((item, (may_send(item) and self._sent(item)) or self._done_here(item)))
                most = 2 * _ITEMS_AT_ONCE * len(self._pools)
                while waiting and (waiting[0][1].done() or len(waiting) > most):
                    yield self._result(*waiting.popleft())
        while waiting:
            yield self._result(*waiting.popleft())

    def close(self) -> None:
        while self._pools:
            self._pools.popitem()[0].shutdown(kill_workers=True)

    def _sent(self, item: T) -> Future[tuple[R, Notes]] | None:
        for pool, work in self._pools.items():
            work[:] = [future for future in work if not future.done() or future.exception()]
            # A helper may have been killed, as for lack of memory.
            with suppress(RuntimeError):
                if len(work) < _ITEMS_AT_ONCE:
                    work.append(pool.submit(_apply, item))
                    return work[-1]
        return None

    def _done_here(self, item: T) -> Future[tuple[R, Notes]]:
        (done := Future[tuple[R, Notes]]()).set_result(_with_notes(self._function, item))
        return done

    def _result(self, item: T, future: Future[tuple[R, Notes]]) -> R:
        if future.exception():
            # A fault in the item is then raised from here, and a helper's own does no harm.
            return self._function(item)
        result, notes = future.result()
        note(*notes)
        return result


@contextmanager
def _switching_often() -> Iterator[None]:
    """A thread reads each result from a pipe in small parts, and would wait 5 ms for its turn at each."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def one_process(environment: Mapping[str, str]) -> Any:
    """A pool whose process leaves Ctrl-C to this one, and ends with it even if it is killed."""
    from joblib.externals import loky

    return loky.ProcessPoolExecutor(1, env=environment, initializer=follow, initargs=(os.getpid(),))


def follow(parent: int) -> None:
    """Run in a new process: it leaves Ctrl-C to its parent, and ends when that does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_it() -> None:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=end_with_it, daemon=True).start()


def _start(function: Callable[[T], R], warm_up: Sequence[T]) -> None:
    _kept.append(function)
    for item in warm_up:
        _apply(item)


def _apply(item: Any) -> tuple[Any, Notes]:
    return _with_notes(_kept[0], item)


def _with_notes(function: Callable[[T], R], item: T) -> tuple[R, Notes]:
    with Notes().collecting() as notes:
        return function(item), notes
