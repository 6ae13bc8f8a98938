"""Saving an adapter in PEFT's format, with a record of what it was trained on."""

import json
from dataclasses import asdict
from pathlib import Path

import peft
from safetensors.torch import save

from adapter.frozen import FrozenSet
from adapter.network import UpperLayers
from adapter.training import Settings
from probekit.meaning.space.lens import lemma_of

#: The key of the record in the metadata of the file of weights.
RECORD = "probekit-adapter"


def export(network: UpperLayers, data: FrozenSet, settings: Settings, strength: float, folder: Path) -> None:
    """`strength` scales the change to the weights."""
    config = network.adapted.peft_config["default"]
    # PEFT's own file would name its version, and list the modules in an order that changes between runs.
    essentials = {
        "peft_type": "LORA",
        "base_model_name_or_path": network.base.model,
        "r": config.r,
        "lora_alpha": config.lora_alpha * strength,
        "target_modules": sorted(config.target_modules),
        "layers_to_transform": config.layers_to_transform,
    }
    record = {
        "base": network.base.model,
        "layers": [index + 1 for index in config.layers_to_transform],
        "sources": "SemCor and WordNet's examples",
        "language": "en",
        "usages": len(data.usages),
        "settings": asdict(settings) | {"strength": strength},
        "lemmas": sorted(set(map(lemma_of, data.usages))),
    }
    factors = peft.get_peft_model_state_dict(network.adapted, save_embedding_layers=False)
    halved = {name: factor.detach().cpu().half().contiguous() for name, factor in factors.items()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "adapter_model.safetensors").write_bytes(save(halved, {RECORD: json.dumps(record)}))
    (folder / "adapter_config.json").write_text(json.dumps(essentials, indent=2) + "\n")
