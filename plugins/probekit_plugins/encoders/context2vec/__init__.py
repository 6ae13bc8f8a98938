"""context2vec (Melamud, Goldberger and Dagan, 2016), from its published model format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from probekit import Encoded, Provenance, Runtime, Usage, option
from probekit.system import fixed_torch_settings
from probekit.system.files import digest, file_digest
from probekit_plugins.citations import cited
from probekit_plugins.datasets import DATASETS
from probekit_plugins.encoders.context2vec.model_files import ModelFiles, locate
from probekit_plugins.encoders.networks import CanBeUntrained
from probekit_plugins.encoders.word_tokens import Batch, tokenise

_BATCH_TOKENS = 8192


@dataclass
class Context2Vec(CanBeUntrained):
    """The vector stands for the gap that the target leaves, and does not depend on the target itself."""

    folder: Path | None = option(None, "A model's folder, or its .params file.", changes_vectors=False)
    lowercase: bool = option(True, "Lower-case the text, as the model's training text was.")
    pretokenised: bool = option(False, "Split at white space only.")
    max_tokens: int = option(512, "Longer texts get a window round the target.", ge=1)
    languages: Sequence[str] = option((), "Only run on corpora in these languages.", changes_vectors=False)

    span_only = True

    citations = cited("melamud2016")

    def __post_init__(self) -> None:
        if not self.folder and not self.languages:
            self.languages = ("en",)

    def prepare(self, download: bool) -> None:
        self._files()

    def layers(self) -> Sequence[int]:
        return [1]

    def fingerprint(self) -> str:
        return self._loaded.under(digest(1, *map(file_digest, self._files().paths)))

    def provenance(self) -> Provenance:
        files = self._files()
        ours = (
            "This model was trained with `probekit train`. It is not the paper's, so their results do not "
            "compare."
        )
        other = (
            "This model's files are not named as the paper's ukWaC model's are, so results may not compare."
        )
        notes = [ours] if files.trained_here else [] if "ukwac" in files.params.name else [other]
        return Provenance(notes, files.paths, version=files.params.name)

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        import torch

        from probekit_plugins.encoders.context2vec.network import UNKNOWN, load

        @torch.inference_mode()
        def forward(batch: Batch, gaps: Sequence[tuple[int, int, int]]) -> np.ndarray:
            cased = [map(str.lower, tokens) if self.lowercase else tokens for tokens in batch]
            rows = [[ids.get(token, UNKNOWN) for token in tokens] for tokens in cased]
            return network(rows, gaps).float().cpu().numpy()[:, None]

        tokenised = tokenise(usages, self.pretokenised, self.max_tokens)
        with fixed_torch_settings(runtime.device):
            network, ids = self._loaded.get(runtime, lambda: load(self._files(), self._random_seed))
            network.to(runtime.device, getattr(torch, runtime.precision))
            return tokenised.encoded(forward, (len(usages), 1, network.width), _BATCH_TOKENS)

    def _files(self) -> ModelFiles:
        return locate(self.folder or DATASETS["context2vec"].root)
