"""Finding, downloading and fingerprinting a model's files, without loading it."""

import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from probekit import NotDownloaded, ProbekitError, Unavailable
from probekit.present.wording import listed
from probekit.system import progress
from probekit.system.files import digest, file_digest
from probekit_plugins.encoders.huggingface import refusals
from probekit_plugins.encoders.huggingface.weights import count_in

_SMALL_SUFFIXES = (".json", ".txt", ".model", ".codes", ".spm", ".tiktoken")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_VOCABULARIES = ("tokenizer*", "vocab*", "*.model")
_TOKENIZER_FILES = (*_VOCABULARIES, "merges.txt", "*_tokens*.json")
_ADAPTER = "adapter_config.json"
_LAYER_KEYS = ("num_hidden_layers", "n_layer", "n_layers", "num_layers", "encoder_layers")
_HEAD_KEYS = ("encoder_attention_heads", "num_attention_heads", "n_head", "n_heads", "num_heads")


def is_a_path(model: str) -> bool:
    """A folder that a recipe or the command line names has been made absolute by now."""
    return Path(model).is_absolute() or model.startswith(".")


@dataclass(frozen=True)
class Model:
    """A model's files. An adapter may have a folder of its own, with or without a tokenizer."""

    base: Path
    adapter: Path | None
    runs_own_code: bool

    @staticmethod
    def find(model: str, revision: str | None, download: bool, own_code: bool | None) -> "Model":
        base = folder = locate(model, revision, download, bool(own_code))
        adapter = folder if (folder / _ADAPTER).exists() else None
        if adapter and not find_spec("peft"):
            raise Unavailable(f"{model} has a PEFT adapter, which needs that package. Run: pip install peft")
        if adapter and not _adapter_weights(adapter):
            raise Unavailable(
                f"{model} has {_ADAPTER}, but no adapter_model file with the adapter's weights."
            )
        if adapter and not _weight_files(adapter):
            base = _base_of(adapter, download, bool(own_code))
        found = Model(base, adapter, bool(own_code))
        refusals.check_own_code([found.config, found.tokenizer_config], model, own_code)
        refusals.check_config(found.config, model, bool(own_code and found.config.get("auto_map")))
        return found

    @property
    def config(self) -> Any:
        return _read_json(self.base / "config.json")

    @property
    def base_name(self) -> str:
        """ID@COMMIT for a model in the hub's cache, and else its folder's name."""
        if self.base.parent.name != "snapshots":
            return self.base.name
        model = self.base.parents[1].name.removeprefix("models--").replace("--", "/")
        return f"{model}@{self.base.name}"

    @property
    def tokenizer(self) -> Path:
        return self.adapter if self.adapter and _has_tokenizer(self.adapter) else _tokenizer_of(self.base)

    @property
    def tokenizer_config(self) -> Any:
        return _read_json(path) if (path := self.tokenizer / "tokenizer_config.json").exists() else {}

    def digests(self) -> dict[str, str]:
        """An adapter or a byte tokenizer adds an entry, since older caches hold wrong vectors for them."""
        suffixes = _small_suffixes(self.runs_own_code)
        found: dict[str, str] = {}
        for prefix, folder in {"": self.base, "adapter/": self.adapter}.items():
            if folder:
                small = [path for path in folder.iterdir() if path.is_file() and path.suffix in suffixes]
                large = [*_adapter_weights(folder), *_weight_files(folder)]
                found |= {prefix + path.name: file_digest(path) for path in (*small, *large)}
        if self.tokenizer not in (self.base, self.adapter):
            shared = (
                path for name in _TOKENIZER_FILES for path in self.tokenizer.glob(name) if path.is_file()
            )
            found |= {f"../{path.name}": file_digest(path) for path in shared}
        if self.adapter:
            found["merged by"] = f"peft {version('peft')}, with float32 parts kept"
        tokenizer_class = self.tokenizer_config.get("tokenizer_class") or self.config.get("tokenizer_class")
        if str(tokenizer_class).startswith("ByT5"):
            found["aligned by"] = "bytes"
        return found

    @property
    def weight_files(self) -> list[Path]:
        return _weight_files(self.base) + (_adapter_weights(self.adapter) if self.adapter else [])

    @property
    def short_hash(self) -> str:
        """What tells two folders of one name apart: their weights, and an adapter's scale."""
        paths = [*self.weight_files, *([self.adapter / _ADAPTER] if self.adapter else [])]
        return digest(list(map(file_digest, paths)))[:12]

    def parameter_count(self) -> int:
        """Counted from the files, so it includes any head."""
        return sum(map(count_in, _weight_files(self.base)))


def _base_of(adapter: Path, download: bool, with_code: bool) -> Path:
    config = _read_json(adapter / _ADAPTER)
    name = str(config.get("base_model_name_or_path") or "")
    places = (adapter / name, adapter.parent / name, Path(name)) if name else ()
    folder = next((place for place in places if place.is_dir()), None)
    try:
        base = locate(str(folder.resolve()) if folder else name, config.get("revision"), download, with_code)
        if not _weight_files(base):
            raise Unavailable("It is itself an adapter.")
    except NotDownloaded:
        raise
    except Unavailable as error:
        raise Unavailable(
            f"The adapter in {adapter} needs the model {name!r}, which base_model_name_or_path names in its "
            f"{_ADAPTER}. {error}"
        ) from None
    return base


