"""The commands that make a report."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit.api.running import PathLike, Run, run
from probekit.components import plain
from probekit.engine.builder import as_list
from probekit.engine.drafts import benchmark_draft, lens_draft
from probekit.engine.inputs import Request, filled_in
from probekit.engine.registry import Registry

_READING = ("analyser", "where", "metadata", "name_pattern", "format", "text_column")


def benchmark(
    encoders: Any = None,
    corpora: Any = None,
    *,
    quick: bool = False,
    space: Any = (),
    seed: int = 0,
    **run_options: Any,
) -> Run:
    """Score encoders at every layer. The results are `tables["leaderboard"]` and `tables["benchmark"]`.

    By default the corpora are all the sets that are here. Other keywords are those of `run`.
    """
    encoders, corpora = run_options.pop("encoder", encoders), run_options.pop("corpus", corpora)
    draft = benchmark_draft(encoders, corpora, quick, seed, Registry())
    draft.set("experiment.only_spaces", space, "space")
    return run(draft, **run_options)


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
    reading = {key: run_options.pop(key, None) for key in _READING}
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
    space: str | None = None,
    lens: PathLike | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Rank words by polysemy. The result is `tables["ranking"]`.

    `inputs` are paths to running text or usages files, a DataFrame or list of usages, or a corpus.
    `words` is a list, or the path of one. `reference` is a lexicon such as "wordnet", or a file of counts.
    `space` is "lens", "standardised" or "raw".
    `lens` is a lens file, or "none". By default it is the encoder's own, if it has one.
    Other keywords are those of `run`, and for the corpus `analyser`, `where`, `metadata`, `name_pattern`,
    `format` and `text_column`.
    """
    flags = {"usages": usages, "reference": reference, "fit": fit, **space_flags(space, lens)}
    return command("rank", inputs, words, flags, language, encoder, seed, encoding, **run_options)


def senses(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    encoder: Any = None,
    usages: int | None = None,
    split: float | None = None,
    space: str | None = None,
    lens: PathLike | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Group each word's usages into senses. The result is `tables["senses"]`.

    A higher `split` finds more senses, and a lower one answers "one sense" more often.
    The rest is as in `rank`.
    """
    flags = {"usages": usages, "split": split, **space_flags(space, lens)}
    return command("senses", inputs, words, flags, language, encoder, seed, encoding, **run_options)


def tag(
    inputs: Any,
    senses: PathLike | pd.DataFrame,
    words: PathLike | Sequence[str] | None = None,
    *,
    language: str = "en",
    encoder: Any = None,
    by: str | Sequence[str] | None = None,
    doubt: float | None = None,
    space: str | None = None,
    lens: PathLike | None = None,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Give every usage its sense from an inventory, which is a table of usages with a column `sense`.

    The result is `tables["tags"]`. `by` names columns of metadata to give the senses' shares by, and a tag
    is doubtful if its confidence is under `doubt`. The rest is as in `rank`.
    """
    flags = {"senses": senses, "by": by, "doubt": doubt, **space_flags(space, lens)}
    return command("tag", inputs, words, flags, language, encoder, encoding=encoding, **run_options)


def change(
    inputs: Any,
    words: PathLike | Sequence[str] | None = None,
    *,
    by: str | None = None,
    cut: Any = None,
    language: str = "en",
    encoder: Any = None,
    usages: int | None = None,
    metric: Any = None,
    senses: PathLike | pd.DataFrame | None = None,
    dates: str | None = None,
    document: str | None = None,
    order: Sequence[str] | None = None,
    split: float | None = None,
    space: str | None = None,
    lens: PathLike | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Rank words by how much their meaning differs between groups, in `tables["change"]` and `["shares"]`.

    The groups are the values of the column `by`, or its dates as they are `cut`: at years or dates, or by
    "decade". With no `by`, each input is a group. The rest is as in `rank`, and in `probekit change --help`.
    """
    cuts = None if cut is None else [str(own) for own in as_list(plain(cut))]
    flags = {"by": by, "cut": cuts, "usages": usages, "metric": metric, "senses": senses, "dates": dates}
    flags |= {"document": document, "order": order, "split": split, **space_flags(space, lens)}
    return command("change", inputs, words, flags, language, encoder, seed, encoding, **run_options)


def space_flags(space: str | None, lens: PathLike | None) -> dict[str, Any]:
    return {"space": space, "lens": lens and os.fspath(lens)}
