"""A run's second phase: encode what is missing, and hand the experiment its vectors."""

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from probekit.engine import methods
from probekit.engine.controls import Controls, controls_of, run_controls
from probekit.engine.encoding import needs
from probekit.engine.encoding.cached import CachedEncoder
from probekit.engine.encoding.session import Session
from probekit.engine.recipe.loading import Listed
from probekit.engine.record import run_record
from probekit.engine.schedule import Job, Schedule
from probekit.engine.sweeps import Sweep
from probekit.errors import Unavailable
from probekit.notes import Notes
from probekit.present.controls import with_controls
from probekit.protocols import Encoder
from probekit.results import Result
from probekit.study import Study, Vectors

#: By the labels of the corpus and the encoder.
Caches = dict[tuple[str, str], CachedEncoder]


class _AllDeclined(Unavailable):
    pass


def execute(schedule: Schedule, session: Session) -> tuple[Result, dict[str, Any]]:
    started, recipe = time.time(), schedule.recipe
    schedule.prepare_encoders()
    sweep = Sweep.of(schedule)
    with Notes().collecting() as notes:
        studies = sweep.on_equal_terms(studies_of(schedule, session))
        methods.note_faulty_citations(recipe)
        result, controls = recipe.experiment.component.run(studies), Controls()
        if recipe.controls:
            caches = _open_caches(schedule, session, _controls(schedule))
            controls = run_controls(schedule, studies, result, partial(_encode, schedule, session, caches))
            result = recipe.experiment.traits.draw_controls(result, controls.results)
            result = with_controls(result, controls.results, controls.without_lens, recipe.seed)
    result = sweep.added_to(result)
    if recipe.full_study and all(study.corpus.traits.is_sample for study in studies):
        finding = f"This is a small sample, to show the method. For the full study, run `{recipe.full_study}`"
        result = replace(result, findings=[*result.findings, finding])
    record = run_record(schedule, session, notes, started) | sweep.record(studies, result)
    record |= {"controls": list(controls.results)} if recipe.controls else {}
    return result, record | methods.described(schedule, studies, controls.encoders, record)


def studies_of(schedule: Schedule, session: Session) -> list[Study[Any]]:
    """Encodes what the cache lacks. An optional encoder that declines a whole corpus is skipped."""
    studies, recipe = [], schedule.recipe
    pairs = [(job, encoder) for job in schedule.jobs for encoder in job.encoders]
    session.choose_precision([encoder.named for _, encoder in pairs])
    session.needed_later |= {encoder.named for job, encoder in pairs if job.plan.later or job.plan.streamed}
    caches = _open_caches(schedule, session, pairs)
    _refuse_what_cannot_fit(schedule, session, caches)
    encoded = {}
    # An encoder does every corpus before the next loads.
    for encoder, job in product(recipe.encoders, schedule.jobs):
        try:
            if encoder in job.encoders:
                encoded[job.corpus, encoder] = _encode(schedule, session, caches, job, encoder)
        except _AllDeclined as error:
            schedule.skip("encoder", encoder, error)
            job.encoders.remove(encoder)
    for job in schedule.jobs:
        vectors = [encoded[job.corpus, encoder] for encoder in job.encoders]
        if vectors or not recipe.experiment.traits.uses_encoders:
            studies.append(Study(job.corpus, job.plan.details, recipe.seed, vectors, session.machines))
    schedule.drop_idle_jobs()
    return studies


def _controls(schedule: Schedule) -> list[tuple[Job, Listed[Encoder]]]:
    """Those that may share a pass. What keeps one from running is noted later, when it is its turn."""
    pairs = [(job, one) for job in schedule.jobs for one in job.encoders if one.named.traits.encode_reads]
    with Notes().collecting():
        return [(job, control) for job, one in pairs for _, control in controls_of(one, schedule.recipe.seed)]


def _open_caches(
    schedule: Schedule, session: Session, pairs: Iterable[tuple[Job, Listed[Encoder]]]
) -> Caches:
    caches = {
        (job.corpus.label, encoder.named.label): session.cached(
            encoder.named, schedule.layers(job, encoder), job.usages, job.plan.caches_only_its_layers
        )
        for job, encoder in pairs
    }
    CachedEncoder.share_passes(caches.values())
    return caches


def _refuse_what_cannot_fit(schedule: Schedule, session: Session, caches: Caches) -> None:
    """Before anything is encoded. An optional encoder that is too large is skipped."""
    unwritten: needs.Unwritten = {}
    for job in schedule.jobs:
        for encoder in job.encoders:
            cached = caches[job.corpus.label, encoder.named.label]
            try:
                if cached.missing():
                    needs.check_memory(cached.order, session.machines)
                    unwritten |= cached.unwritten()
            except Unavailable as error:
                schedule.drop_encoder(encoder, error)
    needs.check_disk(unwritten)


def _encode(
    schedule: Schedule, session: Session, caches: Caches, job: Job, encoder: Listed[Encoder]
) -> Vectors:
    plan, positions = job.plan, schedule.layers(job, encoder)
    subject = plan.subject or job.corpus.label
    cached = caches.get((job.corpus.label, encoder.named.label))
    vectors, tally = session.vectors(
        encoder.named, positions, plan.usages, subject, job.background, plan.caches_only_its_layers, cached
    )
    if tally.usages and tally.dropped.total() == tally.usages:
        raise _AllDeclined(f"It declined every usage of {subject}: {tally.dropped.most_common(1)[0][0]}.")
    return vectors.through(schedule.recipe.transforms)
