import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from probekit import ProbekitError
from probekit.datasets import DataFile, Dataset
from probekit.engine.fetch import fetch
from probekit.engine.registry import Registry
from probekit.system import progress
from probekit.system.files import file_digest

CONTENT = b"some words\n" * 20_000
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture
def server():
    files = {
        "/a.txt": CONTENT,
        "/cut.txt": CONTENT,
        "/set.zip": zipped({"top/in/a.txt": CONTENT, "top/more": "x"}),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.headers["User-Agent"].startswith("probekit/"):
                return self.send_error(403)
            body = files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:1000] if self.path == "/cut.txt" else body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def dataset(*files, archive=None):
    return Dataset("set", "A set", "Free", "set", files, archive)


def installed(tmp_path):
    return sorted(
        p.relative_to(tmp_path / "data").as_posix() for p in (tmp_path / "data").rglob("*") if p.is_file()
    )


def test_a_download_is_checked_and_shows_progress(server, tmp_path):
    from contextlib import nullcontext

    amounts, totals = [], []
    with progress.shown_by(lambda name, total: totals.append(total) or nullcontext(amounts.append)):
        root = fetch(dataset(DataFile("a.txt", f"{server}/a.txt", CHECKSUM)))
    assert (root / "a.txt").read_bytes() == CONTENT
    assert totals == [len(CONTENT)] and len(amounts) > 2


@pytest.mark.parametrize(
    ("path", "checksum", "message"),
    [
        ("gone.txt", None, "404"),
        ("cut.txt", None, "could not be downloaded"),
        ("a.txt", "sha256:00", "wrong checksum"),
    ],
)
def test_a_failure_leaves_nothing(server, tmp_path, path, checksum, message):
    with pytest.raises(ProbekitError, match=message):
        fetch(
            dataset(DataFile("first.txt", f"{server}/a.txt"), DataFile("b.txt", f"{server}/{path}", checksum))
        )
    assert not list((tmp_path / "data").iterdir())


def test_git_s_own_checksums(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"hello\n")
    fetch(dataset(DataFile("a.txt", None, "git:ce013625030ba8dba906f756967f9e9ca394464a")), "a.txt")
    assert installed(tmp_path) == ["set/a.txt"]


@pytest.mark.parametrize("source", [None, "url", "zip", "tar", "folder"])
def test_an_archive_from_anywhere(server, tmp_path, source):
    (tmp_path / "copy.zip").write_bytes(zipped({"top/in/a.txt": CONTENT, "top/more": "x"}))
    zipfile.ZipFile(tmp_path / "copy.zip").extractall(tmp_path / "folder")
    with tarfile.open(tmp_path / "copy.tgz", "w:gz") as archive:
        archive.add(tmp_path / "folder", "deeper")
    given = {"url": f"{server}/set.zip", "zip": "copy.zip", "tar": "copy.tgz"}.get(source, source)
    fetch(dataset(DataFile("in/a.txt"), archive=DataFile("set.zip", f"{server}/set.zip")), given)
    assert installed(tmp_path) == ["set/in/a.txt", "set/more"]


def test_the_wrong_copy_is_refused(cli, tmp_path):
    (tmp_path / "other.zip").write_bytes(zipped({"readme": "x"}))
    (tmp_path / "page.html").write_text("<html>Not found</html>")
    assert "holds no" in cli("data", "get", "usim", "--from", "other.zip", status=2).err
    assert "not a sound zip or tar" in cli("data", "get", "usim", "--from", "page.html", status=2).err
    assert "no working download" in cli("data", "get", "usim-round1", status=2).err
    assert "Did you mean 'semcor'" in cli("data", "get", "semcro", status=2).err
    assert installed(tmp_path) == []


def test_the_pinned_checksums_are_those_of_the_real_files(shared):
    datasets = [entry.item for entry in Registry().entries("data set")]
    pinned = [
        (d.root / f.path, f.checksum)
        for d in datasets
        for f in d.files
        if f.checksum and (d.root / f.path).exists()
    ]
    assert len(pinned) == 38 and all(f"sha256:{file_digest(path)}" == checksum for path, checksum in pinned)


def test_real_copies_install_and_are_read(shared, cli, monkeypatch, tmp_path):
    import probekit

    monkeypatch.setenv("PROBEKIT_DATA", str(tmp_path / "data"))
    assert "Licence" in cli("data", "get", "usim-means", "--from", shared / "data" / "usim-means").out
    cli("data", "get", "wordnet", "--from", shared / "data" / "nltk_data" / "corpora" / "wordnet.zip")
    cli("data", "get", "monopoly", "--from", shared / "data" / "monopoly")
    states = dict(line.split()[:2] for line in cli("data", "list").out.splitlines() if len(line.split()) > 2)
    assert [states[name] for name in ("usim-means", "wordnet", "monopoly", "semcor")] == [
        "yes",
        "yes",
        "partly",
        "no",
    ]
    assert probekit.build("lexicon", "wordnet").component.sense_count("bank", "n", "en") == 10


def test_a_tar_member_cannot_leave_its_folder(cli, tmp_path):
    (tmp_path / "file").write_text("text")
    with tarfile.open(tmp_path / "bad.tar", "w") as archive:
        archive.add(tmp_path / "file", "../../../escaped")
    assert "would lie outside it" in cli("data", "get", "usim", "--from", "bad.tar", status=2).err
    assert not list(tmp_path.rglob("escaped"))
