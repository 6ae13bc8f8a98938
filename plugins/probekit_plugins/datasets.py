"""The data sets that `probekit data get` can fetch, from `datasets.toml`."""

import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from probekit.datasets import DataFile, Dataset
from probekit.readers import is_installed
from probekit.system import is_archive

_FOUND_ELSEWHERE: dict[str, Callable[[], bool]] = {
    **{name: partial(is_installed, name) for name in ("semcor", "wordnet", "omw-1.4")},
    "noad": lambda: any(map(is_archive, DATASETS["noad"].root.glob("*"))),
}


def _dataset(name: str, table: Mapping[str, Any]) -> Dataset:
    return Dataset(
        name,
        table["summary"],
        table["licence"],
        table["folder"],
        files=[DataFile(**file) for file in table["files"]],
        archive=DataFile(**table["archive"]) if "archive" in table else None,
        page=table.get("page", ""),
        found_elsewhere=_FOUND_ELSEWHERE.get(name),
        parts=[DataFile(**file) for file in table.get("parts", ())],
    )


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DATASETS: dict[str, Dataset] = {name: _dataset(name, table) for name, table in _TABLES.items()}
#: By size.
ELMO = {"5.5b": DATASETS["elmo"]} | {
    size: DATASETS[f"elmo-{size}"] for size in ("original", "medium", "small")
}
