"""context2vec's text files: the parameters and the vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from probekit import ProbekitError, Unavailable
from probekit.protocols import Array

_OUR_MARK = "# Trained by probekit, and not the published model."


@dataclass(frozen=True)
class ModelFiles:
    params: Path
    weights: Path
    words: Path
    deep: bool
    trained_here: bool

    @property
    def paths(self) -> tuple[Path, Path, Path]:
        return self.params, self.weights, self.words

    def vocabulary(self) -> list[str]:
        """As bytes, and no line skipped: a word's id is its line, and words may hold any Unicode space."""
        with self.words.open("rb") as stream:
            return [line.partition(b" ")[0].decode("utf-8", "surrogateescape") for line in stream][1:]


def locate(path: Path) -> ModelFiles:
    found = [path] if path.is_file() else sorted(path.glob("*.params"))
    if not found:
        raise Unavailable(
            f"{path} has no context2vec model, and the official download is dead. Name a copy as "
            "context2vec:FOLDER, or train your own with `probekit train context2vec TEXT`."
        )
    if len(found) > 1:
        raise ProbekitError(f"{path} has several models. Name one, as in context2vec:{found[0]}")
    lines = found[0].read_text(encoding="utf-8", errors="replace").splitlines()
    settings = dict(line.strip().split(None, 1) for line in lines if len(line.split()) > 1 and line[0] != "#")
    if missing := [key for key in ("model_file", "words_file", "deep") if key not in settings]:
        raise ProbekitError(f"{found[0]} is not a context2vec .params file: it has no {missing[0]}.")
    if settings.get("model_type", "lstm_context") != "lstm_context":
        raise ProbekitError(
            f"{found[0]} describes a {settings['model_type']} model. Only lstm_context is read."
        )
    weights, words = (found[0].parent / settings[key] for key in ("model_file", "words_file"))
    for file in (weights, words):
        if not file.is_file():
            raise Unavailable(f"{found[0]} names {file.name}, which is not beside it.")
    return ModelFiles(found[0], weights, words, settings["deep"] == "yes", _OUR_MARK in lines)


def write(folder: Path, vocabulary: Sequence[str], targets: Array) -> Path:
    """Write the text files of a deep model, and return where its weights belong."""
    names = {"model_file": "context2vec.model", "words_file": "context2vec.words.targets"}
    settings = {**names, "unit": targets.shape[1] // 2, "deep": "yes", "drop_ratio": 0.0}
    lines = [*(f"{key}\t{value}" for key, value in settings.items()), _OUR_MARK, ""]
    (folder / "context2vec.model.params").write_bytes("\n".join(lines).encode())
    with (folder / names["words_file"]).open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(f"{len(vocabulary)} {targets.shape[1]}\n")
        for word, row in zip(vocabulary, targets.tolist(), strict=True):
            stream.write(f"{word} {' '.join(f'{value:.6f}' for value in row)}\n")
    return folder / names["model_file"]
