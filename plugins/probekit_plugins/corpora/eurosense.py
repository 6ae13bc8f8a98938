"""EuroSense (Delli Bovi et al., 2017), streamed from its XML or its archive in constant memory."""

import gzip
import io
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, iterparse

from probekit import ProbekitError, Provenance, Unavailable, Usage, option
from probekit.system import progress
from probekit.system.files import open_text
from probekit_plugins import datasets

_SENSE = re.compile(r"bn:\d+([nvar])")


@dataclass
class EuroSense:
    language: str = option(doc="The language code, such as fr, es or el.")
    path: Path | None = option(None, "The XML file or its archive. Default: the one in the data folder.")
    wordnet_only: bool = option(False, "Keep only senses that map to WordNet. Needs the babelnet data set.")

    def __post_init__(self) -> None:
        self.language = self.language.lower()
        self._dropped: Counter[str] = Counter()

    def usages(self) -> Iterator[Usage]:
        path, kept = self._file(), 0
        mapped = self._mapped_senses()
        self._dropped = Counter()
        try:
            with _open_xml(path) as stream:
                events = iterparse(stream, ("start", "end"))
                _, root = next(events)
                for event, element in events:
                    if event == "end" and element.tag == "sentence":
                        for usage in self._read_sentence(element, mapped):
                            kept += 1
                            yield usage
                        root.clear()
        except (ParseError, tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ProbekitError(f"{path} is damaged or cut short: {error}.") from None
        if not kept:
            raise Unavailable(f"{path} has no annotations in the language '{self.language}'.")

    def provenance(self) -> Provenance:
        note = "EuroSense's senses were tagged automatically (Delli Bovi et al., 2017)."
        return Provenance([note], [self._file()], self._dropped)

    def _file(self) -> Path:
        root = self.path or datasets.EUROSENSE.root
        endings = (".xml", ".xml.gz", ".tar.gz", ".tgz")
        found = [root] if root.is_file() else sorted(p for p in root.rglob("*") if p.name.endswith(endings))
        if not found:
            raise Unavailable(f"EuroSense is not in {root}. Get it with `probekit data get eurosense`.")
        if len(found) > 1:
            raise ProbekitError(
                f"{root} has both {found[0].name} and {found[1].name}. Choose one with 'path'."
            )
        return found[0]

    def _mapped_senses(self) -> set[str] | None:
        if not self.wordnet_only:
            return None
        with open_text(datasets.BABELNET_MAP.require("babelnet2wordnet.tsv")) as stream:
            return {line.split()[0] for line in stream if line.strip()}

    def _read_sentence(self, sentence: Element, mapped: set[str] | None) -> Iterator[Usage]:
        annotations = [a for a in sentence.iter("annotation") if a.get("lang") == self.language]
        text = next((t.text or "" for t in sentence.iter("text") if t.get("lang") == self.language), "")
        cursor, taken = 0, set()
        for annotation in annotations:
            anchor, sense = annotation.get("anchor", "").strip(), (annotation.text or "").strip()
            lemma, tagged = annotation.get("lemma", "").strip(), _SENSE.fullmatch(sense)
            # Annotations come in text order, so an anchor is its first free occurrence from the last one on.
            free = [start for start in _token_starts(text, anchor) if (start, anchor) not in taken]
            start = next((start for start in free if start >= cursor), free[0] if free else None)
            if start is not None:
                cursor = start
                taken.add((start, anchor))
            faults = {
                "annotations of an empty text": not text.strip(),
                "empty anchors": not anchor,
                "multi-word anchors": len(anchor.split()) > 1,
                "anchors that are not in the text": start is None,
                "annotations with no lemma or sense": not lemma or not tagged,
                "senses that are not in WordNet": mapped is not None and sense not in mapped,
            }
            if fault := next((fault for fault, found in faults.items() if found), None):
                self._dropped[fault] += 1
            elif tagged and start is not None:
                identifier = f"{sentence.get('id')}.{start}"
                yield Usage(lemma, text, start, start + len(anchor), identifier, tagged[1], sense)


def _token_starts(text: str, anchor: str) -> Iterator[int]:
    start = text.find(anchor) if anchor else -1
    while start >= 0:
        end = start + len(anchor)
        if not text[max(start - 1, 0) : start].strip() and not text[end : end + 1].strip():
            yield start
        start = text.find(anchor, start + 1)


class _Metered(io.FileIO):
    advance: progress.Advance

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.advance(len(data))
        return data


@contextmanager
def _open_xml(path: Path) -> Iterator[Any]:
    with progress.task(f"Reading {path.name}", path.stat().st_size) as advance, _Metered(path) as raw:
        raw.advance = advance
        if not path.name.endswith((".tar.gz", ".tgz")):
            yield gzip.open(raw) if path.suffix == ".gz" else raw  # noqa: SIM115
            return
        with tarfile.open(fileobj=raw, mode="r|gz") as archive:
            for member in archive:
                if member.name.endswith(".xml") and not Path(member.name).name.startswith("."):
                    yield archive.extractfile(member)
                    return
        raise ProbekitError(f"{path} holds no XML file.")
