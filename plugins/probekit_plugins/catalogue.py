"""The built-in plugin. Components are listed by address, so registering them imports none."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from typer import Typer

from probekit import Component, hookimpl
from probekit.datasets import Dataset
from probekit_plugins import (
    clusterers,
    corpora,
    datasets,
    encoders,
    experiments,
    lexicons,
    metrics,
    transforms,
)
from probekit_plugins.train_command import train


@hookimpl
def probekit_components() -> Iterable[Component]:
    kinds = (corpora, encoders, metrics, clusterers, transforms, lexicons, experiments)
    return [component for kind in kinds for component in kind.COMPONENTS]


@hookimpl
def probekit_recipes() -> Iterable[Path]:
    return sorted(Path(str(files("probekit_recipes"))).glob("*.toml"))


@hookimpl
def probekit_datasets() -> Iterable[Dataset]:
    return datasets.ALL


@hookimpl
def probekit_commands(app: Typer) -> None:
    app.add_typer(train, name="train")
