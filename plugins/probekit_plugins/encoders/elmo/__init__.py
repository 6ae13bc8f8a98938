"""ELMo (Peters et al., 2018), from its published options and HDF5 weights."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from probekit import Encoded, ProbekitError, Provenance, Runtime, Unavailable, Usage, option
from probekit.errors import require_extra
from probekit.system import fixed_torch_settings
from probekit.system.files import digest, file_digest
from probekit_plugins import datasets
from probekit_plugins.citations import cited
from probekit_plugins.encoders.networks import CanBeUntrained
from probekit_plugins.encoders.word_tokens import tokenise

_BATCH_TOKENS = 4096


@dataclass
class Elmo(CanBeUntrained):
    """Every sentence starts from a zero state, so no vector depends on what was encoded before it."""

    folder: Path | None = option(None, "Holds one options file and one weights file.", changes_vectors=False)
    size: Literal["5.5b", "original", "medium", "small"] = option(
        "5.5b", "Which published model to take from the data folder.", changes_vectors=False
    )
    pretokenised: bool = option(False, "Split at white space only.")
    max_tokens: int = option(512, "Longer texts get a window round the target.", ge=1)
    languages: Sequence[str] = option(
        ("en",), "Only run on corpora in these languages.", changes_vectors=False
    )

    span_only = True

    citations = cited("peters2018")

    def prepare(self, download: bool) -> None:
        self._files()
        require_extra("elmo", "ELMo", "h5py")

    def layers(self) -> Sequence[int]:
        path = self._files()[0]
        try:
            return range(json.loads(path.read_bytes())["lstm"]["n_layers"] + 1)
        except (ValueError, KeyError, TypeError) as error:
            raise ProbekitError(f"{path} is not an ELMo options file: {error!r}") from None

    def fingerprint(self) -> str:
        return self._loaded.under(digest(1, *map(file_digest, self._files())))

    def provenance(self) -> Provenance:
        return Provenance(files=self._files(), version=self._files()[1].name)

    def encode(self, usages: Sequence[Usage], runtime: Runtime) -> Encoded:
        from probekit_plugins.encoders.elmo.network import Network

        depth = runtime.depth or len(self.layers())
        tokenised = tokenise(usages, self.pretokenised, self.max_tokens)
        with fixed_torch_settings(runtime.device):
            network = self._loaded.get(runtime, lambda: Network(*self._files(), runtime, self._random_seed))
            shape = len(usages), depth, network.width
            return tokenised.encoded(partial(network.spans, depth=depth), shape, _BATCH_TOKENS)

    def _files(self) -> tuple[Path, Path]:
        dataset = datasets.ELMO[self.size]
        folder = self.folder or dataset.root
        options = _one(folder, "options.json", "*options*.json")
        weights = _one(folder, "*weights*.hdf5", "*.hdf5", "*.h5")
        if not options or not weights:
            raise Unavailable(
                f"{folder} has no ELMo options and weights. Get them with `probekit data get "
                f"{dataset.name}`, or name a folder as elmo:FOLDER."
            )
        return options, weights


def _one(folder: Path, *patterns: str) -> Path | None:
    found = next(filter(None, (sorted(folder.glob(pattern)) for pattern in patterns)), [])
    if len(found) > 1:
        raise ProbekitError(
            f"{folder} has both {found[0].name} and {found[1].name}. Keep one model in a folder."
        )
    return found[0] if found else None
