"""Trains a sense adapter on SemCor and WordNet, and scores it on the development sets.

    probekit data get semcor wordnet monopoly usim-means dwug_en dwug_de dwug_de_sense nordiachange
    probekit data get semcor-wsi noad wic elexis-wsd
    python scripts/train_adapter.py xlm-r WORK_FOLDER [--epochs 3 ...] [--out ADAPTER_FOLDER]

The other sets give only the lemmas and sentences to leave out, and the scores. The work folder keeps the
frozen layers' states, and each try's checkpoint and vectors: run the same command again to go on.
It needs peft, and torch 2.9 or later.
"""

import argparse
from dataclasses import asdict, fields
from pathlib import Path

import pandas as pd
import torch
from adapter.export import export
from adapter.frozen import Base, FrozenSet, frozen_sets, load, save
from adapter.heads import fit_heads, texts_for_heads
from adapter.network import UpperLayers
from adapter.scoring import scores
from adapter.training import Settings, train
from peft.helpers import rescale_adapter_scale

from probekit.system.devices import has_bfloat16, resolve_devices

BASES = {
    "xlm-r": Base("FacebookAI/xlm-roberta-base", first_tuned=5, first_read=8, rank=32),
    "xlm-r-large": Base("FacebookAI/xlm-roberta-large", first_tuned=13, first_read=17, rank=16),
    "bert": Base("google-bert/bert-base-uncased", first_tuned=5, first_read=8, rank=32),
}


def report(title: str, sets: dict[str, FrozenSet], vectors: dict[str, torch.Tensor]) -> None:
    heads = fit_heads(sets["training"], vectors["training"].numpy())
    table = pd.DataFrame(
        {name: scores(sets[name], vectors[name].numpy(), heads) for name in sets if name != "training"}
    )
    print(f"{title}\n{table.assign(mean=table.mean(axis=1)).round(3).to_string(na_rep='')}", flush=True)


def adapted_vectors(network: UpperLayers, sets: dict[str, FrozenSet]) -> dict[str, torch.Tensor]:
    """Of the training set, only those that a lens is fitted on."""
    return {
        name: network.vectors(own, texts_for_heads(own) if name == "training" else range(len(own.states)))
        for name, own in sets.items()
    }


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("base", choices=BASES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, help="Save the adapter here, and do not score it.")
    parser.add_argument(
        "--strength", type=float, default=1.0, help="Scales the trained change to the weights."
    )
    parser.add_argument("--device", help="By default, the first card, or else the CPU.")
    for field in fields(Settings):
        flag = f"--{field.name.replace('_', '-')}"
        parser.add_argument(flag, type=type(field.default), default=field.default)
    return parser.parse_args()


def main() -> None:
    given = arguments()
    base = BASES[given.base]
    settings = Settings(**{field.name: getattr(given, field.name) for field in fields(Settings)})
    device = resolve_devices(given.device)[0]
    precision = "bfloat16" if has_bfloat16(device) else "float32"
    sets = frozen_sets(base, given.folder, device, precision)
    data = sets["training"]
    print(f"{len(data.usages):,} usages. {settings}", flush=True)
    torch.manual_seed(settings.seed)
    network = UpperLayers(base, device, precision)
    title = " ".join([given.base, *map(str, asdict(settings).values())])
    checkpoint = given.folder / f"{title}.checkpoint"
    train(network, data, settings, checkpoint)
    if given.out:
        export(network, data, settings, given.strength, given.out)
        return
    file = given.folder / f"{title} at {given.strength}.vectors"
    if not file.exists() or file.stat().st_mtime < checkpoint.stat().st_mtime:
        with rescale_adapter_scale(network.adapted, given.strength):
            save(adapted_vectors(network, sets), file)
    report("With no adapter", sets, {name: own.vectors for name, own in sets.items()})
    report("With the adapter", sets, load(file))


if __name__ == "__main__":
    main()
