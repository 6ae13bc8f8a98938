"""Running a recipe in the terminal, or showing what it would do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from probekit.api.running import Run, Where, run_loaded
from probekit.cli import terminal
from probekit.engine.controls import controls_of
from probekit.engine.encoding import needs
from probekit.engine.encoding.cached import CachedEncoder
from probekit.engine.encoding.session import Session
from probekit.engine.recipe.loading import Listed, Recipe, load_recipe, parse_setting
from probekit.engine.schedule import Job, Schedule, make_schedule
from probekit.errors import ProbekitError
from probekit.notes import Notes
from probekit.present.wording import listed
from probekit.protocols import Encoder
from probekit.report import figures
from probekit.report.caveats import by_reason, caveats
from probekit.report.summary import summary_of
from probekit.system.files import size_in_words

_WORDS_SHOWN = 40
#: With more, a dry run names them in one line.
_SKIPS_EXPLAINED = 3


def load(source: Any, settings: list[str] | None, encoding: str, **lists: Any) -> Recipe:
    parsed = dict(map(parse_setting, settings or ()))
    given = {key: names or None for key, names in lists.items()}
    return load_recipe(source, terminal.registry(), settings=parsed, encoding=encoding, **given)


def launch(
    recipe: Recipe, out: Path | None, dry_run: bool, strict: bool, where: Where, keep: Sequence[Path] = ()
) -> None:
    if dry_run:
        device, precision, scheduler = where
        precision = precision or recipe.default_precision
        precision = "float32" if scheduler and precision == "auto" else precision
        session = Session.open(None if scheduler else device, precision, None)
        _show_dry_run(make_schedule(recipe, strict), session, is_here=not scheduler)
        return
    shown_skips: list[dict[str, str]] = []
    shown_notes: list[str] = []

    def show_plan(schedule: Schedule) -> None:
        shown_skips.extend(map(vars, schedule.skipped))
        _show_skipped(shown_skips)
        shown_notes.extend(_show_previews(schedule))

    with figures.helper_waiting():
        run = run_loaded(recipe, out or new_folder(recipe.name), strict, where, show_plan, keep)
    _show_skipped(run.record["skipped"][len(shown_skips) :])
    show(run, shown_notes)


def show(run: Run, shown_notes: Sequence[str] = ()) -> None:
    terminal.say(f"\n{run.result.question or run.result.title}\n", "bold")
    for finding in run.findings:
        terminal.say(f"• {finding}")
    if summary := summary_of(run.result, run.record):
        terminal.say()
        terminal.frame(summary.frame)
        terminal.say(f"{summary.caption}\n".lstrip(), "dim")
    for caveat in caveats(run.record):
        if caveat not in shown_notes:
            terminal.say(f"Note: {caveat}", "dim")
    terminal.say(f"\nReport: {run.report}", "bold")


def _show_previews(schedule: Schedule) -> list[str]:
    """Before any model loads, while it costs nothing to stop. Returns the notes that it showed."""
    shown = []
    for job in (job for job in schedule.jobs if job.plan.previews):
        for preview in job.plan.previews:
            terminal.say(preview.caption, "bold")
            if not preview.frame.empty:
                terminal.frame(preview.frame)
            terminal.say()
        for text in (*job.corpus.traits.provenance().notes, *job.plan.notes):
            terminal.say(f"Note: {text}")
            shown.append(f"{job.corpus.label}: {text}")
    return shown


def _show_skipped(skipped: list[dict[str, str]]) -> None:
    for what, reason in by_reason(skipped):
        terminal.warn(reason, what)


def _show_dry_run(schedule: Schedule, session: Session, is_here: bool) -> None:
    _show_previews(schedule)
    encoders = (encoder for job in schedule.jobs for encoder in job.encoders)
    session.choose_precision([encoder.named for encoder in encoders if encoder not in schedule.downloads])
    terminal.say(f"{schedule.recipe.name} would run the experiment {schedule.recipe.experiment.name} on:")
    unfilled: list[CachedEncoder] = []
    rows = [row for job in schedule.jobs for row in _work(job, schedule, session, unfilled)]
    terminal.table(["corpus", "encoder", "words", "usages", "texts", "characters", "to encode"], rows)
    _show_needs(unfilled, session, is_here)
    if len(schedule.jobs) == 1:
        plan = schedule.jobs[0].plan
        counts = Counter(usage.key for usage in (*plan.usages, *plan.streamed))
        words = [word for word, _ in counts.most_common()]
        most = len(words) if plan.streamed else _WORDS_SHOWN
        terminal.say(f"Words: {listed(words, most)}" if words else "")
    skipped = list(map(vars, schedule.skipped))
    if len(by_reason(skipped)) <= _SKIPS_EXPLAINED:
        _show_skipped(skipped)
    else:
        names = listed((skip["name"] for skip in skipped), len(skipped))
        terminal.warn(
            f"{names}. `probekit data list` shows what can be fetched, and a run says why.", "Skipped"
        )


def _show_needs(unfilled: Sequence[CachedEncoder], session: Session, is_here: bool) -> None:
    footprints = {one: one.encoder.traits.footprint(session.precision) for one in unfilled}
    memory = {one: max(own.weight_bytes, own.loading_bytes) for one, own in footprints.items() if own}
    if not memory:
        return
    largest = max(memory, key=memory.__getitem__)
    unwritten = {place: size for one in unfilled for place, size in one.unwritten().items()}
    disk, free = map(size_in_words, (sum(unwritten.values()), needs.free_disk()))
    terminal.say(f"Disk: {disk} of new vectors, with {free} free.")
    label, spread = (
        largest.encoder.label,
        ", wherever they lie" if largest.encoder.traits.places_itself else "",
    )
    terminal.say(f"Memory: {size_in_words(memory[largest])} for the weights of {label}{spread}, and a batch.")
    if unknown := dict.fromkeys(one.encoder.label for one in unfilled if one not in memory):
        terminal.say(f"That leaves out {listed(unknown)}, whose size is not known.")
    try:
        needs.check_disk(unwritten)
        if is_here:
            for one in memory:
                needs.check_memory(one.order, session.machines)
    except ProbekitError as error:
        terminal.warn(str(error), "It does not fit")


def _work(
    job: Job, schedule: Schedule, session: Session, unfilled: list[CachedEncoder]
) -> Iterator[list[str]]:
    """A row for each encoder, which joins `unfilled` if it has work. Usages include any background sample."""
    # There are none for `tag`, which finds its usages only as it runs.
    words = len({usage.key for usage in (*job.plan.usages, *job.plan.streamed)})
    subject = job.plan.subject if words and job.plan.subject else job.corpus.label
    recipe = schedule.recipe
    encoders: list[tuple[Listed[Encoder] | None, bool]] = []
    for listed_encoder in job.encoders:
        controls = dict(controls_of(listed_encoder, recipe.seed)).values() if recipe.controls else ()
        encoders += [(one, listed_encoder in schedule.downloads) for one in (listed_encoder, *controls)]
    for encoder, is_to_download in encoders or [(None, False)]:
        # What an experiment asks for later depends on the model, and asking would download that.
        with Notes().collecting():
            later = job.plan.later(encoder.named) if encoder and job.plan.later and not is_to_download else ()
        usages = dict.fromkeys([*job.usages, *later, *job.plan.streamed])
        texts = {usage.text for usage in usages}
        sizes = [
            f"{size:,}" if words else "" for size in (words, len(usages), len(texts), sum(map(len, texts)))
        ]
        if encoder is None:
            to_encode = ""
        elif is_to_download:
            to_encode = "all, after downloading the model"
        else:
            positions = schedule.layers(job, encoder)
            cached = session.cached(encoder.named, positions, usages, job.plan.caches_only_its_layers)
            missing = sum(map(len, cached.missing()))
            if missing and job.plan.streamed:
                # Streamed usages are not cached.
                cached = session.cached(encoder.named, positions, [*job.usages, *later])
            unfilled += [cached] if missing else []
            counted = f"{missing:,} usages" if missing else "nothing: all cached"
            to_encode = counted if words else "all that it finds, unless cached"
        yield [subject, encoder.named.label if encoder else "none needed", *sizes, to_encode]


def new_folder(name: str) -> Path:
    stem = f"probekit-results/{name}-{datetime.now():%Y%m%d-%H%M%S}"
    candidates = (Path(stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(path for path in candidates if not path.exists())
