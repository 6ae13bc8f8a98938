"""Where data and the cache live."""

import os
from pathlib import Path

DATA_VARIABLE = "PROBEKIT_DATA"


def data_folder() -> Path:
    return _folder(DATA_VARIABLE, "user_data_dir")


def cache_folder() -> Path:
    return _folder("PROBEKIT_CACHE", "user_cache_dir")


def digests_folder() -> Path:
    return cache_folder() / "digests"


def _folder(variable: str, platform_folder: str) -> Path:
    if not (folder := os.environ.get(variable)):
        # Imported late, so that the GPU tests need nothing but PyTorch's own environment.
        import platformdirs

        folder = getattr(platformdirs, platform_folder)("probekit")
    return Path(folder).expanduser().resolve()
