"""The usages that an adapter is trained on, and the development sets that it is scored on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from constants import development
from make_lenses import test_lemmas

import probekit
from probekit import Usage
from probekit.analysis.sampling import by_word, choose_usages, usages_in
from probekit.language import lemmas_of
from probekit.readers import nltk_corpus
from probekit.readers.entries import gloss_of
from probekit_plugins.datasets import DATASETS

#: The id of each of WordNet's examples.
EXAMPLE = "example"
_MAX_PER_SENSE = 60
_MAX_WORDS_IN_A_SENTENCE = 60
#: `noad`'s test words are among those that have this many usages.
_NOAD_USAGES = 300
#: These limits on the development sets only save time.
_DEVELOPMENT_USAGES, _CONTEXT_CHARACTERS = 30, 100
#: SemCor is tokenised, and users' text is not.
_NEEDLESS_SPACE = re.compile(r" (?=[.,;:!?)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ")


@dataclass(frozen=True)
class SenseSet:
    usages: Sequence[Usage]
    #: By `Usage.key` and then by sense. A word may have none.
    definitions: dict[str, dict[str, str]]


def left_out_lemmas() -> set[str]:
    """Those of every set that tests chosen words, development words included."""
    noad = Counter(usage.headword for usage in _usages_of("noad") if len(usage.text.split()) <= 25)
    others = [*_usages_of("semcor-wsi"), *development.monosemous_usages()]
    return {
        *test_lemmas(),
        *(usage.headword.lemma for usage in others),
        *(headword.lemma for headword, count in noad.items() if count >= _NOAD_USAGES),
    }


def training_set() -> SenseSet:
    """SemCor's usages and WordNet's examples, of words with several senses."""
    left_out = left_out_lemmas()
    entries = {word: senses for word, senses in _wordnet_entries() if word[0] not in left_out}
    definitions = {
        f"{lemma}.{pos}": {sense.key: gloss_of(lemma, pos, sense).with_synonyms for sense in senses}
        for (lemma, pos), senses in entries.items()
    }
    by_sense = defaultdict(list)
    for usage in development.semcor().component.usages():
        is_short = len(usage.text.split()) <= _MAX_WORDS_IN_A_SENTENCE
        if is_short and usage.sense in definitions.get(usage.key, ()):
            by_sense[usage.sense].append(_detokenised(usage))
    usages = [usage for own in by_sense.values() for usage in choose_usages(own, _MAX_PER_SENSE, 0)]
    in_wic = _wic_sentences()
    for (lemma, pos), senses in entries.items():
        for sense in senses:
            examples = (example for example in sense.examples if _letters(example) not in in_wic)
            usages += _usages_in_examples(lemma, pos, sense.key, examples)
    return SenseSet(usages, {key: definitions[key] for key in sorted({usage.key for usage in usages})})


def development_sets() -> dict[str, SenseSet]:
    wordnet = probekit.build("lexicon", "wordnet").component
    english = _sample(usages_in(development.polysemous_words()))
    in_wordnet = {
        usage.key: {
            sense.key: gloss_of(usage.word, usage.pos, sense).with_synonyms
            for sense in wordnet.definitions(usage.word, usage.pos, "en")[0]
        }
        for usage in english
    }
    return {
        "SemCor": SenseSet([_shortened(_detokenised(usage)) for usage in english], in_wordnet),
        "DWUG DE": SenseSet(list(map(_shortened, _sample(usages_in(development.german_words())))), {}),
        "NorDiaChange": SenseSet(
            list(map(_shortened, _sample(usages_in(development.norwegian_words())))), {}
        ),
        "ELEXIS it": _italian(),
    }


def _italian() -> SenseSet:
    """The words of `elexis-wsd:it` that have two senses with two usages each."""
    corpus = probekit.build("corpus", "elexis-wsd:it").component
    dictionary, usages, definitions = corpus.answers().definitions, [], {}
    for key, own in by_word(corpus.usages(), _DEVELOPMENT_USAGES, 0).items():
        own = [usage for usage in own if usage.sense and len(usage.text.split()) <= 25]
        if sum(count > 1 for count in Counter(usage.sense for usage in own).values()) > 1:
            usages += own
            definitions[key] = {sense.key: sense.text for sense in dictionary[key]}
    return SenseSet(usages, definitions)


def _usages_of(corpus: str) -> list[Usage]:
    return list(probekit.build("corpus", corpus).component.usages())


def _sample(usages: Iterable[Usage]) -> list[Usage]:
    return list(usages_in(by_word((usage for usage in usages if usage.sense), _DEVELOPMENT_USAGES, 0)))


def _wordnet_entries() -> Iterator[tuple[tuple[str, str], Sequence[probekit.protocols.Definition]]]:
    """Each single word with several senses in one part of speech."""
    wordnet = probekit.build("lexicon", "wordnet").component
    with nltk_corpus("wordnet") as root, root.join("index.sense").open() as stream:
        lemmas = Counter(line.partition("%")[0] for line in stream.read().decode().splitlines())
    for lemma in sorted(lemma for lemma, count in lemmas.items() if count > 1 and lemma.isalpha()):
        for pos in "nvar":
            yield from (((lemma, pos), own) for own in wordnet.definitions(lemma, pos, "en") if len(own) > 1)


def _usages_in_examples(lemma: str, pos: str, sense: str, examples: Iterable[str]) -> Iterator[Usage]:
    """A synset's example may hold a synonym in place of the lemma, and then gives no usage."""
    for example in examples:
        words = re.finditer("[A-Za-z]+", example)
        found = [word for word in words if lemma in (word[0].lower(), *lemmas_of(word[0], "en")[0])]
        if len(found) == 1:
            yield Usage(lemma, example, *found[0].span(), EXAMPLE, pos, sense)


def _wic_sentences() -> set[str]:
    files = (DATASETS["wic"].require(f"{split}/{split}.data.txt") for split in ("train", "dev", "test"))
    rows = (line.split("\t") for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {_letters(sentence) for row in rows for sentence in row[3:]}


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _detokenised(usage: Usage) -> Usage:
    text = usage.text.replace("_", " ")
    removed = sum(space.start() < usage.start for space in _NEEDLESS_SPACE.finditer(text))
    start = usage.start - removed
    return replace(usage, text=_NEEDLESS_SPACE.sub("", text), start=start, end=start + len(usage.form))


def _shortened(usage: Usage) -> Usage:
    """With only the whole words near its target."""
    start = usage.text.rfind(" ", 0, max(usage.start - _CONTEXT_CHARACTERS, 0)) + 1
    end = usage.text.find(" ", usage.end + _CONTEXT_CHARACTERS)
    text = usage.text[start : end if end > 0 else None]
    return replace(usage, text=text, start=usage.start - start, end=usage.end - start, rest=())
