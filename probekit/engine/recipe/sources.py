"""Making a corpus of whatever the user has: paths, a DataFrame, sentences, usages or a corpus's name."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probekit.components import Named
from probekit.engine.recipe.builder import Builder, as_list, load_factory
from probekit.engine.recipe.commands import Command
from probekit.engine.recipe.options import Option, options_of
from probekit.engine.recipe.origin import Origin
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError, suggest
from probekit.notes import note
from probekit.protocols import Corpus
from probekit.readers.rows import Rows
from probekit.readers.tables import TABLE_SUFFIXES
from probekit.readers.usages import holds_usages, under_one_spelling
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.system.files import user_path
from probekit.system.paths import as_text
from probekit.tokens import UNSPACED, language_code
from probekit.usage import Usage

#: The options of a corpus that every command takes.
READING = ("analyser", "where", "metadata", "name_pattern", "format", "text_column")
_LIKE_A_PATH = re.compile(r"[.~]*[/\\].*|[A-Z]:\\.*|.*\w\.[A-Za-z][a-z0-9]{1,7}|\S*[\w/]")
_LIKE_A_SENTENCE = re.compile(r".*[.!?。！？]\W*|(\S+\s+){3}\S.*", re.S)


@dataclass(frozen=True, repr=False)
class Usages:
    """A corpus of `Usage` objects."""

    items: Sequence[Usage]
    language: str

    def usages(self) -> Sequence[Usage]:
        return self.items


@dataclass(frozen=True)
class Source:
    inputs: Any
    #: A word, a file of words, or a list of words that may hold one `Path`.
    words: Any = None
    #: None if it was not given. Text is then English, and a named corpus keeps its own.
    language: str | None = None
    encoding: str = "utf-8"
    #: Options of the corpus, such as `where`. Those that are empty were not given.
    reading: Mapping[str, Any] = field(default_factory=dict)

    def built(self, registry: Registry) -> tuple[Named[Corpus], list[str]]:
        """As `corpus`, for use outside a recipe."""
        table, words = self.corpus(Command(Path()), registry)
        builder = Builder(registry, Origin(is_command=True), {"encoding": self.encoding})
        return builder.build("corpus", table), words

    def corpus(self, command: Command, registry: Registry) -> tuple[dict[str, Any], list[str]]:
        """The corpus's table for a recipe, and the words to ask it for, unless that table has them."""
        reading = self._given_reading()
        corpus = self._bare_corpus(command, registry, reading)
        options = _options(corpus["name"], registry)
        for key in reading.keys() - options.keys():
            hint = suggest(key, options) if "word_list" in options else "It is for text that is searched."
            raise ProbekitError(f"The input has no use for '{key}'. {hint}")
        word_options, words = self.word_options(corpus["name"], registry)
        return corpus | reading | word_options, words

    def word_options(self, corpus: Any, registry: Registry) -> tuple[dict[str, Any], list[str]]:
        """The words as options of a corpus that searches for them, or else as a list to ask it for."""
        typed, word_lists = self.words_and_lists()
        if "word_list" in _options(corpus, registry):
            if len(word_lists) > 1:
                raise ProbekitError("Give one word list.")
            return {"words": typed, "word_list": next(iter(word_lists), None)}, []
        targets = [target for file in word_lists for target in read_targets(file, self.encoding)]
        if any(target.forms for target in targets):
            note("The word list's forms are not used, as the input has its usages already.")
        return {}, list(dict.fromkeys([*typed, *(target.name for target in targets)]))

    def words_and_lists(self) -> tuple[list[str], list[Path]]:
        words = self.words
        if isinstance(words, str) and (os.path.isfile(words) or words.endswith((".txt", *TABLE_SUFFIXES))):  # noqa: PTH113
            words = Path(words)
        listed = [words] if isinstance(words, str | os.PathLike) else list(() if words is None else words)
        files = [user_path(word) for word in listed if isinstance(word, os.PathLike)]
        return [word for word in listed if not isinstance(word, os.PathLike)], files

    def _given_reading(self) -> dict[str, Any]:
        reading = {key: value for key, value in self.reading.items() if hasattr(value, "columns") or value}
        if isinstance(where := reading.get("where"), Mapping):
            reading["where"] = [
                text for column, values in where.items() for text in _conditions(column, values)
            ]
        return reading

    def _bare_corpus(self, command: Command, registry: Registry, reading: dict[str, Any]) -> dict[str, Any]:
        language, inputs = _checked(self.language), self.inputs
        if isinstance(inputs, Named) or (isinstance(inputs, Corpus) and callable(inputs.usages)):
            return {"name": inputs}
        is_single = isinstance(inputs, str | os.PathLike | Mapping) or not isinstance(inputs, Iterable)
        if hasattr(inputs, "iloc"):
            return self._of_files([Rows.of(inputs)], command, reading)
        items = [inputs] if is_single else list(inputs)
        if all(isinstance(item, Usage) for item in items):
            if not items:
                raise ProbekitError("There are no usages in the input.")
            usages = Where(as_list(reading.pop("where", []))).among(items)
            return {"name": Usages(under_one_spelling(usages, language), language), "label": "usages"}
        if not _are_paths(items, is_single):
            return self._of_files([Rows.of(items)], command, reading)
        name, has_argument, _ = str(items[0]).partition(":")
        is_a_corpus = name in (entry.name for entry in registry.entries("corpus"))
        if len(items) > 1 or not is_a_corpus or user_path(items[0]).exists():
            return self._of_files(list(map(user_path, items)), command, reading)
        is_searched = {"word_list", "language"} <= _options(name, registry).keys()
        needs_language = is_searched or name in (command.table_corpus, *command.takes_language)
        return {"name": str(items[0])} | ({"language": language} if has_argument and needs_language else {})

    def _of_files(self, files: Sequence[Any], command: Command, reading: Mapping[str, Any]) -> dict[str, Any]:
        is_searched = "format" in reading or "text_column" in reading
        tables = [file for file in files if not is_searched and holds_usages(file, self.encoding)]
        if tables and len(tables) < len(files):
            other = next(file for file in files if file not in tables)
            raise ProbekitError(f"{tables[0]} is a usages file, and {other} is not. Give one kind.")
        if isinstance(files[0], Rows):
            label = "usages" if tables else files[0].name
        else:
            label = as_text(files[0].resolve().name or "text")
            label += f" and {len(files) - 1} more" if len(files) > 1 else ""
        name = command.table_corpus if tables else command.text_corpus
        return {"name": name, "label": label, "path": files, "language": _checked(self.language)}


