"""Filling a command's recipe in with the user's input."""

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probekit.components import plain
from probekit.engine.builder import load_factory
from probekit.engine.commands import Command
from probekit.engine.options import options_of
from probekit.engine.recipe import Draft, read_draft
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError, suggest
from probekit.protocols import Corpus
from probekit.readers.tables import TABLE_SUFFIXES
from probekit.readers.usages import holds_usages, read_usages, under_one_spelling
from probekit.readers.where import Where
from probekit.readers.word_lists import read_targets
from probekit.system.files import user_path
from probekit.system.paths import as_text
from probekit.tokens import language_code
from probekit.usage import Provenance, Usage


@dataclass(frozen=True, repr=False)
class Usages:
    """A corpus of usages that are already in memory."""

    items: Sequence[Usage]
    language: str
    notes: Sequence[str] = ()

    def usages(self) -> Sequence[Usage]:
        return self.items

    def provenance(self) -> Provenance:
        return Provenance(self.notes)


@dataclass(frozen=True)
class Request:
    inputs: Any
    #: A word, a file of words, or a list of words that may hold one `Path`.
    words: Any
    language: str
    encoders: Any = None
    seed: int | None = None
    flags: Mapping[str, Any] = field(default_factory=dict)
    encoding: str = "utf-8"
    #: Options of the corpus, such as `where` and `analyser`. Those that are empty were not given.
    reading: Mapping[str, Any] = field(default_factory=dict)


def command_named(name: str, registry: Registry) -> tuple[Path, Command]:
    path = registry.find("recipe", f"{name}.toml").item
    if not (command := Command.of(path)):
        raise ProbekitError(f"The recipe {path.name} has no [command] table.")
    return path, command


def filled_in(name: str, request: Request, registry: Registry) -> Draft:
    path, command = command_named(name, registry)
    draft = read_draft(path, registry)
    draft.origin.is_command = True
    corpus, words = corpus_of(command, request, registry, draft.notes)
    draft.files += _words_and_lists(request.words)[1]
    if words:
        draft.set("experiment.words", words, "--word")
    draft.set("corpora", [corpus], "The input")
    if request.encoders:
        draft.set("encoders", request.encoders, "--encoder")
    elif language_code(request.language) != "en" and command.multilingual:
        draft.document["encoders"] = command.multilingual
    if request.seed is not None:
        draft.set("seed", request.seed, "--seed")
    for key, value in request.flags.items():
        if not (flag := command.flags.get(key)):
            raise ProbekitError(f"The command {name} has no flag '{key}'. {suggest(key, command.flags)}")
        if flag.type == "path" and hasattr(value, "columns"):
            value = _saved(value, f"{key}.jsonl")
        if value is not None:
            draft.set(flag.sets, _as_lexicon(value, flag.file_lexicon, registry), f"--{key}")
    return draft


def corpus_of(
    command: Command, request: Request, registry: Registry, notes: list[str]
) -> tuple[Any, list[str]]:
    """The corpus to build, and the words to ask it for, unless it takes them as options."""
    language = language_code(request.language)
    if not (language.isascii() and language.isalpha() and 2 <= len(language) <= 3):
        raise ProbekitError(f"'{request.language}' is no language code. Give one such as en, de or el.")
    reading = {key: value for key, value in request.reading.items() if value}
    if isinstance(reading.get("where"), Mapping):
        reading["where"] = [own for pair in reading["where"].items() for own in _conditions(*pair)]
    corpus = _corpus(command, registry, request.inputs, language, request.encoding, reading)
    name = corpus["name"] if isinstance(corpus, dict) else corpus
    is_named = isinstance(name, str)
    options = options_of(load_factory(registry.find("corpus", name.partition(":")[0]))) if is_named else {}
    for key in reading.keys() - options.keys():
        hint = suggest(key, options) if "word_list" in options else "It is for text that is searched."
        raise ProbekitError(f"The input has no use for '{key}'. {hint}")
    typed, files = _words_and_lists(request.words)
    if "word_list" in options and isinstance(corpus, dict):
        if files[1:]:
            raise ProbekitError("Give one word list.")
        return corpus | reading | {"words": typed, "word_list": files[0] if files else None}, []
    targets = [target for file in files for target in read_targets(file, request.encoding, notes)]
    if any(target.forms for target in targets):
        notes.append("The word list's forms are not used, as the input has its usages already.")
    words = list(dict.fromkeys([*typed, *(target.name for target in targets)]))
    return (
        (corpus if isinstance(corpus, dict) else {"name": corpus}) | reading if reading else corpus
    ), words


