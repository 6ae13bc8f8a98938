import os
import signal
import threading
import time

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from probekit.engine.cache import store as cache
from probekit.engine.encoding import cached as encoding
from probekit.engine.workers import dask_cluster

distributed = pytest.importorskip("distributed")
SMALL = {"experiment.smaller": {"semcor-sample": [12, 12]}}


def run(model, **options):
    return probekit.run(
        "clusterability.toml", corpora="semcor-sample", encoders=f"hf:{model}", set=SMALL, **options
    )


def test_two_workers_with_one_killed_give_the_same_tables(tiny_bert, tmp_path, monkeypatch):
    expected = run(tiny_bert).tables
    monkeypatch.setenv("PROBEKIT_CACHE", str(tmp_path / "cold"))
    monkeypatch.setattr(encoding, "CPU_CHUNK_CHARACTERS", 200)
    with dask_cluster._local_cluster("cpu") as local, distributed.Client(local) as client:
        local.scale(2)
        client.wait_for_workers(2)
        victim, shards_at_death = next(iter(client.run(os.getpid).values())), []

        def kill_part_way():
            deadline = time.time() + 120
            while (
                not (written := list(cache.vectors_folder().glob("*/*.vectors"))) and time.time() < deadline
            ):
                time.sleep(0.01)
            os.kill(victim, signal.SIGKILL)
            shards_at_death.append(len(written))

        killer = threading.Thread(target=kill_part_way)
        killer.start()
        tables = run(tiny_bert, scheduler=local.scheduler_address).tables
        killer.join()
        kept = client.run(
            lambda: [int(bool(named.component._loaded.model)) for named in dask_cluster._kept.values()]
        )
    assert 0 < shards_at_death[0] < len(list(cache.vectors_folder().glob("*/*.vectors")))
    assert [1] in kept.values() and all(sessions in ([], [1]) for sessions in kept.values())
    for name, table in expected.items():
        pd.testing.assert_frame_equal(tables[name], table, atol=1e-5)


def test_local_workers_from_the_command_line(cli, tiny_bert, tmp_path):
    (tmp_path / "u.csv").write_text("word,text\nbank,the old bank\n")
    assert (
        "1 usage by 4 layers"
        in cli("embed", "u.csv", "--encoder", f"hf:{tiny_bert}", "--out", "v.npz", "--scheduler", "local").out
    )


def test_a_bad_address_is_explained(tiny_bert):
    with pytest.raises(ProbekitError, match="cannot be reached"):
        run(tiny_bert, scheduler="nonsense://127.0.0.1:1")


def test_workers_with_no_numbers_take_a_card_each(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_cluster.tempfile, "tempdir", str(tmp_path))
    claim = dask_cluster._place_on_this_machine.__wrapped__
    held = [claim() for _ in range(3)]
    held[1][1].release()
    assert [place for place, _ in held] == [0, 1, 2] and claim()[0] == 1


def test_local_workers_outnumber_the_cards(monkeypatch):
    monkeypatch.setattr(dask_cluster, "resolve_devices", lambda asked: ["cuda:0"])
    monkeypatch.setattr("joblib.cpu_count", lambda: 6)
    monkeypatch.setattr(distributed, "LocalCluster", lambda **settings: settings)
    assert dask_cluster._local_cluster(None)["n_workers"] == 6
