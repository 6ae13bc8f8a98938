"""Sense-tagged test words at their natural frequencies, each with the full list of its definitions."""

import os
import tarfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import pandas as pd

import probekit


@dataclass(frozen=True)
class Word:
    #: In random order, with their gold senses. A sense that `definitions` lacks is "none of these".
    usages: list
    #: By sense, in the dictionary's order.
    definitions: dict
    language: str

    @property
    def key(self):
        return self.usages[0].key

    @property
    def common_senses(self):
        counts = Counter(usage.sense for usage in self.usages)
        return [sense for sense in self.definitions if counts[sense] >= 5]


def random_key(text):
    return int(sha256(text.encode()).hexdigest()[:8], 16)


def is_a_test_word(usages):
    """The tagger's constants were chosen on the other half of the lemmas."""
    return random_key(repr((usages[0].word,))) % 2 == 1


def usages_by_word(corpus, most_words):
    """Each word's distinct usages in sentences of up to `most_words`, in random order."""
    words = defaultdict(dict)
    for usage in corpus.usages():
        if usage.sense and len(usage.text.split()) <= most_words:
            words[usage.key][usage.text, usage.start] = usage
    return [sorted(own.values(), key=lambda u: random_key(u.id + u.text)) for own in words.values()]


@cache
def wordnet():
    return probekit.build("lexicon", "wordnet").component


def wordnet_definitions(usage):
    return {sense.key: sense.text for sense in wordnet().definitions(usage.word, usage.pos, "en")[0]}


def data_folder():
    return Path(os.environ["PROBEKIT_DATA"])


@cache
def semcor_wsi():
    """The words with 40 usages and two senses in use. Each keeps up to 150 usages."""
    words = []
    for usages in usages_by_word(probekit.build("corpus", "semcor-wsi").component, 70):
        if len(usages) < 40 or not is_a_test_word(usages):
            continue
        usages, definitions = usages[:150], wordnet_definitions(usages[0])
        in_use = {usage.sense for usage in usages}
        # Some gold keys are not in WordNet 3.0, whose list would then not be the full one.
        if len(in_use) > 1 and in_use <= set(definitions):
            words.append(Word(usages, definitions, "en"))
    return words


@cache
def noad():
    """300 short usages of each word. NOAD's definitions are not free, so its map to WordNet supplies some."""
    with tarfile.open(data_folder() / "noad/noad_masc_semcor.tar.gz") as archive:
        lines = archive.extractfile("manual_map.txt").read().decode().splitlines()
    noad_sense_of = {}
    for line in lines:
        address, wordnet_keys = line.split("\t")
        noad_sense_of |= dict.fromkeys(wordnet_keys.split(","), address.split("/")[-1])
    words = []
    for usages in usages_by_word(probekit.build("corpus", "noad").component, 25):
        first, usages = usages[0], usages[:300]
        is_a_content_word = first.pos != "r" and first.word not in ("be", "have", "do")
        if len(usages) < 300 or not is_a_content_word or not is_a_test_word(usages):
            continue
        definitions = {}
        for key, text in wordnet_definitions(first).items():
            if key in noad_sense_of:
                definitions.setdefault(noad_sense_of[key], text)
        is_covered = sum(usage.sense in definitions for usage in usages) >= 0.9 * len(usages)
        if is_covered and len({usage.sense for usage in usages}) > 1:
            words.append(Word(usages, definitions, "en"))
    return words


@cache
def dwug_de_sense():
    corpus, words = probekit.build("corpus", "wug:dwug_de_sense", language="de").component, []
    for usages in filter(is_a_test_word, usages_by_word(corpus, 1000)):
        table = pd.read_csv(data_folder() / "dwug_de_sense/data" / usages[0].word / "senses.csv", sep="\t")
        # "andere" means "other", and is no definition.
        table = table[table.description_sense.str.strip() != "andere"]
        definitions = dict(zip(table.identifier_sense, table.description_sense, strict=True))
        words.append(Word(usages, definitions, "de"))
    return words


@cache
def elexis_wsd():
    """Spanish and Dutch, on which no choice was made: words with 15 usages, and two senses of five each."""
    words = []
    for language in ("es", "nl"):
        corpus = probekit.build("corpus", f"elexis-wsd:{language}").component
        dictionary = corpus.answers().definitions
        for usages in usages_by_word(corpus, 70):
            senses = sorted(dictionary[usages[0].key], key=lambda sense: random_key(sense.key))
            word = Word(usages[:40], {sense.key: sense.text for sense in senses}, language)
            if len(usages) >= 15 and len(word.common_senses) > 1:
                words.append(word)
    return words
