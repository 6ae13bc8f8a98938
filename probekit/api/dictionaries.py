"""Opening whatever gives the senses: a table, a dictionary file, or a lexicon's name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from probekit.api.building import build
from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry
from probekit.errors import ProbekitError
from probekit.language.targets import Target
from probekit.notes import Notes, note
from probekit.protocols import Defines, Definition, Entry, OpensDictionary
from probekit.readers.entries import lemma_in, looked_up, rows_of, with_plain_pos
from probekit.readers.examples import Examples
from probekit.readers.homographs import Headed, parted, unmarked, unnumbered
from probekit.readers.inventory import UnknownFormat, inventory_of, read_inventory, up_to_a_limit
from probekit.system.packed import open_bytes
from probekit.tokens import fold, language_code

_START_BYTES = 100_000
_TABLES = "a table with a header row that has word, sense, and definition, example or text"


def open_senses(path: Path, words: Sequence[str] | None, encoding: str, language: str | None) -> Examples:
    """A dictionary is read only for the `words`, or with None for all that it has."""
    try:
        # Collected, so that an error can quote them.
        with Notes().collecting() as notes:
            examples = _open(path, words, encoding, language and language_code(language))
    except UnknownFormat as error:
        formats = "; ".join([_TABLES, *_formats(Path(path.name))])
        raise ProbekitError(f"{error} These formats are read: {formats}.") from None
    note(*notes)
    return examples


def _open(path: Path, words: Sequence[str] | None, encoding: str, language: str | None) -> Examples:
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
        entries = _wanted_entries(dictionary, path, is_wanted or up_to_a_limit(path), language)
    else:
        return read_inventory(path, encoding, language, is_wanted)
    rows = with_plain_pos(rows_of(entries, language, path.name), language)
    return inventory_of(rows, path, language, lemmas is not None)


def _wanted_entries(
    dictionary: OpensDictionary, path: Path, is_wanted: Callable[[str], bool], language: str | None
) -> list[Entry]:
    """Numbered homographs are merged under their word."""
    has_headwords = False

    def may_be_wanted(word: str) -> bool:
        nonlocal has_headwords
        has_headwords = True
        lemma = unmarked(word.strip(), language).lemma
        return is_wanted(lemma) or is_wanted(parted(lemma)[0])

    entries = []
    for entry in dictionary.entries(may_be_wanted, language):
        lemma, pos = unmarked(entry.word.strip(), language)
        entries.append(Entry(lemma, entry.pos or pos, entry.senses))
    senses = [(entry, sense) for entry in entries for sense in entry.senses]
    # A file may start like a dictionary and not be one, such as a novel in TEI.
    if not senses and (entries or not has_headwords):
        raise UnknownFormat(f"{path} has no senses for any word that was read.")
    headed = [Headed(entry.word, sense.key, _shown_in(sense)) for entry, sense in senses]
    return [
        Entry(word, entry.pos, [replace(sense, key=key)])
        for (entry, sense), (word, key, _) in zip(senses, unnumbered(headed, is_wanted), strict=True)
        if is_wanted(word)
    ]


def _shown_in(sense: Definition) -> str:
    return " ".join([*sense.examples, *(quoted.text for quoted in sense.quotations)])


def _among(lemmas: Sequence[str], language: str | None) -> Callable[[str], bool]:
    folded = {fold(lemma, language) for lemma in lemmas}
    return lambda word: fold(word.replace("_", " "), language) in folded


def _lexicon_named(path: Path) -> Defines | None:
    """The option has already turned a lexicon's name into a path. A file of that name takes precedence."""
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
    """Recognised by the file's start, whatever its suffix."""
    if not path.is_file():
        return None
    with open_bytes(path) as stream:
        # Every format is recognised by ASCII text, which UTF-16 only pads with zero bytes.
        start = stream.read(_START_BYTES).replace(b"\0", b"").decode("ascii", errors="ignore")
    return next((format for format in _formats(path).values() if format.recognises(start)), None)


def _formats(path: Path) -> dict[str, OpensDictionary]:
    """Each format of dictionary files, by its description."""
    builder = Builder(registry := Registry())
    entries = [entry for entry in registry.entries("lexicon") if entry.item.argument == "path"]
    lexicons = {
        e.summary: builder.build("lexicon", {"name": e.name, "path": path}).component for e in entries
    }
    return {summary: lexicon for summary, lexicon in lexicons.items() if isinstance(lexicon, OpensDictionary)}
