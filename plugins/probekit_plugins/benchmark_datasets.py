"""Where the benchmark's sets come from, and on what terms."""

from collections.abc import Mapping

from probekit.datasets import DataFile, Dataset
from probekit.system.folders import data_folder
from probekit.system.packed import is_archive

_GITHUB = "https://raw.githubusercontent.com"
_PILEHVAR = f"{_GITHUB}/pilehvar/pilehvar.github.io/0253ea205a618ef3b150aa2f9c739e6e50488114"
_MCL_WIC = f"{_GITHUB}/SapienzaNLP/mcl-wic/30d05d85a9902081bec8ca2eb2ba552e7570b1e7"
_GLOSSBERT = f"{_GITHUB}/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets"
_LMMS = f"{_GITHUB}/danlou/LMMS/65f5829a5c9d91a0c46db3633ddf3beb8a0af4e1"
_NON_COMMERCIAL = "CC BY-NC 4.0. Cite"
_UNSTATED = "No licence is stated. Cite"


def _files_at(address: str, checksums: Mapping[str, str]) -> list[DataFile]:
    return [DataFile(path, f"{address}/{path}", f"sha256:{checksum}") for path, checksum in checksums.items()]


def _repository(name: str, commit: str) -> DataFile:
    return DataFile(f"{commit}.zip", f"https://github.com/{name}/archive/{commit}.zip")


WIC = Dataset(
    "wic",
    "Word-in-Context: the same sense or not, in English",
    f"{_NON_COMMERCIAL} Pilehvar and Camacho-Collados (2019).",
    "wic",
    [
        DataFile(
            "dev/dev.data.txt",
            checksum="sha256:1c360246ffa3904fc1d8f6f16bb7ae0d7980a1a27e9200e9b43c32fd35af11e7",
        ),
        DataFile("dev/dev.gold.txt"),
        DataFile("test/test.data.txt"),
        DataFile("test/test.gold.txt"),
    ],
    DataFile("WiC_dataset.zip", f"{_PILEHVAR}/wic/package/WiC_dataset.zip"),
    "https://pilehvar.github.io/wic/",
)

_MULTILINGUAL = [
    f"{split}/multilingual/{split}.{code}-{code}"
    for split in ("dev", "test")
    for code in ("en", "ar", "fr", "ru", "zh")
]
_CROSS_LINGUAL = [f"test/crosslingual/test.en-{code}" for code in ("ar", "fr", "ru", "zh")]
MCL_WIC = Dataset(
    "mcl-wic",
    "MCL-WiC: the same sense or not, in five languages and across them",
    f"{_NON_COMMERCIAL} Martelli, Kalach, Tola and Navigli (2021).",
    "mcl_wic",
    [DataFile(f"{stem}.{end}") for stem in (*_MULTILINGUAL, *_CROSS_LINGUAL) for end in ("data", "gold")],
    page="https://github.com/SapienzaNLP/mcl-wic",
    parts=[
        DataFile(f"{name}.zip", f"{_MCL_WIC}/SemEval-2021_MCL-WiC_{name}.zip")
        for name in ("all-datasets", "test-gold-data")
    ],
)

XL_WIC = Dataset(
    "xl-wic",
    "XL-WiC: the same sense or not, in Chinese, Japanese and Korean",
    f"{_NON_COMMERCIAL} Raganato, Pasini, Camacho-Collados and Pilehvar (2020).",
    "xlwic/xlwic_wn_xlingual",
    [DataFile(f"{name}/valid.txt") for name in ("chinese_zh", "japanese_ja", "korean_ko")],
    DataFile("xlwic_wn_xlingual.zip", f"{_PILEHVAR}/xlwic/data/xlwic_wn_xlingual.zip"),
    "https://pilehvar.github.io/xlwic/",
)

SCWS = Dataset(
    "scws",
    "Stanford Contextual Word Similarities",
    f"{_UNSTATED} Huang, Socher, Manning and Ng (2012).",
    "scws",
    [
        DataFile(
            "ratings.txt",
            f"{_LMMS}/external/scws/ratings.txt",
            "sha256:b371cee6142e6be9fad9129a2b6cc7e3b945b7bc931b355051043fb438c16000",
        )
    ],
)

