"""The methods behind the commands, as plain objects that a notebook or an experiment can call."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.change import Comparer
    from probekit.meaning.entries import Entries
    from probekit.meaning.gaps import GapFinder
    from probekit.meaning.induction import Inducer, WordSenses
    from probekit.meaning.space import Space, SpaceOptions
    from probekit.meaning.tagging import InventoryTagger
    from probekit.meaning.tags import Tagger, Tags, usages_to_tag
    from probekit.readers.examples import Examples
else:
    __getattr__, __all__ = public_names(__name__)
