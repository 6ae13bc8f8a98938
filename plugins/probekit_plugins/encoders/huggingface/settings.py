"""The options and remarks that every transformers model shares, wherever it comes from."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from probekit import Usage, option
from probekit.system.files import digest
from probekit_plugins.encoders.networks import CanBeUntrained

STRIPS_ACCENTS = "this model strips accents, and so cannot tell the target from the same letters without them"
_POOLINGS = {
    "mean": "the mean of the target's pieces",
    "first": "the target's first piece",
    "last": "the target's last piece",
    "sentence": "the mean of the whole input",
}
#: Models in which padding, or the length of an earlier input, can reach a piece's vector.
_LEAKY_FAMILIES = (
    "big_bird", "bigbird_pegasus", "convbert", "fnet", "mobilebert", "mra", "nystromformer", "yoso",
)  # fmt: skip


@dataclass(kw_only=True)
class Settings(CanBeUntrained):
    pooling: Literal["mean", "first", "last", "sentence"] = option(
        "mean", "How a target's pieces become one vector. sentence is the mean over the whole input."
    )
    marks: tuple[str, str] | None = option(None, 'Tokens to put round the target, such as ["<t>", "</t>"].')
    lowercase: bool = option(False, "Lower-case the text first, for tokenizers that do not.")
    max_pieces: int | None = option(None, "Shorten the window below the model's own limit.", ge=8)
    batch_pieces: int | None = option(
        None, "Pieces in a batch. By default it fits the device.", changes_vectors=False, ge=1
    )
    fast: bool = option(True, "Use the unpadded pass for BERT and RoBERTa models.", changes_vectors=False)
    languages: Sequence[str] = option((), "Only run on corpora in these languages.", changes_vectors=False)

    span_only = reads_rest = True
    #: What the text is set in, for the readings of a decoder that have this as an option.
    template = ""

    def layers(self) -> Sequence[int]:
        raise NotImplementedError

    def _get_tokenizer(self) -> Any:
        raise NotImplementedError

    def _hash_weights(self) -> str:
        raise NotImplementedError

    def _corrections(self, config: Mapping[str, Any]) -> list[str]:
        """Added to the fingerprint where 0.2 may have cached wrong vectors, so that only those are missed."""
        corrections = []
        if self.marks:
            corrections.append("marks keep the word's space")
        if config.get("model_type") in _LEAKY_FAMILIES:
            corrections.append("batches change nothing")
        return corrections

    def weights_hash(self) -> str:
        """A lens fits one way of reading the vectors, so other pooling or marks count as other weights."""
        hashed = self._hash_weights()
        is_plain = self.pooling == "mean" and not self.marks
        return hashed if is_plain else digest(hashed, self.pooling, self.marks)

    @property
    def vector_in_words(self) -> str:
        return _POOLINGS[self.pooling]

    def lenses(self) -> list[Path]:
        return sorted(Path(__file__).with_name("lenses").glob("*.lens"))

    def caveat(self, usage: Usage) -> str | None:
        letters = "" if usage.form.isascii() else unicodedata.normalize("NFD", usage.form)
        has_accents = any(unicodedata.category(letter) == "Mn" for letter in letters)
        return STRIPS_ACCENTS if has_accents and self._strips_accents else None

    @cached_property
    def _strips_accents(self) -> bool:
        tokenizer = self._get_tokenizer()
        if normalizer := getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None):
            return "\u0301" not in unicodedata.normalize("NFD", normalizer.normalize_str("é"))
        return bool(tokenizer.tokenize("é") == tokenizer.tokenize("e") != [tokenizer.unk_token])
