"""The options, the plan and the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from probekit import Named, Plan, Provenance, Result, Study, method, option
from probekit.meaning import Examples, Inducer
from probekit.meaning.change import ALPHA, STRICT_ALPHA, USAGES_TO_SCREEN, ChangeDetector, Selection
from probekit.present import check_language
from probekit.present.citing import code, mention
from probekit.present.wording import listed
from probekit.protocols import Corpus, Encoder, Searchable
from probekit.readers.search import names_its_words
from probekit.results import Table
from probekit_plugins.citations import cited
from probekit_plugins.experiments.change import found, report
from probekit_plugins.experiments.inventory_options import InventoryOptions

_TEXTS_TO_CHECK = 300


@dataclass(frozen=True)
class _Details:
    selection: Selection
    examples: Examples | None


@dataclass
class DetectChange:
    detector: ChangeDetector = method(ChangeDetector)
    inventory: InventoryOptions = method(InventoryOptions)
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    senses: Path | None = option(None, "An inventory or dictionary to tag with, in place of inducing senses.")

    may_cite = cited("benjamini1995", "rychly2008")
    uses_lenses = allows_bfloat16 = True
    retired: ClassVar = {"substitutes": "Senses are named by their phrases."}

    @property
    def inducer(self) -> Inducer:
        return self.detector.inducer

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.inducer.check_encoder(encoder)

    def provenance(self) -> Provenance:
        return self.inventory.provenance()

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.inducer.check_lens()
        words = self.words
        examples = self.inventory.examples_in(self.senses, corpus, words) if self.senses else None
        if (
            examples
            and isinstance(corpus.component, Searchable)
            and not words
            and not names_its_words(corpus)
        ):
            words = examples.to_search_for()
        selection = self.detector.select(corpus, words, seed)
        step = len(selection.usages) // _TEXTS_TO_CHECK + 1
        check_language([usage.text for usage in selection.usages[::step]], corpus.traits.language)
        cached, streamed = ([], selection.usages) if selection.is_screened else (selection.usages, [])
        return Plan(
            [*cached, *(examples.usages() if examples else [])],
            _Details(selection, examples),
            compares_words=True,
            previews=[Table(f"The groups in {corpus.label}", found.by_group(found.table(selection)))],
            later=self.inducer.later(corpus, seed),
            streamed=streamed,
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        results = [
            self.detector.detect(study.details.selection, vectors, study.workers, study.details.examples)
            for study in studies
            for vectors in study.encoders
        ]
        return report.result(results, [study.details.selection for study in studies])

    def methods_paragraph(self, studies: Sequence[Study[_Details]]) -> str:
        detector, selection = self.detector, studies[0].details.selection
        sentences = [self.inducer.space_in_words(studies)]
        if selection.is_screened:
            sentences.append(
                f"We screened {len(selection.compared):,} words on {USAGES_TO_SCREEN} usages a group, and "
                f"tested the {detector.candidates} that stood out most."
            )
        sentences.append(
            f"For each word we compared up to {detector.usages} usages from each of "
            f"{listed(map(code, selection.groups.in_order), 100)}, by {mention(detector.metric)}."
        )
        if (documents := selection.documents).give_p:
            units = "sentences" if documents.are_sentences else "whole documents"
            if documents.authors:
                units += " and of authors, whichever gave the larger p"
            sentences.append(
                f"The p-values are from {detector.permutations:,} permutations of {units}: fewer where p was "
                f"large, and more where the number of words required it. A change needed p of at most "
                f"{STRICT_ALPHA}, and a false discovery rate q under {ALPHA} [@benjamini1995]."
            )
        else:
            few = "authors" if documents.have_few_authors else "documents"
            sentences.append(f"There were too few {few} for a test of significance.")
        if selection.controls.samples:
            sentences.append("The counts above include the control words, on which drift was measured.")
        if selection.pilot:
            sentences.append(
                f"A word's controls were the {selection.pilot.neighbours} nearest in frequency, or "
                f"{selection.controls.neighbours} with more usages where that left its verdict close."
            )
        senses = "given by an inventory" if self.senses else f"induced by {mention(self.inducer.clusterer)}"
        sentences.append(
            f"The verdict compared each word with the ordinary drift between the groups. Senses were "
            f"{senses}, and collocates were ranked by logDice [@rychly2008]."
        )
        sentences.append(
            "A change is described by the senses or phrases whose shares moved most, or else by a "
            "nearest-centroid split, cross-validated over documents."
        )
        if self.senses:
            sentences.append("Nobody checked the tags, so the senses' shares, gains and losses are a draft.")
        return " ".join(sentences)
