"""The Python API. The command line is a thin layer over the same steps."""

from probekit.api.commands import command
from probekit.api.comparing import compare
from probekit.api.dictionaries import open_senses
from probekit.api.embedding import Embedding, embed
from probekit.api.inventory import Inventory
from probekit.api.rerunning import rerun
from probekit.api.running import Run, build, build_all, load, run
from probekit.api.searching import corpus_of, find
from probekit.api.studies import study_of

__all__ = [
    "Embedding",
    "Inventory",
    "Run",
    "build",
    "build_all",
    "command",
    "compare",
    "corpus_of",
    "embed",
    "find",
    "load",
    "open_senses",
    "rerun",
    "run",
    "study_of",
]
