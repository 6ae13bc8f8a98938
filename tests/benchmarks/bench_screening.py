"""`change` with no word list on 30 MB of real text, with BERT. It takes half an hour on two cores."""

import json
import random

import texts
from baseline import Versions
from bench_change import CHANGE


def write_periods(folder, megabytes):
    """Two periods, whose mixtures of genres differ."""
    folder.mkdir()
    draw = random.Random(0)
    for number, (corpus, document) in enumerate(texts.documents(megabytes)):
        is_early = draw.random() < (0.7 if corpus in ("gutenberg", "state_union") else 0.35)
        (folder / f"{1900 if is_early else 2000}-{number}.txt").write_text(document, encoding="utf-8")


def run(arguments, scratch):
    versions = Versions(arguments.baseline, scratch)
    write_periods(scratch / "periods", 30)
    seconds, peak = versions.run("ours", *CHANGE, scratch / "periods")
    record = json.loads((versions.out("ours") / "run.json").read_text())
    encoding = sum(each["seconds"] for each in record["encodings"])
    print(
        f"No word list, 30 MB, {record['precision']}: {seconds:.0f} s, {peak:,.0f} MB; "
        f"{1 - encoding / seconds:.0%} of it outside the encoder"
    )
