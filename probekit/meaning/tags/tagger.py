"""The method behind `probekit tag` and `Inventory.tag`."""

from collections.abc import Iterable
from dataclasses import dataclass

from probekit.components import Named, method, option
from probekit.meaning.gaps import GapFinder
from probekit.meaning.method import Method
from probekit.meaning.space import SpaceOptions
from probekit.meaning.tagging import InventoryTagger
from probekit.meaning.tags.corpus_tags import Tags
from probekit.protocols import Corpus
from probekit.readers.examples import Examples
from probekit.study import Vectors
from probekit.usage import Usage


@dataclass(kw_only=True)
class Tagger(Method):
    """Fit it once on an inventory, and then tag any usages."""

    spaces: SpaceOptions = method(SpaceOptions)
    gap_finder: GapFinder = method(GapFinder)
    doubt: float | None = option(
        None, "A tag with less confidence is doubtful. Default: 0.55 to 0.8, by the inventory.", ge=0, le=1
    )

    def fit(
        self, examples: Examples, vectors: Vectors, background: Named[Corpus], seed: int = 0
    ) -> InventoryTagger:
        """`vectors` must include the examples'. With no lens, they are standardised on the `background`."""
        return InventoryTagger(examples, vectors, self.spaces.space_of(background, vectors, seed))

    def tag(
        self,
        fitted: InventoryTagger,
        usages: Iterable[Usage],
        subject: str,
        seed: int = 0,
        may_resume: bool = False,
    ) -> Tags:
        """`subject` names the usages in the progress bar and in notes."""
        return Tags.of(usages, fitted, self.doubt, subject, may_resume, self.gap_finder, seed)
