"""Finding each word's senses among its usages."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.induction.inducer import Inducer
    from probekit.meaning.induction.senses import InducedSense, Scores, WordSenses
    from probekit.meaning.induction.stability import STABLE
else:
    __getattr__, __all__ = public_names(__name__)
