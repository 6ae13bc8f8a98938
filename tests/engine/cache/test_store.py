import errno
import json
import os
import signal
import struct
import subprocess
import sys
import time
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probekit
import tiny_models
from probekit import ProbekitError
from probekit.engine.cache import shards
from probekit.engine.cache import store as cache
from probekit.engine.encoding import cached as encoding
from support import ROOT, Oracle, two_sense_word

USAGES = two_sense_word(each=10)
EXPECTED = Oracle().encode(USAGES, None).astype(np.float32)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(encoding, "CPU_CHUNK_CHARACTERS", 100)


def embed(encoder=None, usages=USAGES, **options):
    """How many usages had to be encoded. The vectors must be right whatever happened."""
    encoder = encoder or Oracle(fingerprint="1")
    vectors = probekit.embed(usages, encoder, device="cpu", **options).vectors
    if usages is USAGES and not options:
        np.testing.assert_array_equal(vectors, EXPECTED)
    return len(encoder.seen)


def shard_files():
    return sorted(cache.vectors_folder().glob("*/*.vectors"))


def test_what_is_a_hit_and_what_is_not():
    assert embed(layers=[1]) == 20
    assert [embed(), embed(), embed(usages=USAGES[::-1] * 2), embed(layers=[2])] == [0, 0, 0, 0]
    assert embed(Oracle(fingerprint="2")) == 20
    assert embed(precision="bfloat16") == 20
    for change in (
        {"start": 0},
        {"end": 11},
        {"word": "other"},
        {"pos": "v"},
        {"id": "other"},
        {"text": USAGES[0].text + "!"},
    ):
        assert embed(usages=[replace(USAGES[0], **change)]) == 1


def test_without_a_fingerprint_nothing_is_kept():
    assert [embed(Oracle()), embed(Oracle())] == [20, 20]
    assert not shard_files()


