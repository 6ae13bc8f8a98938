"""The Python API. The command line is a thin layer over the same steps."""

from probekit.api.commands import benchmark, change, command, rank, senses, tag, train_lens
from probekit.api.embedding import Embedding, embed
from probekit.api.inventory import Inventory
from probekit.api.running import PathLike, Run, build, run
from probekit.api.searching import find, finding

__all__ = [
    "Embedding", "Inventory", "PathLike", "Run", "benchmark", "build", "change", "command", "embed", "find",
    "finding", "rank", "run", "senses", "tag", "train_lens",
]  # fmt: skip
