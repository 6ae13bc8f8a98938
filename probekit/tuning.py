"""Searching a clusterer's options with Optuna. Each trial is saved in the cache, so a search can resume."""

import inspect
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from probekit.components import Named
from probekit.errors import Undefined
from probekit.protocols import Clusterer
from probekit.system.files import digest, file_digest
from probekit.system.folders import cache_folder
from probekit.traits import Range, SearchSpace

__all__ = ["Range", "Search", "SearchSpace", "Trial", "best", "tune"]
_LIBRARIES = ("probekit-core", "scikit-learn", "hdbscan", "numpy")
Search = Literal["bayesian", "random"]
#: Scores a clusterer, or raises `Undefined` to fail its trial.
Objective = Callable[[Named[Clusterer]], float]


@dataclass(frozen=True)
class Trial:
    """A trial that failed has a reason and no score."""

    options: Mapping[str, Any]
    score: float | None
    failure: str | None = None


def best(trials: Sequence[Trial]) -> Trial | None:
    scored = [trial for trial in trials if trial.score is not None]
    return max(scored, key=lambda trial: trial.score or 0, default=None)


def tune(
    clusterer: Named[Clusterer], objective: Objective, trials: int, search: Search, seed: int, data_key: str
) -> list[Trial]:
    """Maximise `objective`, whose inputs `data_key` names. One seed always leads to the same trials."""
    import optuna

    journal, space = _Journal(clusterer, data_key), clusterer.traits.search_space()
    samplers = {"bayesian": optuna.samplers.TPESampler, "random": optuna.samplers.RandomSampler}
    done = []
    with _quiet(optuna):
        study = optuna.create_study(direction="maximize", sampler=samplers[search](seed=seed))
        for _ in range(trials):
            asked = study.ask()
            options = {name: _suggest(asked, name, values) for name, values in space.items()}
            trial = journal.find(options) or journal.add(_attempt(clusterer, options, objective))
            # The Bayesian search learns to avoid pruned trials, but ignores failed ones.
            state = None if trial.failure is None else optuna.trial.TrialState.PRUNED
            study.tell(asked, trial.score, state=state)
            done.append(trial)
    return done


def _attempt(clusterer: Named[Clusterer], options: Mapping[str, Any], objective: Objective) -> Trial:
    try:
        score = float(objective(clusterer.but(**options)))
    except Undefined as reason:
        return Trial(options, None, str(reason))
    except (ArithmeticError, ValueError) as error:
        return Trial(options, None, f"{type(error).__name__}: {error}")
    return Trial(options, score) if math.isfinite(score) else Trial(options, None, "the score is no number")


def _suggest(trial: Any, name: str, values: Range | Sequence[Any]) -> Any:
    if not isinstance(values, Range):
        return trial.suggest_categorical(name, list(values))
    whole = isinstance(values.low, int) and isinstance(values.high, int)
    suggest = trial.suggest_int if whole else trial.suggest_float
    return suggest(name, values.low, values.high, log=values.log)


@contextmanager
def _quiet(optuna: Any) -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


class _Journal:
    """Past trials, a line with a checksum each. A clusterer whose code cannot be hashed gets no file."""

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
