"""The built-in encoders."""

from probekit import Component

_HUGGING_FACE = f"{__name__}.huggingface:HuggingFaceEncoder"


def _preset(name: str, model: str, summary: str, **defaults: object) -> Component:
    needs = f"{model} from Hugging Face, which downloads on first use"
    return Component(
        "encoder", name, _HUGGING_FACE, summary, defaults={"model": model, **defaults}, needs=needs
    )


COMPONENTS = [
    Component(
        "encoder",
        "hf",
        _HUGGING_FACE,
        "Any Hugging Face encoder or decoder model",
        argument="model",
        needs="a model id, which downloads on first use, or a folder",
    ),
    _preset("bert", "google-bert/bert-base-uncased", "BERT base, uncased", languages=("en",)),
    _preset("bert-cased", "google-bert/bert-base-cased", "BERT base, cased", languages=("en",)),
    _preset("mbert", "google-bert/bert-base-multilingual-cased", "Multilingual BERT, cased"),
    _preset(
        "flaubert",
        "flaubert/flaubert_base_uncased",
        "FlauBERT base, uncased, for French",
        languages=("fr",),
        lowercase=True,
    ),
    _preset(
        "beto",
        "dccuchile/bert-base-spanish-wwm-uncased",
        "BETO, uncased, for Spanish",
        languages=("es",),
        lowercase=True,
    ),
    _preset(
        "greek-bert",
        "nlpaueb/bert-base-greek-uncased-v1",
        "Greek BERT, uncased and without accents",
        languages=("el",),
        lowercase=True,
        strip_accents=True,
    ),
    Component(
        "encoder",
        "elmo",
        f"{__name__}.elmo:Elmo",
        "ELMo, from its published files",
        argument="folder",
        defaults={"folder": None},
        needs="`probekit data get elmo`, or a folder with an options file and HDF5 weights",
    ),
    Component(
        "encoder",
        "context2vec",
        f"{__name__}.context2vec:Context2Vec",
        "context2vec: a vector for the gap that a word leaves",
        argument="folder",
        defaults={"folder": None},
        needs="a model folder: your copy of the published one, or from `probekit train context2vec`",
    ),
    Component(
        "encoder",
        "gold-substitutes",
        f"{__name__}.gold_substitutes:GoldSubstitutes",
        "Counts of the substitutes that annotators gave",
        needs="a corpus with substitutes: usim, after `probekit data get lexsub`",
    ),
    Component(
        "encoder",
        "bert-substitutes",
        f"{__name__}.ranked_substitutes:RankedSubstitutes",
        "PPDB paraphrases, ranked in context by BERT",
        needs="`probekit data get ppdb` or `ppdb-pairs`, and BERT",
    ),
]
