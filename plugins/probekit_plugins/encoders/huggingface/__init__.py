"""Any Hugging Face encoder or decoder model. torch and transformers are imported only on use."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from probekit import Footprint, NotDownloaded, ProbekitError, Provenance, Runtime, option
from probekit.errors import require_extra
from probekit.system.files import digest, file_digest, remembered, remembered_answer
from probekit_plugins.citations import cited
from probekit_plugins.encoders.huggingface import model_files, weights
from probekit_plugins.encoders.huggingface.model_files import Model
from probekit_plugins.encoders.huggingface.settings import Settings, strips_accents

#: Increment it when a change here alters vectors, so that the cache misses.
_METHOD = 1
#: bfloat16 leaves BERT's and XLM-R's figures as they are, and the rest are much alike. It distorts Pythia.
_SUIT_BFLOAT16 = ("bert", "camembert", "distilbert", "modernbert", "mpnet", "roberta", "xlm-roberta")


@dataclass
class HuggingFaceEncoder(Settings):
    model: str = option(
        doc="A folder, or a hub's ID or ID@REVISION.", changes_vectors=False, may_be_path=True
    )
    revision: str | None = option(None, "A branch, tag or commit on the hub.", changes_vectors=False)
    strip_accents: bool | None = option(None, "Override whether a BERT tokenizer strips accents.")
    own_code: bool | None = option(None, "For a model that has its own code: whether to run it.")
    bits: Literal[4, 8] | None = option(None, "Quantise the weights with bitsandbytes.")
    device_map: str | dict[str, str | int] | None = option(
        None, "auto spreads a model over the cards, memory and disk, with accelerate.", changes_vectors=False
    )
    max_memory: dict[str, str] | None = option(
        None, 'What device_map may fill, such as {0 = "20GB", cpu = "60GB"}.', changes_vectors=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if "@" in self.model and not model_files.is_a_path(self.model):
            name, _, revision = self.model.partition("@")
            if not revision or self.revision not in (None, revision):
                raise ProbekitError(f"Give {name} one revision: after the @, or as the option 'revision'.")
            self.model, self.revision = name, revision
        if self.max_memory and not self.device_map:
            raise ProbekitError("'max_memory' is a limit for device_map. Set device_map = 'auto' too.")

    @property
    def places_itself(self) -> bool:
        return bool(self.device_map)

    @property
    def citations(self) -> tuple[str, ...]:
        papers = tomllib.loads(Path(__file__).with_name("papers.toml").read_text(encoding="utf-8"))
        return cited(*(key for start, key in papers.items() if self.model.startswith(start)), "wolf2020")

    def prepare(self, download: bool) -> None:
        if self.bits:
            require_extra("large", "The option bits", "accelerate", "bitsandbytes")
        if self.device_map:
            require_extra("large", "The option device_map", "accelerate")
        Model.find(self.model, self.revision, download, self.own_code)
        self._check_head()

    @cached_property
    def _files(self) -> Model:
        return Model.find(self.model, self.revision, True, self.own_code)

    def _config(self) -> Mapping[str, Any]:
        return dict(self._files.config)

    def head_count(self) -> int | None:
        """`--read heads` asks before a run is planned, and so also in a dry run."""
        try:
            Model.find(self.model, self.revision, False, self.own_code)
        except NotDownloaded:
            if config := model_files.config_alone(self.model, self.revision):
                return model_files.head_count(config)
        return super().head_count()

    def suits_bfloat16(self) -> bool:
        """A model that was published in bfloat16 is meant to run in it."""
        config = self._config()
        saved_in = config.get("dtype") or config.get("torch_dtype")
        return config.get("model_type") in _SUIT_BFLOAT16 or saved_in == "bfloat16"

    def parameter_count(self) -> int | None:
        return self._files.parameter_count()

    def footprint(self, precision: str) -> Footprint | None:
        if not (plain := super().footprint(precision)):
            return None
        weight_bytes = plain.weight_bytes
        if "quantization_config" in self._config():
            weight_bytes = min(weight_bytes, sum(path.stat().st_size for path in self._files.weight_files))
        elif self.bits:
            weight_bytes -= self._sizes["linear"] * (8 * plain.value_bytes - self.bits) // 8
        loading_bytes = 4 * self._sizes["weights"] if self._files.adapter else plain.loading_bytes
        return replace(plain, weight_bytes=weight_bytes, loading_bytes=loading_bytes)

    @cached_property
    def _sizes(self) -> Mapping[str, int]:
        def measure() -> str:
            from probekit_plugins.encoders.huggingface.loading import sizes

            return json.dumps(sizes(self._files))

        question = digest("sizes", version("transformers"), self._config(), self.own_code)
        return dict(json.loads(remembered(question, measure)))

    def fingerprint(self) -> str:
        parts = [_METHOD, version("transformers"), self._files.digests()]
        # The answer is kept, so that a run with all its vectors cached need not import transformers.
        question = digest("tokenizer corrections", parts, self.strip_accents, self.template)
        parts += json.loads(remembered(question, self._tokenizer_corrections))
        parts += [version("bitsandbytes")] if self.bits else []
        return self._with_read(self._loaded.under(digest(*parts, *self._corrections(self._files.config))))

    def _tokenizer_corrections(self) -> str:
        from probekit_plugins.encoders.huggingface.loading import tokenizer_corrections

        return json.dumps(tokenizer_corrections(self._files, self.strip_accents, self.template))

    @cached_property
    def _strips_accents(self) -> bool:
        question = digest(
            "strips accents", version("transformers"), self._files.digests(), self.strip_accents
        )
        return remembered_answer(question, lambda: strips_accents(self._get_tokenizer()))

    def _hash_weights(self) -> str:
        scaling = self._files.adapter and file_digest(self._files.adapter / "adapter_config.json")
        hashed = weights.of_files(self._files.weight_files)
        hashed = digest(hashed, scaling) if scaling else hashed
        return digest(hashed, self.bits) if self.bits else hashed

    def provenance(self) -> Provenance:
        files = self._files
        if model_files.is_a_path(self.model):
            name = f"{self.model} ({files.short_hash})"
        else:
            name = f"{self.model}@{(files.adapter or files.base).name}"
        notes = []
        if files.adapter:
            name += f", an adapter on {files.base_name}"
            notes.append(f"Its adapter is merged into the model {files.base_name}.")
        notes += [f"Its weights are quantised to {self.bits} bits."] if self.bits else []
        return Provenance(notes, version=name)

    def _load(self, runtime: Runtime, with_head: bool) -> tuple[Any, Any]:
        from probekit_plugins.encoders.huggingface import loading, placement

        tokenizer, placing = self._get_tokenizer(), placement.arguments(self, runtime)
        return tokenizer, loading.load(self._files, tokenizer, runtime, placing, self._random_seed, with_head)

    def _get_tokenizer(self) -> Any:
        from probekit_plugins.encoders.huggingface.loading import load_tokenizer

        return load_tokenizer(self._files, self.strip_accents)
