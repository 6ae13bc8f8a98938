"""The recipes that `rank` and `senses` build from their arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from probekit.engine.registry import Registry
from probekit.errors import ProbekitError
from probekit.files import user_path
from probekit.tabular import TABLE_SUFFIXES, find_header, table_suffix
from probekit.tokens import language_code
from probekit.usage import Usage
from probekit.usage_table import REQUIRED_COLUMNS, read_usages
from probekit.word_list import read_word_list


@dataclass(frozen=True, repr=False)
class Usages:
    """A corpus of usages that are already in memory."""

    items: Sequence[Usage]
    language: str

    def usages(self) -> Sequence[Usage]:
        return self.items


def build_recipe(
    registry: Registry,
    experiment: dict[str, Any],
    inputs: Any,
    words: Any,
    language: str,
    encoder: Any,
    encoding: str,
    seed: int,
) -> dict[str, Any]:
    """`words` is a word, a file of words, or a list of words that may hold one `Path`."""
    code = language_code(language)
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise ProbekitError(f"'{language}' is no language code. Give one such as en, de or el.")
    if isinstance(words, str) and (Path(words).exists() or Path(words).suffix in (".txt", *TABLE_SUFFIXES)):
        words = Path(words)
    listed = [words] if isinstance(words, str | os.PathLike) else list(() if words is None else words)
    files = [user_path(word) for word in listed if isinstance(word, os.PathLike)]
    typed = [word for word in listed if not isinstance(word, os.PathLike)]
    corpus = _corpus(registry, inputs, code, encoding)
    if isinstance(corpus, dict) and corpus["name"] == "text":
        corpus |= {"words": typed, "word_list": files[0] if files else None}
    else:
        experiment["words"] = [*typed, *(word for file in files for word in read_word_list(file, encoding))]
    # The scores were developed with BERT, and mBERT is its nearest kin for any other language.
    encoders = encoder or ("bert" if code == "en" else "mbert")
    options = {key: value for key, value in experiment.items() if value is not None}
    return {"seed": seed, "corpora": [corpus], "encoders": encoders, "experiment": options}


def reference_spec(reference: Any, registry: Registry) -> Any:
    """A lexicon's name, or else a file of counts."""
    if not isinstance(reference, str | os.PathLike):
        return reference
    name = os.fspath(reference)
    is_lexicon = name.partition(":")[0].lower() in (entry.name for entry in registry.entries("lexicon"))
    return (
        (name if ":" in name else name.lower())
        if is_lexicon and not Path(name).is_file()
        else f"counts:{name}"
    )


def split_spec(split: float | None) -> dict[str, Any] | None:
    return None if split is None else {"name": "merging", "threshold": split}


def _corpus(registry: Registry, inputs: Any, language: str, encoding: str) -> Any:
    if hasattr(inputs, "usages") and callable(inputs.usages):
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
        name = str(items[0])
        return {"name": name, "language": language} if name.startswith(("file:", "text:", "wug:")) else name
    tables = [_is_table(path, encoding) for path in paths]
    if any(tables) and not all(tables):
        raise ProbekitError(
            f"{paths[tables.index(True)]} is a usages file, and {paths[tables.index(False)]} is not. Give "
            "one kind."
        )
    label = (paths[0].resolve().name or "text") + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
    return {"name": "file" if tables[0] else "text", "label": label, "path": paths, "language": language}


def _is_table(path: Path, encoding: str) -> bool:
    if table_suffix(path) in (*TABLE_SUFFIXES, ".json", ".xlsx", ".xls", ".ods"):
        return True
    # Excel saves tab-separated tables as .txt.
    try:
        return path.is_file() and find_header(path, REQUIRED_COLUMNS, encoding) is not None
    except ProbekitError:
        return False
