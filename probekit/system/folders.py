"""Where data and the cache live."""

import os
from pathlib import Path

import platformdirs

DATA_VARIABLE = "PROBEKIT_DATA"


def data_folder() -> Path:
    return _folder(DATA_VARIABLE, platformdirs.user_data_dir("probekit"))


def cache_folder() -> Path:
    return _folder("PROBEKIT_CACHE", platformdirs.user_cache_dir("probekit"))


def digests_folder() -> Path:
    return cache_folder() / "digests"


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
