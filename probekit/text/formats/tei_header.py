"""The metadata in a TEI header."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

#: For each key, the places to look in turn.
_PLACES = {
    "title": ("titleStmt/title",),
    "author": ("titleStmt/author", "sourceDesc//author"),
    "genre": ("textClass//term", "textClass/classCode"),
}
#: Where the header says when the text was written or spoken. publicationStmt dates only the file.
_WHEN_WRITTEN = ("creation//date", "correspAction//date", "settingDesc//date", "origDate")
_FIRST_EDITION = re.compile("first|orig|erst|premi")
_NOT_AN_EDITION = re.compile("digit|electr|online|web|access|download|retriev|scan")
#: A date inside one of these is part of a title, of a person's life, or of a manuscript's later history.
_NOT_THE_SOURCE = ("title", "author", "editor", "respStmt", "listPerson", "note", "acquisition", "provenance")
_OF_A_PERSON = {
    "persName": "speaker_name",
    "sex": "speaker_sex",
    "birth": "speaker_birth",
    "age": "speaker_age",
}
_VALUES = ("when", "when-iso", "value", "from", "notBefore")
XML_ID = "xml:id"


def about_the_text(header: Element) -> dict[str, str]:
    found = {key: value for key, places in _PLACES.items() for value in _values(header, places)[:1]}
    return found | _dates(header)


def _values(header: Element, places: tuple[str, ...]) -> list[str]:
    return [value for place in places for value in map(_value, header.iterfind(f".//{place}")) if value]


def _dates(header: Element) -> dict[str, str]:
    """`date` is the closest to the time of writing. Several source dates are also kept by type."""
    sources = [found for source in header.iter("sourceDesc") for found in _dates_in(source, "source")]
    editions = [(kind, value) for kind, value in sources if not _NOT_AN_EDITION.search(kind)]
    editions.sort(key=lambda date: (not _FIRST_EDITION.search(date[0]), _year(date[1])))
    best = [*_values(header, _WHEN_WRITTEN), *(value for _, value in editions)][:1]
    dates = {"date": best[0]} if best else {}
    for kind, value in sources if [value for _, value in sources] != best else ():
        name = f"date_{kind}"
        dates[f"{name}_{len(dates)}" if name in dates else name] = value
    return dates


def _dates_in(element: Element, kind: str) -> Iterator[tuple[str, str]]:
    """Each date with its own type, or else that of its nearest ancestor that has one."""
    kind = re.sub(r"\W+", "_", element.get("type", kind).lower())
    if element.tag == "date" and (value := _value(element)):
        yield kind, value
    for child in element:
        if child.tag not in _NOT_THE_SOURCE:
            yield from _dates_in(child, kind)


def _year(date: str) -> int:
    return int(year[0]) if (year := re.search(r"\d{4}", date)) else 9999


def speakers(header: Element) -> dict[str, dict[str, str]]:
    """What is known of each person, by the id that a speech's `who` gives."""
    return {
        person.get(XML_ID, ""): {f"speaker_{key}": value for key, value in person.items() if key != XML_ID}
        | {key: _value(element) for tag, key in _OF_A_PERSON.items() for element in person.findall(tag)[:1]}
        for person in header.iter("person")
    }


def _value(element: Element) -> str:
    given = next(filter(None, map(element.get, _VALUES)), None)
    return given or " ".join(" ".join(element.itertext()).split())
