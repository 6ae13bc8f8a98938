"""Work that is shared with other processes gives what this process alone would."""

import os
import subprocess
import sys
from concurrent.futures import wait
from contextlib import closing, suppress

import psutil
import pytest
from joblib.externals import loky

from probekit import Notes, ProbekitError, note
from probekit.system.helpers import Helpers


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)

    def start(function, warm_up=()):
        helpers = Helpers(function, 1, warm_up)
        wait([future for work in helpers._pools.values() for future in work])
        return closing(helpers)

    return start


def test_results_and_notes_come_in_order_and_only_what_may_be_sent_is(started):
    def work(item):
        note(f"Noted {item}.")
        return item, os.getpid()

    with started(work, [-1]) as helpers, Notes().collecting() as notes:
        items, processes = zip(*helpers.map(range(30), lambda item: item % 2 == 0), strict=True)
    assert items == tuple(range(30))
    assert notes == [f"Noted {item}." for item in range(30)]
    assert processes[0] != os.getpid() and set(processes[1::2]) == {os.getpid()}


def test_a_helper_that_dies_loses_nothing_and_a_fault_in_an_item_is_raised(started):
    here = os.getpid()

    def work(item):
        if os.getpid() != here:
            os._exit(1)
        if item == "bad":
            raise ProbekitError("A bad item.")
        return item

    with started(work) as helpers:
        assert list(helpers.map(range(20))) == list(range(20))
        with pytest.raises(ProbekitError, match="A bad item"):
            list(helpers.map(["good", "bad"]))


def test_one_core_starts_no_process(monkeypatch):
    monkeypatch.setattr(loky, "cpu_count", lambda: 1)
    monkeypatch.setattr(loky, "ProcessPoolExecutor", None)
    assert list(Helpers(abs, 4, ()).map([-1, -2])) == [1, 2]


A_HELPER = """
from probekit.system.helpers import one_process
child = (pool := one_process({})).submit(os.getpid).result()
"""
A_WORKER_OF_AN_ANALYSIS = """
import joblib
from probekit.engine.workers.this_machine import ThisMachine
joblib.cpu_count = lambda: 2
results = ThisMachine(None).map(lambda seconds: time.sleep(seconds) or os.getpid(), [0, 1.1, 0], 100)
*_, child = results
assert child != os.getpid()
"""


@pytest.mark.parametrize("start", [A_HELPER, A_WORKER_OF_AN_ANALYSIS], ids=["helper", "worker"])
def test_a_process_ends_when_its_parent_is_killed(start):
    program = f"import os, time{start}print(child, flush=True); time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        helper = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    with suppress(psutil.TimeoutExpired):
        helper.wait(5)
    # A container may have nothing that reaps orphans.
    assert not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE
