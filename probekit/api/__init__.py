"""The Python API. The command line is a thin layer over the same steps."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.api.building import build, build_all
    from probekit.api.commands import command
    from probekit.api.comparing import compare
    from probekit.api.dictionaries import open_senses
    from probekit.api.embedding import Embedding, embed
    from probekit.api.inventory import Inventory
    from probekit.api.rerunning import rerun
    from probekit.api.running import Run, load, run
    from probekit.api.searching import corpus_of, find
    from probekit.api.studies import study_of
else:
    __getattr__, __all__ = public_names(__name__)
