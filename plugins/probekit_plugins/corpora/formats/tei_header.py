"""The metadata in a TEI header."""

from xml.etree.ElementTree import Element

#: For each key, the places to look in turn. The date of publicationStmt is the file's, and not the text's.
_PLACES = {
    "title": ("titleStmt/title",),
    "author": ("titleStmt/author", "sourceDesc//author"),
    "date": ("creation//date", "correspAction//date", "settingDesc//date", "sourceDesc//date", "origDate"),
    "genre": ("textClass//term", "textClass/classCode"),
}
_OF_A_PERSON = {
    "persName": "speaker_name",
    "sex": "speaker_sex",
    "birth": "speaker_birth",
    "age": "speaker_age",
}
_VALUES = ("when", "when-iso", "value", "from", "notBefore")
XML_ID = "xml:id"


def about_the_text(header: Element) -> dict[str, str]:
    found = {
        key: next(
            (value for place in places for value in map(_value, header.iterfind(f".//{place}")) if value), ""
        )
        for key, places in _PLACES.items()
    }
    return {key: value for key, value in found.items() if value}


def speakers(header: Element) -> dict[str, dict[str, str]]:
    """What is known of each person, by the id that a speech's `who` gives."""
    return {
        person.get(XML_ID, ""): {f"speaker_{key}": value for key, value in person.items() if key != XML_ID}
        | {key: _value(own) for tag, key in _OF_A_PERSON.items() for own in person.findall(tag)[:1]}
        for person in header.iter("person")
    }


def _value(element: Element) -> str:
    given = next(filter(None, map(element.get, _VALUES)), None)
    return given or " ".join(" ".join(element.itertext()).split())
