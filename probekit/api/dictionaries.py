"""Opening whatever gives the senses: a table, a dictionary file, or a lexicon's name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from probekit.api.running import build
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError
from probekit.language.targets import Target
from probekit.protocols import Defines, Entry, OpensDictionary
from probekit.readers.entries import lemma_in, looked_up, rows_of, with_plain_pos
from probekit.readers.inventory import Examples, inventory_of, read_inventory, up_to_a_limit
from probekit.system.packed import open_bytes
from probekit.tokens import fold, language_code

_START_BYTES = 100_000


def open_senses(path: Path, words: Sequence[str] | None, encoding: str, language: str | None) -> Examples:
    """A dictionary is read only for the `words`, or with None for all that it has."""
    language = language and language_code(language)
    lemmas = None if words is None else list(dict.fromkeys(lemma_in(Target.of(word).word) for word in words))
    is_wanted = None if lemmas is None else _among(lemmas, language)
    if not isinstance(path, Path):
        return read_inventory(path, encoding, language, is_wanted)
    if lexicon := _lexicon_named(path):
        path = Path(path.name)
        if lemmas is None:
            raise ProbekitError(f"With {path}, name the words to tag: give --word or --words.")
        entries = [entry for lemma in lemmas for entry in _entries(lexicon, lemma, language)]
    elif dictionary := _dictionary_in(path):
        entries = list(dictionary.entries(is_wanted or up_to_a_limit(path), language))
    else:
        return read_inventory(path, encoding, language, is_wanted)
    rows = with_plain_pos(rows_of(entries, language, path.name), language)
    return inventory_of(rows, path, language, lemmas is not None)


def _among(lemmas: Sequence[str], language: str | None) -> Callable[[str], bool]:
    folded = {fold(lemma, language) for lemma in lemmas}
    return lambda word: fold(word.replace("_", " "), language) in folded


def _lexicon_named(path: Path) -> Defines | None:
    """A name has been made a path by now, and a file of that name comes first."""
    names = [entry.name for entry in Registry().entries("lexicon") if not entry.item.argument]
    if path.is_file() or path.name.lower() not in names:
        return None
    lexicon = build("lexicon", path.name.lower()).component
    if not isinstance(lexicon, Defines):
        raise ProbekitError(f"The lexicon {path.name} has no definitions.")
    return lexicon


def _entries(lexicon: Defines, lemma: str, language: str | None) -> list[Entry]:
    return [Entry(lemma, pos, looked_up(lexicon, lemma, pos, language)) for pos in "nvar"]


def _dictionary_in(path: Path) -> OpensDictionary | None:
    """By the file's start, whatever it is called."""
    if not path.is_file():
        return None
    with open_bytes(path) as stream:
        # Every format is known by marks in ASCII, which UTF-16 only spaces out.
        start = stream.read(_START_BYTES).replace(b"\0", b"").decode("ascii", errors="ignore")
    for entry in Registry().entries("lexicon"):
        if entry.item.argument == "path":
            lexicon = build("lexicon", entry.name, path=path).component
            if isinstance(lexicon, OpensDictionary) and lexicon.recognises(start):
                return lexicon
    return None
