"""Where a spaCy model is: installed, in a folder, or in its makers' repository at Hugging Face."""

import re
from importlib.util import find_spec
from pathlib import Path

from probekit import Unavailable
from probekit.system import progress

#: Those that spaCy 3.8 has a model for.
_LANGUAGES = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh"
_OFFICIAL = re.compile(r"([a-z]{2})_(core|dep)_(web|news)_(sm|md|lg|trf)")
#: A model is data, but for these. They are for installing it as a package.
_NOT_NEEDED = ["*.whl", "*.tar.gz", "*.py"]


def find(model: str, download: bool) -> str | Path:
    """What `spacy.load` takes. For a language's code, it is the smallest model that is here."""
    names = [model] if Path(model).is_dir() or not re.fullmatch("[a-z]{2,3}", model) else _models_for(model)
    for name in names:
        if Path(name).is_dir() or (name.isidentifier() and find_spec(name)):
            return name
    fault, official = f"spaCy has no model '{names[0]}' here", _OFFICIAL.fullmatch(names[0])
    if official and official[1] in _LANGUAGES.split():
        for is_local in (True, False) if download else (True,):
            try:
                return _from_the_hub(names[0], is_local)
            # The hub's client raises its HTTP library's errors too, or wraps them in general advice.
            except Exception as error:
                cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".") or repr(error)
                fault = fault if is_local else f"spaCy's model '{names[0]}' could not be downloaded: {cause}"
    raise Unavailable(f"{fault}. Get it with: python -m spacy download {names[0]}")


def _models_for(language: str) -> list[str]:
    if language not in _LANGUAGES.split():
        raise Unavailable(
            f"spaCy has no model for '{language}'. Ask for the plain word, give text that is tagged, or name "
            "another analyser with --analyser."
        )
    genre = "web" if language in ("en", "zh") else "news"
    return [f"{language}_core_{genre}_{size}" for size in ("sm", "md", "lg")]


def _from_the_hub(name: str, is_local: bool) -> Path:
    from huggingface_hub import snapshot_download

    with progress.download(name):
        folder = Path(
            snapshot_download(f"spacy/{name}", ignore_patterns=_NOT_NEEDED, local_files_only=is_local)
        )
    if not all((folder / part).exists() for part in ("config.cfg", "tokenizer", "vocab/strings.json")):
        raise FileNotFoundError("only some of its files came")
    return folder
