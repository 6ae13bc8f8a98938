"""`probekit.induce` and `probekit.train_lens`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import probekit
from probekit import Inventory, ProbekitError, Run
from probekit.readers.word_lists import read_targets
from probekit.system.files import user_path

#: What an inventory needs, to tag in the space that its senses were found in.
_OF_AN_INVENTORY = ("language", "encoder", "analyser", "space", "lens", "device", "precision")


def induce(inputs: Any, words: Any = None, **options: Any) -> Inventory:
    """The words' senses, to read, correct and apply. It takes what `probekit.senses` takes."""
    run = probekit.senses(inputs, words, **options)
    usages, clusters = run.tables["senses"], run.tables["clusters"]
    if usages.encoder.nunique() > 1:
        raise ProbekitError("An inventory is from one encoder. To compare several, use probekit.senses.")
    if usages.sense.isna().all():
        raise ProbekitError(" ".join(["No senses were found.", *run.findings, *run.notes]))
    probekit.note(*run.notes)
    keys = ["corpus", "encoder", "cluster"]
    shared = {key: options[key] for key in _OF_AN_INVENTORY if key in options}
    if not shared.get("encoder"):
        shared["encoder"] = usages.encoder.iloc[0]
    inventory = Inventory(usages.drop(columns=keys), **shared)
    inventory.describe(clusters.drop(columns=[*keys, "usages"]))
    return inventory


def train_lens(
    encoder: Any,
    file: str | os.PathLike[str] | None,
    inputs: Any = "semcor",
    *,
    language: str = "en",
    texts: int | None = None,
    without: str | os.PathLike[str] | Sequence[str] = (),
    layers: Sequence[int] | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    **run_options: Any,
) -> Run:
    """Fit a sense lens on usages with sense labels, and save it as `file`. Its gain is `tables["probe"]`.

    `texts` keeps only that many. `without` lists the lemmas to leave out, or is a file of them.
    """
    if isinstance(encoder, list | tuple) and len(encoder) != 1:
        raise ProbekitError("A lens is fitted on one encoder at a time.")
    if isinstance(without, os.PathLike) or (
        isinstance(without, str) and (Path(without).is_file() or Path(without).suffix[2:])
    ):
        without = [target.word for target in read_targets(user_path(without), encoding)]
    recipe = {
        "seed": seed,
        "corpora": [probekit.corpus_of(inputs, language=language, encoding=encoding)],
        "encoders": encoder,
        "layers": layers or None,
        "experiment": {"name": "train-lens", "file": file, "texts": texts, "without": without or ()},
    }
    return probekit.run(recipe, encoding=encoding, **run_options)
