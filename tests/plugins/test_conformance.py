"""Every built-in component passes the checks for its kind."""

import pandas as pd
import pytest

import probekit
import samples
import tiny_models
from probekit import testing
from probekit.engine.cache.keys import weights_of
from probekit.engine.registry import Registry
from probekit.meaning.space.lens import Lens
from probekit.meaning.space.lens_files import write_lens
from probekit.readers.usages import read_usages
from samples import MONEY, RIVER, bank_inventory, bank_usages
from support import Bag, Given, noise, spacy_model

pytestmark = pytest.mark.usefixtures("undrawn_figures")

SLOW_TO_READ = ("noad", "semcor")
DICTIONARIES = {
    "dmlex": "dmlex/0.json",
    "kaikki": "kaikki/en-en-extract.jsonl",
    "lift": "lift/subsenses.lift",
    "tei-lex0": "tei_lex0/examples.xml",
    "wn-lmf": "wn_lmf/mini-lmf-1.0.xml",
}


def every(kind):
    names = (entry.name for entry in Registry().entries(kind))
    cases = [pytest.param(name, marks=pytest.mark.paper if name in SLOW_TO_READ else ()) for name in names]
    return pytest.fixture(autouse=True, params=cases)


class TestMetrics(testing.MetricChecks):
    @every("metric")
    def choose(self, request):
        self.component = request.param


class TestClusterers(testing.ClustererChecks):
    @every("clusterer")
    def choose(self, request):
        self.component = request.param


class TestTransforms(testing.TransformChecks):
    @every("transform")
    def choose(self, request, tmp_path):
        self.component, own = request.param, Bag()
        own.lenses = lambda: [tmp_path / "own.lens"]
        self.encoder = probekit.build("encoder", own)
        write_lens(Lens(noise(0, 4), noise(1, 4, 3), [0, 1], "own", weights_of(self.encoder)), *own.lenses())


@pytest.fixture(scope="module")
def encoders(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("models")
    (folder / "pairs.txt").write_text("bank\tshore\nbank\tlender\nshore\tlender\n")
    return {
        "flaubert": {"model": str(tiny_models.flaubert(folder / "flaubert"))},
        "elmo": {"folder": tiny_models.elmo(folder / "elmo")},
        "context2vec": {
            "folder": tiny_models.context2vec(folder / "c2v", [*tiny_models.WORDS, "sat", "his", "it"])
        },
        "gold-substitutes": {},
        "echo": {"model": str(tiny_models.transformer(folder / "llama", "llama", num_key_value_heads=4))},
        "prompt": {"model": str(folder / "llama")},
        **{control: {"encoder": f"hf:{tiny_bert}"} for control in ("random", "static")},
        "in-memory": dict(zip(("model", "tokenizer"), tiny_models.loaded(tiny_bert), strict=True)),
        "bert-substitutes": {"encoder": f"hf:{tiny_bert}", "candidates": f"ppdb:{folder / 'pairs.txt'}"},
    }


class TestEncoders(testing.EncoderChecks):
    @every("encoder")
    def choose(self, request, encoders, tiny_bert):
        self.component = {"name": request.param, **encoders.get(request.param, {"model": str(tiny_bert)})}
        self.contextual = request.param != "static"


class TestCorpora(testing.CorpusChecks):
    @every("corpus")
    def choose(self, request, tmp_path):
        (tmp_path / "u.csv").write_text("word,text\nbank,a bank\nbank,the bank\n")
        (tmp_path / "p.csv").write_text("word,text1,text2,label\nbank,a bank,the bank,1\n")
        (tmp_path / "text.txt").write_text("\n".join(samples.running_text()))
        own = {
            "semcor-sample": "semcor-sample",
            "file": "file:u.csv",
            "pairs": "pairs:p.csv",
            "text": {"name": "text:text.txt", "language": "en"},
            **{
                name: {"name": f"{name}:{path}", "words": ["bank"]}
                for name, path in samples.formats(tmp_path).items()
            },
            "eurosense": {"name": "eurosense:el", "path": samples.greek_eurosense(tmp_path / "e.xml")},
        }
        if request.param not in own:
            request.getfixturevalue("shared")
        arguments = {
            "wug": "dwug_de_sense",
            "monopoly": "fr",
            "mcl-wic": "en-zh",
            "xl-wic": "ja",
            "wsd": "semeval2007",
            "axolotl": "fi",
            "elexis-wsd": "nl",
        }
        named = {name: f"{name}:{argument}" for name, argument in arguments.items()}
        self.component = (own | named).get(request.param, request.param)


class TestFormats(testing.FormatChecks):
    expected = "The bank is shut."

    @pytest.fixture(
        autouse=True,
        params=[
            ("chat", "a.cha", "@Begin\n*CHI:\tThe bank is shut.\n%mor:\tn|bank\n@End\n"),
            ("html", "a.html", "<html><body><p>The bank is shut.</p></body></html>"),
            ("subtitles", "a.srt", "1\n00:00:01,000 --> 00:00:02,000\nThe bank is shut.\n"),
        ],
    )
    def choose(self, request):
        self.component, self.file_name, content = request.param
        self.content = content.encode()


class TestAnalysers(testing.AnalyserChecks):
    @every("analyser")
    def choose(self, request):
        self.component = spacy_model("en") if request.param == "spacy" else request.param


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("zh", "我去银行。他 也是。"),
        ("ja", "寿司を食べた。はい。"),
        ("ko", "은행에 갔다. 눈이 온다."),
        ("th", "ฉันไปธนาคาร"),
    ],
)
def test_the_simple_analyser_in_other_scripts(language, text):
    type("Own", (testing.AnalyserChecks,), {"language": language, "paragraphs": [text]}).run("simple")


class TestLexicons(testing.LexiconChecks):
    @every("lexicon")
    def choose(self, request, tmp_path):
        (tmp_path / "counts.tsv").write_text("bank\t10\n")
        if request.param not in ("counts", "wordfreq"):
            request.getfixturevalue("shared")
        self.language = "fr" if request.param == "oscar" else "en"
        self.component = "counts:counts.tsv" if request.param == "counts" else request.param
        if file := DICTIONARIES.get(request.param):
            self.component += f":{request.getfixturevalue('shared') / 'formats' / 'dictionaries' / file}"


class TestExperiments(testing.ExperimentChecks):
    @every("experiment")
    def choose(self, request, tmp_path):
        pd.DataFrame(bank_inventory()).assign(word="be").to_csv(tmp_path / "senses.csv")
        if request.param == "change":
            self.corpus = Given(
                read_usages(bank_usages(RIVER, 12, era="1") + bank_usages(MONEY, 12, era="2"))
            )
        few = {"words": ["be", "make", "one", "only"]}
        quick = {
            "clusterability": {"max_words": 5},
            "classification": {"max_words": 10, "repeats": 1},
            "sense-induction": {"trials": 2, "split_words": 2, "form_usages": 40, "umap": False},
            "benchmark": {"quick": True, "spaces": {"raw": []}},
            "train-lens": {"texts": 300},
            "rank": few,
            "senses": few,
            "tag": {"senses": tmp_path / "senses.csv"},
            "change": {"by": "era"},
        }
        self.component = {"name": request.param, **quick.get(request.param, {})}
