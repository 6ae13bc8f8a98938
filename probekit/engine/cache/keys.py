"""The vector cache's keys. Released caches must keep hitting, so no key may change."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import Field, fields, is_dataclass
from functools import cache
from typing import Any

from probekit.components import Named, plain
from probekit.engine.recipe.options import options_of
from probekit.protocols import Encoder
from probekit.system.files import digest
from probekit.usage import Usage


def identity(encoder: Named[Encoder]) -> str | None:
    """Everything about an encoder that changes a vector, or None if it gives no fingerprint."""
    fingerprint = encoder.traits.fingerprint()
    if not fingerprint:
        return None
    component, kind = encoder.component, type(encoder.component)
    if encoder.factory:
        declared, values = options_of(encoder.factory), encoder.options
    else:
        # A ready dataclass shows its options in its fields. Any other object's fingerprint must cover them.
        declared = options_of(kind) if is_dataclass(kind) else {}
        values = {key: getattr(component, key, None) for key in declared}
    changing = {
        key: value for key, value in values.items() if key in declared and declared[key].changes_vectors
    }
    options = {key: plain(value) for key, value in changing.items() if value is not None}
    return digest(kind.__module__.partition(".")[0], kind.__qualname__, fingerprint, options)


def usage_keys(encoder: Named[Encoder], unit: Sequence[Usage]) -> Iterator[str]:
    """Under word scope `unit` is a word's usages, and each key depends on them all."""
    word_scope = encoder.traits.scope == "word"
    shared = digest(list(map(_spelled_out, unit))) if word_scope else ""
    for index, usage in enumerate(unit):
        kind: type = type(usage)
        slotted, later = _keyed_fields(kind, word_scope or bool(encoder.traits.span_only))
        values = [getattr(usage, field.name) for field in slotted]
        if word_scope:
            values.insert(-1, index)
        added = _values(usage, later)
        text = "\0".join(map(str, (digest(shared, added) if added else shared, *values)))
        yield hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@cache
def _keyed_fields(kind: type, span_only: bool) -> tuple[list[Field[Any]], list[Field[Any]]]:
    keyed = [f for f in fields(kind) if f.compare and (f.metadata.get("span") or not span_only)]
    slotted = sorted((f for f in keyed if "slot" in f.metadata), key=lambda f: f.metadata["slot"])
    return slotted, [field for field in keyed if field not in slotted]


def _values(usage: Usage, among: Sequence[Field[Any]]) -> dict[str, Any]:
    pairs = ((field, getattr(usage, field.name)) for field in among if field.compare)
    return {field.name: value for field, value in pairs if "slot" in field.metadata or value != field.default}


def _spelled_out(usage: Usage) -> str:
    values = _values(usage, fields(usage))
    # Encoders of this scope look the word up, and may have found nothing under a name such as `attack_nn`.
    if usage.headword.lemma != usage.word:
        values["headword"] = usage.headword
    return f"Usage({', '.join(f'{name}={value!r}' for name, value in values.items())})"


def weights_of(encoder: Named[Encoder]) -> str:
    """What a lens is tied to: the hash of the weights, or else the class and its options."""
    if hashed := encoder.traits.weights_hash():
        return hashed
    component, options = encoder.component, dict(encoder.options)
    if is_dataclass(component):
        changing = [
            field for field in fields(component) if field.init and field.metadata.get("changes_vectors", True)
        ]
        options = {field.name: getattr(component, field.name) for field in changing}
    # An object's repr holds its address, which differs in every run.
    settings = json.dumps(plain(options), sort_keys=True, default=lambda value: type(value).__name__)
    return digest(type(component).__qualname__, encoder.traits.fingerprint(), settings)
