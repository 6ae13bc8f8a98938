"""The built-in corpora."""

from probekit_plugins import lister

_corpus = lister("corpus", __name__)
_TEXT = "running_text:RunningText"

COMPONENTS = [
    _corpus("semcor-sample", "semcor_sample:SemCorSample", "A small bundled extract of SemCor"),
    _corpus("semcor", "semcor:SemCor", "SemCor 3.0, tagged with WordNet senses",
            "`probekit data get semcor`, or SemCor on NLTK's path"),
    _corpus("usim:folder", "usim:Usim", "Usim: graded similarity between usages of a word",
            "`probekit data get usim` or `usim-means`, and `lexsub` for substitutes", folder=None),
    _corpus("wug:folder", "wug:WordUsageGraphs", "Word usage graphs, such as DWUG",
            "a folder with data/WORD/uses.csv, such as `probekit data get dwug_en` gives"),
    _corpus("monopoly:language", "monopoly:MonoPoly", "The Mono-Poly paper's own sentence pools",
            "`probekit data get monopoly`"),
    _corpus("eurosense:language", "eurosense:EuroSense", "Europarl, tagged with BabelNet senses",
            "`probekit data get eurosense`, and `omw-1.4` for sense counts"),
    _corpus("wic", "benchmarks.wic:WordInContext", "Word-in-Context: the same sense or not",
            "`probekit data get wic`"),
    _corpus("mcl-wic:lang", "benchmarks.mcl_wic:MclWic", "The same in five languages, and across them",
            "`probekit data get mcl-wic`"),
    _corpus("xl-wic:lang", "benchmarks.xl_wic:XlWic", "The same in Chinese, Japanese and Korean",
            "`probekit data get xl-wic`"),
    _corpus("scws", "benchmarks.scws:Scws", "Graded similarity of two words in context",
            "`probekit data get scws`"),
    _corpus("wsd:set", "benchmarks.wsd:Disambiguation", "All-words sense disambiguation",
            "`probekit data get wsd`, and `wordnet` for first senses"),
    _corpus("elexis-wsd:lang", "benchmarks.elexis_wsd:ElexisWsd", "The same, by other dictionaries",
            "`probekit data get elexis-wsd`"),
    _corpus("axolotl:lang", "benchmarks.axolotl:Axolotl", "A historical dictionary's old and new senses",
            "`probekit data get axolotl`"),
    _corpus("noad", "benchmarks.noad:Noad", "SemCor and MASC, tagged with a lexicographer's senses",
            "`probekit data get noad`"),
    _corpus("semcor-wsi", "benchmarks.semcor_wsi:SemCorWsi", "SemCor's senses at their natural frequencies",
            "`probekit data get semcor-wsi`"),
    _corpus("pairs:path", "benchmarks.own_pairs:OwnPairs", "Your own pairs of usages, in a table",
            "the columns word, text1, text2, and label or rating"),
    _corpus("file:path", "file:UsagesFile", "Your own usages, in CSV, TSV, JSON Lines, Parquet or xlsx",
            "the columns word and text, and optionally start, end, id, pos and sense"),
    _corpus("text:path", _TEXT, "Your own text, in files or folders, each read by its suffix"),
    _corpus("documents:path", _TEXT, "Your own documents, in a table",
            "a column text, and any others as metadata", format="documents"),
    _corpus("conllu:path", _TEXT, "CoNLL-U, with its own lemmas and tags", format="conllu"),
    _corpus("vertical:path", _TEXT, "Vertical text, with a token a line", format="vertical"),
    _corpus("tei:path", _TEXT, "TEI, plain or annotated", format="tei"),
]  # fmt: skip
