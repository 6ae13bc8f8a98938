"""The Python API. The command line is a thin layer over the same steps."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from probekit.components import Kind, Named
from probekit.engine import cache
from probekit.engine.builder import Builder
from probekit.engine.drafts import benchmark_draft, lens_draft
from probekit.engine.encoding import CachedEncoder
from probekit.engine.finding import Finding
from probekit.engine.inputs import Request, command_named, filled_in
from probekit.engine.recipe import Draft, load_recipe
from probekit.engine.registry import Registry
from probekit.engine.runner import check_precision, execute, open_machines
from probekit.engine.schedule import make_schedule, select_layers
from probekit.errors import ProbekitError
from probekit.protocols import Array, prepare
from probekit.readers.usages import read_usages
from probekit.report.caveats import caveats, skipped
from probekit.report.folder import check_folder, write_folder
from probekit.report.usages_file import check_destination, named_columns, write_usages
from probekit.results import Result
from probekit.system.files import replacing
from probekit.tokens import language_code
from probekit.usage import Usage

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Run:
    """A finished run. `record` is what `run.json` holds, and `report` is set once it has been saved."""

    result: Result
    record: Mapping[str, Any]
    report: Path | None = None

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
        return replace(self, report=write_folder(Path(folder), self.result, self.record))

    def __repr__(self) -> str:
        return "\n".join([self.result.title, *self.findings, f"Tables: {', '.join(self.tables)}"])


@dataclass(frozen=True)
class Embedding:
    """`vectors` has the shape (usages, layers, dimensions), in input order."""

    vectors: Array
    layers: Array
    ids: Array
    #: The encoder's caveats, each with how many usages it holds for.
    notes: Mapping[str, int]
    #: The forms that each of those is about.
    noted: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Doubts about the usages themselves, such as their offsets.
    input_notes: Sequence[str] = ()

    def save(self, path: PathLike) -> None:
        with replacing(Path(path)) as scratch, scratch.open("wb") as stream:
            np.savez(stream, vectors=self.vectors, layers=self.layers, ids=self.ids)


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
        check_folder(Path(out))
    with closing(open_machines(device, scheduler)) as machines:
        finished = Run(*execute(make_schedule(loaded, strict), machines, checked))
    return finished if out is None else finished.save(out)


def embed(
    usages: PathLike | pd.DataFrame | Iterable[Usage | Mapping[str, Any]],
    encoder: Any = "bert",
    *,
    layers: Sequence[int] | None = None,
    language: str = "en",
    encoding: str = "utf-8",
    device: str | None = None,
    precision: str = "float32",
    scheduler: str | None = None,
) -> Embedding:
    """A vector for each usage and layer. A usage that the encoder cannot give one for is an error."""
    named, checked, limit = build("encoder", encoder), check_precision(precision), cache.configured_limit()
    if named.traits.scope == "word":
        raise ProbekitError(
            f"The vectors of {named.label} compare only within one word, so embed refuses it."
        )
    doubts: list[str] = []
    listed = read_usages(usages, encoding, language_code(language), doubts)
    with closing(open_machines(device, scheduler)) as machines:
        prepare(named.component, download=True)
        positions = select_layers(named, layers or None)
        cached = CachedEncoder(named, listed, max(positions) + 1, checked)
        tally = cached.fill(machines, f"Encoding with {named.label}")
        for usage in listed if tally.dropped else ():
            if reason := cached.item(usage, machines).declined:
                raise ProbekitError(
                    f"{usage.where}: {usage.form!r} has no vector, as {reason}. Mend or remove it."
                )
        _, vectors = cached.read(listed, positions, machines)
    if limit is not None:
        cache.prune(limit)
    ids = [usage.id or str(position) for position, usage in enumerate(listed, 1)]
    kept_layers = np.array(named.component.layers())[positions]
    return Embedding(vectors, kept_layers, np.array(ids), dict(tally.notes), tally.noted, doubts)


def find(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    usages: int | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    encoding: str = "utf-8",
    **reading: Any,
) -> pd.DataFrame:
    """Every usage of the words, or a sample of `usages` for each, as a table that `senses` can take.

    Other keywords are options of the corpus, such as `where` and `analyser`. Any notes are given as
    warnings, and are in the table's `attrs["notes"]`. Its `attrs["forms"]` counts each word's forms.
    """
    found = finding(
        Request(inputs, words, language, seed=seed, encoding=encoding, reading=reading), usages, out
    )
    frames = list(found.frames())
    if out is not None:
        write_usages(frames, found.names, Path(out))
    table = named_columns(pd.concat(frames, ignore_index=True), found.names)
    table.attrs = {
        "notes": found.notes,
        "forms": {w: dict(own.most_common()) for w, own in found.forms.items()},
    }
    for note in found.notes:
        warnings.warn(note, stacklevel=2)
    return table


def finding(request: Request, limit: int | None, out: PathLike | None) -> Finding:
    """The input is read as `senses` would read it."""
    registry = Registry()
    found = Finding(command_named("senses", registry)[1], request, limit, registry)
    if out is not None:
        check_destination(Path(out), found.paths)
    return found


def benchmark(
    encoders: Any = None, corpora: Any = None, *, quick: bool = False, seed: int = 0, **run_options: Any
) -> Run:
    """Score encoders at every layer. The results are `tables["leaderboard"]` and `tables["benchmark"]`.

    By default the corpora are all the sets that are here. Other keywords are those of `run`.
    """
    encoders, corpora = run_options.pop("encoder", encoders), run_options.pop("corpus", corpora)
    return run(benchmark_draft(encoders, corpora, quick, seed, Registry()), **run_options)


def train_lens(
    encoder: Any,
    file: PathLike | None,
    inputs: Any = "semcor",
    *,
    language: str = "en",
    texts: int | None = None,
    without: PathLike | Sequence[str] | None = None,
    layers: Sequence[int] | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Fit a sense lens on usages with sense labels, and save it as `file`. Its gain is `tables["probe"]`.

    `texts` keeps only that many, and `without` lists lemmas to leave out. The rest is as in `rank`.
    """
    request = Request(inputs, without, language, encoder, seed, encoding=encoding)
    draft = lens_draft(request, {"file": file, "texts": texts}, layers, Registry())
    return run(draft, encoding=encoding, **run_options)


