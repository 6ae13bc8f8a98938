"""Filling a command's recipe in with the user's input and flags."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from probekit import defaults
from probekit.engine.recipe.builder import as_list
from probekit.engine.recipe.commands import Command, Flag
from probekit.engine.recipe.loading import Draft, read_draft
from probekit.engine.recipe.sources import Source, in_language
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError, suggest
from probekit.tokens import language_code


def command_named(name: str, registry: Registry) -> Command:
    path = registry.find("recipe", f"{name}.toml").item
    if not (command := Command.of(path)):
        raise ProbekitError(f"The recipe {path.name} has no [command] table.")
    return command


def filled_in(
    command: Command,
    source: Source,
    encoders: Any,
    seed: int | None,
    flags: Mapping[str, Any],
    registry: Registry,
) -> Draft:
    draft = read_draft(command.recipe, registry)
    draft.origin.is_command = True
    if command.takes_input:
        _set_input(draft, command, source, registry)
    elif source.inputs:
        set_corpora(draft, as_list(source.inputs), source.language, registry)
    elif source.language:
        raise ProbekitError("--language says what your own corpus is in. Name that with --corpus.")
    language = source.language or "en"
    if encoders:
        draft.set("encoders", encoders, "--encoder")
    elif command.multilingual and language_code(language) != "en":
        draft.document["encoders"] = command.multilingual
    draft.document.setdefault("encoders", [defaults.encoder_for(language)])
    if seed is not None:
        draft.set("seed", seed, "--seed")
    set_flags(draft, command, flags, registry)
    return draft


def set_flags(draft: Draft, command: Command, flags: Mapping[str, Any], registry: Registry) -> None:
    for keyword, value in flags.items():
        name = keyword if keyword in command.flags else keyword.replace("_", "-")
        if not (flag := command.flags.get(name)):
            hint = suggest(name, command.flags)
            raise ProbekitError(f"The command {command.recipe.stem} has no flag '{keyword}'. {hint}")
        if value is not None:
            draft.set(flag.sets, _as_lexicon(value, flag, registry), f"--{name}")


def _set_input(draft: Draft, command: Command, source: Source, registry: Registry) -> None:
    with draft.notes.collecting():
        corpus, words = source.corpus(command, registry)
    draft.files += source.words_and_lists()[1]
    if words:
        draft.set("experiment.words", words, "--word")
    draft.set("corpora", [corpus], "The input")


def set_corpora(draft: Draft, corpora: list[Any], language: str | None, registry: Registry) -> None:
    """A component that the recipe lists keeps the recipe's options, such as its language."""
    tables = (corpus for corpus in draft.document.get("corpora", ()) if isinstance(corpus, dict))
    known = {table["name"]: table | {"optional": False} for table in tables}
    chosen = [known.get(corpus, corpus) if isinstance(corpus, str) else corpus for corpus in corpora]
    if language:
        chosen = [in_language(corpus, language, registry) for corpus in chosen]
    draft.set("corpora", chosen, "--corpus")


def _as_lexicon(value: Any, flag: Flag, registry: Registry) -> Any:
    """For a flag that takes either a lexicon's name or a file."""
    if not flag.file_lexicon or not isinstance(value, str | os.PathLike):
        return value
    name = os.fspath(value)
    is_a_lexicon = name.partition(":")[0].lower() in (entry.name for entry in registry.entries("lexicon"))
    if not is_a_lexicon or Path(name).is_file():
        return f"{flag.file_lexicon}:{name}"
    return name if ":" in name else name.lower()
