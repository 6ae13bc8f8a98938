"""Tuning that resumes: each trial is noted in the cache, where a later run finds it."""

import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from probekit.analysis.tuning import Objective, Search, Trial, attempt, best, maximise
from probekit.components import Named
from probekit.protocols import Clusterer
from probekit.system.files import digest, file_digest
from probekit.system.folders import cache_folder
from probekit.traits import Range, SearchSpace

__all__ = ["Range", "Search", "SearchSpace", "Trial", "best", "tune"]
_LIBRARIES = ("probekit-core", "scikit-learn", "hdbscan", "numpy")


def tune(
    clusterer: Named[Clusterer], objective: Objective, trials: int, search: Search, seed: int, data_key: str
) -> list[Trial]:
    """Maximise `objective`, whose inputs `data_key` names."""
    journal = _Journal(clusterer, data_key)

    def trial_of(options: Mapping[str, Any]) -> Trial:
        return journal.find(options) or journal.add(attempt(clusterer, options, objective))

    return maximise(clusterer.traits.search_space(), trial_of, trials, search, seed)


class _Journal:
    """Outcomes by options, one checked line each. A clusterer whose code cannot be hashed gets no file."""

    def __init__(self, clusterer: Named[Clusterer], data_key: str) -> None:
        self._trials: dict[str, Trial] = {}
        self._path: Path | None = None
        with suppress(TypeError, OSError):
            if clusterer.factory:
                code = file_digest(Path(inspect.getfile(type(clusterer.component))))
                name = digest(data_key, clusterer.spec(), code, list(map(version, _LIBRARIES)))
                self._path = cache_folder() / "trials-1" / f"{name[:32]}.jsonl"
                for line in self._path.read_bytes().splitlines():
                    with suppress(ValueError, TypeError):
                        check, *fields = json.loads(line)
                        if check == digest(*fields):
                            self._trials[digest(fields[0])] = Trial(*fields)

    def find(self, options: Mapping[str, Any]) -> Trial | None:
        return self._trials.get(digest(options))

    def add(self, trial: Trial) -> Trial:
        self._trials[digest(trial.options)] = trial
        fields = (trial.options, trial.score, trial.failure)
        # A full disk costs only the ability to resume.
        with suppress(OSError):
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a", encoding="utf-8") as stream:
                    stream.write("\n" + json.dumps([digest(*fields), *fields]))
        return trial
