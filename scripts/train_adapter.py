"""Trains a sense adapter on SemCor and WordNet, and scores it on the development sets.

    probekit data get semcor wordnet monopoly usim-means dwug_en dwug_de dwug_de_sense nordiachange
    probekit data get semcor_wsi noad wic elexis_wsd
    python scripts/train_adapter.py xlm-r WORK_FOLDER [--epochs 3 ...]

The other sets give only the lemmas and sentences to leave out, and the scores. The folder keeps the frozen
layers' states, and a checkpoint of each try: run the same command again to go on.
"""

import argparse
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from adapter.frozen import Base, FrozenSet, frozen_sets
from adapter.heads import fit_heads, texts_for_heads
from adapter.network import UpperLayers
from adapter.scoring import scores
from adapter.training import Settings, train

from probekit.system.devices import processor_has_bfloat16

BASES = {
    "xlm-r": Base("FacebookAI/xlm-roberta-base", first_tuned=5, first_read=8, rank=32),
    "xlm-r-large": Base("FacebookAI/xlm-roberta-large", first_tuned=13, first_read=17, rank=16),
    "bert": Base("google-bert/bert-base-uncased", first_tuned=5, first_read=8, rank=32),
}


def report(title: str, sets: dict[str, FrozenSet], vectors: dict[str, np.ndarray]) -> None:
    heads = fit_heads(sets["training"], vectors["training"])
    table = pd.DataFrame(
        {name: scores(sets[name], vectors[name], heads) for name in sets if name != "training"}
    )
    print(f"{title}\n{table.assign(mean=table.mean(axis=1)).round(3).to_string(na_rep='')}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("base", choices=BASES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    for field in fields(Settings):
        parser.add_argument(
            f"--{field.name.replace('_', '-')}", type=type(field.default), default=field.default
        )
    given = vars(parser.parse_args())
    name, folder, device = (given.pop(key) for key in ("base", "folder", "device"))
    settings = Settings(**given)
    precision = "bfloat16" if device != "cpu" or processor_has_bfloat16() else "float32"
    sets = frozen_sets(BASES[name], folder, device, precision)
    data = sets["training"]
    print(f"{len(data.usages):,} usages. {settings}")
    report("With no adapter", sets, {key: own.vectors.numpy() for key, own in sets.items()})
    torch.manual_seed(settings.seed)
    network = UpperLayers(BASES[name], device, precision)
    title = " ".join([name, *map(str, asdict(settings).values())])
    train(network, data, settings, folder / f"{title}.checkpoint")
    texts = {
        key: texts_for_heads(data) if own is data else range(len(own.states)) for key, own in sets.items()
    }
    report("With the adapter", sets, {key: network.vectors(sets[key], texts[key]).numpy() for key in sets})


if __name__ == "__main__":
    main()