_WSD_FILES = {
    "senseval2/senseval2.data.xml":
        "5f5fe6a74fdd4ee85ca271c49a3b88131e4a7ba04a11a1392c1333efcbfe9be9",
    "senseval2/senseval2.gold.key.txt":
        "1e1c43116dadc796763c59f66cc61aa204cfb1886e5825836a96cf9b96a056e8",
    "senseval3/senseval3.data.xml":
        "ecd472808c5f3873b0e90fda6182519e5ed6081929435a67eb7f2c5a8fd36839",
    "senseval3/senseval3.gold.key.txt":
        "1faa09ca47a9c4627c0c1078dfc30e39c16d6ce728a532cc670007fbca0be70e",
    "semeval2007/semeval2007.data.xml":
        "ff0cb1350acf7d0bf09f05b18c537870c8205f12daa2510099674a227c149f38",
    "semeval2007/semeval2007.gold.key.txt":
        "06dce0b5892bb5c625ebfd8755d1a31a5a04df6882709aa29c1dcd44befb3b41",
    "semeval2013/semeval2013.data.xml":
        "58682da53cdb24e7563f9a77bc357616eee6863399c2be62f8927c9d5eb20245",
    "semeval2013/semeval2013.gold.key.txt":
        "3dcedb0b9bed2906c3651d089236801c5353198ba6eda0575f864e3d18ee81cc",
    "semeval2015/semeval2015.data.xml":
        "e0804170a39fac9d0da6c707b0b974d493a385743557a40626abf36609372650",
    "semeval2015/semeval2015.gold.key.txt":
        "3a15c65607f27efb3846a71a303b21d0916b5bb527348bf27f526d6770301eaf",
}  # fmt: skip
WSD = Dataset(
    "wsd",
    "Five all-words disambiguation sets, with WordNet 3.0's senses",
    f"{_UNSTATED} Raganato, Camacho-Collados and Navigli (2017), and the makers of each set.",
    "wsd_eval",
    _files_at(_GLOSSBERT, _WSD_FILES),
    page="http://lcl.uniroma1.it/wsdeval/",
)

_ELEXIS = f"{_GITHUB}/dlindem/elexis-wsd/0ede0d385c6641723c51eefc7bf8a66b3b1b3a37"
_ELEXIS_FILES = {
    "corpora/elexis-wsd-en_corpus.conllu":
        "814efad714550c72f622c534acaf810e04ded78b316470635c3488f4eb1cb64f",
    "corpora/elexis-wsd-es_corpus.conllu":
        "64b347f7489bec4bffd7213b7b649d99341e32d79def3732f3c5be9fa79fc4ca",
    "corpora/elexis-wsd-it_corpus.conllu":
        "e48de21e974d2021b1349956bed0a508bd9ef379669acc13b745407e87b4da6d",
    "corpora/elexis-wsd-nl_corpus.conllu":
        "64db1f84d1f25b13a48f5ea4bb89e2112106b055147e6c819860ff75f34f7497",
    "sense_inventories/elexis-wsd-en_sense-inventory.tsv":
        "208812ebb345ebcdaa925610562edef184df6c63325aa35ccdd27a413ece3f66",
    "sense_inventories/elexis-wsd-es_sense-inventory.tsv":
        "d50eac6510f3ac3fe729d3eb9de8e0104854e9464204a874d4df526d4356a69c",
    "sense_inventories/elexis-wsd-it_sense-inventory.tsv":
        "90f21c114903669bc6c118c864f58ecd37ca4a9d0f80e922d44c857e1cdbd422",
    "sense_inventories/elexis-wsd-nl_sense-inventory.tsv":
        "7e36f7b7c1583ab81d83bfd2adc63c785e8538b49d69fce43f3fbd1b0c450858",
}  # fmt: skip
ELEXIS_WSD = Dataset(
    "elexis-wsd",
    "Parallel sentences in four languages, each tagged with a dictionary of its own",
    "Reported as CC BY-SA 4.0. Cite Martelli, Navigli, Krek and others (2021).",
    "elexis_wsd",
    _files_at(_ELEXIS, _ELEXIS_FILES),
    page="http://hdl.handle.net/11356/1842",
)

_AXOLOTL = f"{_GITHUB}/ltgoslo/axolotl24_shared_task/6ccddbb6e536993ccb60cadbdb37fc95b68cbd9a/data"
_AXOLOTL_FILES = {
    "finnish/axolotl.dev.fi.tsv":
        "16efe3314bd26834f92877eb2e98b08df1a7221453eb68fd44f1dbd2e7c5e9a7",
    "finnish/axolotl.test.fi.gold.tsv":
        "98fcbc9f30a8147059cabb32995bd89d7e9dcc92bf411d86e8acb9af3f3ae697",
}  # fmt: skip
AXOLOTL = Dataset(
    "axolotl",
    "AXOLOTL-24: old and new senses in the Dictionary of Old Literary Finnish",
    "Its repository is under GPL-3.0. Cite Fedorova and others (2024).",
    "axolotl24",
    _files_at(_AXOLOTL, _AXOLOTL_FILES),
    page="https://github.com/ltgoslo/axolotl24_shared_task",
)

