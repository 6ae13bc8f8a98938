"""A table with a document in each row: the column `text`, and any others as its metadata."""

from collections.abc import Iterator
from pathlib import Path

from probekit.readers.paragraphs import paragraphs_in
from probekit.readers.tables import open_table
from probekit.readers.usages import text_of
from probekit_plugins.corpora.formats.passages import Passage, Reading
from probekit_plugins.corpora.formats.plain import remark_on_tags


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with open_table(path, reading.encoding, reading.notes) as table:
        for row in table.rows(["text"]):
            text = remark_on_tags(text_of(row), path, reading).replace("\r\n", "\n").replace("\r", "\n")
            if not text.strip() or row.is_missing("text"):
                reading.dropped["rows with no text"] += 1
                continue
            for paragraphs in paragraphs_in([text], reading.language, reading.layout):
                yield Passage(paragraphs, row.others("text"), row.where.rpartition(", ")[2])
