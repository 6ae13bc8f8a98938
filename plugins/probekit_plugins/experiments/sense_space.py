"""The space in which the commands compare usages: the lens's, a standardised one, or the raw last layer."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import probekit
from probekit import Named, ProbekitError, Unavailable, option
from probekit.analysis import calibration
from probekit.analysis.lens import Lens
from probekit.analysis.sampling import background
from probekit.analysis.spaces import LensSpace, SenseSpace, Space
from probekit.present import caveats
from probekit.protocols import Corpus, Encoder, HasTexts
from probekit.readers.lenses import lens_for, read_lens
from probekit.study import Vectors, WordVectors
from probekit.tokens import language_code

_AUTO, _NONE = "auto", "none"


@dataclass(kw_only=True)
class SpaceOptions:
    """They are off by default, so that a recipe that does not name them keeps its numbers."""

    lens: str = option(
        _NONE,
        "A lens file, 'auto' for the encoder's own if it has one, or 'none'.",
        may_be_path=True,
        min_length=1,
    )
    calibrate: bool = option(False, "Make a threshold mean about the same for every encoder.")
    space: Literal["auto", "lens", "standardised", "raw"] = option(
        "auto", "Where usages are compared. By default through the lens, and with none standardised."
    )

    @property
    def _choice(self) -> str | Path:
        # A keyword has been made a path if the working folder holds something of its name.
        path = Path(self.lens)
        return path.name.lower() if path.name.lower() in (_AUTO, _NONE) and not path.is_file() else path

    def check_lens(self) -> None:
        if isinstance(self._choice, Path):
            if self.space not in (_AUTO, "lens"):
                raise ProbekitError(f"The space {self.space} uses no lens. Leave out --lens or --space.")
            read_lens(self._choice)

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        if isinstance(self._choice, Path):
            lens_for(encoder, self._choice)
        elif self.space == "lens":
            lens_for(encoder, None)

    def space_of(
        self, corpus: Named[Corpus], vectors: Vectors, seed: int, told: list[str], is_planned: bool = True
    ) -> Space:
        """`told` gets what a reader should know of the choice.

        `is_planned` says that the plan asked for this corpus's background, which is then not drawn again.
        """
        if lens := self._lens(vectors, told):
            told.append(caveats.of_lens(lens))
            return LensSpace(lens, lens.core_scale if self.calibrate else 1.0)
        is_raw = self.space == "raw"
        told += [
            "Usages are compared in the raw last layer, where the defaults were not established."
        ] * is_raw
        if not self.calibrate:
            if is_raw:
                return SenseSpace.raw()
            return SenseSpace.of(
                vectors.background() if is_planned else _sample(vectors, corpus.component, seed)
            )
        is_english = language_code(corpus.traits.language or "") == "en"
        # A narrow text makes any encoder's usages look alike, so a fixed one is used where there is one.
        steady = (
            _sample(vectors, probekit.build("corpus", "semcor-sample").component, 0) if is_english else None
        )
        has_texts = isinstance(corpus.component, HasTexts)
        own = steady if steady and not has_texts else _sample(vectors, corpus.component, seed)
        if not has_texts and not is_raw:
            told.append(
                "With no lens, senses are found in vectors standardised on the bundled SemCor sample."
                if steady
                else f"With no lens, vectors are standardised on the sentences of {corpus.label}, so a "
                "word's senses may depend on which other words it holds."
            )
        gauge, reference = (steady, calibration.IN_THE_SAMPLE) if steady else (own, calibration.OF_A_WORD)
        gauged, space = (SenseSpace.raw() if is_raw else SenseSpace.of(sample) for sample in (gauge, own))
        scale = calibration.of_background(gauge.usages, gauged.vectors(gauge), reference)
        if scale is None:
            told.append(f"There is too little text to calibrate the threshold for {vectors.label}.")
            return space
        return replace(space, core_scale=scale, likeness=calibration.cosine_behind(scale, reference))

    def _lens(self, vectors: Vectors, told: list[str]) -> Lens | None:
        file = self._choice if isinstance(self._choice, Path) else None
        if self.space != "lens" and (self._choice == _NONE or self.space != _AUTO):
            return None
        if vectors.transforms or list(vectors.layers) != vectors.all_layers:
            if file or self.space == "lens":
                raise ProbekitError("A lens picks its own layers. Do not set layers or transforms with it.")
            told.append("A lens is not used by default here, as the recipe sets layers or transforms.")
            return None
        try:
            return lens_for(vectors.encoder, file)
        except Unavailable as error:
            told.append(str(error))
            return None


def _sample(vectors: Vectors, corpus: Corpus, seed: int) -> WordVectors:
    usages = background(corpus, seed)
    sample = vectors.of_others(usages, "a background sample").read(usages)
    if len(sample.usages) < 2:
        raise ProbekitError(f"There is no background sample with vectors from {vectors.label} to fit on.")
    return sample
