"""Make the tables by which English names and homographs are told. It needs SemCor and WordNet.

Usage: python scripts/make_english_tables.py
"""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from probekit import Usage
from probekit.analysis.sampling import background_of
from probekit.language.english_tables import PATH
from probekit.readers.nltk_data import nltk_corpus
from probekit_plugins.corpora.semcor import SemCor
from probekit_plugins.corpora.semcor_sample import SemCorSample

#: A form is usually a word of its own if SemCor has it so this often, and twice as often as a verb's form.
LEAST_USAGES = 2


def homographs(wordnet: Any, usages: Iterable[Usage]) -> dict[str, tuple[str, bool]]:
    """Each form of a verb that is also a noun or adjective: which of those, and whether it usually is."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in usages:
        form = usage.form.lower()
        counts[form]["own" if usage.word == form or usage.pos != "v" else "verb"] += 1
    found = {}
    for form in sorted({*wordnet.all_lemma_names("n"), *wordnet.all_lemma_names("a")}):
        if not form.isalpha() or form.endswith("s") or not set(wordnet._morphy(form, "v")) - {form}:
            continue
        tags = {pos: [own.count() for own in wordnet.lemmas(form, pos) if own.name() == form] for pos in "an"}
        if any(tags.values()):
            own, verb = counts[form]["own"], counts[form]["verb"]
            pos = max(tags, key=lambda pos: (sum(tags[pos]), bool(tags[pos])))
            found[form] = pos, own >= max(LEAST_USAGES, 2 * verb)
    return found


def names(wordnet: Any) -> tuple[list[str], list[str]]:
    """The names of people, places and things, and people's first names."""
    common = {lemma.name() for synset in wordnet.all_synsets() for lemma in synset.lemmas()}
    whole, first = set[str](), set[str]()
    for synset in wordnet.all_synsets("n"):
        if not synset.instance_hypernyms():
            continue
        spellings = [name.split("_") for name in synset.lemma_names() if name[0].isupper()]
        whole |= {" ".join(words) for words in spellings if any(word.lower() in common for word in words)}
        surnames = {words[0] for words in spellings if len(words) == 1}
        if synset.lexname() == "noun.person":
            first |= {words[0] for words in spellings if len(words) == 2 and words[1] in surnames}
    return sorted(whole), sorted(filter(str.isalpha, first))


if __name__ == "__main__":
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Without this, NLTK looks for the multilingual wordnets too."""

    with nltk_corpus("wordnet") as folder:
        reader = Reader(folder, None)
        whole, first = names(reader)
        tables: dict[str, Any] = {
            "homographs": homographs(reader, SemCor().usages()),
            "names": whole,
            "first names": first,
        }
    # An encoder with no lens is calibrated on these sentences.
    sample = background_of((usage.text for usage in SemCorSample().usages()), 0)
    tables["background"] = list(dict.fromkeys(usage.text for usage in sample))
    PATH.write_bytes(lzma.compress(json.dumps(tables).encode()))
    print({name: len(table) for name, table in tables.items()})
