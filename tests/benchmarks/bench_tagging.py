"""`tag` on 20,000 and 200,000 usages in running text, through a narrow BERT, from a cold cache."""

import random

import pandas as pd

import tiny_models
from measure import in_a_process
from probekit.system.folders import cache_folder
from samples import bank_inventory


def run(arguments, scratch):
    model, draw = tiny_models.transformer(scratch / "model", num_hidden_layers=2), random.Random(0)
    pd.DataFrame(bank_inventory()).to_csv(scratch / "inventory.csv", index=False)
    words = [word for word in tiny_models.WORDS if word != "bank"]
    for count in (20_000, 200_000):
        lines = (f"The bank {' '.join(draw.choices(words, k=20))} {number}.\n" for number in range(count))
        (scratch / "text.txt").write_text("".join(lines))
        flags = [
            "--senses",
            scratch / "inventory.csv",
            "--encoder",
            f"hf:{model}",
            "--out",
            scratch / str(count),
        ]
        seconds, peak = in_a_process("-m", "probekit", "tag", scratch / "text.txt", *flags)
        assert len(pd.read_csv(scratch / str(count) / "tables" / "tags.csv")) == count
        cached = sum(file.stat().st_size for file in cache_folder().rglob("*") if file.is_file())
        print(
            f"{count:,} usages: {seconds:.1f} s, {peak:,.0f} MB; the cache holds {cached / 1e6:.1f} MB",
            flush=True,
        )
