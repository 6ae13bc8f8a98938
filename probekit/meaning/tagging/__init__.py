"""Giving a usage one of an inventory's senses."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.tagging.chances import NONE, answers, nearest_senses
    from probekit.meaning.tagging.inventory_tagger import Fitted, InventoryTagger, Place, place_of, with_word
else:
    __getattr__, __all__ = public_names(__name__)
