"""The options, the plan and the run."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probekit import Named, Plan, ProbekitError, Result, Study, Unavailable, defaults, option
from probekit.analysis import stats
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.sampling import distinct_usages, usages_in
from probekit.analysis.standings import is_above
from probekit.meaning.space import NO_FINGERPRINT, DefinitionMap, Lens, read_lens, weights_of, write_lens
from probekit.notes import with_notes
from probekit.present.wording import count_of, layers_in_words
from probekit.protocols import Corpus, Defines, Words
from probekit.results import Section, Table
from probekit.study import Vectors
from probekit.system.paths import shortener
from probekit_plugins.citations import cited
from probekit_plugins.experiments.lens import choosing, definitions, measure
from probekit_plugins.experiments.lens.choosing import LEAST_LEMMAS

_GAIN, _OVER_CONTROL = "lens minus standardised", "lens minus control"


@dataclass
class TrainLens:
    file: Path | None = option(None, "Where the lens is saved. With none, the encoder is only probed.")
    texts: int | None = option(None, "Use only this many texts, the richest in rare senses.", ge=1)
    without: Sequence[str] = option((), "Lemmas to leave out, such as those that you will test on.")
    dimensions: int = option(128, "How many directions to keep.", ge=1, le=4096)
    dictionary: Named[Defines] | None = option(defaults.DICTIONARY, "It defines the senses, by their labels.")
    sentence_model: str = option(
        defaults.SENTENCE_MODEL, "It reads the definitions: an id on the hub, or a folder.", may_be_path=True
    )

    may_cite = cited("hewitt2019")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Words]:
        self._check_file()
        words = choosing.training_words(distinct_usages(corpus.component), self.without, self.texts, seed)
        _require_lemmas(words, corpus.label)
        usages = usages_in(words)
        return Plan(usages, words, _upper_half, True, False, caches_only_its_layers=True)

    def _check_file(self) -> None:
        if self.file:
            folder = next(folder for folder in self.file.absolute().parents if folder.exists())
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise ProbekitError(
                    f"The lens cannot be saved, as {folder} is no folder that can be written to."
                )
        if self.file and self.file.exists():
            try:
                read_lens(self.file)
            except ProbekitError:
                raise ProbekitError(
                    f"{self.file} is there already, and is no lens. Name a new file."
                ) from None

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"We fitted a linear map to {self.dimensions} dimensions, which parts a word's senses as far as "
            "it can against the spread within them. It was scored on words left out of a trial fit, by the "
            "AUC for telling pairs of one sense from other pairs. The control [@hewitt2019] is a map "
            "fitted with each word's labels shuffled."
        )

    def run(self, studies: Sequence[Study[Words]]) -> Result:
        (study, *others), seed = studies, studies[0].seed
        if others or study.encoders[1:] or study.encoders[0].transforms:
            raise ProbekitError("A lens is fitted on one corpus and one encoder, with no transforms.")
        vectors = study.encoders[0]
        words = {
            word: kept for word, usages in study.details.items() if (kept := vectors.read(usages).usages)
        }
        _require_lemmas(words, f"{study.corpus.label}, less what {vectors.label} declines,")
        fitted = measure.fitted(vectors, words, self.dimensions, seed)
        scores, usages = fitted.scores, usages_in(words)
        estimates = {space: stats.mean(scores[space], seed).within(0, 1) for space in measure.SPACES}
        estimates[_GAIN] = stats.paired_difference(scores.lens, scores.standardised, seed)
        estimates[_OVER_CONTROL] = stats.paired_difference(scores.lens, scores.control, seed)
        probe = tidy({"space": name} | estimated("auc", estimate) for name, estimate in estimates.items())
        lemmas = frozenset(map(choosing.lemma_of, usages))
        findings = [
            f"The lens reads {layers_in_words(vectors.layers)} of {vectors.label}, and is fitted on "
            f"{len(usages):,} usages of {len(lemmas):,} lemmas in {study.corpus.label}.",
            *_verdict(estimates),
        ]
        if self.file:
            mapping, finding = self._map(study, vectors, words, fitted)
            traits = vectors.encoder.traits
            shorten = shortener([vectors.encoder.spec(), study.corpus.spec()])
            training = {
                "corpus": shorten(study.corpus.label),
                "usages": len(usages),
                "texts": len({usage.text for usage in usages}),
                "auc": {name: round(estimate.value, 4) for name, estimate in estimates.items() if estimate.n},
                "is_checkable": bool(traits.weights_hash() or traits.fingerprint()),
            }
            lens = Lens(
                fitted.centre,
                fitted.projection,
                vectors.source_layers,
                shorten(vectors.label),
                weights_of(vectors.encoder),
                study.corpus.traits.language,
                lemmas,
                fitted.core_scale,
                training,
                to_definitions=mapping,
            )
            write_lens(lens, self.file)
            use = "Use it with --lens" if is_above(estimates[_GAIN]) else "It is saved as"
            findings += [finding, f"{use} {self.file}"]
            findings += [NO_FINGERPRINT] if not lens.training["is_checkable"] else []
        caption = (
            "The mean AUC, over words that were left out, of telling pairs of one sense from other pairs."
        )
        sections = [Section("The probe", [Table(caption, probe)])]
        return Result(
            "A sense lens",
            findings,
            {"probe": probe, "words": scores},
            sections,
            probe,
            question="Does a linear map bring out this encoder's senses?",
        )

    def _map(
        self, study: Study[Words], vectors: Vectors, words: Words, fitted: measure.Fitted
    ) -> tuple[DefinitionMap | None, str]:
        """The map to definitions, if one can be fitted, and a finding about it."""
        if not self.dictionary:
            return None, "It has no map to definitions, as no dictionary is given."
        fitter = definitions.MapFitter(vectors, fitted.centre, self.dimensions, self.sentence_model)
        try:
            glosses = definitions.glosses_of(words, self.dictionary.component, study.corpus.traits.language)
            mapped = fitter.fitted(words, glosses, fitted.left_out)
        except Unavailable as error:
            return None, f"It has no map to definitions. {error}"
        accuracy, chance = (stats.mean(values, study.seed) for values in (mapped.accuracy, mapped.chance))
        return mapped.mapping, (
            f"Its map to definitions picks the right one for {accuracy.within(0, 1)} of the usages of "
            f"{count_of(accuracy.n, 'word')} left out of a trial fit. Chance is {chance.value:.3f}."
        )


def _require_lemmas(words: Words, source: str) -> None:
    several = {choosing.lemma_of(usages[0]) for usages in words.values() if len(sense_sizes(usages)) > 1}
    if len(several) < LEAST_LEMMAS:
        problem = (
            f"A lens needs at least {LEAST_LEMMAS} lemmas with two or more senses, and {source} gives "
            f"{len(several)}. A usages file has its labels in a column 'sense'."
        )
        raise ProbekitError(with_notes(problem))


def _upper_half(layers: Sequence[int]) -> Sequence[int]:
    return layers[-max(1, (len(layers) - 1) // 2) :]


def _verdict(estimates: dict[str, stats.Estimate]) -> list[str]:
    if not (gain := estimates[_GAIN]).n:
        return ["No word that was left out has enough usages to score the lens on, so its worth is unknown."]
    scores = ", ".join(f"{space} {estimates[space].value:.3f}" for space in measure.SPACES)
    bounds = f" (95% interval {gain.low:.3f} to {gain.high:.3f})" if gain.low <= gain.high else ""
    findings = [
        f"On {count_of(gain.n, 'word')} left out of a trial fit, the AUC for 'same sense' is: {scores}. The "
        "control is a lens fitted with each word's labels shuffled.",
        f"The lens minus standardised vectors is {gain.value:z.3f}{bounds}.",
    ]
    doubt = "That is no clear gain, so do not rely on this lens. It may need more labelled usages."
    return findings if is_above(gain) else [*findings, doubt]
