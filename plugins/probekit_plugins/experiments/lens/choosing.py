"""Which labelled usages a lens is fitted on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from probekit import Usage
from probekit.analysis.agreement import sense_sizes
from probekit.analysis.sampling import by_word, choose_usages
from probekit.meaning.space import FULL_WEIGHT_USAGES
from probekit.notes import note
from probekit.present.wording import listed
from probekit.protocols import Words
from probekit.tokens import fold

USAGES_PER_SENSE = 40
LEAST_LEMMAS = 20


def lemma_of(usage: Usage) -> str:
    return fold(usage.headword.lemma)


def _bare(name: str) -> str:
    """One spelling for `take place`, `take_place` and `Take_place.v`."""
    return lemma_of(Usage(name.strip(), "x", 0, 1)).replace("_", " ")


def training_words(usages: Iterable[Usage], without: Collection[str], texts: int | None, seed: int) -> Words:
    """The words with several senses, in the texts that teach the most for their length."""
    left_out: Counter[str] = Counter()
    barred, met = set(map(_bare, without)), set()

    def is_usable(usage: Usage) -> bool:
        met.add(lemma := lemma_of(usage).replace("_", " "))
        why = ""
        if not usage.sense:
            why = "with no sense"
        elif lemma in barred:
            why = "of lemmas to leave out"
        left_out[why] += 1
        return not why

    words = by_word(filter(is_usable, usages), None, seed)
    several = {word: usages for word, usages in words.items() if len(sense_sizes(usages)) > 1}
    left_out["of words with one sense"] = sum(
        len(usages) for word, usages in words.items() if word not in several
    )
    richest = _richest(several, texts)
    chosen: dict[str, list[Usage]] = defaultdict(list)
    for word, word_usages in several.items():
        by_sense = defaultdict(list)
        for usage in word_usages:
            by_sense[usage.sense if usage.text in richest else None].append(usage)
        left_out[f"outside the {len(richest):,} richest texts"] += len(by_sense.pop(None, ()))
        for alike in by_sense.values():
            chosen[word] += choose_usages(alike, USAGES_PER_SENSE, seed)
            left_out[f"beyond {USAGES_PER_SENSE} of a sense"] += len(alike[USAGES_PER_SENSE:])
    if reasons := [f"{count:,} {why}" for why, count in left_out.items() if why and count]:
        note(f"These usages are not fitted on: {'; '.join(reasons)}.")
    if unmet := sorted(barred - met):
        note(f"Of the lemmas to leave out, it does not hold {listed(unmet)}.")
    return dict(chosen)


def _richest(words: Words, count: int | None) -> set[str]:
    """A usage is worth its share of its sense's weight, so rare senses count for most."""
    worth: dict[str, float] = defaultdict(float)
    for usages in words.values():
        sizes = sense_sizes(usages)
        for usage in usages:
            worth[usage.text] += min(1, FULL_WEIGHT_USAGES / sizes[usage.sense or ""]) / len(usage.text)
    return set(sorted(worth, key=lambda text: (-round(worth[text], 9), text))[:count])
