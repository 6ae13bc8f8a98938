"""`probekit.induce` and `probekit.train_lens`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import probekit
from probekit import Inventory, ProbekitError, Run, study_of
from probekit.present.wording import listed
from probekit.readers.word_lists import read_targets
from probekit.system.files import user_path

#: The options that an inventory needs, to tag in the space where its senses were found.
_OF_AN_INVENTORY = ("language", "analyser", "space", "lens", "device", "precision")


def induce(inputs: Any, words: Any = None, *, out: Any = None, **options: Any) -> Inventory:
    """The words' senses, to read, correct and apply. It takes the arguments of `probekit.senses`."""
    if out is not None:
        inputs = list(inputs) if isinstance(inputs, Iterator) else inputs
        probekit.senses(inputs, words, out=out, **options)
    with study_of("senses", inputs, words, **options) as (experiment, study):
        (vectors,) = study.encoders
        induced = experiment.induce(study, vectors)
    if all(found.reason for found in induced.values()):
        reasons = listed((f"{word}, as {found.reason}" for word, found in induced.items()))
        raise ProbekitError(f"No senses were found for {reasons}.")
    shared = {key: options[key] for key in _OF_AN_INVENTORY if options.get(key) is not None}
    return Inventory.of_induced(induced, encoder=vectors.encoder, **shared)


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

    `texts` limits the number of texts. `without` lists the lemmas to leave out, or is a file of them.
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
