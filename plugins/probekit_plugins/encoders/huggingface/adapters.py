"""Merging a PEFT adapter into its base model."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from probekit import ProbekitError

_PREFIX = "base_model.model."


@contextmanager
def without_adapter(folder: Path) -> Iterator[Path]:
    """transformers would apply an adapter beside the weights itself, and pass over what does not fit."""
    if not (folder / "adapter_config.json").exists():
        yield folder
        return
    with tempfile.TemporaryDirectory() as scratch:
        for path in folder.iterdir():
            if not path.name.startswith("adapter_"):
                (Path(scratch) / path.name).symlink_to(path)
        yield Path(scratch)


def merged(model: Any, folder: Path) -> Any:
    """The model with the adapter in its weights. What the adapter has for a task's head is left aside."""
    import peft

    config = peft.PeftConfig.from_pretrained(str(folder))
    if config.is_prompt_learning:
        raise ProbekitError(
            f"{folder} is an adapter that adds virtual tokens, which is not supported. LoRA is."
        )
    children = {name for name, _ in model.named_children()}
    saved = peft.load_peft_weights(str(folder), device="cpu")
    if model.get_output_embeddings() is not None:
        # With a language-model head, the adapter either fits the whole or leaves the head as it is.
        head = tuple(f"{_PREFIX}{name}." for name in children - {model.base_model_prefix})
        if any(key.startswith(head) for key in saved):
            return peft.PeftModel.from_pretrained(model, str(folder)).merge_and_unload()
        merged(model.base_model, folder)
        return model
    # An adapter that was trained under a head names its weights "bert.encoder…", and not "encoder…".
    bare = {
        re.sub(rf"^{_PREFIX}({model.base_model_prefix}\.)?", "", key): value for key, value in saved.items()
    }
    weights = {_PREFIX + key: value for key, value in bare.items() if key.partition(".")[0] in children}
    config.task_type = None
    # The base was loaded from its folder, which peft would warn of as another model.
    config.base_model_name_or_path = None
    saved_whole = getattr(config, "modules_to_save", None) or ()
    kept = [name for name in saved_whole if any(f".{name}." in key for key in weights)]
    config.modules_to_save = kept or None
    if isinstance(targets := getattr(config, "target_modules", None), str):
        config.target_modules = re.sub(rf"\b{model.base_model_prefix}\\?\.", "", targets)
    elif targets:
        config.target_modules = {name.removeprefix(f"{model.base_model_prefix}.") for name in targets}
    adapted = peft.get_peft_model(model, config)
    needed = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False).keys()
    report: Any = peft.set_peft_model_state_dict(adapted, dict(weights))
    missing = [key for key in needed - weights.keys() if "pooler" not in key]
    if faults := sorted({*report.unexpected_keys, *missing}):
        raise ProbekitError(f"The adapter in {folder} does not fit its base model, at {faults[0]}.")
    return adapted.merge_and_unload()