def listed_words(words: Any, encoding: str, notes: list[str]) -> list[str]:
    """The bare words, from those that were typed and from word lists."""
    typed, files = _words_and_lists(words)
    return [*typed, *(target.word for file in files for target in read_targets(file, encoding, notes))]


def _conditions(column: str, values: Any) -> list[str]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise ProbekitError(f"where: give at least one value for '{column}'.")
    return [f"{column}={value}" for value in listed]


def _words_and_lists(words: Any) -> tuple[list[str], list[Path]]:
    if isinstance(words, str) and (Path(words).exists() or Path(words).suffix in (".txt", *TABLE_SUFFIXES)):
        words = Path(words)
    listed = [words] if isinstance(words, str | os.PathLike) else list(() if words is None else words)
    files = [user_path(word) for word in listed if isinstance(word, os.PathLike)]
    return [word for word in listed if not isinstance(word, os.PathLike)], files


def _as_lexicon(value: Any, file_lexicon: str | None, registry: Registry) -> Any:
    if not file_lexicon or not isinstance(value, str | os.PathLike):
        return value
    name, lexicons = os.fspath(value), [entry.name for entry in registry.entries("lexicon")]
    if name.partition(":")[0].lower() not in lexicons or Path(name).is_file():
        return f"{file_lexicon}:{name}"
    return name if ":" in name else name.lower()


def _corpus(
    command: Command, registry: Registry, inputs: Any, language: str, encoding: str, reading: dict[str, Any]
) -> Any:
    if isinstance(inputs, Corpus) and callable(inputs.usages):
        return inputs
    if hasattr(inputs, "columns"):
        columns = {str(column).strip().lower() for column in inputs.columns}
        if columns & {"word", "start"} and "text_column" not in reading:
            return _in_memory(inputs, language, reading)
        inputs = _saved(inputs)
    single = isinstance(inputs, str | os.PathLike | Mapping) or not isinstance(inputs, Iterable)
    items: list[Any] = [inputs] if single else list(inputs)
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        return _in_memory(items, language, reading)
    paths = [user_path(item) for item in items]
    corpora = {entry.name: entry for entry in registry.entries("corpus")}
    name, colon, _ = str(items[0]).partition(":")
    if len(items) == 1 and not paths[0].exists() and name in corpora:
        told = name in (command.table_corpus, command.text_corpus, *command.takes_language)
        is_searched = colon and {"word_list", "language"} <= options_of(load_factory(corpora[name])).keys()
        return (
            {"name": str(items[0]), "language": language}
            if colon and (told or is_searched)
            else str(items[0])
        )
    is_searched = "format" in reading or "text_column" in reading
    tables = [not is_searched and holds_usages(path, encoding) for path in paths]
    if any(tables) and not all(tables):
        table, other = paths[tables.index(True)], paths[tables.index(False)]
        raise ProbekitError(f"{table} is a usages file, and {other} is not. Give one kind.")
    label = as_text(paths[0].resolve().name or "text") + (
        f" and {len(paths) - 1} more" if len(paths) > 1 else ""
    )
    name = command.table_corpus if tables[0] else command.text_corpus
    return {"name": name, "label": label, "path": paths, "language": language}


def _in_memory(source: Any, language: str, reading: dict[str, Any]) -> dict[str, Any]:
    notes: list[str] = []
    conditions = reading.pop("where", ())
    usages = read_usages(source, language=language, notes=notes)
    usages = Where([conditions] if isinstance(conditions, str) else conditions).among(usages, notes)
    return {"name": Usages(under_one_spelling(usages, language, notes), language, notes), "label": "usages"}


def _saved(documents: Any, name: str = "documents.jsonl") -> Path:
    """A DataFrame as a file, which lasts as long as the program."""
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="probekit-"), ignore_errors=True)
    path = Path(folder) / name
    rows = documents.astype(object).where(documents.notna(), None).to_dict("records")
    path.write_text("".join(json.dumps(plain(row), default=str) + "\n" for row in rows))
    return path
