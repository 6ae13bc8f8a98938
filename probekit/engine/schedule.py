"""A run's first phase: which encoders run on which corpora and usages, and what has to be skipped."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse, product
from pathlib import Path
from typing import Any

from probekit.analysis.sampling import background
from probekit.components import Named
from probekit.engine.recipe.loading import Listed, Recipe
from probekit.errors import NotDownloaded, ProbekitError, Unavailable
from probekit.notes import Notes, note
from probekit.present.wording import with_language
from probekit.protocols import Corpus, Encoder, HasJudgments
from probekit.study import Plan, bound, fit_on
from probekit.tokens import language_code
from probekit.usage import Usage


@dataclass(frozen=True)
class Skipped:
    kind: str
    name: str
    reason: str
    #: A corpus's language, if that may be why it is skipped.
    language: str | None = None


@dataclass
class Job:
    """One corpus, with the encoders that run on it."""

    corpus: Named[Corpus]
    plan: Plan[Any]
    background: Sequence[Usage]
    encoders: list[Listed[Encoder]]

    @property
    def usages(self) -> list[Usage]:
        return [*self.plan.usages, *self.background]


@dataclass
class Schedule:
    recipe: Recipe
    strict: bool
    jobs: list[Job] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    #: Encoders whose model is still to be downloaded.
    downloads: list[Listed[Encoder]] = field(default_factory=list)

    def inputs(self) -> frozenset[Path]:
        """The files that the recipe names, and those that its corpora have read so far."""
        read = (file for job in self.jobs for file in job.corpus.traits.provenance().files)
        return self.recipe.files | {Path(file).resolve() for file in read}

    def skip(self, kind: str, listed: Listed[Any], error: Unavailable) -> None:
        if not listed.optional or self.strict:
            flag = " --strict forbids skipping it." if listed.optional else ""
            raise Unavailable(f"The {kind} {listed.named.label} cannot be used. {error}{flag}") from None
        self.skipped.append(Skipped(kind, listed.named.label, str(error)))

    def drop_encoder(self, encoder: Listed[Encoder], error: Unavailable) -> None:
        self.skip("encoder", encoder, error)
        for job in self.jobs:
            job.encoders = [other for other in job.encoders if other is not encoder]

    def prepare_encoders(self) -> None:
        """Downloads their models, and drops those that cannot serve."""
        while self.downloads:
            encoder = self.downloads.pop(0)
            try:
                encoder.named.traits.prepare(True)
            except Unavailable as error:
                self.drop_encoder(encoder, error)
        self._check_fit()

    def drop_idle_jobs(self) -> None:
        """Leave out corpora that no encoder is left for. A run with none left is an error."""
        if self.recipe.experiment.traits.uses_encoders:
            idle = [job for job in self.jobs if not job.encoders]
            self.skipped += [Skipped("corpus", j.corpus.label, "No encoder is left for it.") for j in idle]
            self.jobs = [job for job in self.jobs if job.encoders]
        if not self.jobs:
            reasons = "".join(
                f"\n  {with_language(skip.name, skip.language)}: {skip.reason}" for skip in self.skipped
            )
            raise Unavailable(f"There is nothing to run.{reasons}")

    def _check_fit(self) -> None:
        """An experiment or a transform may refuse an encoder, which is best known before it encodes."""
        transforms = self.recipe.transforms
        # An experiment that knows of lenses decides for itself what is scored.
        if not self.recipe.experiment.traits.uses_lenses:
            self.jobs = [_on_unseen_lemmas(self.recipe, job) for job in self.jobs]
        for job in self.jobs:
            for encoder in list(job.encoders):
                labels = [encoder.named.component.layers()[at] for at in self.layers(job, encoder)]
                try:
                    self.recipe.experiment.traits.check_encoder(encoder.named)
                    for at, transform in enumerate(transforms):
                        step = bound(transform, encoder.named, labels, transforms[:at])
                        remarks = step.traits.remarks(job.plan.usages, job.corpus.traits.language)
                        job.plan = replace(job.plan, notes=[*job.plan.notes, *remarks])
                except Unavailable as error:
                    self.drop_encoder(encoder, error)

    def layers(self, job: Job, encoder: Listed[Encoder]) -> list[int]:
        """Positions among the encoder's layers."""
        merged = any(named.traits.relabel for named in self.recipe.transforms)
        default = None if merged else job.plan.layers
        default = default(encoder.named.component.layers()) if callable(default) else default
        return select_layers(encoder.named, encoder.layers or self.recipe.layers or default)


def select_layers(encoder: Named[Encoder], wanted: Sequence[int] | None) -> list[int]:
    """Positions of layers. Negative numbers count from the last."""
    labels = list(encoder.component.layers())
    if unknown := [layer for layer in wanted or () if layer not in labels and not -len(labels) <= layer < 0]:
        raise ProbekitError(
            f"The encoder {encoder.label} has no layer {unknown[0]}. It has {', '.join(map(str, labels))}."
        )
    return sorted({labels.index(layer) if layer >= 0 else len(labels) + layer for layer in wanted or labels})


