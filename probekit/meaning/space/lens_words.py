"""Which labelled usages a lens is fitted on."""

from collections import Counter, defaultdict
from collections.abc import Collection

from probekit.analysis.agreement import sense_sizes
from probekit.analysis.sampling import by_word, choose_usages, distinct_usages
from probekit.components import Named
from probekit.errors import ProbekitError
from probekit.meaning.space.lens import lemma_of
from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES
from probekit.notes import note, with_notes
from probekit.present.wording import listed
from probekit.protocols import Corpus, Words
from probekit.tokens import fold
from probekit.usage import Usage, headword_of

MIN_LEMMAS = 20
_MAX_PER_SENSE = 40


def training_words(corpus: Named[Corpus], without: Collection[str], texts: int | None, seed: int) -> Words:
    """The words with several senses, in the texts that have the most rare senses for their length."""
    excluded = {_spelling(headword_of(name.strip()).lemma) for name in without}
    labelled, lemmas = [], set()
    skipped: Counter[str] = Counter()
    for usage in distinct_usages(corpus.component):
        lemmas.add(lemma := _spelling(usage.headword.lemma))
        if not usage.sense:
            skipped["with no sense"] += 1
        elif lemma in excluded:
            skipped["of lemmas to leave out"] += 1
        else:
            labelled.append(usage)
    words = {word: own for word, own in by_word(labelled, None, seed).items() if len(sense_sizes(own)) > 1}
    skipped["of words with one sense"] = len(labelled) - sum(map(len, words.values()))
    richest = _richest_texts(words, texts)
    chosen: dict[str, list[Usage]] = defaultdict(list)
    for word, word_usages in words.items():
        by_sense = defaultdict(list)
        for usage in word_usages:
            by_sense[usage.sense if usage.text in richest else None].append(usage)
        skipped[f"outside the {len(richest):,} richest texts"] += len(by_sense.pop(None, ()))
        for sense_usages in by_sense.values():
            chosen[word] += choose_usages(sense_usages, _MAX_PER_SENSE, seed)
            skipped[f"beyond {_MAX_PER_SENSE} of a sense"] += len(sense_usages[_MAX_PER_SENSE:])
    if reasons := [f"{count:,} {why}" for why, count in skipped.items() if count]:
        note(f"These usages are left out of the fit: {'; '.join(reasons)}.")
    if absent := sorted(excluded - lemmas):
        note(f"Of the lemmas to leave out, the corpus does not hold {listed(absent)}.")
    require_lemmas(chosen, corpus.label)
    return dict(chosen)


def require_lemmas(words: Words, source: str) -> None:
    several = {lemma_of(usages[0]) for usages in words.values() if len(sense_sizes(usages)) > 1}
    if len(several) < MIN_LEMMAS:
        problem = (
            f"A lens needs at least {MIN_LEMMAS} lemmas with two or more senses, and {source} gives "
            f"{len(several)}. A usages file has its labels in a column 'sense'."
        )
        raise ProbekitError(with_notes(problem))


def _spelling(lemma: str) -> str:
    """One spelling for `take place` and `Take_place`."""
    return fold(lemma).replace("_", " ")


def _richest_texts(words: Words, count: int | None) -> set[str]:
    """A usage is worth its share of its sense's weight, so rare senses count for most."""
    worth: dict[str, float] = defaultdict(float)
    for usages in words.values():
        sizes = sense_sizes(usages)
        for usage in usages:
            worth[usage.text] += min(1, FULL_WEIGHT_USAGES / sizes[usage.sense or ""]) / len(usage.text)
    return set(sorted(worth, key=lambda text: (-round(worth[text], 9), text))[:count])
