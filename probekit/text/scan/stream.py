"""One pass over a corpus's files, as blocks of passages that know where they came from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from pathlib import Path

from probekit.components import Named
from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.present.wording import count_of
from probekit.protocols import Format
from probekit.readers.where import Where
from probekit.system import progress
from probekit.system.packed import archive_of, size_of
from probekit.system.paths import as_text, names_within
from probekit.text import metadata
from probekit.text.folders import choose_files
from probekit.text.formats.choosing import format_of
from probekit.text.formats.passages import Passage, Reading, with_whole_words
from probekit.text.options import TextOptions
from probekit.text.scan.blocks import Block, PassageInfo
from probekit.usage import TextOrigin

_BLOCK_CHARACTERS = 2_000_000
#: Tokens and metadata take far more memory than their text does.
_BLOCK_PASSAGES = 2000
_MOST_VALUES = 1000


class Stream:
    def __init__(self, options: TextOptions, formats: Mapping[str, Named[Format]]) -> None:
        self._options, self._where = options, Where(options.where)
        self.reading = Reading(
            formats, options.encoding, options.language, options.layout, options.columns, options.text_column
        )
        self._other_files = [options.word_list, options.metadata]
        files = choose_files(options.path, options.format, self._other_files, self.reading)
        self._files = names_within(options.path, files)
        self.sizes = [size_of(file) if isinstance(file, Path) else 0 for file in self._files]
        self._pattern = metadata.NamePattern(options.name_pattern) if options.name_pattern else None
        self._table = metadata.JoinedTable(options.metadata, options.encoding) if options.metadata else None
        self._tables_beside: list[Path] = []
        #: By format, the names of the files that were read in it.
        self.formats: dict[str, list[str]] = defaultdict(list)
        #: By metadata key, its values in all the text, as long as they are few.
        self.values: dict[str, set[str]] = defaultdict(set)

    def files_read(self) -> list[Path]:
        files = [*self._files, *self._tables_beside, *self._other_files]
        return list(dict.fromkeys(archive_of(file) or file for file in files if isinstance(file, Path)))

    def blocks(self) -> Iterator[Block]:
        for block, following in pairwise(chain(self._blocks(), [Block()])):
            if following.passages and 0 not in following.breaks:
                block.after, following.before = following.text.paragraphs[0], block.text.paragraphs[-1]
            yield block

    def _blocks(self) -> Iterator[Block]:
        block, done, shown = Block(), 0, 0
        names = Counter(file.name for file in self._files)
        with progress.task("Reading the text", sum(self.sizes)) as advance:
            for index, file in enumerate(self._files):
                name, number = as_text(file.name if names[file.name] == 1 else f"{file.name}~{index}"), 1
                expected = None
                for ordinal, passage in self._passages(file):
                    id_prefix = f"{name}:{ordinal}." if passage.place else f"{name}:"
                    origin = _origin(*self._files[file], passage)
                    unit = "sentence" if passage.is_sentence else "paragraph"
                    block.passages.append(
                        PassageInfo(origin, id_prefix, passage.meta, passage.row, unit, number)
                    )
                    # `where` may have left a passage out, and other metadata may mean another document.
                    if passage.node or (ordinal, origin.document, origin.file, passage.meta) != expected:
                        block.breaks.add(len(block.text.paragraphs))
                    expected = ordinal + 1, origin.document, origin.file, passage.meta
                    block.text.add(passage)
                    number += len(passage.texts)
                    block.characters += sum(map(len, passage.texts))
                    if block.characters > _BLOCK_CHARACTERS or len(block.passages) > _BLOCK_PASSAGES:
                        yield block
                        advance((reached := done + self.reading.position()) - shown)
                        block, shown = Block(), reached
                done += self.sizes[index]
            if block.passages:
                yield block
        self._conclude()

    def _passages(self, file: Path) -> Iterator[tuple[int, Passage]]:
        """The passages that `where` keeps, with all their metadata, and each one's number in the file."""
        name = format_of(file, self.reading) if self._options.format == "auto" else self._options.format
        format, table = self.reading.formats[name], self._table
        self.formats[name].append(self._files[file][1])
        if not table and (beside := format.traits.metadata_beside(file)):
            table = metadata.JoinedTable(beside, "utf-8")
            self._tables_beside.append(beside)
            self.reading.remark(file, "metadata is joined from the table that lies beside the file")
        named = self._pattern.of(file) if self._pattern else {}
        passages = with_whole_words(format.component.read(file, self.reading), self.reading.language)
        for ordinal, passage in enumerate(passages, 1):
            if named or table:
                joined = table.of(file, passage.meta) if table else {}
                meta = metadata.merged(passage.meta, joined, "table")
                passage = passage._replace(meta=metadata.merged(meta, named, "name"))
            if not self._where or self._where.passes(passage.meta):
                for key, value in passage.meta.items():
                    if len(self.values[key]) <= _MOST_VALUES:
                        self.values[key].add(value)
                yield ordinal, passage

    def _conclude(self) -> None:
        used = {option for name in self.formats for option in self.reading.formats[name].traits.reads_options}
        if self.reading.columns and "columns" not in used:
            raise ProbekitError("The option 'columns' is for vertical text, and there is none.")
        if self.reading.text_column and "text_column" not in used:
            raise ProbekitError("--text-column is for a table of documents, and there is none.")
        for remark, files in self.reading.remarks.items():
            more = f" and {count_of(len(files) - 1, 'more file')}" if len(files) > 1 else ""
            note(f"{as_text(files[0].name)}{more}: {remark}.")
        if self._pattern:
            self._pattern.conclude(len(self._files))
        if self._table:
            self._table.conclude()
        self._where.conclude()


def _origin(input: str, file: str, passage: Passage) -> TextOrigin:
    part = f"{file}, {passage.section}" if passage.section else file
    document = f"{part}, {passage.place}" if passage.is_document else file
    return TextOrigin(input, part, passage.place, document)
