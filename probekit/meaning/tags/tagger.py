"""The method behind `probekit tag` and `Inventory.tag`."""

from collections.abc import Iterable
from dataclasses import dataclass

from probekit.components import Named, method, option
from probekit.meaning.gaps import GapFinder
from probekit.meaning.method import Method
from probekit.meaning.space import SpaceOptions
from probekit.meaning.tagging import InventoryTagger
from probekit.meaning.tags.corpus_tags import DOUBT, Tags
from probekit.protocols import Corpus
from probekit.readers.examples import Examples
from probekit.study import Vectors
from probekit.usage import Usage


@dataclass(kw_only=True)
class Tagger(Method):
    """Fit it once on an inventory, and then tag any usages."""

    spaces: SpaceOptions = method(SpaceOptions)
    gap_finder: GapFinder = method(GapFinder)
    doubt: float | None = option(DOUBT, "A tag with less confidence is doubtful.", ge=0, le=1)

    def fit(
        self,
        examples: Examples,
        vectors: Vectors,
        background: Named[Corpus],
        seed: int = 0,
        streams: bool = False,
    ) -> InventoryTagger:
        """With no lens, vectors are standardised on the `background`."""
        return InventoryTagger(examples, vectors, self.spaces.space_of(background, vectors, seed), streams)

    def tag(self, fitted: InventoryTagger, usages: Iterable[Usage], subject: str, seed: int = 0) -> Tags:
        """`subject` names the usages in the progress bar and in notes."""
        return Tags.of(usages, fitted, self.doubt, subject, fitted.streams, self.gap_finder, seed)
