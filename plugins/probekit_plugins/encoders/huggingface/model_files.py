"""Finding, downloading and fingerprinting a model's files, without loading it."""

import json
from pathlib import Path
from typing import Any

from probekit import NotDownloaded, ProbekitError, Unavailable
from probekit.system import progress
from probekit.system.files import file_digest

_SMALL_SUFFIXES = (".json", ".txt", ".model", ".codes", ".spm", ".tiktoken")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_VOCABULARIES = ("tokenizer*", "vocab*", "*.model")
_LAYER_KEYS = ("num_hidden_layers", "n_layer", "n_layers", "num_layers", "encoder_layers")


def is_a_path(model: str) -> bool:
    """A folder that a recipe or the command line names has been made absolute by now."""
    return Path(model).is_absolute() or model.startswith(".")


def locate(model: str, revision: str | None, download: bool) -> Path:
    """A copy that is already here is used as it is, so runs work offline and do not change by themselves."""
    if is_a_path(model):
        if lack := _lack(Path(model)):
            raise Unavailable(f"{model} is no model folder: {lack}. Write one with `save_pretrained`.")
        return Path(model)
    import huggingface_hub as hub

    try:
        config = hub.try_to_load_from_cache(model, "config.json", revision=revision)
    except ValueError:
        raise Unavailable(f"'{model}' is neither a folder nor a model id such as 'owner/name'.") from None
    if isinstance(config, str) and not _lack(Path(config).parent):
        return Path(config).parent
    if not download:
        raise NotDownloaded(f"{model} downloads on first use.")
    try:
        with progress.task(f"Downloading {model}", None):
            names = [name for name in hub.list_repo_files(model, revision=revision) if "/" not in name]
            small = [name for name in names if name.endswith(_SMALL_SUFFIXES)]
            weights = [name for name in names if name.startswith("model") and name.endswith(".safetensors")]
            weights = weights or [name for name in names if name.startswith("pytorch_model")]
            # Weights come last, so that a folder that has them is complete.
            for wanted in (small, weights):
                folder = Path(str(hub.snapshot_download(model, revision=revision, allow_patterns=wanted)))
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        reason = str(error).strip().partition("\n")[0][:200]
        raise Unavailable(
            f"{model} is no folder here, and could not be downloaded from Hugging Face ({reason}). "
            "Check the name and the connection, or give a folder as hf:FOLDER."
        ) from None
    if lack := _lack(folder):
        raise Unavailable(f"{model} is not a PyTorch text model: {lack}.")
    return folder


def _lack(folder: Path) -> str | None:
    if not folder.is_dir():
        return "there is no such folder"
    if not (folder / "config.json").is_file():
        return "it has no config.json"
    if not any(next(folder.glob(pattern), None) for pattern in _VOCABULARIES):
        return "it has no tokenizer files"
    return None if _weight_files(folder) else "it has no complete weights"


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


def digests(folder: Path) -> dict[str, str]:
    small = [path for path in folder.iterdir() if path.is_file() and path.suffix in _SMALL_SUFFIXES]
    adapters = folder.glob("adapter_model.*")
    return {path.name: file_digest(path) for path in (*small, *adapters, *_weight_files(folder))}


def layer_count(folder: Path) -> int:
    config = _read_json(folder / "config.json")
    for section in (config.get("text_config") or {}, config):
        keys = ("encoder_layers", *_LAYER_KEYS) if section.get("is_encoder_decoder") else _LAYER_KEYS
        for key in keys:
            if isinstance(section.get(key), int):
                return int(section[key])
    raise ProbekitError(f"{folder / 'config.json'} does not say how many layers the model has.")


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise ProbekitError(f"{path} is not valid JSON: {error}") from None
