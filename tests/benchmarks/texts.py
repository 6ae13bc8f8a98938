"""Real English text for benchmarks, from NLTK's corpora: books, news, reviews and speeches."""

import os
import random
import re
from pathlib import Path

CORPORA = ("gutenberg", "reuters", "movie_reviews", "abc", "state_union")
_DOCUMENT_CHARACTERS = 10_000


def folder_of(corpus):
    if not (folder := Path(os.environ.get("NLTK_DATA", "")) / "corpora" / corpus).is_dir():
        raise SystemExit(f"Unpack NLTK's {', '.join(CORPORA)} in NLTK_DATA/corpora.")
    return folder


def documents(megabytes):
    """Each with its corpus. The corpora have 33 MB between them, and are repeated if more is wanted."""
    every = []
    for name in CORPORA:
        files = [file for file in sorted(folder_of(name).rglob("*")) if file.is_file()]
        files = [file for file in files if file.suffix in ("", ".txt") and file.name != "README"]
        document = ""
        for paragraph in (part for file in files for part in _paragraphs(file, name)):
            document += f"{paragraph}\n\n"
            if len(document) > _DOCUMENT_CHARACTERS:
                every.append((name, document))
                document = ""
    random.Random(0).shuffle(every)
    size = 0
    while True:
        for name, document in every:
            if (size := size + len(document)) > megabytes * 1e6:
                return
            yield name, document


def _paragraphs(file, corpus):
    """Each on one line."""
    text = file.read_text(encoding="latin-1").replace("\0", "")
    breaks = {"gutenberg": r"\n\s*\n", "reuters": r"\n {4,}", "movie_reviews": r"\Z"}.get(corpus, r"\n")
    return filter(None, (" ".join(part.split()) for part in re.split(breaks, text)))
