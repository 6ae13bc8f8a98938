"""The space in which usages are compared: the lens's, a standardised one, or the raw last layer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from probekit.analysis.sampling import background, background_of
from probekit.analysis.spaces import UNSCALED, Scale
from probekit.components import Named, option
from probekit.errors import ProbekitError, Unavailable
from probekit.language.english_tables import table
from probekit.meaning.method import Method
from probekit.meaning.space import calibration
from probekit.meaning.space.lens import Lens
from probekit.meaning.space.lens_files import lens_for, read_lens
from probekit.notes import Notes, note
from probekit.points import Array, Points, unit
from probekit.present import caveats
from probekit.present.citing import code
from probekit.present.wording import count_of, layers_in_words, listed
from probekit.protocols import Corpus, Encoder, HasTexts, Words
from probekit.study import Study, Vectors, WordVectors
from probekit.system.files import digest
from probekit.tokens import fold, language_code
from probekit.usage import Usage

#: The share of a form's own direction that is taken out. All of it would hide senses that go with a form.
_FORM_SHARE = 0.5
#: A form's mean is trusted as if it had this many more usages at the word's mean.
_FORM_PRIOR = 2


@dataclass(frozen=True)
class Space:
    """A lens, or else the mean of some layers, scaled. The defaults come from SemCor's development words."""

    lens: Lens | None = None
    layers: slice = field(default_factory=lambda: slice(-1, None))
    scale: Scale = UNSCALED
    #: How much of a word's mean vector is kept, which makes one threshold suit every encoder.
    core_scale: float = 1.0
    #: The mean cosine that is usual between two usages of a sense.
    likeness: float = calibration.IN_THE_SAMPLE[0]

    @staticmethod
    def through(lens: Lens) -> "Space":
        likeness = calibration.cosine_behind(lens.core_scale, calibration.OF_A_SENSE)
        return Space(lens, core_scale=lens.core_scale, likeness=likeness)

    @staticmethod
    def standardised_on(sample: WordVectors) -> "Space":
        layers = top_third(len(sample.layers))
        return Space(None, layers, Scale.of(sample.vectors[:, layers].mean(axis=1)))

    def vectors(self, word: WordVectors) -> Array:
        if self.lens:
            return self.lens(word.vectors, word.layers)
        return self.scale(word.vectors[:, self.layers].mean(axis=1))

    def meanings(self, word: WordVectors) -> Array:
        """Unit vectors to compare with definitions."""
        return self.lens.meanings(word.vectors, word.layers) if self.lens else unit(self.vectors(word))

    def key(self) -> str:
        """It changes whenever a vector could."""
        scale = [np.asarray(array).tolist() for array in (self.scale.mean, self.scale.deviation)]
        return digest(self.lens and self.lens.source, str(self.layers), scale)

    def points(self, word: WordVectors) -> Points:
        return sense_points(word.usages, self.vectors(word), self.core_scale)


def sense_points(usages: Sequence[Usage], vectors: Array, core_scale: float) -> Points:
    """One word's vectors, as they are clustered."""
    return Points(without_forms(usages, vectors) + (core_scale - 1) * vectors.mean(axis=0))


def without_forms(usages: Sequence[Usage], vectors: Array) -> Array:
    """Usages of one form, such as "banks", look alike whatever they mean. This takes off part of its mean."""
    forms = np.array([fold(usage.form) for usage in usages])
    centre, evened = vectors.mean(axis=0), vectors.copy()
    for form in set(forms):
        has_form = forms == form
        trust = _FORM_SHARE * has_form.sum() / (has_form.sum() + _FORM_PRIOR)
        evened[has_form] -= trust * (vectors[has_form].mean(axis=0) - centre)
    return evened


def top_third(layers: int) -> slice:
    """Of this many layers, those that senses are found in with no lens: 9 to 12 of BERT's."""
    return slice(-max(1, round((layers - 1) / 3)), None)


