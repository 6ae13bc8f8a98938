"""A hash of a model's weights that does not depend on how they were saved, or by which library version."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from probekit import ProbekitError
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


def count_in(path: Path) -> int:
    """A file's parameters. Tied weights count once."""
    from safetensors import safe_open

    def count(shapes: Iterable[Iterable[int]]) -> int:
        # Masks and positions are stored with a batch dimension of 1.
        return sum(prod(shape) for shape in map(tuple, shapes) if shape and not (shape[1:] and shape[0] == 1))

    def count_pickled() -> str:
        return str(count({tensor.data_ptr(): tensor.shape for _, tensor in list(_tensors(path))}.values()))

    if path.suffix != ".safetensors":
        return int(remembered(digest("parameters", file_digest(path)), count_pickled))
    with _reading(path), safe_open(path, "numpy") as weights:
        return count(weights.get_slice(name).get_shape() for name in list(weights.keys()))


def _tensors(path: Path) -> Iterator[tuple[str, Any]]:
    import torch
    from safetensors import safe_open

    with _reading(path):
        if path.suffix != ".safetensors":
            yield from torch.load(path, "cpu", weights_only=True).items()
            return
        with safe_open(path, "pt") as weights:
            yield from ((name, weights.get_tensor(name)) for name in list(weights.keys()))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    from safetensors import SafetensorError

    try:
        yield
    except (SafetensorError, UnpicklingError, EOFError, OSError, RuntimeError) as error:
        raise ProbekitError(f"The weights in {path} cannot be read: {error!s:.400}") from None
