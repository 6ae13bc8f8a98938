"""Loading a tokenizer and model, refusing any that would give vectors from untrained weights."""

import copy
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers

from probekit import ProbekitError, Runtime, Unavailable
from probekit.system import is_out_of_memory
from probekit_plugins.encoders.huggingface import adapters, special_tokens, tokenizer_file
from probekit_plugins.encoders.huggingface.model_files import Model
from probekit_plugins.encoders.huggingface.precision import cast

_LIMIT_WHEN_UNSTATED = 512
# transformers changes torch's global defaults while it loads, so devices take turns.
_one_at_a_time = threading.Lock()


def load_tokenizer(files: Model, strip_accents: bool | None) -> Any:
    return _corrected_tokenizer(files, strip_accents)[0]


def tokenizer_corrections(files: Model, strip_accents: bool | None, template: str) -> list[str]:
    """How the model's inputs differ from those that transformers alone would give it."""
    tokenizer, corrections = _corrected_tokenizer(files, strip_accents)
    opening = special_tokens.corrected_opening(tokenizer, _config(files), template)
    return corrections if opening is None else [*corrections, f"opens with {opening}"]


def _corrected_tokenizer(files: Model, strip_accents: bool | None) -> tuple[Any, list[str]]:
    # A tokenizer beside an adapter has no config.json to name its class.
    settings = {"config": _config(files), "trust_remote_code": files.runs_own_code}
    if strip_accents is not None:
        settings["strip_accents"] = strip_accents
    corrections = []
    with _loading(folder := files.tokenizer):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **settings)
        if tokenizer_file.loses_case(tokenizer, files):
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, do_lower_case=False, **settings)
            corrections.append("case is kept")
        if saved := tokenizer_file.corrected(tokenizer, files):
            return saved, [*corrections, "tokenizer.json as it is"]
    return tokenizer, corrections


def _config(files: Model) -> Any:
    with _loading(files.base):
        config = transformers.AutoConfig.from_pretrained(files.base, trust_remote_code=files.runs_own_code)
    # torch would refuse to build the embeddings.
    if (pad := getattr(config, "pad_token_id", None)) and not special_tokens.has_embedding(pad, config):
        config.pad_token_id = 0
    return config


def load(files: Model, runtime: Runtime, strip_accents: bool | None) -> tuple[Any, Any]:
    tokenizer, config, folder = load_tokenizer(files, strip_accents), _config(files), files.base
    is_t5_encoder = "".join(files.config.get("architectures") or ()).endswith("T5EncoderModel")
    loader = transformers.AutoModelForTextEncoding if is_t5_encoder else transformers.AutoModel
    with _loading(folder), adapters.without_adapter(folder) as bare:
        # An adapter's small changes would be rounded away if it were merged in fewer bits.
        dtype = torch.float32 if files.adapter else getattr(torch, runtime.precision)
        model, report = loader.from_pretrained(
            bare, config=config, dtype=dtype, output_loading_info=True, trust_remote_code=files.runs_own_code
        )
        added = range(model.get_input_embeddings().num_embeddings, len(tokenizer)) if files.adapter else ()
        if set(added) - {tokenizer.pad_token_id}:
            raise ProbekitError(
                f"The adapter in {files.adapter} adds tokens. Save the result of its merge_and_unload."
            )
        if files.adapter:
            model = adapters.merged(model, files.adapter)
    # XLNet makes its attention's weights in float32, whatever is asked.
    if files.adapter or model.config.model_type == "xlnet":
        cast(model, getattr(torch, runtime.precision))
    unused = ("pooler", "decoder.") if getattr(model.config, "is_encoder_decoder", False) else ("pooler",)
    if missing := sorted(key for key in report["missing_keys"] if not any(part in key for part in unused)):
        raise ProbekitError(f"The weights in {folder} lack {missing[0]}, so vectors would be random.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ProbekitError(f"The tokenizer in {folder} has no vocabulary. Save it with `save_pretrained`.")
    return tokenizer, _encoder_of(model).to(runtime.device).eval()


def load_masked(files: Model, runtime: Runtime, strip_accents: bool | None) -> tuple[Any, Any]:
    """With its masked-language-model head."""
    tokenizer, config = load_tokenizer(files, strip_accents), _config(files)
    with _loading(files.base):
        model, report = transformers.AutoModelForMaskedLM.from_pretrained(
            files.base,
            config=config,
            dtype=getattr(torch, runtime.precision),
            output_loading_info=True,
            trust_remote_code=files.runs_own_code,
        )
    if report["missing_keys"] or tokenizer.mask_token_id is None or model.get_output_embeddings() is None:
        raise Unavailable("Its files lack a masked-language-model head.")
    return tokenizer, model.to(runtime.device).eval()


def ready(model: Any, runtime: Runtime) -> Any:
    """A model from memory, less any head, in the run's precision and on its device."""
    if hasattr(model, "peft_config") and hasattr(model, "get_base_model"):
        if model.active_peft_config.is_prompt_learning:
            raise ProbekitError("Its adapter adds virtual tokens, which is not supported. LoRA is.")
        model = model.get_base_model()
    # A subclass may do its own work in `forward`, which its base model would skip.
    model = model.base_model if type(model).__module__.startswith("transformers.") else model
    dtype = getattr(torch, runtime.precision)
    return _encoder_of(model if model.dtype == dtype else cast(model, dtype)).to(runtime.device).eval()


def redrawn(model: Any, seed: int | None) -> Any:
    """With a seed, the model as it would be before training. The weights are the same on every device."""
    if seed is None:
        return model
    with _one_at_a_time, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        try:
            fresh = type(model)(copy.deepcopy(model.config)).float()
        except TypeError:
            raise ProbekitError(
                f"{type(model).__name__} cannot be made from its config alone, so it has no random control."
            ) from None
    return cast(fresh, model.dtype).to(model.device).eval()


def _encoder_of(model: Any) -> Any:
    return model.get_encoder() if getattr(model.config, "is_encoder_decoder", False) else model


def usable_length(tokenizer: Any, model: Any) -> int:
    """The most pieces in one input. RoBERTa's positions start after its padding index."""
    limits = [tokenizer.model_max_length] if tokenizer.model_max_length < 10**7 else []
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    if positions and positions > 0:
        table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
        reserved = getattr(table, "padding_idx", None)
        limits.append(positions - (0 if reserved is None else reserved + 1))
    return int(min(limits, default=_LIMIT_WHEN_UNSTATED))


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        with _one_at_a_time, _quiet():
            yield
    except ProbekitError:
        raise
    except Exception as error:  # Each weight format and tokenizer library has errors of its own.
        if is_out_of_memory(error):
            raise
        packages = {"sentencepiece": "sentencepiece", "protobuf": "google.protobuf"}
        absent = [name for name, module in packages.items() if not _is_installed(module)]
        is_about_them = re.search("sentencepiece|protobuf", str(error), re.IGNORECASE)
        has_only_sentencepiece = any(folder.glob("*.model")) and not (folder / "tokenizer.json").exists()
        if absent and (is_about_them or has_only_sentencepiece):
            raise ProbekitError(
                f"The tokenizer in {folder} needs more packages. Run: pip install {' '.join(absent)}"
            ) from None
        raise ProbekitError(f"The model in {folder} cannot be loaded: {error!s:.400}") from None


def _is_installed(module: str) -> bool:
    return bool(find_spec(module.partition(".")[0]) and find_spec(module))


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading warns of every unused head. What matters is checked above."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
