"""Searching a clusterer's options with Optuna."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from probekit.components import Named
from probekit.errors import Undefined
from probekit.protocols import Clusterer
from probekit.traits import Range, SearchSpace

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


def maximise(
    space: SearchSpace, trial_of: Callable[[Mapping[str, Any]], Trial], trials: int, search: Search, seed: int
) -> list[Trial]:
    """The same seed and the same outcomes always lead to the same options."""
    import optuna

    samplers = {"bayesian": optuna.samplers.TPESampler, "random": optuna.samplers.RandomSampler}
    done = []
    with _quiet(optuna):
        study = optuna.create_study(direction="maximize", sampler=samplers[search](seed=seed))
        for _ in range(trials):
            asked = study.ask()
            trial = trial_of({name: _suggest(asked, name, values) for name, values in space.items()})
            # As pruned and not as failed, since the Bayesian search learns to avoid only the former.
            state = None if trial.failure is None else optuna.trial.TrialState.PRUNED
            study.tell(asked, trial.score, state=state)
            done.append(trial)
    return done


def attempt(clusterer: Named[Clusterer], options: Mapping[str, Any], objective: Objective) -> Trial:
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
