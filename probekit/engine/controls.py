"""An experiment run again without training, context or labels, to show how much of a result needs them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from probekit import defaults
from probekit.analysis.standings import ITEM_SCORES, has_item_scores
from probekit.components import Named
from probekit.engine.recipe.builder import Builder
from probekit.engine.recipe.loading import Listed
from probekit.engine.registry import Registry
from probekit.engine.schedule import Job, Schedule
from probekit.errors import NotDownloaded, ProbekitError
from probekit.notes import Notes, note
from probekit.present.controls import NO_LENS, SHUFFLED
from probekit.protocols import Encoder
from probekit.results import Result
from probekit.study import Experiment, Study, Vectors

#: Encodes what a job needs.
Encode = Callable[[Job, Listed[Encoder]], Vectors]


@dataclass
class Controls:
    #: By the kind of control, and then by the label of the encoder that it stands in for.
    results: dict[str, dict[str, Result]] = field(default_factory=dict)
    #: The encoders that stood in.
    encoders: list[Named[Encoder]] = field(default_factory=list)

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in self.results if kind != NO_LENS]


def stand_ins(encoder: Listed[Encoder], seed: int) -> Iterator[tuple[str, Listed[Encoder]]]:
    """Each kind of control that is an encoder. One that cannot run is noted and left out."""
    builder = Builder(Registry())
    for kind, spec in defaults.control_encoders(encoder.named, seed).items():
        named = builder.build("encoder", spec)
        try:
            with suppress(NotDownloaded):
                named.traits.prepare(False)
        except ProbekitError as error:
            note(f"{encoder.named.label} has no control with {kind}. {error}")
        else:
            yield kind, replace(encoder, named=named)


def run_controls(
    schedule: Schedule, studies: Sequence[Study[Any]], result: Result, encode: Encode
) -> Controls:
    controls, experiment = Controls(), schedule.recipe.experiment
    listed = {encoder.named.label: encoder for job in schedule.jobs for encoder in job.encoders}
    items = result.tables[ITEM_SCORES] if has_item_scores(result.tables) else None

    def attempt(kind: str, label: str, run: Callable[[], Result]) -> bool:
        try:
            # What the experiment notes has been said of the real run.
            with Notes().collecting():
                found = run()
        except ProbekitError as error:
            note(f"{label} has no control with {kind}. {error}")
            return False
        controls.results.setdefault(kind, {})[label] = found
        return True

    for label, encoder in listed.items():
        jobs = {job.corpus: job for job in schedule.jobs if encoder in job.encoders}
        met = [study for study in studies if study.corpus in jobs]
        for kind, stand_in in stand_ins(encoder, schedule.recipe.seed):
            if attempt(kind, label, partial(_with_stand_in, experiment, met, stand_in, jobs, encode)):
                controls.encoders.append(stand_in.named)
        if items is not None and experiment.traits.uses_lenses and list(encoder.named.traits.lenses()):
            attempt(NO_LENS, label, partial(_without_its_lens, experiment, met, label))
        if items is not None and items.fitted[items.encoder == label].any():
            attempt(SHUFFLED, label, partial(_with_shuffled_labels, experiment, met, label))
    if not listed:
        note("This experiment uses no encoder, so it has no controls.")
    return controls


def _with_stand_in(
    experiment: Named[Experiment],
    studies: Sequence[Study[Any]],
    stand_in: Listed[Encoder],
    jobs: Mapping[Any, Job],
    encode: Encode,
) -> Result:
    stand_in.named.traits.prepare(True)
    return experiment.component.run(
        [replace(s, encoders=[encode(jobs[s.corpus], stand_in)]) for s in studies]
    )


@dataclass(frozen=True)
class _WithoutLenses:
    """An encoder that is the same in all else."""

    encoder: Encoder

    def lenses(self) -> tuple[()]:
        return ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "encoder":
            raise AttributeError(name)
        return getattr(self.encoder, name)


def _without_its_lens(experiment: Named[Experiment], studies: Sequence[Study[Any]], label: str) -> Result:
    """A lens is fitted on labels, so a margin that included it would not be the encoder's."""

    def bare(vectors: Vectors) -> Vectors:
        component: Any = _WithoutLenses(vectors.encoder.component)
        return replace(vectors, encoder=replace(vectors.encoder, component=component, factory=None))

    return experiment.component.run(
        [
            replace(s, encoders=[bare(vectors) for vectors in s.encoders if vectors.label == label])
            for s in studies
        ]
    )


def _with_shuffled_labels(experiment: Named[Experiment], studies: Sequence[Study[Any]], label: str) -> Result:
    """Each item has its mean over the shuffles."""
    alone = [
        replace(s, encoders=[vectors for vectors in s.encoders if vectors.label == label]) for s in studies
    ]
    results = [
        experiment.component.run([replace(study, shuffle=shuffle) for study in alone])
        for shuffle in range(1, experiment.traits.control_shuffles + 1)
    ]
    items = pd.concat(result.tables[ITEM_SCORES] for result in results)
    by_item = items.groupby(["corpus", "measure", "item"], sort=False, as_index=False)
    means = by_item.first().assign(value=by_item.value.mean().value)
    return replace(results[0], tables={ITEM_SCORES: means})
