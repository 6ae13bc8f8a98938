"""The built-in plugin. Components are listed by address, so registering them imports none."""

from collections.abc import Iterable
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from typer import Typer

from probekit import Component, hookimpl
from probekit.datasets import Dataset
from probekit_plugins.datasets import DATASETS
from probekit_plugins.training import train

_PACKAGES = (
    "corpora", "formats", "analysers", "encoders", "metrics", "clusterers", "transforms", "lexicons",
    "experiments",
)  # fmt: skip


@hookimpl
def probekit_components() -> Iterable[Component]:
    return [it for package in _PACKAGES for it in import_module(f"probekit_plugins.{package}").COMPONENTS]


@hookimpl
def probekit_recipes() -> Iterable[Path]:
    return sorted(Path(str(files("probekit_recipes"))).glob("*.toml"))


@hookimpl
def probekit_datasets() -> Iterable[Dataset]:
    return DATASETS.values()


@hookimpl
def probekit_functions() -> Iterable[str]:
    return ["probekit_plugins.functions:induce", "probekit_plugins.functions:train_lens"]


@hookimpl
def probekit_commands(app: Typer) -> None:
    app.add_typer(train, name="train")
