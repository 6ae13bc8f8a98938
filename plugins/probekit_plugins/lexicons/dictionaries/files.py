"""What the formats share."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from probekit import ProbekitError, note, option
from probekit.system.packed import open_bytes
from probekit.tokens import language_code

_MAX_DEPTH = 100
#: Each example's text, and where it has the word if the dictionary marks that.
Marked = Mapping[str, tuple[int, int] | None]


@dataclass
class DictionaryFile:
    path: Path = option(doc="The dictionary, which may be compressed.")

    def source(self, language: str | None) -> str:
        return self.path.name

    def is_in(self, code: str | None, language: str | None) -> bool:
        """For a wanted word, in a format that may hold many languages."""
        if code and language and language_code(code) != language:
            note(f"Entries of {self.path.name} for the language '{code:.20}' are not used.")
            return False
        return True


def root_of(start: str) -> str:
    """The name of an XML file's first element."""
    found = re.match(
        r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^[>]|\[.*?\])*>)*+<(?:\w+:)?(\w+)", start, re.S
    )
    return found[1] if found else ""


def elements(path: Path, names: Collection[str]) -> Iterator[tuple[Element, Mapping[str, str]]]:
    """The outermost elements of these names, each with its parent's attributes. Names lose their namespace.

    What has ended is let go of, so that memory does not follow the file.
    """
    opened: list[Element] = []
    inside = 0
    try:
        with open_bytes(path) as stream:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2]
                    opened.append(element)
                    inside += element.tag in names
                    if len(opened) > _MAX_DEPTH:
                        raise ProbekitError(f"{path} nests its elements over {_MAX_DEPTH} deep.")
                    continue
                opened.pop()
                inside -= element.tag in names
                if not inside and element.tag in names:
                    yield element, opened[-1].attrib if opened else {}
                if not inside and opened:
                    opened[-1].remove(element)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ProbekitError(f"{path} is not well-formed XML: {error}.") from None


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def marked(element: Element, mark: Element | None) -> tuple[str, tuple[int, int] | None]:
    """An example's text, and the span of the element inside it that marks the word."""
    if mark is None or not text_of(mark):
        return text_of(element), None
    # No XML can hold this character, so it is safe as a marker.
    word, mark.text = text_of(mark), f"\0{mark.text or ''}"
    before, _, after = text_of(element).partition("\0")
    after = after.lstrip() if before[-1:] in " " else after
    start = len(before) + len(after) - len(after.lstrip())
    return before + after, (start, start + len(word))


def spans_of(examples: Marked) -> dict[str, tuple[int, int]]:
    return {text: span for text, span in examples.items() if span}
