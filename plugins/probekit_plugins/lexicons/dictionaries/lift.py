"""LIFT, the Lexicon Interchange Format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from probekit.protocols import Definition, Entry
from probekit_plugins.lexicons.dictionaries.files import DictionaryFile, elements, root_of, text_of


class Lift(DictionaryFile):
    def recognises(self, start: str) -> bool:
        return root_of(start) == "lift"

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        for entry, _ in elements(self.path, ["entry"]):
            # The lexical unit may be a bare stem, and may be given in several scripts. Spellings go first.
            forms = [*entry.findall("citation/form"), *entry.findall("lexical-unit/form")]
            forms.sort(key=lambda form: bool(re.search("fonipa|audio", form.get("lang", ""))))
            wanted = (form for form in forms if text_of(form) and is_wanted(text_of(form)))
            form = next((form for form in wanted if self.is_in(form.get("lang"), language)), None)
            if form is None or entry.get("dateDeleted"):
                continue
            by_pos = defaultdict(list)
            for pos, sense in _senses(entry, None):
                by_pos[pos].append(_definition(sense, form.get("lang")))
            yield from (Entry(text_of(form), pos, senses) for pos, senses in by_pos.items())


def _senses(parent: Element, pos: str | None) -> Iterator[tuple[str | None, Element]]:
    """A sense that only holds subsenses is skipped."""
    for sense in (child for child in parent if child.tag in ("sense", "subsense")):
        grammar = sense.find("grammatical-info")
        its_pos = pos if grammar is None else grammar.get("value")
        has_content = any(child.tag in ("definition", "gloss", "example") for child in sense)
        if has_content or sense.find("subsense") is None:
            yield its_pos, sense
        yield from _senses(sense, its_pos)


def _definition(sense: Element, script: str | None) -> Definition:
    """English comes first among a sense's languages, as the sentence model knows it best."""
    texts = [*sense.findall("definition/form"), *sense.findall("gloss")]
    texts = sorted(filter(text_of, texts), key=lambda text: text.get("lang") != "en")
    forms = [
        min(example.findall("form"), key=lambda form: form.get("lang") != script, default=None)
        for example in sense.findall("example")
    ]
    examples = [text for text in map(text_of, forms) if text]
    return Definition(sense.get("id", ""), text_of(texts[0]) if texts else "", examples)
