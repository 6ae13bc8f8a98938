"""Building a component, and running a recipe."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.components import Kind, Named
from probekit.engine.builder import Builder
from probekit.engine.recipe import Draft, load_recipe
from probekit.engine.registry import Registry
from probekit.engine.runner import check_precision, execute, open_machines
from probekit.engine.schedule import make_schedule
from probekit.report.caveats import caveats, skipped
from probekit.report.folder import check_folder, write_folder
from probekit.results import Result

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Run:
    """A finished run. `record` is what `run.json` holds, and `report` is set once it has been saved."""

    result: Result
    record: Mapping[str, Any]
    report: Path | None = None
    #: The files that were read, which saving never replaces.
    inputs: frozenset[Path] = frozenset()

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
        return replace(self, report=write_folder(Path(folder), self.result, self.record, self.inputs))

    def _repr_html_(self) -> str:
        from probekit.report.page import in_a_frame

        return in_a_frame(self.result, self.record)

    def __repr__(self) -> str:
        return "\n".join([self.result.title, *self.findings, f"Tables: {', '.join(self.tables)}"])


def build(kind: Kind, name: Any, **options: Any) -> Named[Any]:
    """A component from its name and options, as a recipe would build it."""
    return Builder(Registry()).build(kind, {"name": name, **options} if options else name)


def run(
    recipe: PathLike | Mapping[str, Any] | Draft,
    *,
    corpora: Any = None,
    encoders: Any = None,
    set: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    strict: bool = False,
    encoding: str = "utf-8",
    device: str | None = None,
    precision: str = "float32",
    scheduler: str | None = None,
) -> Run:
    """Run a recipe: a path, a shipped recipe's name, or a dictionary. Files are written only to `out`.

    Wherever a recipe names a component, an object that meets the protocol will do as well.
    """
    loaded = load_recipe(
        recipe, Registry(), corpora=corpora, encoders=encoders, settings=set, encoding=encoding
    )
    checked = check_precision(precision)
    if out is not None:
        check_folder(Path(out), loaded.files, loaded.name)
    with closing(open_machines(device, scheduler)) as machines:
        schedule = make_schedule(loaded, strict)
        finished = Run(*execute(schedule, machines, checked), inputs=schedule.inputs())
    finished = finished if out is None else finished.save(out)
    schedule.drop_journals()
    return finished
