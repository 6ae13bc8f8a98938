"""Giving a usage one of an inventory's senses."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.tagging.attestation import ATYPICAL, Attestation, Dates, attest, date_senses
    from probekit.meaning.tagging.classifier import CONSTANTS, Classifier, Labelled, Senses
    from probekit.meaning.tagging.inventory_tagger import UNLABELLED, Fitted, InventoryTagger, with_word
    from probekit.readers.checks import Place, place_of
else:
    __getattr__, __all__ = public_names(__name__)
