"""The options, the plan and the run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probekit import Named, Plan, ProbekitError, Result, Study, Unavailable, defaults, option
from probekit.analysis import stats
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.sampling import usages_in
from probekit.analysis.standings import is_above
from probekit.meaning.space import (
    NO_FINGERPRINT,
    Lens,
    LensFit,
    fit_definition_map,
    fit_lens,
    lens_for,
    read_lens,
    training_words,
    write_lens,
)
from probekit.present.wording import count_of, layers_in_words
from probekit.protocols import Corpus, Defines, Encoder, Words
from probekit.results import Section, Table
from probekit.study import Vectors
from probekit.system import shortener
from probekit_plugins.citations import cited

_SPACES = ("standardised", "lens", "control")
_GAIN, _OVER_CONTROL = "lens minus standardised", "lens minus control"


@dataclass
class TrainLens:
    file: Path | None = option(None, "Where the lens is saved. With none, the encoder is only probed.")
    texts: int | None = option(None, "Use only this many texts, the richest in rare senses.", ge=1)
    without: Sequence[str] = option((), "Lemmas to leave out, such as those that you will test on.")
    dimensions: int = option(128, "How many directions to keep.", ge=1, le=4096)
    dictionary: Named[Defines] | None = option(defaults.DICTIONARY, "Defines the senses, by their labels.")
    sentence_model: str = option(
        defaults.SENTENCE_MODEL, "Encodes the definitions: an id on the hub, or a folder.", may_be_path=True
    )

    may_cite = cited("hewitt2019")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Words]:
        if self.file:
            self._check_file(self.file)
        words = training_words(corpus, self.without, self.texts, seed)
        return Plan(usages_in(words), words, _upper_half, True, False, caches_only_its_layers=True)

    @staticmethod
    def _check_file(file: Path) -> None:
        folder = next(folder for folder in file.absolute().parents if folder.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ProbekitError(f"The lens cannot be saved, as {folder} is not a writable folder.")
        if file.exists():
            try:
                read_lens(file)
            except ProbekitError:
                raise ProbekitError(f"{file} is there already, and is not a lens. Name a new file.") from None

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        """Only this encoder's own lens may be replaced."""
        if not self.file or not self.file.exists():
            return
        try:
            lens_for(encoder, self.file)
        except ProbekitError:
            raise ProbekitError(
                f"{self.file} is there already, and was fitted on other weights, those of "
                f"{read_lens(self.file).encoder}. Name a new file, or delete that one."
            ) from None

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"We fitted a linear map to {self.dimensions} dimensions, which maximises the variance between a "
            "word's senses relative to the variance within them. A trial fit was scored on held-out words, "
            "by the AUC for telling same-sense pairs from other pairs. The control [@hewitt2019] is a map "
            "fitted with each word's labels shuffled."
        )

    def run(self, studies: Sequence[Study[Words]]) -> Result:
        (study, *others), seed = studies, studies[0].seed
        if others or study.encoders[1:] or study.encoders[0].transforms:
            raise ProbekitError("A lens is fitted on one corpus and one encoder, with no transforms.")
        vectors, fit = study.encoders[0], fit_lens(study, self.dimensions)
        estimates = {space: stats.mean(fit.aucs[space], seed).within(0, 1) for space in _SPACES}
        estimates[_GAIN] = stats.paired_difference(fit.aucs.lens, fit.aucs.standardised, seed)
        estimates[_OVER_CONTROL] = stats.paired_difference(fit.aucs.lens, fit.aucs.control, seed)
        probe = tidy({"space": name} | estimated("auc", estimate) for name, estimate in estimates.items())
        usages = usages_in(fit.words)
        findings = [
            f"The lens reads {layers_in_words(vectors.layers)} of {vectors.label}, and is fitted on "
            f"{len(usages):,} usages of {len(fit.lens.lemmas):,} lemmas in {study.corpus.label}.",
            *_verdict(estimates),
        ]
        if self.file:
            lens, about_the_map = self._with_map(fit, vectors, seed)
            lens = _with_provenance(lens, study, fit.words, estimates)
            write_lens(lens, self.file)
            use = "Use it with --lens" if is_above(estimates[_GAIN]) else "It is saved as"
            findings += [about_the_map, f"{use} {self.file}"]
            findings += [] if lens.training["is_checkable"] else [NO_FINGERPRINT]
        caption = "The AUC for telling same-sense pairs from other pairs, averaged over held-out words."
        sections = [Section("The probe", [Table(caption, probe)])]
        tables = {"probe": probe, "words": fit.aucs}
        question = "Does a linear map bring out this encoder's senses?"
        return Result("A sense lens", findings, tables, sections, probe, question=question)

    def _with_map(self, fit: LensFit, vectors: Vectors, seed: int) -> tuple[Lens, str]:
        """The lens with a map to definitions, if one can be fitted, and a finding about the map."""
        if not self.dictionary:
            return fit.lens, "The lens has no map to definitions, as no dictionary is given."
        try:
            mapped = fit_definition_map(fit, vectors, self.dictionary.component, self.sentence_model)
        except Unavailable as error:
            return fit.lens, f"The lens has no map to definitions. {error}"
        accuracy, chance = stats.mean(mapped.accuracy, seed), stats.mean(mapped.chance, seed)
        return replace(fit.lens, to_definitions=mapped.mapping), (
            f"On {count_of(accuracy.n, 'held-out word')}, the map to definitions picks the right one for "
            f"{accuracy.within(0, 1)} of the usages. Chance is {chance.value:.3f}."
        )


def _with_provenance(lens: Lens, study: Study[Words], words: Words, aucs: dict[str, stats.Estimate]) -> Lens:
    """With what its file says of the training data. Paths are shortened, as the file may be shared."""
    encoder, usages = study.encoders[0].encoder, usages_in(words)
    shorten = shortener([encoder.spec(), study.corpus.spec()])
    return replace(
        lens,
        encoder=shorten(lens.encoder),
        training={
            "corpus": shorten(study.corpus.label),
            "usages": len(usages),
            "texts": len({usage.text for usage in usages}),
            "auc": {name: round(auc.value, 4) for name, auc in aucs.items() if auc.n},
            "is_checkable": bool(encoder.traits.weights_hash() or encoder.traits.fingerprint()),
        },
    )


def _upper_half(layers: Sequence[int]) -> Sequence[int]:
    return layers[-max(1, (len(layers) - 1) // 2) :]


def _verdict(estimates: dict[str, stats.Estimate]) -> list[str]:
    if not (gain := estimates[_GAIN]).n:
        return ["No held-out word has enough usages to score the lens on, so its gain is unknown."]
    scores = ", ".join(f"{space} {estimates[space].value:.3f}" for space in _SPACES)
    bounds = f" (95% interval {gain.low:.3f} to {gain.high:.3f})" if gain.low <= gain.high else ""
    findings = [
        f"On {count_of(gain.n, 'held-out word')}, the AUC for 'same sense' is: {scores}. The "
        "control is a lens fitted with each word's labels shuffled.",
        f"The lens's gain over standardised vectors is {gain.value:z.3f}{bounds}.",
    ]
    doubt = "There is no clear gain, so do not rely on this lens. It may need more labelled usages."
    return findings if is_above(gain) else [*findings, doubt]
