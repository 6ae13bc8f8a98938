"""Where each data set comes from, under what terms, and where it goes."""

from functools import partial

from probekit.datasets import DataFile, Dataset
from probekit.readers.nltk_data import is_installed

_GITHUB = "https://raw.githubusercontent.com"
_UNSTATED = "No licence to redistribute it is known. Ask its authors, and cite"


def _nltk(name: str, summary: str, licence: str, *markers: str) -> Dataset:
    # NLTK repacks its archives in place, so they have no lasting checksum. Zip's own CRCs are checked.
    return Dataset(
        name,
        summary,
        licence,
        f"nltk_data/corpora/{name}",
        [DataFile(marker) for marker in markers],
        DataFile(f"{name}.zip", f"{_GITHUB}/nltk/nltk_data/gh-pages/packages/corpora/{name}.zip"),
        "https://www.nltk.org/nltk_data/",
        partial(is_installed, name),
    )


_PRINCETON = "Princeton's WordNet licence: free to use and share with its notice."
SEMCOR = _nltk(
    "semcor", "SemCor 3.0, tagged with WordNet senses", _PRINCETON, "brown1/tagfiles", "brownv/tagfiles"
)
WORDNET = _nltk("wordnet", "WordNet 3.0, for English sense counts", _PRINCETON, "index.sense", "data.noun")
OMW = _nltk(
    "omw-1.4",
    "The Open Multilingual Wordnet, for sense counts in other languages",
    "Each wordnet has its own open licence, in its folder.",
    "ell/wn-data-ell.tab",
)

USIM = Dataset(
    "usim",
    "Usim round 2: 26 lemmas with single judgments (its host is often down)",
    f"{_UNSTATED} Erk, McCarthy and Gaylord (2013).",
    "usim/round2",
    [DataFile("Markup/UsageSimilarity/usim2ratings.csv"), DataFile("Data/lexsub_wcdata.xml")],
    DataFile(
        "cl-meaningincontext.tgz",
        "http://www.dianamccarthy.co.uk/downloads/WordMeaningAnno2012/cl-meaningincontext.tgz",
    ),
)
USIM_ROUND_1 = Dataset(
    "usim-round1",
    "Usim round 1: 34 lemmas with single judgments; needs lexsub, and your own copy",
    f"{_UNSTATED} Erk, McCarthy and Gaylord (2013).",
    "usim/round1",
    [DataFile("usim.ratings")],
    page="https://www.katrinerk.com/graded-sense-and-usage-annotation",
)
USIM_MEANS = Dataset(
    "usim-means",
    "Usim round 2 with mean ratings only",
    f"{_UNSTATED} Erk, McCarthy and Gaylord (2013).",
    "usim-means",
    [
        DataFile(
            "usim_en.txt",
            f"{_GITHUB}/qianchu/adjust_cwe/5ec4d09b5d28f1770607de84e8cfd6b35e045836/eval_data/usim/usim_en.txt",
            "sha256:cc54765a22daee8166b4862c34aa3a80d4a265aacd6fa0cb90cfb9f73c465b21",
        )
    ],
)

_LEXSUB_HOME = (
    f"{_GITHUB}/gaurav324/English-Lexicalized-Text-Substituion/"
    "6ee1673c1b4cff08a7bdcf78fbcad5821e79ba48/TaskTestData"
)
_LEXSUB_FILES = {
    "trial/lexsub_trial.xml": "sha256:e08456a96118e31e969f0d4f43951cead31ebbd74946d7c7c564032f72b48004",
    "trial/gold.trial": "sha256:8e5e4e2c2a6f89dceec751af507eab81653fc7dac078897e4a1b419580fd994e",
    "test/lexsub_test.xml": "sha256:546dfc32051b5a8d4d3de66daf9f90f7af88d48e8496bb2d514939ee5571f4b6",
    "key/gold": "sha256:4e27e4abac4e60b09547bbffeef10d0ba00c71118a2cbee76985aa604f06088b",
}
LEXSUB = Dataset(
    "lexsub",
    "SemEval-2007 lexical substitution: Usim's sentences and gold substitutes",
    f"{_UNSTATED} McCarthy and Navigli (2007).",
    "lexsub",
    [
        DataFile(path.split("/")[1], f"{_LEXSUB_HOME}/{path}", checksum)
        for path, checksum in _LEXSUB_FILES.items()
    ],
    page="http://www.dianamccarthy.co.uk/files/task10data.tar.gz",
)

