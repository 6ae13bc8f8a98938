"""A recipe's [command] table, which makes it a command for the user's own input."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FLAG_TYPES = {"text": str, "integer": int, "number": float, "switch": bool, "path": Path, "list": list[str]}


@dataclass(frozen=True)
class Flag:
    #: A dotted key of the recipe.
    sets: str
    help: str
    type: str = "text"
    #: For a flag that names a lexicon, the one that opens a value that is a file.
    file_lexicon: str | None = None
    required: bool = False

    def __post_init__(self) -> None:
        if self.type not in FLAG_TYPES:
            raise ValueError(f"'{self.type}' is no type of flag. Choose from: {', '.join(FLAG_TYPES)}.")


@dataclass(frozen=True)
class Command:
    #: The corpora that open usages files, and running text.
    table_corpus: str
    text_corpus: str
    #: Other corpora that take their language from the command, when the input names them.
    takes_language: Sequence[str] = ()
    #: In place of the recipe's encoders, for any language but English.
    multilingual: Sequence[Any] = ()
    flags: Mapping[str, Flag] = field(default_factory=dict)

    @staticmethod
    def of(recipe: Path) -> "Command | None":
        """Raises TypeError or ValueError if the table is malformed."""
        if (table := tomllib.loads(recipe.read_text(encoding="utf-8-sig")).get("command")) is None:
            return None
        flags = {name: Flag(**flag) for name, flag in dict(dict(table).get("flags", {})).items()}
        return Command(**table | {"flags": flags})
