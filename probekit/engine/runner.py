"""A run's second phase: encode what is missing, and hand the experiment its vectors."""

import time
from typing import Any

from probekit.engine.encoding.session import Session
from probekit.engine.record import run_record
from probekit.engine.schedule import Job, Schedule
from probekit.errors import Unavailable
from probekit.notes import Notes
from probekit.results import Result
from probekit.study import Study, Vectors


def execute(schedule: Schedule, session: Session) -> tuple[Result, dict[str, Any]]:
    started, recipe = time.time(), schedule.recipe
    schedule.download()
    schedule.check_fit()
    with Notes().collecting() as notes:
        vectors = {job.corpus: _vectors_of(job, schedule, session) for job in schedule.jobs}
        schedule.drop_idle_jobs()
        studies = [
            Study(job.corpus, job.plan.details, recipe.seed, vectors[job.corpus], session.machines)
            for job in schedule.jobs
        ]
        result = recipe.experiment.component.run(studies)
    return result, run_record(schedule, session, notes, started)


def _vectors_of(job: Job, schedule: Schedule, session: Session) -> list[Vectors]:
    plan, found = job.plan, []
    subject = plan.subject or job.corpus.label
    for encoder in list(job.encoders):
        positions = schedule.layers(job, encoder)
        vectors, tally = session.vectors(
            encoder.named, positions, plan.usages, subject, job.background, plan.caches_only_its_layers
        )
        if tally.usages and tally.dropped.total() == tally.usages:
            reason = f"It declined every usage of {subject}: {tally.dropped.most_common(1)[0][0]}."
            schedule.skip("encoder", encoder, Unavailable(reason))
            job.encoders.remove(encoder)
        else:
            found.append(vectors.through(schedule.recipe.transforms))
    return found
