"""A hash of a model's weights that does not depend on how they were saved, or by which library version."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from probekit.system.files import digest, file_digest, remembered

#: The embeddings and the numbered blocks. Heads and poolers come and go with the class that saved a model.
_BODY = re.compile(r"\.\d+\.|embed|wte|wpe|shared")
_NUMBER = re.compile(r"\.\d+\.")


def of_tensors(named: Iterable[tuple[str, Any]]) -> str:
    """Names, prefixes and tied copies differ between versions, so only values and block numbers count."""
    hashes = {
        "".join(_NUMBER.findall(name)[:1])
        + hashlib.sha256(tensor.detach().cpu().float().contiguous().numpy()).hexdigest()
        for name, tensor in named
        if _BODY.search(name) and tensor.is_floating_point()
    }
    return digest(sorted(hashes))


def of_files(paths: Iterable[Path]) -> str:
    paths = list(paths)
    identity = digest("weights by block", [file_digest(path) for path in paths])
    return remembered(identity, lambda: of_tensors(pair for path in paths for pair in _tensors(path)))


def _tensors(path: Path) -> Iterator[tuple[str, Any]]:
    import torch
    from safetensors import safe_open

    if path.suffix != ".safetensors":
        yield from torch.load(path, "cpu", weights_only=True).items()
        return
    with safe_open(path, "pt") as weights:
        yield from ((name, weights.get_tensor(name)) for name in list(weights.keys()))
