"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probekit.engine.recipe.commands import SWEEP_FLAGS

Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Files or folders of text, usages files, or a corpus's name."),
]
Word = Annotated[
    list[str] | None,
    Option("--word", metavar="WORD", help="Such as bank, run.n or 'give up'. It can be repeated."),
]
WordList = Annotated[
    Path | None,
    Option("--words", metavar="FILE", help="A list of words. Default: an inventory's, or frequent ones."),
]
Language = Annotated[str, Option(metavar="CODE", help="The text's language, such as de.")]
Analyser = Annotated[
    str | None, Option(metavar="NAME", help="Finds words in raw text. See `probekit list analysers`.")
]
Where = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUE", help="Keep only text with this metadata. It can be repeated."),
]
Metadata = Annotated[
    Path | None, Option(metavar="FILE", help="A table of metadata, joined by its column 'file' or 'id'.")
]
NamePattern = Annotated[
    str | None, Option(metavar="PATTERN", help="Metadata in file names, such as '{year}-{speaker}.txt'.")
]
Format = Annotated[
    str | None, Option(metavar="NAME", help="See `probekit list formats`. Default: as it looks.")
]
TextColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="A table's column of text. Default: the one that holds prose.")
]
Device = Annotated[
    str | None, Option(metavar="NAME", help="cpu, mps, cuda or cuda:0,cuda:1. Default: CUDA, MPS, then CPU.")
]
Precision = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="float32, bfloat16, float16, or auto: bfloat16 where the hardware and the model suit it. "
        "Default: auto for senses, tag, change, rank and benchmark, and otherwise float32.",
    ),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler, or 'local' to start workers here.")
]
Encoding = Annotated[
    str, Option(metavar="NAME", help="The encoding of your files, such as cp1252 or utf-16.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Where results go. Default: a new folder in probekit-results.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Set a dotted key to a TOML value.")
]
Encoders = Annotated[
    list[str] | None, Option("--encoder", metavar="NAME", help="An encoder. Repeat it to compare several.")
]
Read = Annotated[list[str] | None, Option(metavar="NAME", help=SWEEP_FLAGS["read"].help)]
Against = Annotated[str | None, Option(metavar="NAME", help=SWEEP_FLAGS["against"].help)]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would run and what is missing, and stop.")]
Corpora = Annotated[
    list[str] | None, Option("--corpus", metavar="NAME", help="Use this corpus. It can be repeated.")
]
Controls = Annotated[
    bool | None, Option("--controls", help="Also run with random weights, no context, and shuffled labels.")
]
Seed = Annotated[int | None, Option(min=0, help="Seeds the samples.")]
