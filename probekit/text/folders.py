"""Which files make up a corpus. All of a folder's text is read, and each text once."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from probekit.errors import ProbekitError, Unavailable
from probekit.notes import Notes, note
from probekit.present.wording import count_of, listed
from probekit.readers.headers import words_in
from probekit.readers.rows import Rows
from probekit.readers.tables import TABLE_SUFFIXES, table_suffix
from probekit.readers.usages import holds_usages
from probekit.system.files import digest
from probekit.system.packed import archive_of, is_archive, members, unpacked_name
from probekit.text.formats import documents
from probekit.text.formats.choosing import candidates, recognise_all, recognised, refusal
from probekit.text.formats.passages import Reading
from probekit.text.formats.start import Start
from probekit.text.sentences import files_under, is_hidden

#: What comes with a corpus and is no part of it, also from Transkribus, ParlaMint and `datasets`.
_ABOUT_THE_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|contents|metadata|mets)([._-]\w\w)?(\.|$)|.*-meta(-\w\w)?\.tsv"
    r"|(state|dataset_info|dataset_dict)\.json|cache-\w+\.arrow",
    re.I,
)
#: The Leipzig corpora keep these beside X-sentences.txt.
_LEIPZIG_INDEX = re.compile(r"(.*)-(words|sources|co_[ns]|inv_(w|so)|meta|import)\.\w+")
_DICTIONARY_ROOTS = ("lift", "lexicographicResource", "LexicalResource")
#: Texts are compared by their shingles: the runs of so many letters in their openings.
_SHINGLE, _OPENING = 30, 1000
_MOST_SHINGLES = 500_000
_FILES_TO_REMEMBER = 100


class _Choice(NamedTuple):
    #: Of a folder's files as they were, and of the options.
    key: str
    files: list[Path]
    formats: Mapping[Path, str]
    notes: Sequence[str]


_recent = deque[_Choice](maxlen=8)


def choose_files(
    paths: Sequence[Path], wanted: str, others: Sequence[Path | None], reading: Reading
) -> list[Path]:
    """`others`, such as the word list, are no part of a folder's text."""
    files: list[Path] = []
    for path in paths:
        if isinstance(path, Rows):
            return [path]
        if not path.exists():
            raise Unavailable(f"{path} does not exist. Check the path.")
        if path.is_dir() or is_archive(path):
            files += _chosen([file for file in _files_in(path) if file not in others], wanted, reading)
        elif wanted != "auto" or recognised(path, reading):
            files.append(path)
        else:
            raise refusal(path, reading)
    if not files:
        kind = "text" if wanted in ("auto", "plain") else wanted
        raise Unavailable(f"There are no {kind} files in {listed(paths)}.")
    return list(dict.fromkeys(files))


def _files_in(path: Path) -> list[Path]:
    if is_archive(path):
        return [file for file in members(path) if not any(map(is_hidden, file.relative_to(path).parts))]
    return [
        inner for file in files_under(path) for inner in (_files_in(file) if is_archive(file) else [file])
    ]


