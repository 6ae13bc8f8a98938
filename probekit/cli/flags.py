"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Device = Annotated[
    str | None, Option(metavar="NAME", help="cpu, mps, cuda or cuda:0,cuda:1. Default: CUDA, MPS, then CPU.")
]
Precision = Annotated[str, Option(metavar="NAME", help="float32, bfloat16 or float16.")]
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
DryRun = Annotated[bool, Option("--dry-run", help="Show what would run and what is missing, and stop.")]