NOAD = Dataset(
    "noad",
    "SemCor and MASC, tagged with the New Oxford American Dictionary's senses",
    "CC BY 4.0. Cite Yuan, Richardson, Doherty, Evans and Altendorf (2016).",
    "noad",
    [DataFile("semcor"), DataFile("masc")],
    _repository(
        "google-research-datasets/word_sense_disambigation_corpora",
        "894bf257296d1994df55c17fde0b09192644c74f",
    ),
    "https://github.com/google-research-datasets/word_sense_disambigation_corpora",
    found_elsewhere=lambda: any(map(is_archive, (data_folder() / "noad").glob("*"))),
)

_FULL_CORPUS_WSI = f"{_GITHUB}/anya-bel/fullcorpus_wsi/1f3d23945cbcbbad89c9719ce244cd9b1ac215c3"
SEMCOR_WSI = Dataset(
    "semcor-wsi",
    "All of some lemmas' usages in SemCor, with their senses' natural frequencies",
    "SemCor's licence. Cite Mosolova, Candito and Ramisch (2025).",
    "semcor_wsi",
    [
        DataFile(
            "semcorwsi_dataset_all_dev.csv",
            f"{_FULL_CORPUS_WSI}/datasets/semcorwsi_dataset_all_dev.csv",
            "sha256:a37eb75e9eb869429aaa0faa91e1b13f7ac5a7dc3ad8f8f96eeecf87f289660c",
        )
    ],
    page="https://github.com/anya-bel/fullcorpus_wsi",
)

_DWUG_DE = DataFile("dwug_de.zip", "https://zenodo.org/record/7441645/files/dwug_de.zip")
_DWUG_TERMS = "See its Zenodo record for the terms, and cite"
_GRAPHS = [
    Dataset(
        "dwug_de",
        "DWUG DE: German word usage graphs, for wug:dwug_de",
        f"{_DWUG_TERMS} Schlechtweg, Tahmasebi, Hengchen, Dubossarsky and McGillivray (2021).",
        "dwug_de",
        [DataFile("clusters/opt/Manschette.csv"), DataFile("data/Manschette/uses.csv")],
        _DWUG_DE,
        "https://www.ims.uni-stuttgart.de/data/wugs",
    ),
    Dataset(
        "dwug_de_sense",
        "DWUG DE Sense: part of DWUG DE with a dictionary's senses, for wug:dwug_de_sense",
        f"{_DWUG_TERMS} Schlechtweg (2023).",
        "dwug_de_sense",
        [DataFile("clusters/maj_2/Manschette.csv"), DataFile("data/Manschette/uses.csv")],
        _DWUG_DE,
        "https://www.ims.uni-stuttgart.de/data/wugs",
    ),
    Dataset(
        "nordiachange",
        "NorDiaChange, subset 1: Norwegian word usage graphs, for wug:nordiachange",
        "CC BY 4.0. Cite Kutuzov, Touileb, Mæhlum, Enstad and Wittemann (2022).",
        "nordiachange/subset1",
        [DataFile("subset1_clean.tsv"), DataFile("data/stoff/uses.tsv")],
        _repository("ltgoslo/nor_dia_change", "6c3d6c96ecd3959230c55aa61c9da9685e3c2062"),
        "https://github.com/ltgoslo/nor_dia_change",
    ),
    Dataset(
        "rudsi",
        "RuDSI: Russian word usage graphs, for wug:rudsi",
        f"{_UNSTATED} Aksenova, Gavrishina, Rykov and Kutuzov (2022).",
        "rudsi",
        [DataFile("rudsi_russe18.tsv"), DataFile("data"), DataFile("clusters")],
        _repository("kategavrishina/RuDSI", "dbc099bf8b6e7684c4da69d94a1e193a0df64a43"),
        "https://github.com/kategavrishina/RuDSI",
    ),
]

ALL = [WIC, MCL_WIC, XL_WIC, SCWS, WSD, ELEXIS_WSD, AXOLOTL, NOAD, SEMCOR_WSI, *_GRAPHS]