def make_schedule(recipe: Recipe, strict: bool = False) -> Schedule:
    """Reads the corpora, but downloads nothing and loads no model."""
    schedule = Schedule(recipe, strict)
    uses_encoders = recipe.experiment.traits.uses_encoders
    for corpus in recipe.corpora:
        encoders = [encoder for encoder in recipe.encoders if uses_encoders and _meet(corpus.named, encoder)]
        if uses_encoders and not encoders:
            label, language = corpus.named.label, corpus.named.traits.language
            reason = "None of the encoders is meant for it or its language."
            if strict and not corpus.optional:
                raise Unavailable(f"The corpus {with_language(label, language)} cannot be used. {reason}")
            cure = "Give --encoder a multilingual one, from `probekit list encoders`."
            schedule.skipped.append(Skipped("corpus", label, f"{reason} {cure}", language))
            continue
        try:
            schedule.jobs.append(_job(recipe, corpus.named, encoders))
        except Unavailable as error:
            schedule.skip("corpus", corpus, error)
    for encoder in recipe.encoders if uses_encoders else ():
        if any(encoder in job.encoders for job in schedule.jobs):
            _check_encoder(schedule, encoder)
        elif not encoder.optional:
            reason = "None of the available corpora is in its languages, or meant for it."
            schedule.skipped.append(Skipped("encoder", encoder.named.label, reason))
    schedule.drop_idle_jobs()
    return schedule


def _job(recipe: Recipe, corpus: Named[Corpus], encoders: list[Listed[Encoder]]) -> Job:
    with Notes(recipe.notes).collecting() as notes:
        plan = recipe.experiment.component.plan(corpus, recipe.seed)
        note(*plan.notes)
    plan = replace(plan, notes=notes)
    per_word = [named.label for named in recipe.transforms if fit_on(named) == "word"]
    if per_word and (plan.compares_words or not plan.allows_word_transforms):
        raise ProbekitError(
            f"The transform '{per_word[0]}' is fitted per word, which would distort what this experiment "
            'measures. Fit it on the background sample, with fit_on = "background".'
        )
    wanted = plan.background or any(fit_on(named) == "background" for named in recipe.transforms)
    return Job(corpus, plan, background(corpus, recipe.seed) if wanted else (), encoders)


def _on_unseen_lemmas(recipe: Recipe, job: Job) -> Job:
    """The job planned again without the lemmas that any lens was fitted on, if it is scored against gold."""
    corpus, steps = job.corpus, []
    for (kind, named), encoder in product(recipe.components, job.encoders):
        with suppress(Unavailable):
            if kind == "transform":
                steps.append(bound(named, encoder.named, encoder.named.component.layers(), ()))
    lenses = [step.traits.lens for step in steps if step.traits.lens]

    def is_seen(usage: Usage) -> bool:
        return any(lens.has_seen(usage, corpus.traits.language) for lens in lenses)

    has_gold = isinstance(corpus.component, HasJudgments) or any(usage.sense for usage in job.plan.usages)
    if not has_gold or not (seen := next(filter(is_seen, job.plan.usages), None)):
        return job
    narrowed = copy.copy(corpus.component)
    vars(narrowed)["usages"] = lambda: filterfalse(is_seen, corpus.component.usages())
    reason = f"The lens is not scored on lemmas that it was fitted on, such as {seen.word}."
    with suppress(Unavailable):
        plan = _job(recipe, replace(corpus, component=narrowed), job.encoders).plan
        # Ready-made pools cannot lose words.
        if not any(map(is_seen, plan.usages)):
            return replace(job, plan=replace(plan, notes=[*plan.notes, f"{reason} They are left out."]))
    raise Unavailable(f"{reason} {corpus.label} needs them, so run `probekit train lens --without FILE`.")


def _check_encoder(schedule: Schedule, encoder: Listed[Encoder]) -> None:
    jobs = [job for job in schedule.jobs if encoder in job.encoders]
    try:
        across_words = any(job.plan.compares_words or job.background for job in jobs)
        if across_words and encoder.named.traits.scope == "word":
            raise Unavailable("Its vectors compare only within one word, and this run compares words.")
        encoder.named.traits.prepare(False)
    except NotDownloaded:
        schedule.downloads.append(encoder)
    except Unavailable as error:
        schedule.drop_encoder(encoder, error)
    else:
        for job in jobs:
            schedule.layers(job, encoder)


def _meet(corpus: Named[Corpus], encoder: Listed[Encoder]) -> bool:
    if encoder.corpora is not None and not {corpus.name, corpus.label} & set(encoder.corpora):
        return False
    language, languages = corpus.traits.language, encoder.named.traits.languages
    return not language or not languages or language_code(language) in map(language_code, languages)
