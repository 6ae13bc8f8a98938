"""Repeating a saved run, with some of its command's flags changed."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probekit.api.running import PathLike, Run, run_loaded
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.commands import Command
from probekit.engine.recipe.filling import set_corpora, set_flags
from probekit.engine.recipe.loading import Draft, Recipe, load_recipe
from probekit.engine.recipe.origin import Origin
from probekit.engine.recipe.sources import READING, Source
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError
from probekit.report.saved import read_record
from probekit.system.files import user_path


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    record: Mapping[str, Any]
    #: For a recipe that is no command, one with no flags of its own.
    command: Command
    registry: Registry

    @property
    def precision(self) -> str:
        return str(self.record.get("precision_asked", self.record["precision"]))

    @staticmethod
    def open(folder: PathLike, registry: Registry) -> "SavedRun":
        path = user_path(folder)
        path = path.parent if path.is_file() else path
        record = read_record(path)
        if "experiment" not in record["recipe"]:
            raise ProbekitError(f"{path} compares other runs. Rerun those, and then `probekit compare`.")
        recipes = {entry.item.stem: entry.item for entry in registry.entries("recipe")}
        command = Command.of(recipes[record["name"]]) if record["name"] in recipes else None
        return SavedRun(path, record, command or Command(Path(record["name"]), takes_input=False), registry)

    def recipe(self, changes: Mapping[str, Any]) -> Recipe:
        """`changes` has the keywords of the command's function. One that is None changes nothing."""
        given = {key: value for key, value in changes.items() if value is not None}
        document = dict(self.record["recipe"])
        origin = Origin(is_command=True, name=self.record["name"], base=self._working_folder())
        draft = Draft.of(document, origin)
        encoding = given.pop("encoding", None)
        tables = {f"corpora.{at}": corpus for at, corpus in enumerate(document["corpora"])}
        for place, table in (tables | {"experiment": document["experiment"]}).items():
            if encoding and "encoding" in table:
                draft.set(f"{place}.encoding", encoding, "--encoding")
        if self.command.takes_input:
            self._change_input(draft, given, encoding or "utf-8")
        elif corpora := given.pop("corpora", None):
            set_corpora(draft, as_list(corpora), given.pop("language", None), self.registry)
        for key in ("seed", "controls"):
            if key in given:
                draft.set(key, given.pop(key), f"--{key}")
        encoders, settings = given.pop("encoder", None), given.pop("set", None)
        set_flags(draft, self.command, given, self.registry)
        return load_recipe(
            draft, self.registry, encoders=encoders, settings=settings, encoding=encoding or "utf-8"
        )

    def _change_input(self, draft: Draft, given: dict[str, Any], encoding: str) -> None:
        """Takes the flags that concern the input out of `given`."""
        corpus = draft.document["corpora"][0]
        for key in ("language", *READING):
            if key in given and key.replace("_", "-") not in self.command.flags:
                draft.set(f"corpora.0.{key}", given.pop(key), f"--{key.replace('_', '-')}")
        if words := given.pop("words", None):
            source = Source(None, words, encoding=corpus.get("encoding", encoding))
            options, asked = source.word_options(corpus["name"], self.registry)
            for key, value in options.items():
                draft.set(f"corpora.0.{key}", value, "--word")
            draft.set("experiment.words", asked, "--word")

    def _working_folder(self) -> Path:
        """What the recipe's paths start from: where the run was made, or else here, if it has been moved."""
        paths = [
            path for corpus in self.record["recipe"]["corpora"] for path in as_list(corpus.get("path", []))
        ]
        if in_memory := [path for path in paths if path.startswith("<")]:
            raise ProbekitError(f"The run's input, {in_memory[0]}, was in memory. Repeat the call in Python.")
        if "working_folder" not in self.record:
            return Path.cwd()
        then = (self.folder / user_path(self.record["working_folder"])).resolve()
        return then if all((then / user_path(path)).exists() for path in paths) else Path.cwd()


def files_in(changes: Mapping[str, Any]) -> list[Path]:
    """The files that the changed flags name, which the run's folder keeps a copy of."""
    values = (item for value in changes.values() for item in as_list(value))
    paths = (user_path(value) for value in values if isinstance(value, str | os.PathLike))
    return [path.resolve() for path in paths if os.path.isfile(path)]  # noqa: PTH113


def rerun(
    folder: PathLike,
    *,
    out: PathLike | None = None,
    device: str | None = None,
    precision: str | None = None,
    scheduler: str | None = None,
    **changes: Any,
) -> Run:
    """Repeat a saved run, with any of its command's keywords changed, in its folder or in `out`."""
    saved = SavedRun.open(folder, Registry())
    where = device, precision or saved.precision, scheduler
    return run_loaded(saved.recipe(changes), out or saved.folder, False, where, keep=files_in(changes))
