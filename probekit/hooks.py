"""Every hook that a plugin can implement. Plugins are modules in the `probekit` entry-point group."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from typer import Typer

    from probekit.components import Component
    from probekit.datasets import Dataset

hookspec = pluggy.HookspecMarker("probekit")
hookimpl = pluggy.HookimplMarker("probekit")


@hookspec
def probekit_components() -> "Iterable[Component]":
    """The corpora, encoders, metrics and other components that the plugin offers."""
    return ()


@hookspec
def probekit_recipes() -> Iterable[Path]:
    """Recipe files that `probekit recipe` finds by file name. The first line's comment is the summary."""
    return ()


@hookspec
def probekit_datasets() -> "Iterable[Dataset]":
    """Data that `probekit data get` can fetch."""
    return ()


@hookspec
def probekit_functions() -> Iterable[str]:
    """Functions to offer as `probekit.NAME`, each by its address, "module:NAME"."""
    return ()


@hookspec
def probekit_commands(app: "Typer") -> None:
    """Add commands to the command line."""
