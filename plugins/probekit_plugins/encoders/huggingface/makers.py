"""The papers of well-known models."""

from probekit_plugins.citations import cited

#: By the start of a model's name. A model that was made from one of these has a paper of its own, or none.
_PAPERS = {
    "google-bert/bert-": "devlin2019",
    "bert-base-": "devlin2019",
    "bert-large-": "devlin2019",
    "FacebookAI/roberta-": "liu2019",
    "roberta-": "liu2019",
    "FacebookAI/xlm-roberta-": "conneau2020",
    "xlm-roberta-": "conneau2020",
    "openai-community/gpt2": "radford2019",
    "gpt2": "radford2019",
    "HuggingFaceTB/SmolLM2-": "allal2025",
    "answerdotai/ModernBERT-": "warner2024",
    "google-t5/t5-": "raffel2020",
    "sentence-transformers/": "reimers2019",
    "pierluigic/xl-lexeme": "cassotti2023",
    "flaubert/": "le2020",
    "dccuchile/bert-base-spanish-": "canete2020",
    "nlpaueb/bert-base-greek-": "koutsikakis2020",
}


def papers_of(model: str) -> tuple[str, ...]:
    return cited(*(key for start, key in _PAPERS.items() if model.startswith(start)), "wolf2020")
