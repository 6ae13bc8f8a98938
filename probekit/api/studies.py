"""A command's input, read and encoded, for a function that calls a method itself and needs no report."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from probekit.engine.encoding.session import Session
from probekit.engine.recipe.filling import command_named, filled_in
from probekit.engine.recipe.loading import load_recipe
from probekit.engine.recipe.sources import READING, Source
from probekit.engine.record import run_record
from probekit.engine.registry import Registry
from probekit.engine.runner import studies_of
from probekit.engine.schedule import make_schedule
from probekit.errors import ProbekitError
from probekit.notes import Notes, note
from probekit.report.caveats import caveats
from probekit.study import Study


@contextmanager
def study_of(
    command: str,
    inputs: Any,
    words: Any = None,
    *,
    language: str | None = None,
    encoder: Any = None,
    seed: int | None = None,
    encoding: str = "utf-8",
    set: Mapping[str, Any] | None = None,
    strict: bool = False,
    device: str | None = None,
    precision: str | None = None,
    scheduler: str | None = None,
    **flags: Any,
) -> Iterator[tuple[Any, Study[Any]]]:
    """Yields the command's experiment, and its study with one encoder. Notes are given at the end."""
    started, registry = time.time(), Registry()
    source = Source(inputs, words, language, encoding, {key: flags.pop(key, None) for key in READING})
    draft = filled_in(command_named(command, registry), source, encoder, seed, flags, registry)
    recipe = load_recipe(draft, registry, settings=set, encoding=encoding)
    if len(recipe.corpora) > 1 or len(recipe.encoders) > 1:
        raise ProbekitError(f"Give one input and one encoder. To compare several, use probekit.{command}.")
    schedule = make_schedule(recipe, strict)
    schedule.prepare_encoders()
    with closing(Session.open(device, precision or recipe.default_precision, scheduler)) as session:
        with Notes().collecting() as notes:
            (study,) = studies_of(schedule, session)
            yield recipe.experiment.component, study
        note(*caveats(run_record(schedule, session, notes, started)))