DWUG_EN = Dataset(
    "dwug_en",
    "DWUG EN 3.0.0: word usage graphs with single judgments, for wug:dwug_en",
    "See its Zenodo record for the terms, and cite Schlechtweg et al. (2021, 2024).",
    "dwug_en",
    [DataFile("data/bar_nn/uses.csv"), DataFile("clusters/opt")],
    DataFile("dwug_en.zip", "https://zenodo.org/records/14028531/files/dwug_en.zip"),
    "https://zenodo.org/records/14028531",
)


def monopoly_file(kind: str, language: str) -> str:
    if kind == "freq_counts":
        return f"freq_counts_{language}.pkl"
    return f"{kind}_{'semcor' if language == 'en' else 'eurosense'}_experiments_data_{language}.pkl"


_MONOPOLY_HOME = f"{_GITHUB}/ainagari/monopoly/6f24b12080aa3fc839c62bb572b3e0f9340466c0"
_MONOPOLY_FILES = {
    ("freq_counts", "el"): "sha256:94b8e076ced25f30933f31a2a381b935745223404c250922c49ae35c890a3040",
    ("freq_counts", "es"): "sha256:3ea039c05266933c03ea28cbc6311229d3330e2869055d40249ac02c6705da51",
    ("freq_counts", "fr"): "sha256:8ac9ac9bda87f859addff818cc79d0f108bb6f657a1eb94926b411c72a3efc08",
    ("mono_poly", "el"): "git:2513a8bff702ba2eb010d3a2f6743ba394979cae",
    ("mono_poly", "es"): "sha256:db47529b6b58f287597635fd37c203b3ad2e964b116ac76d3468973698c37ebe",
    ("mono_poly", "fr"): "sha256:543187d89ae21a324ec5d801e108977d057436b36cf52284199aacd9237bba6a",
    ("mono_poly", "en"): "sha256:f362457e5621d725b3291c2e9a11b5e90bc146cf93679b4283ba188f534d108f",
    ("polysemy_bands", "el"): "git:a6da15187e1db538731eae2d9282ac3bff51cd03",
    ("polysemy_bands", "es"): "sha256:95e05ad6979c531e4c52657040a9fc6279073a6d653936a24fda8e2b61389a84",
    ("polysemy_bands", "fr"): "sha256:e03cc71e3b3288b7f83a9f22e560bdf0517fdf76af10b61e903b388b9ceb255f",
    ("polysemy_bands", "en"): "git:fe348787523da292f0cf22227d12556344e54b82",
}
MONOPOLY = Dataset(
    "monopoly",
    "Mono-Poly's sentence pools in four languages, and its OSCAR counts",
    f"{_UNSTATED} Garí Soler and Apidianaki (2021).",
    "monopoly",
    [
        DataFile(
            monopoly_file(kind, language),
            f"{_MONOPOLY_HOME}/{'' if kind == 'freq_counts' else 'Data/'}{monopoly_file(kind, language)}",
            checksum,
            required=False,
        )
        for (kind, language), checksum in _MONOPOLY_FILES.items()
    ],
)

