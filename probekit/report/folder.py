"""A run's folder. Everything is written aside first, so a failure never harms an earlier result."""

import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from probekit.errors import ProbekitError
from probekit.results import Result
from probekit.system import progress
from probekit.system.files import UNFINISHED_SAVE, file_digest, replacing

_RECORD = "run.json"
_SCRATCH = ".writing-"
_PLAIN_NAME = re.compile(r"((tables|figures)/)?\w[\w.-]*")
#: For each file that probekit wrote, the hashes that it may have.
Ours = Mapping[str, Collection[str]]


def check_folder(folder: Path, inputs: Collection[Path] = (), recipe: str | None = None) -> None:
    """Refuse, before any work is done, a folder that results could not go to."""
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ProbekitError(f"{existing} is a file, so results cannot go to {folder}. Choose another --out.")
    if not os.access(existing, os.W_OK):
        raise ProbekitError(f"{existing} cannot be written to. Choose another --out.")
    # Another recipe may well write other files, and leave an input alone.
    is_a_rerun = recipe and _earlier_record(folder).get("name") == recipe
    names = [name for name in _ours(folder) if is_a_rerun or (folder / name).resolve() not in inputs]
    _refuse_to_overwrite(folder, [_RECORD, "report.html", *names], inputs)


def write_folder(
    folder: Path, result: Result, record: Mapping[str, Any], inputs: Collection[Path] = ()
) -> Path:
    """An earlier run's files are replaced. `inputs`, which are resolved paths, and all others are left."""
    inputs = {*inputs, *(Path(path) for about in record["corpora"].values() for path in about["sha256"])}
    check_folder(folder, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for abandoned in folder.glob(f"{_SCRATCH}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as name:
            scratch = Path(name)
            hashes = {own: _write(scratch, own, parts) for own, parts in _contents(result, record)}
            listed = {**record, "findings": list(result.findings), "files": hashes}
            text = json.dumps(listed, indent=2, ensure_ascii=False, default=repr)
            (scratch / _RECORD).write_text(text + "\n", encoding="utf-8", errors="backslashreplace")
            _refuse_to_overwrite(folder, hashes, inputs)
            _move_in(scratch, folder, {**hashes, _RECORD: file_digest(scratch / _RECORD)}, inputs)
    except OSError as error:
        raise ProbekitError(
            f"Results cannot be written to {folder}: {error.strerror}. The vectors are cached, "
            "so running again is quick."
        ) from None
    return (folder / "report.html").absolute()


def _write(folder: Path, name: str, parts: Iterable[str | bytes]) -> str:
    if not _PLAIN_NAME.fullmatch(name):
        raise ProbekitError(f"The experiment's file name {name!r} is not a plain one.")
    (folder / name).parent.mkdir(exist_ok=True)
    with (folder / name).open("wb") as stream:
        stream.writelines(
            own.encode(errors="backslashreplace") if isinstance(own, str) else own for own in parts
        )
    return file_digest(folder / name)


def _move_in(scratch: Path, folder: Path, hashes: Mapping[str, str], inputs: Collection[Path]) -> None:
    """Wherever this stops, the next run knows each file for its own, and no record is of other files."""
    earlier = _ours(folder)
    either = {name: [*earlier.get(name, ()), hashes.get(name)] for name in {**earlier, **hashes}}
    with replacing(folder / UNFINISHED_SAVE) as marker:
        marker.write_text(json.dumps(either), encoding="utf-8")
    for name in (_RECORD, *(earlier.keys() - hashes.keys())):
        if (folder / name).resolve() not in inputs:
            (folder / name).unlink(missing_ok=True)
    for name in hashes:
        (folder / name).parent.mkdir(exist_ok=True)
        (scratch / name).replace(folder / name)
    (folder / UNFINISHED_SAVE).unlink()


def _contents(result: Result, record: Mapping[str, Any]) -> Iterator[tuple[str, Iterable[str | bytes]]]:
    from probekit.report import figures, page, tables

    for name, frame in result.tables.items():
        yield f"tables/{name}.csv", tables.csv_parts(frame)
        yield f"tables/{name}.tex", tables.latex_lines(frame)
    wanted, drawings = page.figures_of(result), {}
    drawn = progress.track(figures.draw_all(wanted), "Drawing figures", len(wanted))
    for figure, files in zip(wanted, drawn, strict=True):
        drawings[figure.name] = files
        yield from ((f"figures/{figure.name}.{kind}", [files[kind]]) for kind in ("svg", "pdf"))
    yield from ((name, [content]) for name, content in result.files.items())
    yield "report.html", [page.render(result, record, drawings)]


def _earlier_record(folder: Path) -> Mapping[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / _RECORD).read_bytes())
        if "probekit-core" in record["versions"] and isinstance(record["files"], dict):
            return dict(record)
    return {}


def _ours(folder: Path) -> Ours:
    """What the last run wrote here, and what an interrupted one may have."""
    hashes: dict[str, list[str]] = defaultdict(list)
    with suppress(OSError, ValueError, TypeError):
        hashes.update(json.loads((folder / UNFINISHED_SAVE).read_bytes()))
    if record := _earlier_record(folder):
        for name, sha in {**record["files"], _RECORD: file_digest(folder / _RECORD)}.items():
            hashes[name].append(sha)
    return {name: own for name, own in hashes.items() if _PLAIN_NAME.fullmatch(name)}


def _refuse_to_overwrite(folder: Path, names: Iterable[str], inputs: Collection[Path]) -> None:
    ours = _ours(folder)
    for name in names:
        if not (path := folder / name).exists():
            continue
        if path.resolve() in inputs:
            raise ProbekitError(f"{path} is an input, which the results would replace. Choose another --out.")
        if name not in ours or file_digest(path) not in ours[name]:
            fault = (
                "has been changed since probekit wrote it" if name in ours else "is not from a probekit run"
            )
            raise ProbekitError(f"{path} {fault}. Move it, or choose another --out.")
