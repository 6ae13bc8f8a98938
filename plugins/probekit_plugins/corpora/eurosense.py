"""EuroSense (Delli Bovi et al., 2017), streamed from its XML or its archive in constant memory."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from probekit import ProbekitError, Provenance, Unavailable, Usage, option
from probekit.system import is_archive, members, open_bytes, position_in, progress, size_of, unpacked_name
from probekit.system.files import open_text
from probekit_plugins.citations import cited
from probekit_plugins.datasets import DATASETS

_SENSE = re.compile(r"bn:\d+([nvar])")
#: By how much another language must be likelier, in log probability. Under 0.3% of right tags fail this.
_OTHER_LANGUAGE_BY = 20


@dataclass
class EuroSense:
    language: str = option(doc="The language code, such as fr, es or el.")
    path: Path | None = option(None, "The XML file or its archive. Default: the one in the data folder.")
    wordnet_only: bool = option(False, "Keep only senses that map to WordNet. Needs the babelnet data set.")

    citations = cited("dellibovi2017")

    def __post_init__(self) -> None:
        self.language = self.language.lower()
        self._dropped: Counter[str] = Counter()

    def usages(self) -> Iterator[Usage]:
        path, kept = self._file(), 0
        mapped = self._mapped_senses()
        self._dropped = Counter()
        for sentence in _sentences(path):
            for usage in self._read_sentence(sentence, mapped):
                kept += 1
                yield usage
        if not kept:
            raise Unavailable(f"{path} has no annotations in the language '{self.language}'.")

    def provenance(self) -> Provenance:
        note = "EuroSense's senses were tagged automatically (Delli Bovi et al., 2017)."
        return Provenance([note], [self._file()], self._dropped)

    def _file(self) -> Path:
        root = self.path or DATASETS["eurosense"].root
        found = (
            [root] if root.is_file() else sorted(p for p in root.rglob("*") if _is_xml(p) or is_archive(p))
        )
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
        with open_text(DATASETS["babelnet"].require("babelnet2wordnet.tsv")) as stream:
            return {line.split()[0] for line in stream if line.strip()}

    def _read_sentence(self, sentence: Element, mapped: set[str] | None) -> Iterator[Usage]:
        annotations = [a for a in sentence.iter("annotation") if a.get("lang") == self.language]
        text = next((t.text or "" for t in sentence.iter("text") if t.get("lang") == self.language), "")
        cursor, taken = 0, set()
        is_foreign = bool(annotations) and _is_foreign(text, self.language)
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
                "annotations of a text in another language": is_foreign,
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


def _is_foreign(text: str, language: str) -> bool:
    """Europarl leaves some speeches in the language in which they were made."""
    import py3langid

    scores = dict(py3langid.rank(text))
    return language in scores and max(scores.values()) - scores[language] > _OTHER_LANGUAGE_BY


def _is_xml(path: Path) -> bool:
    return unpacked_name(path.name).endswith(".xml") and not path.name.startswith(".")


def _sentences(path: Path) -> Iterator[Element]:
    if not (file := next(filter(_is_xml, members(path)), None) if is_archive(path) else path):
        raise ProbekitError(f"{path} holds no XML file.")
    with open_bytes(file) as stream, progress.task(f"Reading {path.name}", size_of(file)) as advance:
        try:
            events, shown = iterparse(stream, ("start", "end")), 0
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag == "sentence":
                    yield element
                    root.clear()
                    advance((reached := position_in(stream)) - shown)
                    shown = reached
        except ParseError as error:
            raise ProbekitError(f"{path} is damaged or cut short: {error}.") from None
