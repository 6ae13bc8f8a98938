"""WN-LMF, the XML of wordnets, in which a definition belongs to a synset."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from xml.etree.ElementTree import Element

from probekit.protocols import Definition, Entry
from probekit_plugins.lexicons.dictionaries.files import DictionaryFile, elements, root_of, text_of


class WnLmf(DictionaryFile):
    def recognises(self, start: str) -> bool:
        # Other dialects of LMF have that root too, and keep their words in <feat>.
        return root_of(start) == "LexicalResource" and "<feat " not in start

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        """It takes two passes, as a synset's other words may come before the wanted one."""
        wanted = [
            entry
            for entry, lexicon in elements(self.path, ["LexicalEntry"])
            if _word(entry) and is_wanted(_word(entry)) and self.is_in(lexicon.get("language"), language)
        ]
        ids = {sense.get("synset", "") for entry in wanted for sense in entry.findall("Sense")}
        synsets, members = self._synsets(ids) if ids else ({}, {})
        for entry in wanted:
            senses = []
            for sense in entry.findall("Sense"):
                synset = synsets.get(name := sense.get("synset", ""), Element("Synset"))
                synonyms = [word for word in members[name] if word.lower() != _word(entry).lower()]
                # A wordnet that only translates another has words, and no definitions.
                text = "; ".join(map(text_of, synset.findall("Definition"))) or ", ".join(synonyms)
                examples = [*sense.findall("Example"), *synset.findall("Example")]
                quoted = [text_of(example).strip('"') for example in examples]
                senses.append(Definition(sense.get("id", ""), text, quoted, synonyms))
            yield Entry(_word(entry), entry.findall("Lemma")[0].get("partOfSpeech"), senses)

    def _synsets(self, ids: Collection[str]) -> tuple[dict[str, Element], dict[str, list[str]]]:
        synsets, members = {}, defaultdict(list)
        for element, _ in elements(self.path, ["LexicalEntry", "Synset"]):
            if element.tag == "Synset" and element.get("id") in ids:
                synsets[element.attrib["id"]] = element
            for name in (sense.get("synset", "") for sense in element.findall("Sense")):
                if name in ids:
                    members[name].append(_word(element))
        return synsets, members


def _word(entry: Element) -> str:
    return next((lemma.get("writtenForm", "") for lemma in entry.findall("Lemma")), "")
