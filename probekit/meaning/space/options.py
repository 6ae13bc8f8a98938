"""The options that choose a space, and the fitting of that space to an encoder and a corpus."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from probekit.analysis.sampling import background, background_of
from probekit.components import Named, option
from probekit.errors import ProbekitError, Unavailable
from probekit.language.english_tables import table
from probekit.meaning.method import Method
from probekit.meaning.space import calibration
from probekit.meaning.space.lens import Lens
from probekit.meaning.space.lens_files import lens_for, read_lens
from probekit.meaning.space.space import Space, top_third
from probekit.notes import Notes, note
from probekit.present.citing import code
from probekit.present.wording import count_of, layers_in_words, listed
from probekit.protocols import Corpus, Encoder, HasTexts, Words
from probekit.study import Study, Vectors, WordVectors
from probekit.tokens import language_code
from probekit.usage import Usage

_ON_THE_SAMPLE = "With no lens, senses are found in vectors standardised on the bundled SemCor sample."
_ON_THE_INPUT = (
    "With no lens, vectors are standardised on the sentences of {}, so a word's senses may depend on which "
    "other words that input holds."
)


@dataclass(kw_only=True)
class SpaceOptions(Method):
    """Makes the space that an encoder's usages are compared in, with `space_of`."""

    space: Literal["auto", "lens", "standardised", "raw"] = option(
        "auto", "Where usages are compared: through the lens if there is one, and else standardised."
    )
    lens: str = option(
        "auto", "A lens file, 'none', or 'auto' for the encoder's own.", may_be_path=True, min_length=1
    )
    calibrate: bool = option(True, "Calibrate the threshold, so that it suits every encoder.")

    uses_lenses = True

    def check_lens(self) -> None:
        """Refuses a bad lens file before any corpus is read."""
        if self._file:
            if self.space not in ("auto", "lens"):
                raise ProbekitError(f"The space {self.space} uses no lens. Leave out --lens or --space.")
            read_lens(self._file)

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        if self._file or self.space == "lens":
            lens_for(encoder, self._file)

    def space_of(self, corpus: Named[Corpus], vectors: Vectors, seed: int) -> Space:
        if lens := self._lens_for(vectors):
            note(lens.caveat())
            return Space.through(lens) if self.calibrate else replace(Space.through(lens), core_scale=1.0)
        if self.space == "raw":
            note("Usages are compared in the raw last layer, for which the defaults were not tuned.")
            if not self.calibrate:
                return Space()
        to_fit, to_calibrate = self._samples(corpus, seed)
        if not isinstance(corpus.component, HasTexts) and self.space != "raw":
            note(_ON_THE_SAMPLE if to_fit is bundled_sample() else _ON_THE_INPUT.format(corpus.label))
        sample = _read(vectors, to_fit, "a background sample")
        space = self._fitted_on(sample)
        if not self.calibrate:
            return space
        if to_calibrate is not to_fit:
            sample = _read(vectors, to_calibrate, "a background sample to calibrate on")
        reference = calibration.IN_THE_SAMPLE if to_calibrate is bundled_sample() else calibration.OF_A_WORD
        scale = calibration.background_scale(
            sample.usages, self._fitted_on(sample).vectors(sample), reference
        )
        if scale is None:
            note(f"There is too little text to calibrate the threshold for {vectors.label}.")
            return space
        return replace(space, core_scale=scale, likeness=calibration.cosine_behind(scale, reference))

    def space_in_words(self, studies: Sequence[Study[Any]]) -> str:
        """For `methods.md`."""
        # The run has given these notes already.
        with Notes().collecting():
            sentences = {each.label: self._described(each) for study in studies for each in study.encoders}
        return " ".join(sentences.values())

    def _described(self, vectors: Vectors) -> str:
        opening = f"With {code(vectors.label)}, usages were compared"
        if lens := self._lens_for(vectors):
            return f"{opening} through its lens. {lens.in_words()}"
        if self.space == "raw":
            return f"{opening} in the raw last layer."
        layers = vectors.layers[top_third(len(vectors.layers))]
        is_a_mean = len(layers) > 1 or isinstance(layers[0], str)
        where = f"the mean of {layers_in_words(layers)}" if is_a_mean else layers_in_words(layers)
        return f"{opening} in {where}, standardised on a background sample."

    def seen_by_a_lens(self, study: Study[Any], words: Words) -> set[str]:
        """The words that some encoder's lens was fitted on. No encoder is scored against gold on those."""
        with Notes().collecting():
            lenses = [lens for vectors in study.encoders if (lens := self._lens_for(vectors))]
        language = study.corpus.traits.language
        seen = [word for word in words if any(lens.has_seen(words[word][0], language) for lens in lenses)]
        if seen:
            note(
                f"The lens was fitted on {count_of(len(seen), 'word')} here ({listed(seen, 3)}), so "
                "agreement with the gold is measured without them. With --lens none, all words count."
            )
        return set(seen)

    def later(self, corpus: Named[Corpus], seed: int) -> Callable[[Named[Encoder]], Sequence[Usage]]:
        """For a plan: the usages that `space_of` will encode. A lens needs none."""

        def usages(encoder: Named[Encoder]) -> Sequence[Usage]:
            with suppress(Unavailable):
                if self._wants_a_lens and lens_for(encoder, self._file):
                    return ()
            return [usage for sample in self._samples(corpus, seed) for usage in sample]

        return usages

    @property
    def _file(self) -> Path | None:
        # A recipe turns "auto" or "none" into a path if the working folder has an entry of that name.
        path = Path(self.lens)
        return None if path.name.lower() in ("auto", "none") and not path.is_file() else path

    @property
    def _wants_a_lens(self) -> bool:
        is_off = not self._file and Path(self.lens).name.lower() == "none"
        return self.space == "lens" or (self.space == "auto" and not is_off)

    def _lens_for(self, vectors: Vectors) -> Lens | None:
        if not self._wants_a_lens:
            return None
        if vectors.transforms or list(vectors.layers) != vectors.all_layers:
            if self._file or self.space == "lens":
                raise ProbekitError("A lens picks its own layers. Do not set layers or transforms with it.")
            note("A lens is not used by default here, as the recipe sets layers or transforms.")
            return None
        try:
            return lens_for(vectors.encoder, self._file)
        except Unavailable as error:
            note(str(error))
            return None

    def _samples(self, corpus: Named[Corpus], seed: int) -> tuple[Sequence[Usage], Sequence[Usage]]:
        """The usages to standardise on, and those to calibrate on."""
        if not self.calibrate or language_code(corpus.traits.language or "") != "en":
            return background(corpus, seed), background(corpus, seed)
        # A narrow topic raises any encoder's cosines, so English is calibrated on a fixed sample.
        has_texts = isinstance(corpus.component, HasTexts)
        return background(corpus, seed) if has_texts else bundled_sample(), bundled_sample()

    def _fitted_on(self, sample: WordVectors) -> Space:
        return Space() if self.space == "raw" else Space.standardised_on(sample)


@cache
def bundled_sample() -> Sequence[Usage]:
    return background_of(table("background"), 0)


def _read(vectors: Vectors, usages: Sequence[Usage], description: str) -> WordVectors:
    sample = vectors.of_others(usages, description).read(usages)
    if len(sample.usages) < 2:
        raise ProbekitError(f"There is no background sample with vectors from {vectors.label} to fit on.")
    return sample
