"""How a plugin declares a component and its options, and how a built one is handed around."""

import copy
import dataclasses
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import signature
from pkgutil import resolve_name
from typing import Any, Generic, Literal, TypeVar, get_args

from probekit.traits import Traits

Kind = Literal[
    "corpus", "format", "analyser", "encoder", "metric", "clusterer", "transform", "lexicon", "experiment"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


def option(
    default: Any = dataclasses.MISSING,
    doc: str = "",
    *,
    changes_vectors: bool = True,
    may_be_path: bool = False,
    **bounds: Any,
) -> Any:
    """A dataclass field that is a component's option.

    `bounds` are pydantic's, such as `ge=1`. An encoder's options are part of its cache key unless
    `changes_vectors` is false. `may_be_path` marks a string that is either a name or a path.
    """
    details = {"doc": doc, "changes_vectors": changes_vectors, "may_be_path": may_be_path, "bounds": bounds}
    if isinstance(default, list | dict | set):
        return field(default_factory=lambda: copy.deepcopy(default), metadata=details)
    return field(default=default, metadata=details)


def method(factory: Callable[..., T], **defaults: Any) -> T:
    """A dataclass field that holds a method. A recipe gives the method's options beside the holder's own.

    `defaults` replace the method's.
    """
    details = {"method": factory, "defaults": defaults}
    return field(default_factory=lambda: factory(**defaults), kw_only=True, metadata=details)


def construct(factory: Callable[..., T], options: Mapping[str, Any]) -> T:
    """Calls a factory with its own options, and with each of its methods built from theirs."""
    methods = methods_of(factory)
    if not methods:
        return factory(**options)
    own = {name: options[name] for name in signature(factory).parameters if name in options}
    for name, (inner, defaults) in methods.items():
        given = {key: options[key] for key in _option_names(inner) if key in options}
        own[name] = construct(inner, {**defaults, **given})
    return factory(**own)


def methods_of(factory: Any) -> dict[str, tuple[Callable[..., Any], Mapping[str, Any]]]:
    """By field, the factory and the defaults of each method that it holds."""
    fields = dataclasses.fields(factory) if dataclasses.is_dataclass(factory) else ()
    return {f.name: (f.metadata["method"], f.metadata["defaults"]) for f in fields if "method" in f.metadata}


def _option_names(factory: Callable[..., Any]) -> Iterator[str]:
    methods = methods_of(factory)
    for name in signature(factory).parameters:
        yield from _option_names(methods[name][0]) if name in methods else [name]


@dataclass(frozen=True)
class Component:
    """A name in the registry.

    `factory` is a class or function whose typed parameters are the options, or its address as
    "module:name", which is imported only on use. Calling it must be quick and read no files.
    """

    kind: Kind
    name: str
    factory: Callable[..., Any] | str
    summary: str = ""
    #: The option that `NAME:ARGUMENT` fills.
    argument: str | None = None
    #: Option values that make this name a preset of its factory.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    #: Data, downloads or packages that it needs, in words.
    needs: str = ""

    @property
    def typed_as(self) -> str:
        if not self.argument:
            return self.name
        written = f":{self.argument.upper()}"
        return f"{self.name}[{written}]" if self.argument in self.defaults else f"{self.name}{written}"

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.factory) if isinstance(self.factory, str) else self.factory


@dataclass(frozen=True, eq=False)
class Named(Generic[T_co]):
    """A built component. As an option's type, `Named[Clusterer]` takes a clusterer's name or table."""

    #: The registered name, without its argument.
    name: str
    #: What tables call it: its label, or else the name as the user gave it.
    label: str
    component: T_co
    options: Mapping[str, Any] = field(default_factory=dict)
    #: None for an object that was passed in ready made.
    factory: Callable[..., Any] | None = None

    @property
    def traits(self) -> Traits:
        return Traits(self.component)

    def but(self, **changes: Any) -> "Named[T_co]":
        """A fresh one, with some options changed."""
        if self.factory:
            options = {key: v.but() if isinstance(v, Named) else v for key, v in self.options.items()}
            return _rebuild(self.name, self.label, self.factory, options | changes)
        component = copy.copy(self.component)
        vars(component).update(changes)
        return Named(self.name, self.label, component, {**self.options, **changes})

    def spec(self) -> dict[str, Any]:
        """The table that builds it again in a recipe."""
        options = {key: plain(value) for key, value in self.options.items() if value is not None}
        # An object from Python, such as a loaded model, can only be named.
        options |= {key: f"<{type(value).__name__}>" for key, value in options.items() if callable(value)}
        return {"name": self.name, **({"label": self.label} if self.label != self.name else {}), **options}

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker gets the options and never the state, which may hold a model.
        if self.factory:
            return _rebuild, (self.name, self.label, self.factory, self.options)
        return Named, (self.name, self.label, self.component, self.options)


def _rebuild(name: str, label: str, factory: Callable[..., Any], options: Mapping[str, Any]) -> Named[Any]:
    return Named(name, label, construct(factory, options), options, factory)


class InMemory:
    """Data that stands where an option takes a file. A run's record can only name it."""

    name: str

    def __str__(self) -> str:
        return self.name


def plain(value: Any) -> Any:
    """An option's value as JSON and TOML can hold it."""
    if isinstance(value, Named):
        return value.spec()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, InMemory):
        return f"<{value.name}>"
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | set | frozenset):
        return [plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)]
    return value.tolist() if hasattr(value, "tolist") else value
