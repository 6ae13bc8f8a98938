"""The built-in lexicons."""

from probekit import Component

COMPONENTS = [
    Component(
        "lexicon",
        "wordnet",
        f"{__name__}.wordnet:WordNet",
        "Sense counts from WordNet, and beyond English from OMW",
        needs="`probekit data get wordnet`, and `omw-1.4` for other languages",
    ),
    Component(
        "lexicon",
        "omw",
        f"{__name__}.wordnet:WordNet",
        "Sense counts from the Open Multilingual Wordnet",
        needs="`probekit data get omw-1.4`, and `wordnet` for English",
    ),
    Component(
        "lexicon",
        "wordfreq",
        f"{__name__}.word_frequencies:WordFreq",
        "Frequencies from the wordfreq package",
    ),
    Component(
        "lexicon",
        "oscar",
        f"{__name__}.oscar:Oscar",
        "Mono-Poly's OSCAR counts for French, Spanish and Greek",
        needs="`probekit data get monopoly`",
    ),
    Component(
        "lexicon",
        "counts",
        f"{__name__}.counts:Counts",
        "Your own sense counts or frequencies",
        argument="path",
    ),
    Component(
        "lexicon",
        "ppdb",
        f"{__name__}.ppdb:Ppdb",
        "Paraphrases, from PPDB or a file of pairs",
        argument="path",
        defaults={"path": None},
        needs="`probekit data get ppdb` or `ppdb-pairs`, or a file",
    ),
]