def test_options_and_overwritten_weights_miss(tmp_path):
    folder = tiny_models.transformer(tmp_path / "model")
    first = probekit.embed(USAGES, f"hf:{folder}").vectors
    pieces = probekit.embed(
        [replace(USAGES[0], start=0)], {"name": f"hf:{folder}", "pooling": "first"}
    ).vectors
    assert not np.allclose(pieces, probekit.embed([replace(USAGES[0], start=0)], f"hf:{folder}").vectors)
    before = (folder / "model.safetensors").stat()
    tiny_models.transformer(folder, seed=1)
    os.utime(folder / "model.safetensors", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not np.allclose(probekit.embed(USAGES, f"hf:{folder}").vectors, first)


def test_a_ready_object_s_fields_class_and_files_are_in_the_key(tmp_path):
    folder, usages = tiny_models.transformer(tmp_path / "model"), [replace(USAGES[0], start=0)]
    kind = type(probekit.build("encoder", "bert").component)
    reused = kind(str(folder))
    mean = probekit.embed(usages, reused).vectors
    assert not np.allclose(probekit.embed(usages, kind(str(folder), pooling="first")).vectors, mean)
    tiny_models.transformer(folder, seed=1)
    assert not np.allclose(probekit.embed(usages, reused).vectors, mean)
    assert [embed(), embed(type("Oracle", (Oracle,), {"__module__": "other"})(fingerprint="1"))] == [20, 20]


def test_a_shallow_entry_is_deepened_and_a_cached_run_loads_no_model(tiny_bert, monkeypatch):
    shallow = probekit.embed(USAGES, f"hf:{tiny_bert}", layers=[1]).vectors
    deep = probekit.embed(USAGES, f"hf:{tiny_bert}").vectors
    np.testing.assert_allclose(deep[:, [1]], shallow, atol=1e-5)
    monkeypatch.setattr("probekit_plugins.encoders.huggingface.loading.load", None)
    np.testing.assert_array_equal(
        probekit.embed(USAGES, {"name": f"hf:{tiny_bert}", "batch_pieces": 9}).vectors, deep
    )


def test_an_interrupted_run_resumes():
    encoder = Oracle(fingerprint="1")

    def encode(usages, runtime):
        if len(encoder.calls) == 2:
            raise KeyboardInterrupt
        return Oracle.encode(encoder, usages, runtime)

    encoder.encode = encode
    with pytest.raises(KeyboardInterrupt):
        embed(encoder)
    assert embed() == 20 - len(encoder.seen) < 20


@given(place=st.floats(0, 0.999), damage=st.sampled_from(["flip", "cut", "zero", "delete"]))
def test_damage_never_gives_a_wrong_vector(place, damage):
    cache.clear()
    embed()
    path = shard_files()[0]
    data = bytearray(path.read_bytes())
    at = int(place * len(data))
    data[at:] = {"flip": bytes([data[at] ^ 1]) + data[at + 1 :], "zero": bytes(len(data) - at)}.get(
        damage, b""
    )
    path.unlink() if damage == "delete" else path.write_bytes(data)
    assert embed() < 20
    assert embed() == 0


def full(self, target):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_damaged_shard_stays_until_its_sound_vectors_are_copied(monkeypatch):
    embed()
    before = shard_files()
    monkeypatch.setattr("pathlib.Path.replace", full)
    with pytest.raises(ProbekitError, match="No space left"):
        cache.Store(before[0].parent).salvage(before[0])
    assert shard_files() == before


def test_a_full_disk_keeps_what_was_cached(monkeypatch):
    embed(usages=USAGES[:8])
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.replace", full)
        with pytest.raises(ProbekitError, match=r"No space left.*cache prune"):
            embed()
    assert not list(cache.vectors_folder().glob("*/*.part"))
    assert embed() == 12


def test_pruning_takes_the_least_recently_used(monkeypatch, cli, tmp_path):
    embed(Oracle(fingerprint="old"))
    embed()
    for path in shard_files():
        os.utime(path, (1, 1))
    size = sum(path.stat().st_size for path in shard_files())
    monkeypatch.setenv("PROBEKIT_CACHE_LIMIT", f"{size // 2 + 100}B")
    assert embed() == 0
    assert [usages for _, usages, _ in cache.describe()] == [20]
    assert embed() == 0
    assert "Oracle in float32" in cli("cache", "info").out
    (tmp_path / "cache" / "thesis.txt").write_text("mine")
    cli("cache", "clear")
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["thesis.txt"]
    assert "no cache size" in cli("cache", "prune", "lots", status=2).err


def test_format_1_stays_readable(tmp_path):
    """Written byte by byte from the documented layout, and found under the key that this format gives."""
    row = np.arange(1, 129, dtype="<f4").tobytes()
    header = json.dumps(
        [["a5c97de96719e613e738ed678063dc16", 4, 32, zlib.crc32(row), None, ["a note"]]]
    ).encode()
    folder = tmp_path / "cache" / "vectors-1" / "82455249783651422c4f903ed8ddfb0e"
    folder.mkdir(parents=True)
    prefix = b"probekit-vectors-1\n" + struct.pack("<II", len(header), zlib.crc32(header))
    (folder / f"old{shards.SUFFIX}").write_bytes(prefix + header + row)
    embedding = probekit.embed(USAGES[:1], Oracle(fingerprint="1"))
    assert embedding.vectors.ravel().tolist() == list(range(1, 129)) and embedding.notes == {"a note": 1}


SLOW_RUN = """
import signal, time, numpy, probekit, support
from probekit.engine.encoding import cached as encoding
# A background job inherits Ctrl-C as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
encoding.CPU_CHUNK_CHARACTERS = 20
slow = support.Oracle(fingerprint="1")
slow.encode = lambda *given: time.sleep({pause}) or support.Oracle.encode(slow, *given)
usages = support.two_sense_word(each=10)
vectors = probekit.embed(usages, slow, device="cpu").vectors
assert numpy.array_equal(vectors, support.Oracle().encode(usages, None).astype("float32"))
"""


def start(pause):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    return subprocess.Popen(
        [sys.executable, "-c", SLOW_RUN.format(pause=pause)], env=environment, stderr=subprocess.PIPE
    )


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes(how):
    process = start(0.5)
    while len(shard_files()) < 2 and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(how)
    process.communicate(timeout=60)
    assert 0 < embed() <= 18


def test_two_runs_share_a_cache():
    processes = [start(0.05), start(0.03)]
    assert [process.communicate(timeout=120)[1] for process in processes] == [b"", b""]
    assert embed() == 0
