"""Reading, writing and finding lens files, which are safetensors with a description in JSON."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pydantic

from probekit.components import Named, plain
from probekit.engine.cache.keys import weights_of
from probekit.errors import ProbekitError, Unavailable
from probekit.meaning.space.lens import DefinitionMap, Lens
from probekit.protocols import Array, Encoder
from probekit.system.files import file_digest, replacing

FORMAT = 1
_KEY = "probekit-lens"
MAX_BYTES = 200_000_000
_MAP_ARRAYS = ("of_usages", "centre", "of_definitions")


class _SentenceModel(pydantic.BaseModel):
    model: str = pydantic.Field(min_length=1)
    weights: str


class _Description(pydantic.BaseModel):
    format: Literal[1]
    layers: list[int] = pydantic.Field(min_length=1)
    encoder: str
    weights: str
    language: str | None
    lemmas: list[str]
    core_scale: float = pydantic.Field(gt=0, allow_inf_nan=False)
    training: dict[str, Any]


def write_lens(lens: Lens, path: Path) -> None:
    from safetensors.numpy import save

    description = {name: plain(getattr(lens, name)) for name in _Description.model_fields if name != "format"}
    arrays = {
        name: np.ascontiguousarray(getattr(lens, name), np.float32) for name in ("centre", "projection")
    }
    if mapping := lens.to_definitions:
        description["definitions"] = {"model": mapping.model, "weights": mapping.weights}
        arrays |= {f"definitions.{name}": _as_float16(getattr(mapping, name)) for name in _MAP_ARRAYS}
    with replacing(path) as scratch:
        scratch.write_bytes(save(arrays, {_KEY: json.dumps({"format": FORMAT} | description)}))


def _as_float16(array: Array) -> Array:
    """Half precision is enough for a projection whose results are only compared by cosine."""
    scale = np.abs(array).max() if array.ndim == 2 else 1
    return np.ascontiguousarray(array / scale, np.float16)


def read_lens(path: Path) -> Lens:
    from safetensors import SafetensorError, safe_open

    if not path.is_file():
        raise ProbekitError(f"There is no lens file {path}. Give a path, or 'auto' or 'none'.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
        with safe_open(path, "numpy") as file:
            description = dict(json.loads((file.metadata() or {})[_KEY]))
            if isinstance(version := description.get("format"), int) and version > FORMAT:
                raise ProbekitError(f"The lens {path} has format {version}, which needs a newer probekit.")
            centre, projection = (file.get_tensor(name).astype(float) for name in ("centre", "projection"))
            mapping = _read_map(file, description["definitions"]) if "definitions" in description else None
        about = _Description(**description).model_dump(exclude={"format"})
        fits = projection.ndim == 2 and projection.shape[:1] == centre.shape and projection.any()
        fits = fits and (not mapping or len(mapping.of_usages) == len(centre))
        if not fits or not np.isfinite(centre @ projection).all():
            raise ValueError("its arrays are unsound")
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        reason = (
            "it lacks a lens's description" if isinstance(error, KeyError) else " ".join(str(error).split())
        )
        raise ProbekitError(
            f"{path} is no lens file, or is damaged ({reason:.200}). `probekit train lens` makes one."
        ) from None
    source = f"{path.name} ({file_digest(path)[:12]})"
    about["lemmas"] = frozenset(about["lemmas"])
    return Lens(centre, projection, **about, source=source, to_definitions=mapping)


def _read_map(file: Any, about: Any) -> DefinitionMap:
    of_usages, centre, of_definitions = (
        file.get_tensor(f"definitions.{name}").astype(float) for name in _MAP_ARRAYS
    )
    if of_usages.ndim != 2 or not np.isfinite(of_usages @ (centre @ of_definitions)).all():
        raise ValueError("its map to definitions is unsound")
    return DefinitionMap(of_usages, centre, of_definitions, **_SentenceModel(**about).model_dump())


def lens_for(encoder: Named[Encoder], file: Path | None) -> Lens:
    """The lens in a file, or else the encoder's own. Raises `Unavailable` if it has none."""
    layers = set(encoder.component.layers())
    read = encoder.traits.read
    flags = f"--encoder {encoder.label}" if read == "residual" else f"--encoder MODEL --read {read}"
    advice = (
        f"To fit one, run `probekit train lens {flags} --out my.lens`. Then give "
        "senses or rank --lens my.lens, or another recipe the transform lens:my.lens."
    )
    for lens in map(read_lens, [file] if file else encoder.traits.lenses()):
        # The layers come first, as hashing a model's weights takes seconds the first time.
        if set(lens.layers) <= layers and lens.weights == weights_of(encoder):
            # Whoever fitted it may have called the same weights by another name.
            return replace(lens, encoder=encoder.label)
        if file:
            raise ProbekitError(
                f"The lens {file} was fitted on {lens.encoder}, and {encoder.label} has other weights, or "
                f"reads them in another way. {advice}"
            )
    raise Unavailable(f"{encoder.label} has no lens. {advice}")
