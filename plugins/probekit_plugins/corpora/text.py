"""The user's running text, searched in one pass and in memory that does not follow its size."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from probekit import ProbekitError, Provenance, Usage, option
from probekit.analysis.sampling import BACKGROUND_TEXTS, Reservoir, lot
from probekit.present.wording import count_of
from probekit.protocols import Found
from probekit.readers.languages import has_lemmas
from probekit.readers.sentences import Layout, read_sentences, text_files
from probekit.readers.word_lists import read_word_list
from probekit.tokens import fold, language_code
from probekit_plugins.corpora.word_finder import WordFinder, content_words, span_of

_LEAST_WORDS_IN_A_SENTENCE = 3


@dataclass
class RunningText:
    path: Sequence[Path] = option(doc="Text files or folders, gzipped or not.", min_length=1)
    language: str | None = option(None, "Its language code. Without one, only exact forms match.")
    words: Sequence[str] = option((), "The words to find. By default, the frequent content words.")
    word_list: Path | None = option(None, "A file of words to find, which may also give their forms.")
    frequent: int = option(100, "How many frequent content words to take, when none are given.", ge=1)
    match: Literal["lemma", "form"] = option("lemma", "Whether inflected forms count.")
    layout: Layout = option("auto", "lines: a line break ends a sentence. wrapped: only an empty line does.")
    encoding: str = option("utf-8", "The encoding of the text and the word list.")

    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        self._files: list[Path] = []
        self._notes: list[str] = []
        self._background: list[str] = []

    def usages(self) -> list[Usage]:
        """Up to 200 usages of each word. Experiments that know how many they want call `search`."""
        return [usage for found in self.search(None, 200, 0).values() for usage in found.usages]

    def search(self, words: Sequence[str] | None, limit: int, seed: int) -> Mapping[str, Found]:
        files, passed_over = text_files(self.path)
        self._files = [file for file in files if file != self.word_list]
        self._notes = [
            f"Passed over {count_of(len(passed_over), 'file')} of other kinds, such as {f.name}."
            for f in passed_over[:1]
        ]
        wanted = self._wanted() if words is None else dict.fromkeys(words, ())
        by_lemma = self.match == "lemma" and has_lemmas(self.language)
        if self.match == "lemma" and not by_lemma and not all(wanted.values()):
            why = f"there are no lemmas for '{self.language}'" if self.language else "it has no language"
            self._notes.append(
                f"Only exact forms were matched, as {why}. A word list can give a column of forms."
            )
        finder = WordFinder(wanted, self.language if by_lemma else None)
        samples: dict[str, Reservoir[tuple[str, str, int, int]]] = {word: Reservoir(limit) for word in wanted}
        forms: dict[str, Counter[str]] = {word: Counter() for word in wanted}
        background: Reservoir[str] = Reservoir(BACKGROUND_TEXTS)
        for file, number, sentence in self._sentences():
            # Copies of a sentence draw the same lot, which is how they are recognised.
            ticket = lot(seed, sentence.lower())
            background.offer_once(ticket ^ (2**64 - 1), sentence)
            for word, spelling in finder.find(sentence):
                forms[word][spelling] += 1
                samples[word].offer_once(ticket, (sentence, spelling, file, number))
        self._background = background.in_order()
        return {word: Found(list(self._usages(word, samples[word])), _folded(forms[word])) for word in wanted}

    def background_texts(self) -> list[str]:
        if not self._background:
            self.search((), 1, 0)
        return self._background

    def provenance(self) -> Provenance:
        return Provenance(self._notes, [*self._files, *filter(None, [self.word_list] if self._files else [])])

    def _sentences(self) -> Iterator[tuple[int, int, str]]:
        for entry in read_sentences(self._files, self.language, self.encoding, self.layout):
            if entry[2].count(" ") >= _LEAST_WORDS_IN_A_SENTENCE - 1:
                yield entry

    def _wanted(self) -> dict[str, tuple[str, ...]]:
        wanted = read_word_list(self.word_list, self.encoding) if self.word_list else {}
        for word in self.words:
            if fold(word.strip()) not in map(fold, wanted):
                wanted[word.strip()] = ()
        if not wanted:
            texts = (sentence for _, _, sentence in self._sentences())
            wanted = dict.fromkeys(content_words(texts, self.language, self.frequent), ())
            self._notes.append(
                f"With no word list, its {len(wanted)} most frequent content words were taken."
            )
        if not wanted:
            raise ProbekitError(
                "The text has no content words to take. Is it empty, or written without spaces?"
            )
        return wanted

    def _usages(self, word: str, sample: Reservoir[tuple[str, str, int, int]]) -> Iterator[Usage]:
        names = Counter(file.name for file in self._files)
        for sentence, spelling, file, number in sample.in_order():
            path = self._files[file]
            name = path.name if names[path.name] == 1 else f"{path.name}~{file}"
            start, end = span_of(spelling, sentence)
            yield Usage(
                word, sentence, start, end, f"{name}:{number}:{start}", source=f"{path}, sentence {number}"
            )


def _folded(spellings: Counter[str]) -> dict[str, int]:
    """Counts by form, the commonest first, each under its commonest spelling."""
    shown: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for spelling, count in spellings.most_common():
        totals[shown.setdefault(fold(spelling), spelling)] += count
    return dict(totals.most_common())
