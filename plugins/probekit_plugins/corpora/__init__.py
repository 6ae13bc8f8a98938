"""The built-in corpora."""

from probekit import Component

COMPONENTS = [
    Component(
        "corpus",
        "semcor-sample",
        f"{__name__}.semcor_sample:SemCorSample",
        "A small bundled extract of SemCor",
    ),
    Component(
        "corpus",
        "semcor",
        f"{__name__}.semcor:SemCor",
        "SemCor 3.0, tagged with WordNet senses",
        needs="`probekit data get semcor`, or SemCor on NLTK's path",
    ),
    Component(
        "corpus",
        "usim",
        f"{__name__}.usim:Usim",
        "Usim: graded similarity between usages of a word",
        argument="folder",
        defaults={"folder": None},
        needs="`probekit data get usim` or `usim-means`, and `lexsub` for substitutes",
    ),
    Component(
        "corpus",
        "wug",
        f"{__name__}.wug:WordUsageGraphs",
        "Word usage graphs, such as DWUG",
        argument="folder",
        needs="a folder with data/WORD/uses.csv, such as `probekit data get dwug_en` gives",
    ),
    Component(
        "corpus",
        "monopoly",
        f"{__name__}.monopoly:MonoPoly",
        "The Mono-Poly paper's own sentence pools",
        argument="language",
        needs="`probekit data get monopoly`",
    ),
    Component(
        "corpus",
        "eurosense",
        f"{__name__}.eurosense:EuroSense",
        "Europarl, tagged with BabelNet senses",
        argument="language",
        needs="`probekit data get eurosense`, and `omw-1.4` for sense counts",
    ),
    Component(
        "corpus",
        "file",
        f"{__name__}.file:UsagesFile",
        "Your own usages, in CSV, TSV, JSON Lines or Parquet",
        argument="path",
        needs="the columns word and text, and optionally start, end, id, pos and sense",
    ),
    Component(
        "corpus",
        "text",
        f"{__name__}.text:RunningText",
        "Your own running text, in files or folders",
        argument="path",
    ),
]
