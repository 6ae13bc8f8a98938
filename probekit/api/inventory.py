"""An inventory that stays ready to tag."""

import json
import os
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.api.commands import space_flags
from probekit.api.running import PathLike
from probekit.engine.builder import Builder
from probekit.engine.inputs import Request, command_named, corpus_of, filled_in
from probekit.engine.origin import Origin
from probekit.engine.recipe import load_recipe
from probekit.engine.registry import Registry
from probekit.engine.runner import check_precision, studies_of
from probekit.engine.schedule import make_schedule
from probekit.engine.this_machine import ThisMachine
from probekit.errors import ProbekitError
from probekit.report.caveats import of_encodings


class Inventory:
    """Tags new sentences as `probekit.tag` would, with the model loaded and the examples read only once.

    `senses` is a file or DataFrame of usages with a column `sense`.
    """

    def __init__(
        self,
        senses: PathLike | pd.DataFrame,
        *,
        language: str = "en",
        encoder: Any = None,
        analyser: Any = None,
        doubt: float | None = None,
        space: str | None = None,
        lens: PathLike | None = None,
        encoding: str = "utf-8",
        device: str | None = None,
        precision: str = "float32",
    ) -> None:
        self._registry, self._encodings = Registry(), list[dict[str, Any]]()
        self._command = command_named("tag", self._registry)[1]
        self._builder = Builder(self._registry, Origin(is_command=True), {"encoding": "utf-8"})
        self._analyser = analyser and self._builder.build("analyser", analyser)
        flags = {"senses": senses, "doubt": doubt, **space_flags(space, lens)}
        self._request = Request(_NoUsages(language), None, language, encoder, flags=flags, encoding=encoding)
        recipe = load_recipe(
            filled_in("tag", self._request, self._registry), self._registry, encoding=encoding
        )
        machine, serve = ThisMachine(device, keeps_models=True), recipe.experiment.traits.serve
        (study,) = studies_of(make_schedule(recipe), machine, check_precision(precision), self._encodings)
        if not serve or len(study.encoders) > 1:
            raise ProbekitError("An inventory tags with one encoder.")
        self._tags = serve(study)
        self._warn(list(recipe.experiment.traits.provenance().notes))

    def tag(self, sentences: Any) -> pd.DataFrame:
        """A row for each usage of the inventory's words in sentences, or in a table or list of usages.

        For sentences, the column `sentence` says which of them it is in, from 0. One with no such word
        has a row too, whose `word` is empty. Notes are given as warnings.
        """
        if isinstance(sentences, Mapping | os.PathLike):
            raise ProbekitError("Give sentences or usages as a list or table. For a file, use probekit.tag.")
        given = [sentences] if isinstance(sentences, str) else sentences
        given = given if hasattr(given, "columns") else list(given)
        is_text = [isinstance(own, str) for own in given] if isinstance(given, list) else [False]
        if any(is_text) and not all(is_text):
            at = is_text.index(False)
            raise ProbekitError(f"Sentence {at}, counted from 0, is no text: {given[at]!r:.60}.")
        are_texts, texts = all(is_text), given
        notes: list[str] = []
        with tempfile.TemporaryDirectory(prefix="probekit-") as folder:
            if are_texts and given:
                rows = (json.dumps({"text": text, "sentence": at}) + "\n" for at, text in enumerate(given))
                (path := Path(folder) / "sentences.jsonl").write_text("".join(rows))
                given = [path]
            reading = {"analyser": self._analyser if are_texts else None}
            request = replace(self._request, inputs=given, encoding="utf-8", reading=reading)
            spec = (
                corpus_of(self._command, request, self._registry, notes)[0]
                if len(given)
                else self._request.inputs
            )
            table: pd.DataFrame = self._tags(replace(self._builder, built=[]).build("corpus", spec), notes)
        self._warn(notes)
        return _for_every_sentence(table, texts) if are_texts else table

    def _warn(self, notes: Sequence[str]) -> None:
        for note in (*notes, *of_encodings(self._encodings)):
            warnings.warn(note, stacklevel=3)
        self._encodings.clear()


def _for_every_sentence(table: pd.DataFrame, sentences: Sequence[str]) -> pd.DataFrame:
    table = table.drop(columns="source").assign(sentence=[int(at) for at in table.get("sentence", ())])
    if not (lacking := sorted(set(range(len(sentences))).difference(table.sentence))):
        return table
    rows = pd.DataFrame({"text": [sentences[at] for at in lacking], "doubtful": False, "sentence": lacking})
    whole = pd.concat([table.astype({"start": "Int64", "end": "Int64"}), rows])
    return whole.astype({"sentence": int}).sort_values("sentence", kind="stable", ignore_index=True)


class _NoUsages:
    def __init__(self, language: str) -> None:
        self.language = language

    def usages(self) -> Sequence[Any]:
        return ()
