"""A run's second phase: encode what is missing, and hand the experiment its vectors."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from probekit.components import Named
from probekit.engine import cache
from probekit.engine.cache_keys import identity
from probekit.engine.dask_cluster import DaskCluster
from probekit.engine.derived import SomeLayers
from probekit.engine.encoding import CachedEncoder
from probekit.engine.later import Later
from probekit.engine.machines import Machines, Order
from probekit.engine.recipe import Listed
from probekit.engine.record import encoding_record, run_record
from probekit.engine.schedule import Job, Schedule
from probekit.engine.streaming import Streamer
from probekit.engine.tally import Tally
from probekit.engine.this_machine import ThisMachine
from probekit.errors import ProbekitError, Unavailable, suggest
from probekit.protocols import Encoder, Precision
from probekit.results import Result
from probekit.study import Study, Vectors


def check_precision(precision: str) -> Precision:
    for known in get_args(Precision):
        if precision == known:
            return known
    raise ProbekitError(f"'{precision}' is no precision. {suggest(precision, get_args(Precision))}")


def open_machines(device: str | None, scheduler: str | None) -> Machines:
    return ThisMachine(device) if scheduler is None else DaskCluster(scheduler, device)


def cached_encoder(
    schedule: Schedule, job: Job, encoder: Listed[Encoder], precision: Precision
) -> CachedEncoder:
    positions = schedule.layers(job, encoder)
    if job.plan.caches_only_its_layers:
        narrowed = SomeLayers(encoder.named, positions).named("some layers")
        return CachedEncoder(narrowed, job.usages, len(positions), precision)
    return CachedEncoder(encoder.named, job.usages, max(positions) + 1, precision)


def _record(
    encodings: list[dict[str, Any]], encoder: Named[Encoder], layers: Sequence[int], corpus: str, tally: Tally
) -> None:
    encodings.append(encoding_record(corpus, encoder, layers, tally))


def studies_of(
    schedule: Schedule, machines: Machines, precision: Precision, encodings: list[dict[str, Any]]
) -> list[Study[Any]]:
    """`encodings` gets the record of all that is encoded, now or when the experiment asks."""
    recipe = schedule.recipe
    schedule.download()
    schedule.check_fit()
    views: dict[int, list[Vectors]] = {id(job): [] for job in schedule.jobs}
    for job in schedule.jobs:
        for encoder in list(job.encoders):
            named, what = encoder.named, job.plan.subject or job.corpus.label
            cached = cached_encoder(schedule, job, encoder, precision)
            tally = cached.fill(machines, f"Encoding {what} with {named.label}")
            if tally.usages and tally.dropped.total() == tally.usages:
                reason = f"It declined every usage of {what}: {tally.dropped.most_common(1)[0][0]}."
                schedule.skip("encoder", encoder, Unavailable(reason))
                job.encoders.remove(encoder)
                continue
            positions = schedule.layers(job, encoder)
            labels = [named.component.layers()[position] for position in positions]
            stored = range(len(positions)) if job.plan.caches_only_its_layers else positions
            read = partial(cached.read, layers=stored, machines=machines)
            view = Vectors(named, labels, read, machines, job.background, labels)
            record = partial(_record, encodings, named, labels)
            order = Order(named, identity(named), precision, max(positions) + 1)
            later = Later(Streamer(order, positions, machines, schedule.journals), record)
            view = replace(view, encoded=tally.encoded, seconds=tally.seconds, _on_demand=later)
            views[id(job)].append(view.through(recipe.transforms))
            record(what, tally)
    schedule.drop_idle_jobs()
    return [Study(j.corpus, j.plan.details, recipe.seed, views[id(j)], machines) for j in schedule.jobs]


def execute(schedule: Schedule, machines: Machines, precision: Precision) -> tuple[Result, dict[str, Any]]:
    started, limit = time.time(), cache.configured_limit()
    encodings: list[dict[str, Any]] = []
    result = schedule.recipe.experiment.component.run(studies_of(schedule, machines, precision, encodings))
    if limit is not None:
        cache.prune(limit)
    device = ",".join(machines.devices) if encodings else "cpu"
    return result, run_record(schedule, encodings, device, precision, started)
