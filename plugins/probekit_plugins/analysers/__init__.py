"""The built-in analysers."""

from probekit_plugins import lister

_analyser = lister("analyser", __name__)

COMPONENTS = [
    _analyser("simple", "simple:Simple", "Words and their lemmas from dictionaries, with no download"),
    _analyser("spacy:model", "spacy_model:SpacyModel", "Parts of speech, lemmas in context and particles",
              "a model, which is downloaded for a language's code such as en"),
]  # fmt: skip