def changed_layers(vectors: Vectors) -> list[str]:
    """A finding, if a recipe's layers or transforms change the space."""
    return caveats.of_layers(vectors, lambda layers: {"a usage's vector": layers[top_third(len(layers))]})


@dataclass(kw_only=True)
class SpaceOptions(Method):
    """Makes the space that an encoder's usages are compared in, with `space_of`."""

    space: Literal["auto", "lens", "standardised", "raw"] = option(
        "auto", "Where usages are compared: through the lens if there is one, and else standardised."
    )
    lens: str = option(
        "auto", "A lens file, 'none', or 'auto' for the encoder's own.", may_be_path=True, min_length=1
    )
    calibrate: bool = option(True, "Make a threshold mean about the same for every encoder.")

    uses_lenses = True

    def check_lens(self) -> None:
        """Before any corpus is read."""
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
            note("Usages are compared in the raw last layer, where the defaults were not established.")
            if not self.calibrate:
                return Space()
        to_fit, to_calibrate = self._samples(corpus, seed)
        if not isinstance(corpus.component, HasTexts) and self.space != "raw":
            note(_ON_THE_SAMPLE if to_fit is _english_sample() else _ON_THE_INPUT.format(corpus.label))
        sample = _read(vectors, to_fit)
        space = self._fitted_on(sample)
        if not self.calibrate:
            return space
        gauge = sample if to_calibrate is to_fit else _read(vectors, to_calibrate)
        reference = calibration.IN_THE_SAMPLE if to_calibrate is _english_sample() else calibration.OF_A_WORD
        scale = calibration.of_background(gauge.usages, self._fitted_on(gauge).vectors(gauge), reference)
        if scale is None:
            note(f"There is too little text to calibrate the threshold for {vectors.label}.")
            return space
        return replace(space, core_scale=scale, likeness=calibration.cosine_behind(scale, reference))

    def space_in_words(self, studies: Sequence[Study[Any]]) -> str:
        """For `methods.md`."""
        sentences = {}
        for vectors in (vectors for study in studies for vectors in study.encoders):
            with Notes().collecting():
                lens = self._lens_for(vectors)
            if lens:
                where = "through its lens"
            elif self.space == "raw":
                where = "in the raw last layer"
            else:
                layers = layers_in_words(vectors.layers[top_third(len(vectors.layers))])
                where = (
                    f"in {'the mean of ' if 'layers' in layers else ''}{layers}, standardised on a "
                    "background sample"
                )
            sentences[vectors.label] = f"With {code(vectors.label)}, usages were compared {where}."
            if lens:
                sentences[vectors.label] += f" {lens.in_words()}"
        return " ".join(sentences.values())

    def seen_by_a_lens(self, study: Study[Any], words: Words) -> set[str]:
        """The words that are not scored against gold, by any encoder, as one's lens was fitted on them."""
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
        # A keyword has been made a path if the working folder holds something of its name.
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
        # A narrow text makes any encoder's usages look alike, so English has a fixed sample.
        has_texts = isinstance(corpus.component, HasTexts)
        return background(corpus, seed) if has_texts else _english_sample(), _english_sample()

    def _fitted_on(self, sample: WordVectors) -> Space:
        return Space() if self.space == "raw" else Space.standardised_on(sample)


_ON_THE_SAMPLE = "With no lens, senses are found in vectors standardised on the bundled SemCor sample."
_ON_THE_INPUT = (
    "With no lens, vectors are standardised on the sentences of {}, so a word's senses may depend on which "
    "other words it holds."
)


@cache
def _english_sample() -> Sequence[Usage]:
    return background_of(table("background"), 0)


def _read(vectors: Vectors, usages: Sequence[Usage]) -> WordVectors:
    sample = vectors.of_others(usages, "a background sample").read(usages)
    if len(sample.usages) < 2:
        raise ProbekitError(f"There is no background sample with vectors from {vectors.label} to fit on.")
    return sample
