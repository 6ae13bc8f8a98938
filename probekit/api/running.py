"""Running a recipe, and loading a saved run."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.engine.encoding.session import Session
from probekit.engine.recipe.loading import Draft, Recipe, load_recipe
from probekit.engine.registry import Registry
from probekit.engine.runner import execute
from probekit.engine.schedule import Schedule, make_schedule
from probekit.report.caveats import caveats, skipped
from probekit.report.folder import check_folder, write_folder
from probekit.report.kept_inputs import refuse_outdated, with_copies_of
from probekit.report.saved import read_folder
from probekit.report.sharing import shareable
from probekit.results import Result
from probekit.system.files import user_path
from probekit.system.run_files import written_by_a_run

PathLike = str | os.PathLike[str]
#: The device, the precision and the scheduler. None is the default of each.
Where = tuple[str | None, str | None, str | None]


@dataclass(frozen=True, repr=False)
class Run:
    """A finished run. `record` is what is saved as `run.json`, and `report` is set once it has been saved."""

    result: Result
    record: Mapping[str, Any]
    report: Path | None = None
    #: The files that were read, which saving never replaces.
    inputs: frozenset[Path] = frozenset()
    #: A run that was read from its folder has its report as a file, and cannot draw it again.
    is_loaded: bool = False
    #: The user's sentences and metadata that may hold a path, which saving leaves as it is.
    users_text: str = ""

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        return self.result.tables

    @property
    def findings(self) -> Sequence[str]:
        return self.result.findings

    @property
    def notes(self) -> Sequence[str]:
        """What was skipped, left out or in doubt, as the report lists it."""
        return [*skipped(self.record), *caveats(self.record)]

    def save(self, folder: PathLike) -> "Run":
        if not (self.is_loaded and self.report):
            report = write_folder(Path(folder), self.result, self.record, self.inputs, self.users_text)
            return replace(self, report=report)
        if (target := Path(folder).absolute()).resolve() != self.report.parent.resolve():
            names = written_by_a_run(self.report.parent)
            check_folder(target, names=names)
            for name in names:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.report.parent / name, target / name)
        return replace(self, report=target / self.report.name)

    def _repr_html_(self) -> str:
        from probekit.report import page

        if self.is_loaded and self.report:
            return page.in_a_frame(self.result.title, self.report.read_text(encoding="utf-8"))
        result, record = shareable(self.result, self.record, self.users_text)
        return page.in_a_frame(result.title, page.drawn(result, record))

    def __repr__(self) -> str:
        notes = (f"Note: {note}" for note in self.notes)
        return "\n".join([self.result.title, *self.findings, *notes, f"Tables: {', '.join(self.tables)}"])


def load(folder: PathLike) -> Run:
    """A saved run, with its tables, findings, notes and report."""
    path = user_path(folder).absolute()
    path = path.parent if path.is_file() else path
    return Run(*read_folder(path), report=path / "report.html", is_loaded=True)


def run(
    recipe: PathLike | Mapping[str, Any] | Draft,
    *,
    corpora: Any = None,
    encoders: Any = None,
    read: str | Sequence[str] | None = None,
    against: str | None = None,
    set: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    strict: bool = False,
    controls: bool = False,
    encoding: str = "utf-8",
    device: str | None = None,
    precision: str | None = None,
    scheduler: str | None = None,
) -> Run:
    """Run a recipe: a path, a shipped recipe's name, or a dictionary. Files are written only to `out`.

    Wherever a recipe names a component, an object that meets the protocol will do as well.
    """
    set = {**(set or {}), **({"controls": True} if controls else {})}
    given = {"corpora": corpora, "encoders": encoders, "read": read, "against": against}
    loaded = load_recipe(recipe, Registry(), settings=set, encoding=encoding, **given)
    return run_loaded(loaded, out, strict, (device, precision, scheduler))


def run_loaded(
    recipe: Recipe,
    out: PathLike | None,
    strict: bool,
    where: Where,
    on_planned: Callable[[Schedule], None] = lambda schedule: None,
    keep: Sequence[Path] = (),
) -> Run:
    """`on_planned` is called before a model loads.

    Those of the files to `keep` that the recipe names are copied into `out`.
    """
    if out is not None:
        check_folder(Path(out), recipe.files, recipe.name)
        refuse_outdated(recipe.files.intersection(keep), Path(out))
    device, precision, scheduler = where
    with closing(Session.open(device, precision or recipe.default_precision, scheduler)) as session:
        schedule = make_schedule(recipe, strict)
        on_planned(schedule)
        result, record = execute(schedule, session)
    finished = Run(result, record, inputs=schedule.inputs(), users_text=_users_text(schedule))
    if out is not None:
        record = with_copies_of(recipe.files.intersection(keep), Path(out), record)
        finished = replace(finished, record=record).save(out)
    session.drop_journals()
    return finished


def _users_text(schedule: Schedule) -> str:
    usages = (usage for job in schedule.jobs for usage in chain(job.plan.usages, job.plan.streamed))
    texts = (text for usage in usages for text in (usage.text, usage.id, *usage.meta.values()))
    return "\n".join({text for text in map(str, texts) if os.sep in text})
