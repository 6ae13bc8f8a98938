"""Tuning a clusterer's options with Optuna: seeded, and resumable to the very same result."""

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
from probekit.files import digest, file_digest
from probekit.folders import cache_folder
from probekit.protocols import Clusterer

Search = Literal["bayesian", "random"]
_LIBRARIES = ("probekit-core", "scikit-learn", "hdbscan", "numpy")


@dataclass(frozen=True)
class Range:
    """Both ends are included. With two integers, only integers are tried."""

    low: float
    high: float
    log: bool = False


#: What a clusterer's `search_space()` returns: for each option, a range or a list of choices.
SearchSpace = Mapping[str, Range | Sequence[Any]]


@dataclass(frozen=True)
class Trial:
    """A trial that failed has a reason and no score."""

    options: Mapping[str, Any]
    score: float | None
    failure: str | None = None


def search_space(clusterer: Named[Clusterer]) -> SearchSpace:
    space: SearchSpace = getattr(clusterer.component, "search_space", dict)()
    return space


def best(trials: Sequence[Trial]) -> Trial | None:
    return max(
        (trial for trial in trials if trial.score is not None), key=lambda t: t.score or 0, default=None
    )


def tune(
    clusterer: Named[Clusterer],
    objective: Callable[[Named[Clusterer]], float],
    trials: int,
    search: Search,
    seed: int,
    data_key: str,
) -> list[Trial]:
    """Maximise `objective`, which raises `Undefined` to fail a trial. `data_key` names its inputs.

    Each outcome is noted in the cache. A later run asks the same questions, and finds those answers there.
    """
    import optuna

    journal = _Journal(clusterer, data_key)
    samplers = {"bayesian": optuna.samplers.TPESampler, "random": optuna.samplers.RandomSampler}
    done = []
    with _quiet(optuna):
        study = optuna.create_study(direction="maximize", sampler=samplers[search](seed=seed))
        for _ in range(trials):
            asked = study.ask()
            options = {
                name: _suggest(asked, name, values) for name, values in search_space(clusterer).items()
            }
            trial = journal.find(options) or journal.add(_attempt(clusterer, options, objective))
            # As pruned and not as failed, since the Bayesian search learns to avoid only the former.
            study.tell(
                asked, trial.score, state=None if trial.failure is None else optuna.trial.TrialState.PRUNED
            )
            done.append(trial)
    return done


def _attempt(
    clusterer: Named[Clusterer], options: Mapping[str, Any], objective: Callable[[Named[Clusterer]], float]
) -> Trial:
    try:
        score = float(objective(clusterer.but(**options)))
    except Undefined as reason:
        return Trial(options, None, str(reason))
    except (ArithmeticError, ValueError) as error:
        return Trial(options, None, f"{type(error).__name__}: {error}")
    return (
        Trial(options, score) if math.isfinite(score) else Trial(options, None, "the score is not a number")
    )


def _suggest(trial: Any, name: str, values: Range | Sequence[Any]) -> Any:
    if not isinstance(values, Range):
        return trial.suggest_categorical(name, list(values))
    whole = isinstance(values.low, int) and isinstance(values.high, int)
    return (trial.suggest_int if whole else trial.suggest_float)(
        name, values.low, values.high, log=values.log
    )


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


@contextmanager
def _quiet(optuna: Any) -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
