"""Whether senses form clusters: Tables 2 and 3 and Figure 1 of Yenicelik, Schmidt and Kilcher (2020)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from probekit import Named, Plan, ProbekitError, Result, Study, Unavailable, Usage, option, progress, tuning
from probekit.errors import suggest
from probekit.protocols import Clusterer, Corpus, Searchable, Transform
from probekit.results import Block, Figure, WordList
from probekit.study import MAX_USAGES_PER_WORD, Vectors, fit_on
from probekit_plugins.experiments.common.frames import listed, tidy
from probekit_plugins.experiments.common.pools import usages_in
from probekit_plugins.experiments.common.words import by_form
from probekit_plugins.experiments.induction import pictures, presentation, tables
from probekit_plugins.experiments.induction.contest import Entrant, Outcome, Word, compete
from probekit_plugins.experiments.induction.word_sets import (
    LEAST_LABELLED,
    WordSet,
    can_be_scored,
    hashed_split,
)

WordSets = Mapping[str, WordSet]
_PIPELINES = {
    "paper": ("average-layers:1", "standardise:word", "pca:20"),
    "reference": ("average-layers:4", "standardise:background"),
}
_WORDS_SHOWN = 6


@dataclass
class SenseInduction:
    clusterers: Sequence[Named[Clusterer]] = option(
        (
            "affinity-propagation",
            "chinese-whispers",
            "dbscan",
            "hdbscan",
            "mean-shift",
            "one-cluster",
            "kmeans",
            "ward",
        ),
        "Those that declare a search space are also tuned.",
        min_length=1,
    )
    pipelines: Mapping[str, Sequence[Named[Transform]]] = option(
        _PIPELINES, "Lists of transforms by name. The last layer that is left is clustered.", min_length=1
    )
    reference: tuple[str, str] = option(("reference", "ward"), "The pipeline and untuned clusterer to beat.")
    trials: int = option(50, "Trials for each clusterer, pipeline and word set. 0 turns tuning off.", ge=0)
    search: tuning.Search = option("bayesian", "How trials are chosen.")
    word_sets: Sequence[Literal["paper", "hashed"]] = option(
        ("paper", "hashed"), "Which words.", min_length=1
    )
    dev_forms: Sequence[str] = option(
        ("was", "thought", "made", "only", "central", "pizza"), "paper: to tune on."
    )
    test_forms: Sequence[str] = option(("run", "round", "down", "bank", "key", "arms"), "paper: to score on.")
    form_usages: int = option(
        500, "paper: the most labelled usages of a form.", ge=LEAST_LABELLED, le=MAX_USAGES_PER_WORD // 2
    )
    split_words: int = option(80, "hashed: the words in each split.", ge=1)
    min_usages: int = option(50, "hashed: the usages that a word needs.", ge=LEAST_LABELLED)
    min_per_sense: int = option(10, "hashed: the usages that two of its senses need.", ge=1)
    max_usages: int = option(
        100, "hashed: the most labelled usages of a word.", ge=LEAST_LABELLED, le=MAX_USAGES_PER_WORD // 2
    )
    max_tokens: int = option(100, "Longer labelled sentences are left out.", ge=1)
    unlabelled: Named[Corpus] | None = option(
        None, "Running text whose usages are clustered too, and not scored."
    )
    unlabelled_usages: int = option(500, "The most of those for a word.", ge=1, le=MAX_USAGES_PER_WORD // 2)
    pictured: Sequence[str] = option(
        ("run",), "Words to draw. If none of them is there, the first test word."
    )
    colours: Sequence[Literal["sense", "cluster", "pos"]] = option(
        ("sense", "cluster", "pos"), "A picture for each."
    )
    umap: bool = option(True, "Draw UMAP pictures beside PCA, if umap-learn is installed.")

    def __post_init__(self) -> None:
        if shared := set(self.dev_forms) & set(self.test_forms):
            raise ProbekitError(
                f"'{min(shared)}' is in both dev_forms and test_forms, so tuning would see test words."
            )
        if self.unlabelled and not isinstance(self.unlabelled.component, Searchable):
            raise ProbekitError(
                f"'unlabelled' must be running text, such as text:FOLDER, not {self.unlabelled.label}."
            )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[WordSets]:
        tagged = [u for u in corpus.component.usages() if u.sense and len(u.text.split()) <= self.max_tokens]
        candidates = {
            "paper": WordSet(
                *(
                    by_form(tagged, forms, self.form_usages, seed)
                    for forms in (self.dev_forms, self.test_forms)
                )
            ),
            "hashed": hashed_split(
                tagged, self.split_words, self.min_usages, self.min_per_sense, self.max_usages, seed
            ),
        }
        sets: dict[str, WordSet] = {}
        notes = []
        for name in self.word_sets:
            splits = (candidates[name].dev, candidates[name].test)
            kept = [
                {word: usages for word, usages in words.items() if can_be_scored(usages)} for words in splits
            ]
            if not all(kept):
                notes.append(
                    f"The word set '{name}' is left out, as it has no dev word or no test word to score."
                )
                continue
            sets[name] = WordSet(*kept)
            if rest := [
                word for words, own in zip(splits, kept, strict=True) for word in words if word not in own
            ]:
                notes.append(
                    f"Not scored, for lack of two senses and {LEAST_LABELLED} labelled usages: "
                    f"{listed(rest, 20)}."
                )
        if not sets:
            raise Unavailable(
                f"Too few of its words have {self.min_usages} sense-tagged usages, with "
                f"{self.min_per_sense} for each of two senses. Lower experiment.min_usages and "
                "experiment.min_per_sense."
            )
        if self.unlabelled:
            sets, added = self._with_unlabelled(sets, seed)
            notes.append(
                f"{added:,} unlabelled usages from {self.unlabelled.label} are clustered too, and not scored."
            )
        labels = [named.label for named in self.clusterers]
        for part, known in zip(self.reference, (list(self.pipelines), labels), strict=True):
            if part not in known:
                notes.append(
                    f"There is no comparison with the reference, as '{part}' is not in this run. "
                    f"{suggest(part, known)}"
                )
        if self.umap and not pictures.has_umap():
            notes.append("For UMAP pictures, install umap-learn.")
        usages = usages_in(*(words for own in sets.values() for words in (own.dev, own.test)))
        background = any(fit_on(step) == "background" for steps in self.pipelines.values() for step in steps)
        return Plan(usages, sets, background=background, notes=notes)

    def _with_unlabelled(self, sets: WordSets, seed: int) -> tuple[dict[str, WordSet], int]:
        """A form is searched for as it stands, and a lemma under its own spelling."""
        assert self.unlabelled and isinstance(self.unlabelled.component, Searchable)
        spellings = {
            (name, word): word if name == "paper" else usages[0].word
            for name, own in sets.items()
            for word, usages in (*own.dev.items(), *own.test.items())
        }
        found = self.unlabelled.component.search(
            sorted(set(spellings.values())), self.unlabelled_usages, seed
        )

        def joined(name: str, words: Mapping[str, Sequence[Usage]]) -> dict[str, list[Usage]]:
            return {word: [*usages, *found[spellings[name, word]].usages] for word, usages in words.items()}

        extended = {
            name: WordSet(joined(name, own.dev), joined(name, own.test)) for name, own in sets.items()
        }
        return extended, sum(len(hits.usages) for hits in found.values())

    def run(self, studies: Sequence[Study[WordSets]]) -> Result:
        seed = studies[0].seed
        outcomes: list[Outcome] = []
        for study in studies:
            for vectors in study.encoders:
                total = len(study.details) * len(self.pipelines) * len(self.clusterers)
                done = study.workers.map(compete, self._entrants(study, vectors), total)
                outcomes += progress.track(done, f"Tuning and scoring ({vectors.label})", total)
        keys = [*tables.CONTEST, *tables.ENTRY]
        words = tidy(
            (row for o in outcomes for row in o.words),
            [*keys, "split", "word", "k", "noise", "ari", "b_cubed", "reason"],
        )
        trials = tidy(
            (
                {
                    **outcome.keys,
                    "trial": number,
                    "ari": trial.score,
                    "failure": trial.failure,
                    "options": _inline(trial.options),
                }
                for outcome in outcomes
                for number, trial in enumerate(outcome.trials)
            ),
            [*keys[:-1], "trial", "ari", "failure", "options"],
        )
        scores = tables.over_words(words, seed)
        lost = [
            f"{word} ({study.corpus.label}, {vectors.label})"
            for study in studies
            for vectors in study.encoders
            for word in (word for own in study.details.values() for word in (*own.dev, *own.test))
            if not (
                (words.corpus == study.corpus.label) & (words.encoder == vectors.label) & (words.word == word)
            ).any()
        ]
        best = tables.winners(scores, words, self.reference, seed)
        fragments: dict[str, str] = {}
        examples: list[Block] = []
        views = {
            (study.corpus.label, vectors.label): (study, vectors)
            for study in studies
            for vectors in study.encoders
        }
        for number, winner in enumerate(best.to_dict("records"), 1):
            outcome = next(o for o in outcomes if all(winner[key] == value for key, value in o.keys.items()))
            clusterer, steps = outcome.settings[winner["settings"]], self.pipelines[winner["pipeline"]]
            study, vectors = views[winner["corpus"], winner["encoder"]]
            view = vectors.through(steps)
            fragments[f"best-{number}.toml"] = tables.fragment(winner, view, clusterer)
            examples += self._examples(number, winner, study, view, clusterer)
        return presentation.result(
            {"induction": scores, "best": best, "words": words, "trials": trials}, fragments, examples, lost
        )

    def _entrants(self, study: Study[WordSets], vectors: Vectors) -> Iterator[Entrant]:
        for pipeline, steps in self.pipelines.items():
            view = vectors.through(steps)
            for name, own in study.details.items():
                splits = {}
                for split, words in (("dev", own.dev), ("test", own.test)):
                    read = ((word, view.read(usages)) for word, usages in words.items())
                    splits[split] = {word: Word.of(kept) for word, kept in read if can_be_scored(kept.usages)}
                    if not splits[split]:
                        raise Unavailable(
                            f"{vectors.label} declines too many usages to score any {split} word."
                        )
                for clusterer in self.clusterers:
                    keys = study.keys(vectors) | {
                        "word_set": name,
                        "pipeline": pipeline,
                        "clusterer": clusterer.label,
                    }
                    yield Entrant(keys, clusterer, splits, self.trials, self.search, study.seed)

    def _examples(
        self,
        number: int,
        winner: Mapping[Any, Any],
        study: Study[WordSets],
        view: Vectors,
        clusterer: Named[Clusterer],
    ) -> Iterator[Block]:
        own = study.details[winner["word_set"]]
        words = {**own.test, **own.dev}
        anywhere = {word for other in study.details.values() for word in (*other.dev, *other.test)}
        fallback = list(own.test)[:1] if self.pictured and not anywhere & set(self.pictured) else []
        drawn = [word for word in self.pictured if word in words] or fallback
        about = (
            f"{winner['corpus']} with {winner['encoder']}, clustered by {winner['clusterer']} as in "
            f"best-{number}.toml"
        )
        entries = []
        for position, word in enumerate(dict.fromkeys([*drawn, *list(own.test)[:_WORDS_SHOWN]]), 1):
            vectors = view.read(words[word])
            entry, labels = pictures.cluster_word(word, vectors, clusterer, study.seed)
            entries.append(entry)
            if word in drawn and labels is not None:
                plots = pictures.draw(
                    word, vectors, labels, self.colours, self.umap and pictures.has_umap(), study.seed
                )
                yield Figure(f"pictures-{number}-{position}", f"{about} (the paper's Figure 1).", plots)
        yield WordList(
            f"{about}. Each cluster opens with its most typical sentences (the paper's Table 3).", entries
        )


def _inline(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value!r}" for name, value in options.items())
