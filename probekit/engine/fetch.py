"""Installing a data set, from its hosts or from the user's own copy. A failure leaves nothing behind."""

import hashlib
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import pooch

from probekit.datasets import DataFile, Dataset
from probekit.errors import ProbekitError
from probekit.system import progress
from probekit.system.files import user_path
from probekit.system.folders import data_folder

_TIMEOUT_SECONDS = 60


def fetch(dataset: Dataset, source: str | None = None) -> Path:
    """`source` is a folder, file, archive or URL to use in place of the data set's own addresses."""
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".incoming-", dir=data_folder()) as name:
        scratch = Path(name)
        staged = scratch / "staged"
        staged.mkdir()
        if source or dataset.archive:
            _stage_copy(dataset, _obtain(dataset, source, scratch), scratch, staged)
        elif dataset.parts:
            for part in dataset.parts:
                _download(dataset, part.url, scratch / part.path)
                _unpack(scratch / part.path, scratch / "parts" / part.path)
            _stage_copy(dataset, scratch / "parts", scratch, staged)
        else:
            for file in dataset.missing() or dataset.files:
                _download(dataset, file.url, staged / file.path)
        for file in dataset.files:
            if (staged / file.path).is_file():
                _verify(staged / file.path, file)
        _install(dataset, staged)
    return dataset.root


def _obtain(dataset: Dataset, source: str | None, scratch: Path) -> Path:
    if source and urlsplit(source).scheme not in ("http", "https"):
        if not (path := user_path(source)).exists():
            raise ProbekitError(f"{source} does not exist. Give an archive, a folder or a URL.")
        return path
    url = source or (dataset.archive.url if dataset.archive else None)
    target = scratch / "download" / (Path(urlsplit(url or "").path).name or "archive")
    _download(dataset, url, target)
    if dataset.archive and not source:
        _verify(target, dataset.archive)
    return target


def _download(dataset: Dataset, url: str | None, target: Path) -> None:
    cure = f"If you can find a copy, use `probekit data get {dataset.name} --from PATH`."
    cure += f" Its home is {dataset.page}" if dataset.page else ""
    if not url:
        raise ProbekitError(f"{dataset.name} has no working download. {cure}")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with ExitStack() as stack:
            bar = _Bar(target.name, stack)
            # Zenodo is reported to refuse the libraries' own User-Agent.
            agent = {"User-Agent": f"probekit/{version('probekit-core')}"}
            download = pooch.HTTPDownloader(
                progressbar=bar, headers=agent, chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS
            )
            download(url, target, None)
    except OSError as error:
        raise ProbekitError(f"{url} could not be downloaded: {error!s:.200}\n{cure}") from None


class _Bar:
    """The part of tqdm's interface that pooch drives."""

    def __init__(self, name: str, stack: ExitStack) -> None:
        self.total = 0
        self._name, self._stack = name, stack
        self._advance: progress.Advance | None = None

    def update(self, amount: int) -> None:
        if not self._advance:
            self._advance = self._stack.enter_context(progress.task(self._name, self.total or None))
        self._advance(amount)

    def reset(self) -> None:
        pass

    close = reset


def _stage_copy(dataset: Dataset, copy: Path, scratch: Path, staged: Path) -> None:
    if copy.is_file() and not dataset.archive and _is_itself_a_file_of(dataset, copy):
        name = next((file for file in dataset.files if Path(file.path).name == copy.name), dataset.files[0])
        shutil.copyfile(copy, staged / name.path)
    else:
        tree = copy if copy.is_dir() else _unpack(copy, scratch / "unpacked")
        (_stage_tree if dataset.archive else _stage_files)(dataset, tree, staged)
    for file in dataset.files:
        if file.required and not (staged / file.path).exists() and not (dataset.root / file.path).exists():
            raise ProbekitError(f"{copy.name} is not {dataset.name}: it holds no {file.path}.")
    if not any(staged.iterdir()):
        raise ProbekitError(f"{copy.name} is not {dataset.name}: it holds no {dataset.files[0].path}.")


def _is_itself_a_file_of(dataset: Dataset, copy: Path) -> bool:
    named = any(Path(file.path).name == copy.name for file in dataset.files)
    return named or (len(dataset.files) == 1 and copy.suffix == Path(dataset.files[0].path).suffix)


def _stage_tree(dataset: Dataset, tree: Path, staged: Path) -> None:
    """Take the whole folder in which the data set's files stand, however deep it is."""
    marker = Path(dataset.files[0].path)
    for found in sorted(tree.rglob(marker.as_posix()), key=lambda path: len(path.parts)):
        root = found.parents[len(marker.parts) - 1]
        if all((root / file.path).exists() for file in dataset.files if file.required):
            # File by file, so that the copy has this user's permissions and not the source's.
            for path in [path for path in root.rglob("*") if path.is_file()]:
                (staged / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, staged / path.relative_to(root))
            return


def _stage_files(dataset: Dataset, tree: Path, staged: Path) -> None:
    for file in dataset.files:
        if found := sorted(path for path in tree.rglob(Path(file.path).name) if path.is_file()):
            (staged / file.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(found[0], staged / file.path)


def _unpack(archive: Path, folder: Path) -> Path:
    try:
        if zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        else:
            with tarfile.open(archive) as opened:
                _copy_out(opened, folder)
    except (tarfile.TarError, KeyError, RecursionError, zipfile.BadZipFile, EOFError, zlib.error) as error:
        reason = str(error).partition(":\n")[0]
        raise ProbekitError(f"{archive.name} is not a sound zip or tar archive: {reason}.") from None
    return folder


def _copy_out(archive: tarfile.TarFile, folder: Path) -> None:
    """Only the files' bytes, so that no link, mode or path can act. `filter=` needs Python 3.11.4."""
    folder.mkdir(parents=True, exist_ok=True)
    for member in archive:
        target = (folder / member.name.lstrip("/")).resolve()
        if not target.is_relative_to(folder.resolve()):
            raise tarfile.TarError(f"{member.name!r} would lie outside it")
        if content := archive.extractfile(member):
            target.parent.mkdir(parents=True, exist_ok=True)
            with content, target.open("wb") as stream:
                shutil.copyfileobj(content, stream)


def _verify(path: Path, file: DataFile) -> None:
    if not file.checksum:
        return
    method, _, expected = file.checksum.partition(":")
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if method == "git" else hashlib.new(method)
    with path.open("rb") as stream:
        actual = hashlib.file_digest(stream, lambda: start).hexdigest()
    if actual != expected:
        raise ProbekitError(
            f"{path.name} has the wrong checksum ({method} {actual}, expected {expected}). "
            "It is damaged or another version, so nothing was installed."
        )


def _install(dataset: Dataset, staged: Path) -> None:
    new_folders = [folder for folder in dataset.root.parents if not folder.exists()]
    dataset.root.parent.mkdir(parents=True, exist_ok=True)
    # NLTK refuses data that the group can write to, which is many systems' default.
    for path in (*new_folders, staged, *staged.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o022)
    if not dataset.root.exists():
        staged.rename(dataset.root)
        return
    for path in [path for path in staged.rglob("*") if path.is_file()]:
        target = dataset.root / path.relative_to(staged)
        target.parent.mkdir(0o755, parents=True, exist_ok=True)
        path.replace(target)
