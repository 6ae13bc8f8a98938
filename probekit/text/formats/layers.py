"""Whether XML of an unknown schema holds running text, and holds it once.

A layer is all the text that stands at one path of elements, such as `sentence/token/lemma`.
"""

import re
from collections import defaultdict

from probekit.readers.headers import words_in
from probekit.readers.repeats import repeated

TOKENS = ("w", "token", "tok", "word", "wf")
_TAG_AND_TEXT = re.compile(r"<(/?)(?:\w+:)?([\w.-]+)([^<>]*)>([^<]*)")
_ATTRIBUTE = re.compile(r'([\w:]+)="([^"]*)"')
#: An attribute that tells apart layers whose elements have one name.
_LAYER_TYPE = re.compile(r'="(orig|dipl|ocr|norm|reg|corr|lemma|txt|gls)')


def is_text_once(xml: str) -> bool:
    layers: dict[str, list[str]] = defaultdict(list)
    values: dict[str, set[str]] = defaultdict(set)
    path: dict[str, str] = {}
    in_sentences = 0
    for closes, name, inside, text in _TAG_AND_TEXT.findall(xml.replace("<![CDATA[", "")):
        if inside.endswith("/"):
            for key, value in _ATTRIBUTE.findall(inside):
                values[key].add(value)
        elif not closes:
            path[name] = " ".join([name, *_LAYER_TYPE.findall(inside)])
        while closes and name in path:
            path.popitem()
        if words := words_in(text):
            layers["/".join(path.values())].append(text)
            in_sentences += words if words > 1 or name.lower() in TOKENS else 0
    pieces = sum(map(len, layers.values()))
    # Where an attribute of empty elements holds the words, only a header is left to be read.
    in_an_attribute = max((sum(map(words_in, distinct)) for distinct in values.values()), default=0)
    return in_sentences > max(pieces / 4, in_an_attribute / 2) and not repeated(layers)
