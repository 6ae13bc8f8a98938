"""`change` on five words with BERT in float32, beside the baseline."""

import pandas as pd

import texts
from baseline import Versions

CHANGE = "-m", "probekit", "change", "--name-pattern", "{year}-{name}", "--by", "year", "--out", "OUT"
WORDS = ("check", "relief", "plane", "record", "want")


def run(arguments, scratch):
    versions = Versions(arguments.baseline, scratch)
    speeches = (
        texts.folder_of("state_union"),
        "--encoding",
        "latin-1",
        "--cut",
        1980,
        "--precision",
        "float32",
    )
    versions.compare("Five words in float32", *CHANGE, *speeches, *(f"--word={word}" for word in WORDS))
    for name in versions.names:
        words = pd.read_csv(versions.out(name) / "tables" / "change.csv")
        print(f"  {name}: {dict(zip(words.word, words.verdict, strict=True))}")