_EUROSENSE_FILE = "eurosense.v1.0.high-precision.tar.gz"
EUROSENSE = Dataset(
    "eurosense",
    "EuroSense, high precision: Europarl tagged with BabelNet senses (3.7 GB)",
    "CC BY-NC-SA 3.0. Cite Delli Bovi et al. (2017).",
    "eurosense",
    [DataFile(_EUROSENSE_FILE, f"http://lcl.uniroma1.it/eurosense/data/{_EUROSENSE_FILE}")],
)
BABELNET_MAP = Dataset(
    "babelnet",
    "Which BabelNet senses map to WordNet, for eurosense",
    "BabelNet's terms apply. Cite Navigli and Ponzetto (2012).",
    "babelnet",
    [
        DataFile(
            "babelnet2wordnet.tsv",
            f"{_GITHUB}/SilSever/word-sense-disambiguation-Bi-LSTM/"
            "75ed255d2152b5b821eebbedf3f20290b9c4f1a3/resources/babelnet2wordnet.tsv",
            "sha256:39a3ea2dd8f2823496fb10c1019b94f46c295a6541dddff03eb1e0659345a3ff",
        )
    ],
)

PPDB = Dataset(
    "ppdb",
    "PPDB 2.0 XXL lexical paraphrases, the paper's candidates for bert-substitutes",
    "See paraphrase.org for the terms, and cite Pavlick et al. (2015).",
    "ppdb",
    [DataFile("ppdb-2.0-xxl-lexical.gz", "http://nlpgrid.seas.upenn.edu/PPDB/eng/ppdb-2.0-xxl-lexical.gz")],
)
_PPDB_PAIRS_FILE = "ppdb-1.0-xxxl-lexical.extended.synonyms.uniquepairs"
PPDB_PAIRS = Dataset(
    "ppdb-pairs",
    "About 210,000 word pairs from PPDB 1.0, a smaller choice for bert-substitutes",
    "See paraphrase.org for the terms, and cite Ganitkevitch et al. (2013).",
    "ppdb",
    [
        DataFile(
            _PPDB_PAIRS_FILE,
            f"{_GITHUB}/ma-sultan/monolingual-word-aligner/"
            f"7ef56d82baab6cb63c1af5198a6f7ec3af53120f/Resources/{_PPDB_PAIRS_FILE}",
            "sha256:151e008bd71aa3a5f33d827ccc7c87b7144fbf037c0947fe54ff774d37a79fdd",
        )
    ],
)


def _elmo(name: str, published: str, megabytes: int) -> Dataset:
    home = f"https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/{published}"
    files = [f"elmo_{published}_options.json", f"elmo_{published}_weights.hdf5"]
    return Dataset(
        name,
        f"ELMo {published} ({megabytes} MB)",
        "See AllenNLP for the terms, and cite Peters et al. (2018).",
        name,
        [DataFile(file, f"{home}/{file}") for file in files],
    )


ELMO = {
    "5.5b": _elmo("elmo", "2x4096_512_2048cnn_2xhighway_5.5B", 374),
    "original": _elmo("elmo-original", "2x4096_512_2048cnn_2xhighway", 374),
    "medium": _elmo("elmo-medium", "2x2048_256_2048cnn_1xhighway", 112),
    "small": _elmo("elmo-small", "2x1024_128_2048cnn_1xhighway", 54),
}
CONTEXT2VEC = Dataset(
    "context2vec",
    "context2vec trained on ukWaC; needs your own copy",
    "Its code is Apache-2.0. Cite Melamud, Goldberger and Dagan (2016).",
    "context2vec",
    [DataFile("context2vec.ukwac.model.params")],
    DataFile("context2vec.ukwac.model.package.tar.gz"),
    "https://github.com/orenmel/context2vec",
)

ALL = [
    SEMCOR, WORDNET, OMW, USIM, USIM_ROUND_1, USIM_MEANS, LEXSUB, DWUG_EN, MONOPOLY, EUROSENSE, BABELNET_MAP,
    PPDB, PPDB_PAIRS, *ELMO.values(), CONTEXT2VEC,
]  # fmt: skip
