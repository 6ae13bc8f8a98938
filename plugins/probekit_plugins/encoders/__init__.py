"""The built-in encoders."""

from probekit import Component
from probekit_plugins import lister

_encoder = lister("encoder", __name__)

_HUGGING_FACE = "huggingface:HuggingFaceEncoder"
_A_MODEL = "a model id, which downloads on first use, or a folder"


def _preset(name: str, model: str, summary: str, **defaults: object) -> Component:
    needs = f"{model} from Hugging Face, which downloads on first use"
    return _encoder(name, _HUGGING_FACE, summary, needs=needs, model=model, **defaults)


COMPONENTS = [
    _encoder("hf:model", _HUGGING_FACE, "Any Hugging Face encoder or decoder model", _A_MODEL),
    _encoder("echo:model", "huggingface.decoders:Echo", "A decoder that reads the text twice", _A_MODEL),
    _encoder("prompt:model", "huggingface.decoders:Prompt", "A decoder that is asked what the word means",
             _A_MODEL),
    _encoder("random:encoder", "controls:Random", "A control: an encoder's shape, with random weights"),
    _encoder("static:encoder", "controls:Static", "A control: an encoder that reads the word alone"),
    _encoder("in-memory", "huggingface.in_memory:InMemory", "A transformers model that is already loaded",
             "Python, as in probekit.build('encoder', 'in-memory', model=model, tokenizer=tokenizer)"),
    _preset("bert", "google-bert/bert-base-uncased", "BERT base, uncased", languages=("en",)),
    _preset("bert-cased", "google-bert/bert-base-cased", "BERT base, cased", languages=("en",)),
    _preset("mbert", "google-bert/bert-base-multilingual-cased", "Multilingual BERT, cased"),
    _preset("xlm-r", "FacebookAI/xlm-roberta-base", "XLM-RoBERTa base, for 100 languages"),
    _preset("xlm-r-large", "FacebookAI/xlm-roberta-large", "XLM-RoBERTa large, which finds better senses"),
    _preset("xl-lexeme", "pierluigic/xl-lexeme", "XL-LEXEME: XLM-R large, trained to tell senses apart",
            marks=("<t>", "</t>"), pooling="sentence", max_pieces=128),
    _preset("flaubert", "flaubert/flaubert_base_uncased", "FlauBERT base, uncased, for French",
            languages=("fr",), lowercase=True),
    _preset("beto", "dccuchile/bert-base-spanish-wwm-uncased", "BETO, uncased, for Spanish",
            languages=("es",), lowercase=True),
    _preset("greek-bert", "nlpaueb/bert-base-greek-uncased-v1", "Greek BERT, uncased and without accents",
            languages=("el",), lowercase=True, strip_accents=True),
    _encoder("elmo:folder", "elmo:Elmo", "ELMo, from its published files",
             "`probekit data get elmo`, or a folder with an options file and HDF5 weights", folder=None),
    _encoder("context2vec:folder", "context2vec:Context2Vec",
             "context2vec: a vector for the gap that a word leaves",
             "a model folder: your copy of the published one, or from `probekit train context2vec`",
             folder=None),
    _encoder("gold-substitutes", "substitutes:GoldSubstitutes",
             "Counts of the substitutes that annotators gave",
             "a corpus with substitutes: usim, after `probekit data get lexsub`"),
    _encoder("bert-substitutes", "substitutes:RankedSubstitutes",
             "PPDB paraphrases, ranked in context by BERT",
             "`probekit data get ppdb` or `ppdb-pairs`, and BERT"),
]  # fmt: skip