def _chosen(files: Sequence[Path], wanted: str, reading: Reading) -> list[Path]:
    """A run may search its corpus several times, and judging many files takes longer than a search."""
    if len(files) < _FILES_TO_REMEMBER:
        return _in_a_folder(files, wanted, reading)
    states = [(archive_of(file) or file).stat() for file in files]
    stamps = [(state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in states]
    options = reading.encoding, reading.language, reading.layout, reading.columns, reading.text_column
    key = digest(files, stamps, wanted, list(reading.formats), options)
    if not (choice := next((choice for choice in _recent if choice.key == key), None)):
        with Notes().collecting() as notes:
            choice = _Choice(key, _in_a_folder(files, wanted, reading), dict(reading.recognised), notes)
        _recent.append(choice)
    reading.recognised |= {file: choice.formats[file] for file in choice.files}
    note(*choice.notes)
    return choice.files


def _in_a_folder(files: Sequence[Path], wanted: str, reading: Reading) -> list[Path]:
    names = {name for file in files if not _is_a_table(file) for name in (file.name, file.stem)}
    texts = _without_copies([file for file in files if not _is_about_the_corpus(file, names)] or files)
    texts = [file for file in texts if not _is_a_dictionary(Start(file, reading.encoding))]
    # A usages file from an earlier search would count the text twice.
    texts = [file for file in texts if not _is_a_table(file) or not holds_usages(file, reading.encoding)]
    recognise_all(texts, reading)
    texts = [file for file in texts if not _is_a_side_table(file, names, reading)] or texts
    if wanted == "auto":
        chosen = [file for file in texts if recognised(file, reading)]
        # An unrecognised file is an error if others with its suffix are read.
        suffixes = set(map(table_suffix, chosen))
        for file in texts:
            if not recognised(file, reading) and (not chosen or table_suffix(file) in suffixes):
                raise refusal(file, reading)
    else:
        possible = [file for file in texts if wanted in candidates(file, reading)]
        likely = [f for f in possible if wanted in (candidates(f, reading)[-1], recognised(f, reading))]
        chosen = likely or possible
    _refuse_twins(
        {file: recognised(file, reading) if wanted == "auto" else wanted for file in chosen}, reading
    )
    if left := [file.name for file in sorted({*files} - {*chosen})]:
        note(f"Passed over {count_of(len(left), 'file')} of other kinds: {listed(left, 3)}.")
    return chosen


def _is_about_the_corpus(file: Path, names: set[str]) -> bool:
    index = _LEIPZIG_INDEX.fullmatch(file.name)
    return bool(_ABOUT_THE_CORPUS.match(file.name) or (index and f"{index[1]}-sentences.txt" in names))


def _is_a_dictionary(start: Start) -> bool:
    """LIFT, DMLex, WN-LMF, or TEI that has entries in place of paragraphs."""
    if table_suffix(start.path) in (".json", ".jsonl"):
        return '"headword"' in start.text and '"senses"' in start.text
    if table_suffix(start.path) not in (".xml", ".tei", ".lift"):
        return False
    tags = Counter(re.findall(r"<(?:\w+:)?(\w+)", start.text.rpartition("<body")[2]))
    has_entries = tags["entry"] + tags["entryFree"] > tags["p"] and tags["orth"] + tags["headword"] > 0
    return has_entries or start.root in _DICTIONARY_ROOTS


def _is_a_table(file: Path) -> bool:
    return table_suffix(file) in TABLE_SUFFIXES


def _is_a_side_table(file: Path, names: set[str], reading: Reading) -> bool:
    """Whether it only describes the folder's texts: its rows name their files, or hold no prose."""
    start, format = Start(file, reading.encoding), recognised(file, reading)
    if format == "plain" and len(start.lines) > 2:
        labels = {line.split()[0].rpartition("/")[2] for line in start.lines}
        return len(labels & names) > len(start.lines) / 2 or not any(map(words_in, start.lines))
    rows = start.rows if format in reading.formats_with("text_column") else []
    text_columns = {"text", "selftext", (reading.text_column or "").strip().lower()}
    if not rows or any(text_columns & row.cells.keys() for row in rows):
        return False
    cells = {cell.rpartition("/")[2] for row in rows for cell in row.others().values()}
    # X.json may describe X.txt.
    named = names & (cells | {file.stem} if file.suffix == ".json" else cells)
    return len(named) > len(rows) / 2 or any("." in name for name in named) or not documents.has_text(rows)


def _without_copies(files: Sequence[Path]) -> list[Path]:
    """One file for each text that is there as X.ana.xml and X.xml, or as X and X.gz."""
    texts: dict[Path, Path] = {}
    for file in files:
        name = file.with_name(unpacked_name(file.name).replace(".ana.", "."))
        if name not in texts or ".ana." in file.name:
            texts[name] = file
    return list(texts.values())


def _refuse_twins(formats: Mapping[Path, str], reading: Reading) -> None:
    """Two files of different kinds are one text if they share most of the shorter one's opening."""
    by_kind = defaultdict(list)
    for file, format in formats.items():
        by_kind[format, table_suffix(file), archive_of(file)].append(file)
    if len(by_kind) < 2:
        return
    holders: dict[str, Path] = {}
    sizes: dict[Path, int] = {}
    for kind in sorted(by_kind.values(), key=len):
        of_kind: dict[str, Path] = {}
        for file in kind:
            shingles = _shingles(file, formats[file], reading)
            sizes[file] = len(shingles)
            for twin, shared in Counter(filter(None, map(holders.get, shingles))).items():
                if shared > min(sizes[file], sizes[twin]) / 2:
                    raise ProbekitError(
                        f"{twin} and {file} seem to be one text in several formats. Name the files to "
                        f"read, or their format, as in --format {formats[file]}."
                    )
            if len(holders) + len(of_kind) < _MOST_SHINGLES:
                of_kind |= dict.fromkeys(shingles, file)
        holders |= of_kind


def _shingles(file: Path, format: str, reading: Reading) -> set[str]:
    letters = ""
    # This trial makes no notes, since the real reading will.
    with Notes().collecting():
        trial = replace(reading, dropped=Counter(), remarks={})
        for passage in reading.formats[format].component.read(file, trial):
            letters += re.sub(r"\W", "", "".join(passage.texts)[: 2 * _OPENING]).lower()
            if len(letters) > _OPENING:
                break
    starts = range(max(min(len(letters), _OPENING) - _SHINGLE, 1))
    return {letters[at : at + _SHINGLE] for at in starts if letters}
