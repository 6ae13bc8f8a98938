"""Loading a tokenizer and model, refusing any that would give vectors from untrained weights."""

import copy
import re
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers

from probekit import ProbekitError, Runtime, Unavailable
from probekit.system import is_out_of_memory
from probekit_plugins.encoders.huggingface import adapters, special_tokens, tokenizer_file
from probekit_plugins.encoders.huggingface.model_files import Model
from probekit_plugins.encoders.huggingface.placement import is_pinned, sharing_weights
from probekit_plugins.encoders.huggingface.precision import cast, cast_by_block, types_for
from probekit_plugins.encoders.huggingface.sizes import sizes_of

_LIMIT_WHEN_UNSTATED = 512
_NO_HEAD = "It has no causal or masked language-model head, with which to predict words."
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
        if tokenizer_file.is_sound(tokenizer, files, strip_accents):
            return tokenizer, []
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


def load(
    files: Model,
    tokenizer: Any,
    runtime: Runtime,
    placing: Mapping[str, Any],
    seed: int | None,
    with_head: bool,
) -> Any:
    """`placing` is from `placement.arguments`. With a seed, the weights are random."""
    config, folder, dtype = _config(files), files.base, getattr(torch, runtime.precision)
    # Weights are merged or drawn on the CPU, and only then quantised or spread.
    is_placed_later = bool(files.adapter) or seed is not None
    with _loading(folder), adapters.without_adapter(folder) as bare:
        model, report = _from_pretrained(
            _loader(config, with_head),
            bare,
            {} if is_placed_later else placing,
            config=config,
            # An adapter's small changes would be rounded away if it were merged in fewer bits.
            dtype=torch.float32 if files.adapter else dtype,
            trust_remote_code=files.runs_own_code,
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
        cast(model, dtype)
    unused = ("pooler", "decoder.") if getattr(model.config, "is_encoder_decoder", False) else ("pooler",)
    if missing := sorted(key for key in report["missing_keys"] if not any(part in key for part in unused)):
        if with_head:
            raise Unavailable(f"{_NO_HEAD} The weights in {folder} lack {missing[0]}.")
        raise ProbekitError(f"The weights in {folder} lack {missing[0]}, so vectors would be random.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ProbekitError(f"The tokenizer in {folder} has no vocabulary. Save it with `save_pretrained`.")
    if seed is not None:
        model = _redrawn(_encoder_of(model), seed, dtype, with_head)
    if placing and is_placed_later:
        with _loading(folder):
            model, _ = _from_pretrained(type(model), model, placing, dtype=dtype)
    if placing and getattr(model, "pooler", None):
        # No vector comes from it, and one that the files lack can be neither offloaded nor quantised.
        model.pooler = torch.nn.Identity()
    return (_encoder_of(model) if placing else _encoder_of(model).to(runtime.device)).eval()


def sizes(files: Model) -> dict[str, int]:
    """Of what `load` gives, without reading a weight. Empty if it cannot be built so: `load` will say why."""
    with suppress(ProbekitError):
        config = _config(files)
        with _loading(files.base), torch.device("meta"):
            model = _loader(config, False).from_config(config, trust_remote_code=files.runs_own_code)
            return sizes_of(_encoder_of(model))
    return {}


def _loader(config: Any, with_head: bool) -> Any:
    if not with_head:
        is_t5_encoder = "".join(config.architectures or ()).endswith("T5EncoderModel")
        return transformers.AutoModelForTextEncoding if is_t5_encoder else transformers.AutoModel
    if special_tokens.is_a_decoder(config):
        return transformers.AutoModelForCausalLM
    if not special_tokens.fills_masks(config):
        raise Unavailable(_NO_HEAD)
    return transformers.AutoModelForMaskedLM


def _from_pretrained(loader: Any, source: Any, placing: Mapping[str, Any], **settings: Any) -> Any:
    """The model and its report. `source` is a folder, or a model that is to be loaded again."""
    if not placing:
        return loader.from_pretrained(source, output_loading_info=True, **settings)
    scratch = Path(tempfile.mkdtemp(prefix="probekit-"))
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        if not isinstance(source, Path):
            source.save_pretrained(scratch / "model")
            source = scratch / "model"
        model, report = _from_pretrained(loader, source, {}, offload_folder=scratch, **placing, **settings)
        # Offloaded layers are read from there for as long as the encoder lives.
        weakref.finalize(_encoder_of(model), cleanup.pop_all().close)
    return model, report


def borrow(model: Any, runtime: Runtime, seed: int | None, with_head: bool) -> Any:
    """A model from memory in the run's precision, with its weights shared, and not copied."""
    model, dtype = unwrapped(sharing_weights(model), with_head), getattr(torch, runtime.precision)
    if seed is not None:
        return _redrawn(model, seed, dtype, with_head).to(runtime.device).eval()
    if is_pinned(model):
        if model.dtype != dtype:
            own = str(model.dtype).removeprefix("torch.")
            raise ProbekitError(
                f"An offloaded or quantised model runs as it was loaded. Give precision={own!r}."
            )
        return model.eval()
    if model.device.type != torch.device(runtime.device).type:
        return cast(model, dtype).to(runtime.device).eval()
    if model.dtype != dtype:
        cast_by_block(model, types_for(model, dtype))
    return model.eval()


def unwrapped(model: Any, with_head: bool) -> Any:
    """The part of a model in memory that is run."""
    if hasattr(model, "peft_config") and hasattr(model, "get_base_model"):
        if model.active_peft_config.is_prompt_learning:
            raise ProbekitError("Its adapter adds virtual tokens, which is not supported. LoRA is.")
        model = model.get_base_model()
    if not with_head:
        # A subclass may do its own work in `forward`, which its base model would skip.
        return _encoder_of(model.base_model if type(model).__module__.startswith("transformers.") else model)
    predicts_words = special_tokens.is_a_decoder(model.config) or special_tokens.fills_masks(model.config)
    if not predicts_words or model.get_output_embeddings() is None:
        raise Unavailable(f"{_NO_HEAD} Load it with AutoModelForCausalLM or AutoModelForMaskedLM.")
    return model


def _redrawn(model: Any, seed: int, dtype: torch.dtype, with_head: bool = False) -> Any:
    """The model as it would be before training, on the CPU, so that every device gets the same weights."""
    with _one_at_a_time, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        try:
            fresh = type(model)(copy.deepcopy(model.config)).float()
        except TypeError:
            raise ProbekitError(
                f"{type(model).__name__} cannot be made from its config alone, so it has no random control."
            ) from None
    if with_head:
        # Under a head, the body gets the weights that it has alone.
        fresh.base_model.load_state_dict(_redrawn(model.base_model, seed, dtype).state_dict(), strict=False)
    return cast(fresh, dtype)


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
