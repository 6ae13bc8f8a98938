"""The options that say which text is read, how it is read, and which words are found in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from probekit import defaults
from probekit.components import Named, option
from probekit.protocols import Analyser
from probekit.text.paragraphs import Layout


@dataclass
class TextOptions:
    path: Sequence[Path] = option(doc="Files, folders or archives.", min_length=1)
    language: str | None = option(None, "Its language code. Without one, only exact forms match.")
    words: Sequence[str] = option((), "The words to find. By default, the frequent content words.")
    word_list: Path | None = option(None, "A file of words to find, which may give their pos and forms.")
    frequent: int = option(100, "How many frequent content words to take, when none are given.", ge=1)
    match: Literal["lemma", "form"] = option("lemma", "Whether inflected forms count.")
    layout: Layout = option("auto", "lines: a line break ends a sentence. wrapped: only an empty line does.")
    encoding: str = option("utf-8", "The encoding of the text, the word list and the metadata.")
    analyser: Named[Analyser] = option(defaults.ANALYSER, "Finds the sentences and words of raw text.")
    where: Sequence[str] = option((), "Conditions on the metadata, each as COLUMN=VALUE.")
    metadata: Path | None = option(None, "A table that is joined by its column 'file' or 'id'.")
    name_pattern: str | None = option(None, "Reads metadata from file names, as {year}-{speaker}.txt does.")
    format: str = option("auto", "See `probekit list formats`. By default, a file's suffix and start decide.")
    columns: Sequence[str] = option((), "In vertical text, the columns' names, such as word, pos and lemma.")
    text_column: str | None = option(None, "In a table, the column to search. By default, the one of prose.")
