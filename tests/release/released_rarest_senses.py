"""An experiment for probekit: induce senses from a sample, tag every usage, and report the rarest."""

from dataclasses import dataclass

import probekit
from probekit.analysis import frames, sampling
from probekit.meaning import Examples, Inducer, InventoryTagger, Tags, usages_to_tag
from probekit.results import Section, Table


@dataclass
class RarestSenses(Inducer):
    sample: int = probekit.option(50, "The usages of a word that its senses are induced from.", ge=6)

    def plan(self, corpus, seed):
        words = sampling.sample_words(corpus.component, self.sample, seed)
        return probekit.Plan(sampling.usages_in(words), words, later=self.later(corpus, seed))

    def shares(self, study, vectors):
        space = self.space_of(study.corpus, vectors, study.seed)
        induced = self.induce(study.details, study.corpus, vectors, space, study.seed)
        labelled = [usage for senses in induced.values() for usage in senses.labelled()]
        examples = Examples.of(labelled, study.corpus.traits.language)
        tagger = InventoryTagger(examples, vectors.of_others(labelled, "the examples"), space)
        tags = Tags.of(usages_to_tag(study.corpus, examples), tagger).table
        shares = tags.groupby("word").sense.value_counts(normalize=True)
        return shares.reset_index(name="share").assign(**study.keys(vectors))

    def run(self, studies):
        parts = [self.shares(study, vectors) for study in studies for vectors in study.encoders]
        table = frames.stacked(parts)
        rarest = table.sort_values("share").iloc[0]
        finding = f"The rarest sense is '{rarest.sense}' of {rarest.word}, at {rarest.share:.0%}."
        section = Section("Shares", [Table("Each sense's share of its word", table)])
        return probekit.Result("Rarest senses", [finding], {"shares": table}, [section])


@probekit.hookimpl
def probekit_components():
    return [probekit.Component("experiment", "rarest-senses", RarestSenses)]
