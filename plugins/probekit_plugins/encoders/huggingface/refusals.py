"""Configurations that transformers would run wrongly or not at all, refused before the cache is read."""

from collections.abc import Mapping
from typing import Any

from probekit import Unavailable

#: The text models whose code in transformers 5 still reads `position_embedding_type`.
_READ_THEIR_POSITIONS = ("esm", "evolla", "granitemoehybrid")


def check_config(config: Mapping[str, Any], name: str, runs_own_code: bool) -> None:
    family, positions = config.get("model_type"), config.get("position_embedding_type") or "absolute"
    if runs_own_code:
        return
    if str(positions).startswith("relative_key") and family not in _READ_THEIR_POSITIONS:
        raise Unavailable(
            f"{name} has relative positions ({positions}), which transformers 5 would run as if they were "
            "absolute. Choose another model, or run this one with transformers 4 in an encoder plugin."
        )
    if family == "flaubert" and config.get("pre_norm"):
        raise Unavailable(
            f"{name} is a FlauBERT with pre_norm, which fails inside transformers 5. Use one without it, "
            "such as the encoder flaubert."
        )


def check_own_code(configs: list[Mapping[str, Any]], name: str, own_code: bool | None) -> None:
    if own_code is None and any(config.get("auto_map") for config in configs):
        raise Unavailable(
            f"{name} comes with its own code (auto_map), and transformers' stock class could give other "
            "vectors. If you trust that code, set the encoder's option own_code = true to run it. Set "
            "own_code = false to use the stock class all the same."
        )
