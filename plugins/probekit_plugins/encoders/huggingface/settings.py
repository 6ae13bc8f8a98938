"""The options and remarks that every transformers model shares, wherever it comes from."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

from probekit import Encoded, Footprint, ProbekitError, Runtime, Unavailable, Usage, option
from probekit.errors import suggest
from probekit.system import fixed_torch_settings
from probekit.system.files import digest
from probekit_plugins.encoders.huggingface import model_files
from probekit_plugins.encoders.huggingface.patching import Intervene, intervener
from probekit_plugins.encoders.networks import CanBeUntrained

STRIPS_ACCENTS = "this model strips accents, and so cannot tell the target from the same letters without them"
_POOLINGS = {
    "mean": "the mean of the target's pieces",
    "first": "the target's first piece",
    "last": "the target's last piece",
    "sentence": "the mean of the whole input",
}
_READS = {
    "residual": "the residual stream",
    "attention": "the output of attention",
    "mlp": "the output of the MLP",
    "neurons": "the activations of the MLP's neurons",
}
#: Models in which padding, or the length of an earlier input, can reach a piece's vector.
_LEAKY_FAMILIES = (
    "big_bird", "bigbird_pegasus", "convbert", "fnet", "mobilebert", "mra", "nystromformer", "yoso",
)  # fmt: skip


def head_of(read: str) -> int | None:
    match = re.fullmatch("head:(0|[1-9][0-9]*)", read)
    return int(match[1]) if match else None


@dataclass(kw_only=True)
class Settings(CanBeUntrained):
    # It is in the fingerprint instead, and unset by default, so that older cache keys still hold.
    read: str = option(
        None, "residual, which is the default, attention, mlp, neurons or head:N.", changes_vectors=False
    )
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
    #: What turns usages into the model's inputs, if not each text as it is.
    preparer: ClassVar[Any] = None
    #: The packed pass lays the weights out anew.
    may_copy_weights: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self.read = "residual" if self.read is None else self.read
        if self.read not in _READS and self.head is None:
            hint = (
                "Write head:N, from head:0."
                if "head" in self.read
                else suggest(self.read, [*_READS, "head:N"])
            )
            raise ProbekitError(f"{self.read!r} is nothing to read. {hint}")

    @property
    def head(self) -> int | None:
        return head_of(self.read)

    def head_count(self) -> int | None:
        return model_files.head_count(self._config())

    def _check_head(self) -> None:
        if self.head is not None and self.head >= (count := self.head_count() or 0):
            has = f"Its heads are 0 to {count - 1}." if count else "Its config gives no number of heads."
            raise Unavailable(f"It has no head {self.head}. {has}")

    def layers(self) -> Sequence[int]:
        """A block's components have the number of the layer that they add up to, so they have no layer 0."""
        first = 0 if self.read == "residual" else 1
        return range(first, model_files.layer_count(self._config(), "The model's config") + 1)

    def footprint(self, precision: str) -> Footprint | None:
        if not (sizes := self._sizes):
            return None
        value_bytes = 4 if precision == "float32" else 2
        width, drawn = (
            sizes[self.read.partition(":")[0]],
            0 if self._random_seed is None else sizes["weights"],
        )
        return Footprint(width, value_bytes, value_bytes * sizes["weights"], 4 * drawn)

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        return self.encode_reads(usages, runtime, {self.read: runtime.depth or len(self.layers())})[self.read]

    def encode_reads(
        self, usages: Sequence[Usage], runtime: Runtime, depths: Mapping[str, int]
    ) -> Mapping[str, Encoded]:
        from probekit_plugins.encoders.huggingface.session import Session

        def start() -> Session:
            return Session(self, *self._load(runtime, with_head=False))

        with fixed_torch_settings(runtime.device):
            session: Session = self._loaded.get(runtime, start)
            return session.encode(usages, depths)

    @property
    def intervene(self) -> Intervene:
        return intervener(self)

    def _with_head(self, runtime: Runtime) -> tuple[Any, Any]:
        """The tokenizer, and the model with its causal or masked language-model head."""
        return self._load(runtime, with_head=True)

    def _load(self, runtime: Runtime, with_head: bool) -> tuple[Any, Any]:
        raise NotImplementedError

    @cached_property
    def _sizes(self) -> Mapping[str, int]:
        """As `sizes.sizes_of`, or empty if they cannot be told."""
        raise NotImplementedError

    def _config(self) -> Mapping[str, Any]:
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

    def _with_read(self, hashed: str) -> str:
        return hashed if self.read == "residual" else digest(hashed, self.read)

    def weights_hash(self) -> str:
        """A lens fits one way of reading the vectors, so another read or pooling counts as other weights."""
        hashed = self._with_read(self._hash_weights())
        is_plain = self.pooling == "mean" and not self.marks
        return hashed if is_plain else digest(hashed, self.pooling, self.marks)

    @property
    def vector_in_words(self) -> str:
        return f"{_POOLINGS[self.pooling]}{self._read_in_words}"

    @property
    def _read_in_words(self) -> str:
        component = _READS.get(self.read, f"the output of attention head {self.head}")
        return "" if self.read == "residual" else f", in {component}"

    def lenses(self) -> list[Path]:
        return sorted(Path(__file__).with_name("lenses").glob("*.lens")) if self.read == "residual" else []

    def caveat(self, usage: Usage) -> str | None:
        letters = "" if usage.form.isascii() else unicodedata.normalize("NFD", usage.form)
        has_accents = any(unicodedata.category(letter) == "Mn" for letter in letters)
        return STRIPS_ACCENTS if has_accents and self._strips_accents else None

    @cached_property
    def _strips_accents(self) -> bool:
        return strips_accents(self._get_tokenizer())


def strips_accents(tokenizer: Any) -> bool:
    if normalizer := getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None):
        return "\u0301" not in unicodedata.normalize("NFD", normalizer.normalize_str("é"))
    return bool(tokenizer.tokenize("é") == tokenizer.tokenize("e") != [tokenizer.unk_token])