def _are_paths(items: Sequence[Any], is_single: bool) -> bool:
    """As opposed to sentences. A mistyped path must not be searched as if it were one."""

    def is_a_path(item: Any) -> bool:
        if not isinstance(item, str):
            return isinstance(item, os.PathLike)
        if os.path.exists(item):  # noqa: PTH110
            return True
        is_unspaced_text = UNSPACED.search(item) and len(item) > 10 and "." not in item
        if _LIKE_A_PATH.fullmatch(item) and not is_unspaced_text:
            return "/" in item or item.count(" ") < 3
        return is_single and not _LIKE_A_SENTENCE.fullmatch(item)

    if not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    first = items[:100]
    return sum(map(is_a_path, first)) >= len(first) / 2


def in_language(corpus: Any, language: str, registry: Registry) -> Any:
    """A recipe's corpus, told the language unless its name or table gives one."""
    table = dict(corpus) if isinstance(corpus, Mapping) else {"name": corpus}
    if "language" not in _options(table.get("name"), registry):
        return corpus
    name, has_argument, _ = table["name"].partition(":")
    is_in_the_name = has_argument and registry.find("corpus", name).item.argument == "language"
    return corpus if is_in_the_name else {"language": _checked(language)} | table


def _checked(language: str | None) -> str:
    code = language_code("en" if language is None else language)
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise ProbekitError(f"'{language}' is no language code. Give one such as en, de or el.")
    return code


def _options(name: Any, registry: Registry) -> Mapping[str, Option]:
    """A ready corpus has none."""
    if not isinstance(name, str):
        return {}
    return options_of(load_factory(registry.find("corpus", name.partition(":")[0])))


def _conditions(column: str, values: Any) -> list[str]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise ProbekitError(f"where: give at least one value for '{column}'.")
    return [f"{column}={value}" for value in listed]
