"""A run's folder. Everything is written aside first, so a failure never harms an earlier result."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from probekit.errors import ProbekitError
from probekit.results import Figure, Result
from probekit.system import progress
from probekit.system.files import file_digest

_RECORD = "run.json"
_PLAIN_NAME = re.compile(r"((tables|figures)/)?\w[\w.-]*")


def check_folder(folder: Path) -> None:
    """Refuse, before any work is done, a folder that results could not go to."""
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ProbekitError(f"{existing} is a file, so results cannot go to {folder}. Choose another --out.")
    if not os.access(existing, os.W_OK):
        raise ProbekitError(f"{existing} cannot be written to. Choose another --out.")
    _refuse_to_overwrite(folder, [_RECORD, "report.html", *_earlier_files(folder)])


def write_folder(folder: Path, result: Result, record: Mapping[str, Any]) -> Path:
    """An earlier run's files are replaced, and any others are left alone."""
    check_folder(folder)
    inputs = {path for about in record["corpora"].values() for path in about["sha256"]}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as name:
            scratch, names = Path(name), []
            for relative, content in _contents(result, record):
                if not _PLAIN_NAME.fullmatch(relative):
                    raise ProbekitError(f"The experiment's file name {relative!r} is not a plain one.")
                (scratch / relative).parent.mkdir(exist_ok=True)
                data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
                (scratch / relative).write_bytes(data)
                names.append(relative)
            hashes = {name: file_digest(scratch / name) for name in names}
            listed = {**record, "findings": list(result.findings), "files": hashes}
            text = json.dumps(listed, indent=2, ensure_ascii=False, default=repr)
            (scratch / _RECORD).write_text(text + "\n", encoding="utf-8", errors="backslashreplace")
            _refuse_to_overwrite(folder, names)
            stale = _earlier_files(folder).keys() - {*names, _RECORD}
            # The record goes first, so that whatever an interruption leaves is known to be a run's.
            for relative in (_RECORD, *names):
                (folder / relative).parent.mkdir(exist_ok=True)
                (scratch / relative).replace(folder / relative)
            for relative in stale:
                if str((folder / relative).resolve()) not in inputs:
                    (folder / relative).unlink(missing_ok=True)
    except OSError as error:
        raise ProbekitError(
            f"Results cannot be written to {folder}: {error.strerror}. The vectors are cached, "
            "so running again is quick."
        ) from None
    return (folder / "report.html").absolute()


def _contents(result: Result, record: Mapping[str, Any]) -> Iterator[tuple[str, str | bytes]]:
    from probekit.report import figures, page, tables

    for name, frame in result.tables.items():
        yield f"tables/{name}.csv", tables.to_csv(frame)
        yield f"tables/{name}.tex", tables.to_latex(frame)
    wanted = [b for section in result.sections for b in section.blocks if isinstance(b, Figure) and b.panels]
    drawings = {}
    for figure in progress.track(wanted, "Drawing figures", len(wanted)):
        files = figures.draw(figure)
        drawings[figure.name] = files["svg"]
        yield from ((f"figures/{figure.name}.{kind}", content) for kind, content in files.items())
    yield from result.files.items()
    yield "report.html", page.render(result, record, drawings)


def _earlier_files(folder: Path) -> dict[str, str]:
    """What the last run wrote here, each with its hash."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads((folder / _RECORD).read_bytes())
        if "probekit-core" in record["versions"]:
            files = {name: sha for name, sha in record["files"].items() if _PLAIN_NAME.fullmatch(name)}
            return files | {_RECORD: file_digest(folder / _RECORD)}
    return {}


def _refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    earlier = _earlier_files(folder)
    for name in names:
        if (folder / name).exists() and (name not in earlier or earlier[name] != file_digest(folder / name)):
            changed = "has been changed since probekit wrote it"
            fault = changed if name in earlier else "is not from a probekit run"
            raise ProbekitError(f"{folder / name} {fault}. Move it, or choose another --out.")
