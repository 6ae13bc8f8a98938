"""Running a recipe in the terminal, or showing what it would do."""

from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from probekit.cli import terminal
from probekit.engine.recipe import Recipe, load_recipe, parse_setting
from probekit.engine.runner import cached_encoder, check_precision, execute, open_machines
from probekit.engine.schedule import Schedule, Skipped, make_schedule
from probekit.engine.this_machine import ThisMachine
from probekit.protocols import Precision
from probekit.report.caveats import by_reason, caveats
from probekit.report.folder import check_folder, write_folder


def load(source: Any, settings: list[str] | None, encoding: str, **lists: list[str] | None) -> Recipe:
    parsed = dict(map(parse_setting, settings or ()))
    given = {key: names or None for key, names in lists.items()}
    return load_recipe(source, terminal.registry(), settings=parsed, encoding=encoding, **given)


def launch(
    recipe: Recipe,
    out: Path | None,
    dry_run: bool,
    strict: bool,
    device: str | None,
    precision: str,
    scheduler: str | None,
) -> None:
    checked = check_precision(precision)
    if dry_run:
        ThisMachine(None if scheduler else device)
        _show_dry_run(_scheduled(recipe, strict), checked)
        return
    check_folder(out or _new_folder(recipe.name), recipe.files, recipe.name)
    with closing(open_machines(device, scheduler)) as machines:
        schedule = _scheduled(recipe, strict)
        shown = len(schedule.skipped)
        result, record = execute(schedule, machines, checked)
    _show_skipped(schedule.skipped[shown:])
    report = write_folder(out or _new_folder(recipe.name), result, record, schedule.inputs())
    schedule.drop_journals()
    terminal.say(f"\n{result.title}\n", "bold")
    if result.summary is not None and not result.summary.empty:
        terminal.frame(result.summary)
        terminal.say()
    for finding in result.findings:
        terminal.say(f"• {finding}")
    for caveat in caveats(record):
        terminal.say(f"Note: {caveat}", "dim")
    terminal.say(f"\nReport: {report}", "bold")


def _scheduled(recipe: Recipe, strict: bool) -> Schedule:
    schedule = make_schedule(recipe, strict)
    _show_skipped(schedule.skipped)
    for job in schedule.jobs:
        for preview in job.plan.previews:
            terminal.say(preview.caption, "bold")
            if not preview.frame.empty:
                terminal.frame(preview.frame)
            terminal.say()
        # Said before any model loads, while it costs nothing to stop and mend the request.
        for note in (*job.corpus.traits.provenance().notes, *job.plan.notes) if job.plan.previews else ():
            terminal.say(f"Note: {note}")
    return schedule


def _show_skipped(skipped: list[Skipped]) -> None:
    for what, reason in by_reason(map(vars, skipped)):
        terminal.warn(reason, what)


def _show_dry_run(schedule: Schedule, precision: Precision) -> None:
    rows = []
    for job in schedule.jobs:
        usages = set(job.usages)
        texts = {usage.text for usage in usages}
        sizes = (len({usage.key for usage in job.plan.usages}), len(usages), len(texts), sum(map(len, texts)))
        amounts = [f"{size:,}" for size in sizes]
        if not job.encoders:
            rows.append([job.corpus.label, "none needed", *amounts, ""])
        for encoder in job.encoders:
            if encoder in schedule.downloads:
                state = "all, after downloading the model"
            else:
                missing = sum(map(len, cached_encoder(schedule, job, encoder, precision).missing()))
                state = f"{missing:,} usages" if missing else "nothing: all cached"
            rows.append([job.plan.subject or job.corpus.label, encoder.named.label, *amounts, state])
    terminal.say(f"{schedule.recipe.name} would run the experiment {schedule.recipe.experiment.name} on:")
    terminal.table(["corpus", "encoder", "words", "usages", "texts", "characters", "to encode"], rows)


def _new_folder(name: str) -> Path:
    stem = f"probekit-results/{name}-{datetime.now():%Y%m%d-%H%M%S}"
    candidates = (Path(stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(path for path in candidates if not path.exists())
