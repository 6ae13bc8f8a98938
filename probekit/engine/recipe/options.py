"""Reading a factory's options from its signature, and checking one value against one of them."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from probekit.components import methods_of, plain
from probekit.errors import ProbekitError, suggest

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Option:
    hint: Any
    default: Any = REQUIRED
    doc: str = ""
    changes_vectors: bool = True
    may_be_path: bool = False
    bounds: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def check(self, value: Any, from_text: bool = False) -> Any:
        """The value in its declared type. Raises ValueError with a message for the user."""
        # Imported late, since the cache reads options too, and encoding should not need it.
        import pydantic

        if value is None and NoneType in get_args(self.hint):
            return None
        hint = without_none(self.hint)
        if is_sequence(hint) and not isinstance(plain(value), list | dict):
            value = [value]
        annotated: Any = Annotated[hint, pydantic.Field(**self.bounds)]
        adapter = pydantic.TypeAdapter(annotated, config=pydantic.ConfigDict(allow_inf_nan=False))
        try:
            # A file's name may hold bytes that are no text, which JSON cannot carry.
            items = value if isinstance(value, list) else [value]
            if any(isinstance(item, Path) and not str(item).isprintable() for item in items):
                return adapter.validate_python(value)
            # Strict JSON rules are TOML's: "5" is no number and true is not 1, but an array can be a tuple.
            return adapter.validate_json(json.dumps(plain(value), default=str), strict=not from_text)
        except pydantic.ValidationError as error:
            if get_origin(hint) is Literal:
                choices = map(str, get_args(hint))
                raise ValueError(f"{value!r} is not allowed. {suggest(str(value), choices)}") from None
            problem = error.errors()[0]["msg"].removeprefix("Input ")
            raise ValueError(f"{problem[0].lower()}{problem[1:]}, but is {value!r:.80}.") from None


def options_of(factory: Callable[..., Any]) -> dict[str, Option]:
    """Its own, and those of the methods that it holds."""
    is_dataclass = dataclasses.is_dataclass(factory)
    annotated = factory.__init__ if inspect.isclass(factory) and not is_dataclass else factory
    try:
        hints = get_type_hints(annotated, include_extras=True)
    except NameError as error:
        raise ProbekitError(
            f"The options of {factory.__qualname__} have a type that cannot be found: {error}."
        ) from None
    methods = methods_of(factory)
    every_field = dataclasses.fields(factory) if is_dataclass else ()  # type: ignore[arg-type]
    fields = [field for field in every_field if field.name not in methods]
    details = {field.name: field.metadata for field in fields if "changes_vectors" in field.metadata}
    made = {f.name: f.default_factory() for f in fields if f.default_factory is not dataclasses.MISSING}
    options = {
        name: Option(hints.get(name, Any), made.get(name, parameter.default), **details.get(name, {}))
        for name, parameter in inspect.signature(factory).parameters.items()
        if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL) and name not in methods
    }
    for inner, defaults in methods.values():
        for name, option in options_of(inner).items():
            options.setdefault(name, dataclasses.replace(option, default=defaults.get(name, option.default)))
    return options


def without_none(hint: Any) -> Any:
    members = [member for member in get_args(hint) if member is not NoneType]
    return members[0] if get_origin(hint) in (Union, UnionType) and len(members) == 1 else hint


def is_sequence(hint: Any) -> bool:
    return getattr(get_origin(hint), "__name__", "") in ("list", "tuple", "Sequence")
