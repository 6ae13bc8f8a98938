"""A run's second phase: encode what is missing, and hand the experiment its vectors."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from probekit.engine import methods
from probekit.engine.controls import Controls, run_controls
from probekit.engine.encoding.session import Session
from probekit.engine.recipe.loading import Listed
from probekit.engine.record import run_record
from probekit.engine.schedule import Job, Schedule
from probekit.errors import Unavailable
from probekit.notes import Notes
from probekit.present.controls import with_controls
from probekit.protocols import Encoder
from probekit.results import Result
from probekit.study import Study, Vectors


class _AllDeclined(Unavailable):
    pass


def execute(schedule: Schedule, session: Session) -> tuple[Result, dict[str, Any]]:
    started, recipe = time.time(), schedule.recipe
    schedule.prepare_encoders()
    with Notes().collecting() as notes:
        studies = studies_of(schedule, session)
        methods.note_faulty_citations(recipe)
        result, controls = recipe.experiment.component.run(studies), Controls()
        if recipe.controls:
            controls = run_controls(schedule, studies, result, partial(_encode, schedule, session))
            result = with_controls(result, controls.results, controls.without_lens, recipe.seed)
    if recipe.full_study and all(study.corpus.traits.is_sample for study in studies):
        finding = f"This is a small sample, to show the method. For the full study, run `{recipe.full_study}`"
        result = replace(result, findings=[*result.findings, finding])
    record = run_record(schedule, session, notes, started)
    record |= {"controls": list(controls.results)} if recipe.controls else {}
    return result, record | methods.described(schedule, studies, controls.encoders, record)


def studies_of(schedule: Schedule, session: Session) -> list[Study[Any]]:
    """Encodes what the cache lacks. An optional encoder that declines a whole corpus is skipped."""
    studies, recipe = [], schedule.recipe
    for job in schedule.jobs:
        vectors = []
        for encoder in list(job.encoders):
            try:
                vectors.append(_encode(schedule, session, job, encoder))
            except _AllDeclined as error:
                schedule.skip("encoder", encoder, error)
                job.encoders.remove(encoder)
        if vectors or not recipe.experiment.traits.uses_encoders:
            studies.append(Study(job.corpus, job.plan.details, recipe.seed, vectors, session.machines))
    schedule.drop_idle_jobs()
    return studies


def _encode(schedule: Schedule, session: Session, job: Job, encoder: Listed[Encoder]) -> Vectors:
    plan, positions = job.plan, schedule.layers(job, encoder)
    subject = plan.subject or job.corpus.label
    vectors, tally = session.vectors(
        encoder.named, positions, plan.usages, subject, job.background, plan.caches_only_its_layers
    )
    if tally.usages and tally.dropped.total() == tally.usages:
        raise _AllDeclined(f"It declined every usage of {subject}: {tally.dropped.most_common(1)[0][0]}.")
    return vectors.through(schedule.recipe.transforms)
