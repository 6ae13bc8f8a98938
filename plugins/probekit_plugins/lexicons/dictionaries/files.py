"""What the formats share."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pydantic import BaseModel, ValidationError

from probekit import ProbekitError, option
from probekit.readers import Span, is_in_language
from probekit.system import open_bytes

_MAX_DEPTH = 100
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class DictionaryFile:
    path: Path = option(doc="The dictionary, which may be compressed.")

    def source(self, language: str | None) -> str:
        return self.path.name

    def is_in(self, code: str | None, language: str | None) -> bool:
        """Whether to keep an entry, given the language `code` that it or its file names."""
        return is_in_language(code, language, self.path.name)


def validated(model: type[Model], value: object, where: str) -> Model:
    """A null or a value of the wrong type is named by its place in the JSON."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the entry"
        raise ProbekitError(f"{where}: {place} has {fault['input']!r:.60}. {fault['msg']}.") from None


def root_of(start: str) -> str:
    """The name of an XML file's first element."""
    found = re.match(
        r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^[>]|\[.*?\])*>)*+<(?:\w+:)?(\w+)", start, re.S
    )
    return found[1] if found else ""


def elements(path: Path, names: Collection[str]) -> Iterator[tuple[Element, Mapping[str, str]]]:
    """The outermost elements of these names, each with its ancestors' attributes.

    Names lose their namespace. Finished elements are freed, so that memory does not grow with the file.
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
                    yield element, {key: value for outer in opened for key, value in outer.items()}
                if not inside and opened:
                    opened[-1].remove(element)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ProbekitError(f"{path} is not well-formed XML: {error}.") from None


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def marked(element: Element, marks: Iterable[Element], is_verbatim: bool = False) -> tuple[str, list[Span]]:
    """An example's text, and the spans of the elements inside it that mark the word."""

    def text() -> str:
        return "".join(element.itertext()) if is_verbatim else text_of(element)

    spans = []
    for mark in filter(text_of, marks):
        # No XML can hold this character, so it is safe as a marker.
        word, original = "".join(mark.itertext()) if is_verbatim else text_of(mark), mark.text
        mark.text = f"\0{original or ''}"
        before = text().partition("\0")[0]
        mark.text = original
        start = text().index(word, len(before.rstrip()))
        spans.append((start, start + len(word)))
    return text(), spans
