"""Loading a tokenizer and model, refusing any that would give vectors from untrained weights."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from probekit import ProbekitError, Runtime

_LIMIT_WHEN_UNSTATED = 512
# transformers changes torch's global defaults while it loads, so devices take turns.
_one_at_a_time = threading.Lock()


def load_tokenizer(folder: Path, strip_accents: bool | None) -> Any:
    settings = {} if strip_accents is None else {"strip_accents": strip_accents}
    with _loading(folder):
        return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **settings)


def load(folder: Path, runtime: Runtime, strip_accents: bool | None) -> tuple[Any, Any]:
    tokenizer = load_tokenizer(folder, strip_accents)
    with _loading(folder):
        model, report = transformers.AutoModel.from_pretrained(
            folder, dtype=getattr(torch, runtime.precision), output_loading_info=True, trust_remote_code=False
        )
    unused = ("pooler", "decoder.") if getattr(model.config, "is_encoder_decoder", False) else ("pooler",)
    if missing := sorted(key for key in report["missing_keys"] if not any(part in key for part in unused)):
        raise ProbekitError(f"The weights in {folder} lack {missing[0]}, so vectors would be random.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ProbekitError(f"The tokenizer in {folder} has no vocabulary. Save it with `save_pretrained`.")
    if getattr(model.config, "is_encoder_decoder", False):
        model = model.get_encoder()
    return tokenizer, model.to(runtime.device).eval()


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
    except Exception as error:  # Each weight format and tokenizer library has errors of its own.
        raise ProbekitError(f"The model in {folder} cannot be loaded: {error!s:.400}") from None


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
