"""Building a component by its name."""

from typing import Any

from probekit.components import Kind, Named
from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry


def build(kind: Kind, name: Any, **options: Any) -> Named[Any]:
    """A component from its name and options, as a recipe would build it."""
    return Builder(Registry()).build(kind, {"name": name, **options} if options else name)


def build_all(kind: Kind) -> list[Named[Any]]:
    """Every installed component of a kind, with its defaults. Other packages' come before the built-in."""
    builder = Builder(registry := Registry())
    return [builder.build(kind, entry.name) for entry in registry.by_precedence(kind)]
