"""The built-in components. They register and behave exactly as a third party's do."""

from collections.abc import Callable
from typing import Any

from probekit import Component, Kind


def lister(kind: Kind, package: str) -> Callable[..., Component]:
    """Makes one package's components, from NAME or NAME:ARGUMENT. Keywords are options' defaults."""

    def component(typed: str, address: str, summary: str, needs: str = "", **defaults: Any) -> Component:
        name, _, argument = typed.partition(":")
        return Component(kind, name, f"{package}.{address}", summary, argument or None, defaults, needs)

    return component
