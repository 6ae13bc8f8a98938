"""Finding NLTK's corpora, under `PROBEKIT_DATA` first and then on NLTK's own path."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from probekit.errors import ProbekitError, Unavailable
from probekit.system.folders import data_folder


@contextmanager
def nltk_corpus(name: str) -> Iterator[Any]:
    """Yield NLTK's pointer to a corpus folder, zipped or not. NLTK reads it only inside the block."""
    import nltk

    ours = str(data_folder() / "nltk_data")
    nltk.data.path.insert(0, ours)
    try:
        yield _find(nltk, name)
    except PermissionError as error:
        raise Unavailable(f"NLTK refuses to read {name}: {error}") from None
    finally:
        nltk.data.path.remove(ours)


def _find(nltk: Any, name: str) -> Any:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for resource in (f"corpora/{name}/", f"corpora/{name}.zip/{name}/"):
            try:
                return nltk.data.find(resource)
            except LookupError:
                continue
            except BadZipFile as error:
                raise ProbekitError(f"NLTK's {name}.zip is damaged ({error}). Get it again.") from None
    # NLTK gives its reason for refusing a folder as a warning, and then says "not found".
    reasons = " ".join(dict.fromkeys(str(warning.message) for warning in caught))
    if reasons:
        raise Unavailable(f"NLTK cannot give {name}. {reasons}")
    raise Unavailable(
        f"{name} is neither in {data_folder() / 'nltk_data'} nor on NLTK's path. "
        f"Get it with `probekit data get {name}`."
    )


def files_of(pointer: Any) -> list[Path]:
    """The archive or files behind a pointer."""
    if hasattr(pointer, "zipfile"):
        return [Path(pointer.zipfile.filename)]
    root = Path(pointer.path)
    return sorted(path for path in (root, *root.rglob("*")) if path.is_file())


def is_installed(name: str) -> bool:
    try:
        with nltk_corpus(name):
            return True
    except ProbekitError:
        return False
