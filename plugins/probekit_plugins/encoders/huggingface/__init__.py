"""Any Hugging Face encoder or decoder model. torch and transformers are imported only on use."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from probekit import Encoded, Provenance, Runtime, Usage, option
from probekit.system.files import digest
from probekit_plugins.encoders.huggingface import model_files
from probekit_plugins.encoders.loaded import Loaded

#: Raised when a change here would change a vector, so that no older one is reused.
_METHOD = 1
STRIPS_ACCENTS = "this model strips accents, and so cannot tell the target from the same letters without them"


@dataclass
class HuggingFaceEncoder:
    model: str = option(doc="A model's id on the hub, or a folder.", changes_vectors=False, may_be_path=True)
    revision: str | None = option(None, "A branch, tag or commit on the hub.", changes_vectors=False)
    pooling: Literal["mean", "first", "last"] = option("mean", "How a target's pieces become one vector.")
    lowercase: bool = option(False, "Lower-case the text first, for tokenizers that do not.")
    strip_accents: bool | None = option(None, "Override whether a BERT tokenizer strips accents.")
    max_pieces: int | None = option(None, "Shorten the window below the model's own limit.", ge=8)
    batch_pieces: int | None = option(
        None, "Pieces in a batch. By default it fits the device.", changes_vectors=False, ge=1
    )
    fast: bool = option(True, "Use the unpadded CPU pass for BERT and RoBERTa models.", changes_vectors=False)
    languages: Sequence[str] = option((), "Only run on corpora in these languages.", changes_vectors=False)

    span_only = reads_rest = True

    def __post_init__(self) -> None:
        self._loaded = Loaded()

    def prepare(self, download: bool) -> None:
        model_files.locate(self.model, self.revision, download)

    @cached_property
    def _folder(self) -> Path:
        return model_files.locate(self.model, self.revision, download=True)

    def layers(self) -> Sequence[int]:
        return range(model_files.layer_count(self._folder) + 1)

    def fingerprint(self) -> str:
        return self._loaded.under(digest(_METHOD, version("transformers"), model_files.digests(self._folder)))

    def provenance(self) -> Provenance:
        commit = "" if model_files.is_a_path(self.model) else f"@{self._folder.name}"
        return Provenance(version=f"{self.model}{commit}")

    def caveat(self, usage: Usage) -> str | None:
        if usage.form.isascii() or not self._strips_accents:
            return None
        has_accents = any(unicodedata.category(c) == "Mn" for c in unicodedata.normalize("NFD", usage.form))
        return STRIPS_ACCENTS if has_accents else None

    @cached_property
    def _strips_accents(self) -> bool:
        from probekit_plugins.encoders.huggingface.loading import load_tokenizer

        tokenizer = load_tokenizer(self._folder, self.strip_accents)
        if normalizer := getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None):
            return "\u0301" not in unicodedata.normalize("NFD", normalizer.normalize_str("é"))
        return bool(tokenizer.tokenize("é") == tokenizer.tokenize("e") != [tokenizer.unk_token])

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        from probekit_plugins.encoders.huggingface.session import Session

        session: Session = self._loaded.get(runtime, lambda: Session(self, self._folder, runtime))
        return session.encode(usages, runtime.depth or len(self.layers()))