def locate(model: str, revision: str | None, download: bool, with_code: bool = False) -> Path:
    """A copy that is already here is used as it is, so runs work offline and do not change by themselves."""
    if is_a_path(model):
        if lack := _lack(Path(model)):
            raise Unavailable(f"{model} is no model folder: {lack}. {_cure(Path(model))}")
        return Path(model)
    import huggingface_hub as hub

    try:
        cached = [
            hub.try_to_load_from_cache(model, name, revision=revision) for name in ("config.json", _ADAPTER)
        ]
    except ValueError:
        raise Unavailable(f"'{model}' is neither a folder nor a model id such as 'owner/name'.") from None
    for folder in (Path(config).parent for config in cached if isinstance(config, str)):
        if not _lack(folder) and (not with_code or not download or any(folder.glob("*.py"))):
            return folder
    if not download:
        raise NotDownloaded(f"{model} downloads on first use.")
    try:
        with progress.download(model):
            names = [name for name in hub.list_repo_files(model, revision=revision) if "/" not in name]
            small = [name for name in names if name.endswith(_small_suffixes(with_code))]
            weights = [name for name in names if name.startswith("model") and name.endswith(".safetensors")]
            weights = weights or [name for name in names if name.startswith("pytorch_model")]
            weights += [name for name in names if name.startswith("adapter_model.")]
            # Weights come last, so that a folder that has them is complete.
            for wanted in (small, weights):
                folder = Path(str(hub.snapshot_download(model, revision=revision, allow_patterns=wanted)))
    except hub.errors.GatedRepoError:
        raise Unavailable(
            f"{model} is gated. Accept its terms at https://huggingface.co/{model}, and then sign in with "
            "`hf auth login`, or set HF_TOKEN."
        ) from None
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        reason = " ".join(str(error).split())[:600]
        raise Unavailable(
            f"{model} is no folder here, and could not be downloaded from Hugging Face ({reason}). "
            "Check the name and the connection, or give a folder as hf:FOLDER."
        ) from None
    if lack := _lack(folder):
        raise Unavailable(f"{model} is not a PyTorch text model: {lack}.")
    return folder


def config_alone(model: str, revision: str | None) -> Any:
    """A model's config, or that of an adapter's base. It downloads no weights, and is None if it fails."""
    import huggingface_hub as hub

    def read(model: str, name: str, revision: str | None) -> Any:
        path = Path(model, name) if is_a_path(model) else hub.hf_hub_download(model, name, revision=revision)
        return _read_json(Path(str(path)))

    with suppress(Exception):
        return read(model, "config.json", revision)
    with suppress(Exception):
        adapter = read(model, _ADAPTER, revision)
        return read(adapter["base_model_name_or_path"], "config.json", adapter.get("revision"))


def _lack(folder: Path) -> str | None:
    if not folder.is_dir():
        return "there is no such folder"
    if (folder / _ADAPTER).is_file() and _adapter_weights(folder) and not _weight_files(folder):
        return None
    if not (folder / "config.json").is_file():
        return "it has no config.json"
    if not _has_tokenizer(_tokenizer_of(folder)):
        return "it has no tokenizer files"
    return None if _weight_files(folder) else "it has no complete weights"


def _cure(path: Path) -> str:
    """A trainer, sentence-transformers and the hub's cache all keep the model in a folder further down."""
    if _tokenizer_of(path) != path and _weight_files(path):
        return f"Save its tokenizer there, or in {path.parent} for all checkpoints, with `save_pretrained`."
    nearby = [path.parent] if path.is_file() else sorted([*path.glob("*/"), *path.glob("*/*/")])
    models = [str(folder) for folder in nearby if _weight_files(folder) or _adapter_weights(folder)]
    if not models:
        return "Write one with `save_pretrained`."
    return f"Give the folder that holds it: {listed(models)}."


def _small_suffixes(with_code: bool) -> tuple[str, ...]:
    return (*_SMALL_SUFFIXES, ".py") if with_code else _SMALL_SUFFIXES


def _has_tokenizer(folder: Path) -> bool:
    return any(next(folder.glob(pattern), None) for pattern in _VOCABULARIES)


def _tokenizer_of(folder: Path) -> Path:
    """A Trainer's checkpoints may share the tokenizer in the folder above."""
    return folder.parent if folder.name.startswith("checkpoint-") and not _has_tokenizer(folder) else folder


def _adapter_weights(folder: Path) -> list[Path]:
    return sorted(folder.glob("adapter_model.*"))


def _weight_files(folder: Path) -> list[Path]:
    for name in _WEIGHTS:
        index = folder / f"{name}.index.json"
        if (folder / name).is_file():
            return [folder / name]
        if index.is_file():
            shards = [folder / shard for shard in sorted(set(_read_json(index)["weight_map"].values()))]
            if all(shard.is_file() for shard in shards):
                return shards
    return []


def layer_count(config: Any, name: str) -> int:
    is_encoder_decoder = config.get("is_encoder_decoder")
    if (
        count := _number(config, ("encoder_layers", *_LAYER_KEYS) if is_encoder_decoder else _LAYER_KEYS)
    ) is None:
        raise ProbekitError(f"{name} does not say how many layers the model has.")
    return count


def head_count(config: Any) -> int | None:
    return _number(config, _HEAD_KEYS)


def _number(config: Any, keys: tuple[str, ...]) -> int | None:
    values = (section.get(key) for section in (config.get("text_config") or {}, config) for key in keys)
    return next((value for value in values if isinstance(value, int)), None)


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ProbekitError(f"{path} is not valid JSON: {error}") from None
