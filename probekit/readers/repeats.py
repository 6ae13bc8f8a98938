"""Whether a file holds one text twice, in layers such as paragraphs and sentences."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from rapidfuzz.fuzz import ratio

_LEAST_LETTERS, _MOST_LETTERS = 10, 200
_MOST_LAYERS = 100
#: In percent. Lemmas and normalised spellings are about this similar to the words as written.
_ALIKE = 75


def repeated(layers: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """Two of the larger layers that start with the same text, if there are any."""
    letters = {name: re.sub(r"[\W\d]", "", "".join(texts)).lower() for name, texts in layers.items()}
    least = max(_LEAST_LETTERS, max(map(len, letters.values()), default=0) / 10)
    for pair in combinations([name for name in letters if len(letters[name]) >= least][:_MOST_LAYERS], 2):
        length = min(_MOST_LETTERS, *(len(letters[name]) for name in pair))
        if ratio(*(letters[name][:length] for name in pair)) >= _ALIKE:
            return pair
    return ()
