"""Reading the tags of the usual tag sets as n, v, a or r."""

import re
from functools import lru_cache

#: The tags of WordNet, UD, Penn, CLAWS, STTS, TreeTagger, MULTEXT-East, Prague and EAGLES.
_CLASSES = {
    "n": r"(?i:n|nouns?|nom|subst|nn[012s]?)|Nc[-a-z]*|NN[-A-Z0-9]{13}|NC[MFC][SPN]0+",
    "v": r"(?i:v|verbs?|v[bvh][a-z0]?|vv[a-z]+|ver:.*)|Vm[-a-z0-9]*|V\w[-A-Z0-9]{13}|VM[A-Z0-9]{5}",
    "a": r"(?i:a|s|j|adj[ad]?|adjectives?|jj[rst]?|aj[0cs])"
    r"|A[fgpqs][-a-z]{2,}|AA[-A-Z0-9]{13}|AQ[A-Z0-9]{4,5}",
    "r": r"(?i:r|adv|adverbs?|rb[rs]?|rr[rt]?|av0)|Rg[-a-z]*|RG|D[bg][-A-Z0-9]{13}",
}
#: The tag of an ending that was parted from its word. It is no word, though it may be spelled like one.
AFFIX = "AFFIX"
#: Tags for a verb's particle.
PARTICLE_TAGS = ("RP", "PTKVZ", "AVP", "compound:prt", "compound_prt")


@lru_cache(4096)
def word_class(tag: str) -> str:
    """`n`, `v`, `a` or `r`. Any other tag is only lower-cased."""
    return next((name for name, tags in _CLASSES.items() if re.fullmatch(tags, tag)), tag.lower())
