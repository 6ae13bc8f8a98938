"""Which files make up a corpus, and the format of each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from probekit import ProbekitError, Unavailable
from probekit.present.wording import count_of, listed
from probekit.readers.sentences import NOT_PLAIN_TEXT, files_under
from probekit.readers.tables import TABLE_SUFFIXES, table_suffix
from probekit_plugins.corpora.formats import conllu, documents, markup, plain, tei, vertical
from probekit_plugins.corpora.formats.passages import Passage, Reading

Format = Literal["auto", "plain", "documents", "conllu", "vertical", "tei", "html"]
READERS: dict[str, Callable[[Path, Reading], Iterator[Passage]]] = {
    "plain": plain.read,
    "documents": documents.read,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "tei": tei.read,
    "html": markup.read,
}
_BY_SUFFIX = {
    **dict.fromkeys(TABLE_SUFFIXES, "documents"),
    **dict.fromkeys((".conllu", ".conllup", ".conll"), "conllu"),
    **dict.fromkeys((".vert", ".vrt", ".vertical"), "vertical"),
    **dict.fromkeys((".xml", ".tei"), "tei"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
}
#: In a folder with several formats, the first of these groups that it has is the corpus.
_PRECEDENCE = (("conllu", "vertical"), ("plain",), ("tei",), ("html",), ("documents",))


def choose_files(
    paths: Sequence[Path], wanted: Format, others: Sequence[Path | None], notes: list[str]
) -> dict[Path, str]:
    """Each file with its format. `others`, such as the word list, are no part of a folder's text."""
    files: dict[Path, str] = {}
    passed_over: list[Path] = []
    for path in paths:
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if path.is_dir():
            inside = [file for file in files_under(path) if file not in others]
            format, own = _in_a_folder(path, inside, wanted)
            files |= dict.fromkeys(own, format)
            passed_over += [file for file in inside if file not in files] if len(own) < len(inside) else []
        elif format := _format_of(path) if wanted == "auto" else wanted:
            files[path] = format
        else:
            raise ProbekitError(
                f"{path} is not plain text, nor another format that is read. Save it as .txt."
            )
    if not files:
        kind = "text" if wanted in ("auto", "plain") else wanted
        raise Unavailable(f"There are no {kind} files in {listed(paths)}.")
    if passed_over:
        notes.append(
            f"Passed over {count_of(len(passed_over), 'file')} of other kinds, such as {passed_over[0].name}."
        )
    return files


def _format_of(path: Path) -> str:
    suffix = table_suffix(path)
    return _BY_SUFFIX.get(suffix, "" if suffix in NOT_PLAIN_TEXT else "plain")


def _in_a_folder(folder: Path, files: Sequence[Path], wanted: Format) -> tuple[str, list[Path]]:
    by_format: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        by_format[_format_of(file)].append(file)
    # An annotated file holds the text of its plain twin.
    twins = {
        file.with_name(file.name.replace(".ana.", ".")) for file in by_format["tei"] if ".ana." in file.name
    }
    by_format["tei"] = [file for file in by_format["tei"] if file not in twins]
    if wanted != "auto":
        return wanted, by_format[wanted] or by_format["plain"]
    has = {format for format, own in by_format.items() if format and own}
    if has - {"plain"} and all(f.name.upper().startswith(("README", "LICEN")) for f in by_format["plain"]):
        has.discard("plain")
    chosen = next((sorted(has.intersection(group)) for group in _PRECEDENCE if has.intersection(group)), [""])
    if len(chosen) > 1:
        raise ProbekitError(f"{folder} holds several formats. Name one, as in {chosen[0]}:{folder}.")
    return chosen[0], by_format[chosen[0]] if chosen[0] else []
