"""Groups of usages that no sense of an inventory fits."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.gaps.gap_finder import Gap, GapFinder
else:
    __getattr__, __all__ = public_names(__name__)
