"""The built-in lexicons."""

from probekit_plugins import lister

_lexicon = lister("lexicon", __name__)

COMPONENTS = [
    _lexicon("wordnet", "wordnet:WordNet", "Sense counts from WordNet, and beyond English from OMW",
             "`probekit data get wordnet`, and `omw-1.4` for other languages"),
    _lexicon("omw", "wordnet:WordNet", "Sense counts from the Open Multilingual Wordnet",
             "`probekit data get omw-1.4`, and `wordnet` for English"),
    _lexicon("wordfreq", "word_frequencies:WordFreq", "Frequencies from the wordfreq package"),
    _lexicon("oscar", "oscar:Oscar", "Mono-Poly's OSCAR counts for French, Spanish and Greek",
             "`probekit data get monopoly`"),
    _lexicon("counts:path", "counts:Counts", "Your own sense counts or frequencies"),
    _lexicon("ppdb:path", "ppdb:Ppdb", "Paraphrases, from PPDB or a file of pairs",
             "`probekit data get ppdb` or `ppdb-pairs`, or a file", path=None),
    _lexicon("kaikki:path", "dictionaries.kaikki:Kaikki", "Wiktextract's JSON Lines, from kaikki.org"),
    _lexicon("lift:path", "dictionaries.lift:Lift", "LIFT, which FieldWorks exports"),
    _lexicon("tei-lex0:path", "dictionaries.tei_lex0:TeiLex0", "TEI Lex-0 or TEI P5, as FreeDict has"),
    _lexicon("dmlex:path", "dictionaries.dmlex:DmLex", "DMLex, as JSON or XML"),
    _lexicon("wn-lmf:path", "dictionaries.wn_lmf:WnLmf", "WN-LMF, the XML of wordnets"),
]  # fmt: skip