def command(
    name: str,
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    flags: Mapping[str, Any] | None = None,
    language: str = "en",
    encoder: Any = None,
    seed: int | None = None,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Run a recipe that is a command, such as a plugin's. `flags` are its own. The rest is as in `rank`."""
    reading = {key: run_options.pop(key, None) for key in ("analyser", "where", "metadata", "name_pattern")}
    request = Request(inputs, words, language, encoder, seed, flags or {}, encoding, reading)
    return run(filled_in(name, request, Registry()), encoding=encoding, **run_options)


def rank(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    encoder: Any = None,
    usages: int | None = None,
    reference: Any = None,
    fit: bool = False,
    lens: PathLike | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Rank words by polysemy. The result is `tables["ranking"]`.

    `inputs` are paths to running text or usages files, a DataFrame or list of usages, or a corpus.
    `words` is a list, or the path of one. `reference` is a lexicon such as "wordnet", or a file of counts.
    `lens` is a lens file, or "none". By default it is the encoder's own, if it has one.
    Other keywords are `analyser`, `where`, `metadata` and `name_pattern` for the corpus, and those of `run`.
    """
    flags = {"usages": usages, "reference": reference, "fit": fit, "lens": lens and os.fspath(lens)}
    return command("rank", inputs, words, flags, language, encoder, seed, encoding, **run_options)


def senses(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    encoder: Any = None,
    usages: int | None = None,
    split: float | None = None,
    lens: PathLike | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Group each word's usages into senses. The result is `tables["senses"]`.

    A higher `split` finds more senses, and a lower one answers "one sense" more often.
    The rest is as in `rank`.
    """
    flags = {"usages": usages, "split": split, "lens": lens and os.fspath(lens)}
    return command("senses", inputs, words, flags, language, encoder, seed, encoding, **run_options)
