"""Make the bundled extract of SemCor. It needs `probekit data get semcor` and `probekit data get wordnet`.

Usage: python scripts/make_semcor_sample.py [OUT]
"""

import hashlib
import json
import lzma
import sys
from collections import Counter, defaultdict
from pathlib import Path

from probekit import Usage
from probekit.analysis.sampling import by_word, choose
from probekit_plugins.corpora.semcor import SemCor
from probekit_plugins.corpora.semcor_sample import PATH
from probekit_plugins.lexicons.wordnet import WordNet

SEED = 0
MAX_TOKENS = 60
MONO_WORDS, MONO_USAGES = 60, 12
POLY_WORDS_PER_BAND, POLY_USAGES = 30, 24
BANDS = (range(2, 4), range(4, 7), range(7, 100))
INDUCTION_WORDS_PER_SPLIT, INDUCTION_USAGES = 10, 60
#: The words of Yenicelik et al. (2020), which are matched by form.
FORMS = dict.fromkeys(("was", "is", "one"), 160) | dict.fromkeys(
    ("thought", "made", "only", "central", "pizza", "run", "round", "down", "bank", "key", "arms"), 45
)


def sense_sizes(usages: list[Usage]) -> list[int]:
    return [*sorted(Counter(usage.sense for usage in usages).values(), reverse=True), 0]


def select(everything: list[Usage], counts: dict[str, int]) -> set[Usage]:
    short = [usage for usage in everything if len(usage.text.split()) <= MAX_TOKENS]
    chosen: list[Usage] = []
    few = by_word(short, MONO_USAGES, SEED)
    mono = [word for word, usages in few.items() if counts[word] == 1 and len(usages) >= 10]
    chosen += [usage for word in choose(mono, MONO_WORDS, SEED) for usage in few[word]]
    some = by_word(short, POLY_USAGES, SEED)
    poly = [word for word, usages in some.items() if sense_sizes(usages)[0] >= 10 and sense_sizes(usages)[1]]
    for band in BANDS:
        words = choose((word for word in poly if counts[word] in band), POLY_WORDS_PER_BAND, SEED)
        chosen += [usage for word in words for usage in some[word]]
    # The first development and test words of the whole corpus, as sense induction splits them.
    every = by_word((usage for usage in everything if len(usage.text.split()) <= 100), None, SEED)
    eligible = [word for word, usages in every.items() if len(usages) >= 50 and sense_sizes(usages)[1] >= 10]
    eligible.sort(key=lambda word: hashlib.sha256(word.encode()).hexdigest())
    many = by_word(short, INDUCTION_USAGES, SEED)
    for split in (eligible[:80], eligible[80:160]):
        words = [word for word in split if len(many[word]) >= 50 and sense_sizes(many[word])[1] >= 10]
        chosen += [usage for word in words[:INDUCTION_WORDS_PER_SPLIT] for usage in many[word]]
    for form, most in FORMS.items():
        matches = {usage.id: usage for usage in short if usage.form.lower() == form}
        chosen += [matches[identifier] for identifier in choose(matches, most, SEED)]
    return set(chosen)


def make() -> bytes:
    corpus, wordnet = SemCor(), WordNet()
    lemmas = {usage.key: (usage.word, usage.pos) for usage in corpus.usages()}
    counts = {key: wordnet.sense_count(word, pos, "en") or 0 for key, (word, pos) in lemmas.items()}
    chosen = select(corpus.usages(), counts)
    usages = [usage for usage in corpus.usages() if usage in chosen and counts[usage.key]]
    senses = sorted({(usage.word, usage.pos, usage.sense or "") for usage in usages})
    positions = {sense: index for index, (_, _, sense) in enumerate(senses)}
    sentences = defaultdict(list)
    for usage in usages:
        sentence, _, token = usage.id.rpartition(".")
        sentences[sentence, usage.text].append(
            [int(token), usage.start, usage.end, positions[usage.sense or ""]]
        )
    content = {
        "notice": PATH.with_name("semcor_sample.NOTICE").read_text(encoding="utf-8"),
        "senses": [[*sense, corpus.sense_numbers()[sense[2]]] for sense in senses],
        "sense_counts": {key: counts[key] for key in sorted({usage.key for usage in usages})},
        "sentences": [[name, text, targets] for (name, text), targets in sentences.items()],
    }
    return lzma.compress(json.dumps(content, separators=(",", ":")).encode(), preset=9)


if __name__ == "__main__":
    Path(sys.argv[1] if len(sys.argv) > 1 else PATH).write_bytes(make())
