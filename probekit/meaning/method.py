"""The base of a method that is built from its options, in a recipe or in Python."""

from dataclasses import dataclass

from probekit.engine.recipe.builder import Builder
from probekit.engine.registry import Registry


@dataclass(kw_only=True)
class Method:
    """Its options are checked as a recipe's are, and a component that is given by name is built."""

    def __post_init__(self) -> None:
        Builder(Registry()).complete(self)
        # A plugin's experiment may inherit from other option classes too.
        if next_in_line := getattr(super(), "__post_init__", None):
            next_in_line()
