"""Filling a command's recipe in with the user's input."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probekit.engine.commands import Command
from probekit.engine.recipe import Draft, read_draft
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError, suggest
from probekit.protocols import Corpus
from probekit.readers.tables import TABLE_SUFFIXES, find_header, table_suffix
from probekit.readers.usages import REQUIRED_COLUMNS, read_usages
from probekit.readers.word_lists import read_word_list
from probekit.system.files import user_path
from probekit.tokens import language_code
from probekit.usage import Usage


@dataclass(frozen=True, repr=False)
class Usages:
    """A corpus of usages that are already in memory."""

    items: Sequence[Usage]
    language: str

    def usages(self) -> Sequence[Usage]:
        return self.items


@dataclass(frozen=True)
class Request:
    inputs: Any
    #: A word, a file of words, or a list of words that may hold one `Path`.
    words: Any
    language: str
    encoders: Any
    seed: int | None
    flags: Mapping[str, Any]
    encoding: str


def filled_in(name: str, request: Request, registry: Registry) -> Draft:
    path = registry.find("recipe", f"{name}.toml").item
    draft, language = read_draft(path, registry), language_code(request.language)
    if not (command := Command.of(path)):
        raise ProbekitError(f"The recipe {path.name} has no [command] table.")
    if not (language.isascii() and language.isalpha() and 2 <= len(language) <= 3):
        raise ProbekitError(f"'{request.language}' is no language code. Give one such as en, de or el.")
    draft.origin.is_command = True
    typed, files = _words_and_lists(request.words)
    corpus = _corpus(command, registry, request.inputs, language, request.encoding)
    if isinstance(corpus, dict) and corpus["name"] == command.text_corpus:
        corpus |= {"words": typed, "word_list": files[0] if files else None}
    elif words := [*typed, *(word for file in files for word in read_word_list(file, request.encoding))]:
        draft.set("experiment.words", words, "--word")
    draft.set("corpora", [corpus], "The input")
    if request.encoders:
        draft.set("encoders", request.encoders, "--encoder")
    elif language != "en" and command.multilingual:
        draft.document["encoders"] = command.multilingual
    if request.seed is not None:
        draft.set("seed", request.seed, "--seed")
    for key, value in request.flags.items():
        if not (flag := command.flags.get(key)):
            raise ProbekitError(f"The command {name} has no flag '{key}'. {suggest(key, command.flags)}")
        if value is not None:
            draft.set(flag.sets, _as_lexicon(value, flag.file_lexicon, registry), f"--{key}")
    return draft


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


def _corpus(command: Command, registry: Registry, inputs: Any, language: str, encoding: str) -> Any:
    if isinstance(inputs, Corpus) and callable(inputs.usages):
        return inputs
    if hasattr(inputs, "columns"):
        return {"name": Usages(read_usages(inputs), language), "label": "usages"}
    single = isinstance(inputs, str | os.PathLike | Mapping) or not isinstance(inputs, Iterable)
    items: list[Any] = [inputs] if single else list(inputs)
    if not items or not all(isinstance(item, str | os.PathLike) for item in items):
        return {"name": Usages(read_usages(items), language), "label": "usages"}
    paths = [user_path(item) for item in items]
    corpora = [entry.name for entry in registry.entries("corpus")]
    if len(items) == 1 and not paths[0].exists() and str(items[0]).partition(":")[0] in corpora:
        name, told = str(items[0]), (command.table_corpus, command.text_corpus, *command.takes_language)
        return {"name": name, "language": language} if ":" in name and name.split(":")[0] in told else name
    tables = [_is_table(path, encoding) for path in paths]
    if any(tables) and not all(tables):
        table, other = paths[tables.index(True)], paths[tables.index(False)]
        raise ProbekitError(f"{table} is a usages file, and {other} is not. Give one kind.")
    label = (paths[0].resolve().name or "text") + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    name = command.table_corpus if tables[0] else command.text_corpus
    return {"name": name, "label": label, "path": paths, "language": language}


def _is_table(path: Path, encoding: str) -> bool:
    if table_suffix(path) in (*TABLE_SUFFIXES, ".json", ".xlsx", ".xls", ".ods"):
        return True
    # Excel saves tab-separated tables as .txt.
    try:
        return path.is_file() and find_header(path, REQUIRED_COLUMNS, encoding) is not None
    except ProbekitError:
        return False
