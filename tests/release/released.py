"""Describing what a release promises. With that release installed, this writes its folder:

cd tests/release && PYTHONPATH=.. python released.py 0.2

Tables, results and a cache are written only if the folder has a recipe and its plugin.
"""

import ast
import inspect
import json
import os
import pkgutil
import sys
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import probekit
from probekit.cli import make_app
from probekit.components import KINDS, plain
from probekit.engine import registry
from probekit.engine.options import REQUIRED, options_of
from support import Oracle, noise

PRIVATE = ("probekit.engine", "probekit.report", "probekit.cli", "probekit.scaffold", "probekit.__main__")
#: Settings that keep each shipped recipe quick.
SHIPPED = {
    "anisotropy": {},
    "classification": {"experiment.max_words": 20, "experiment.repeats": 1},
    "clusterability": {"experiment.max_words": 12},
    "frequency-pos": {},
    "mono-poly": {},
    "polysemy-bands": {},
    "sense-bias": {},
    "sense-induction": {"experiment.trials": 0, "experiment.umap": False, "experiment.pictured": []},
    "separability": {"experiment.components": [5, 20]},
    "variance": {},
}


def parameters(function):
    """Each parameter's name, kind and default."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default).partition(" at 0x")[0]]
        for p in inspect.signature(function).parameters.values()
    ]


def described(value):
    if inspect.isfunction(value):
        return {"()": parameters(value)}
    if not inspect.isclass(value) or not value.__module__.startswith("probekit"):
        return {}
    inherited = {*dir(tuple), *dir(Exception)}
    names = [name for name in dir(value) if not name.startswith("_") and name not in inherited]
    built = {} if issubclass(value, Exception) else {"()": parameters(value)}
    return built | {name: described(getattr(value, name)).get("()") for name in names}


def defined_in(module):
    names = list(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        names += [getattr(target, "id", getattr(target, "name", "_")) for target in targets]
    return sorted({name for name in names if not name.startswith("_") and name.lstrip("TKR_co")})


def modules():
    found = [info.name for info in pkgutil.walk_packages(probekit.__path__, "probekit.")]
    public = [import_module(name) for name in ("probekit", *found) if not name.startswith(PRIVATE)]
    return {m.__name__: {name: described(getattr(m, name)) for name in defined_in(m)} for m in public}


def components():
    found = {}
    for entry in (entry for kind in KINDS for entry in registry.Registry().entries(kind)):
        defaults = {name: option.default for name, option in options_of(entry.item.load()).items()}
        defaults |= entry.item.defaults
        found[f"{entry.kind} {entry.item.typed_as}"] = {
            name: "required" if default is REQUIRED else plain(default) for name, default in defaults.items()
        }
    return found


def commands(command=None, path="probekit"):
    """Each command's flags, and its arguments by position, with whether they repeat and take a value."""
    command = command or typer.main.get_command(make_app())
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    flags = {f"argument {index}": [p.nargs, p.required] for index, p in enumerate(arguments)} | {
        flag: [p.multiple, p.is_flag, p.required]
        for p in command.params
        if p not in arguments
        for flag in p.opts
    }
    found = {path: flags}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}")
    return found


def run_shipped(name):
    encoders = [Oracle(0.3), {"name": Oracle(0.1), "label": "weak"}]
    restored = {"set": {"experiment.calibrate": False}} if hasattr(probekit, "train_lens") else {}
    if name == "rank":
        counts = probekit.build("corpus", "semcor-sample").component.sense_counts()
        lexicon = {
            "source": lambda *_: "counts",
            "sense_count": lambda _, w, pos, __: counts.get(f"{w}.{pos}"),
        }
        reference = type("Counts", (), lexicon)()
        return probekit.rank(
            "semcor-sample", encoder=encoders[0], reference=reference, fit=True, usages=10, **restored
        )
    if name == "senses":
        return probekit.senses(
            "semcor-sample", ["make", "run", "line"], encoder=encoders[0], usages=60, **restored
        )
    return probekit.run(f"{name}.toml", encoders=encoders, set=SHIPPED[name])


def checksums(tables):
    """For each column, how many cells are filled, and a sum of the cells that their order changes."""

    def checksum(column):
        if not pd.api.types.is_numeric_dtype(column):
            column = column.map(lambda cell: sum(str(cell).encode()), na_action="ignore")
        values = column.astype(float).reset_index(drop=True).dropna()
        return [len(values), float(f"{(values * (1 + values.index % 7)).sum():.9g}")]

    return {name: {column: checksum(table[column]) for column in table} for name, table in tables.items()}


def write_a_lens(path):
    from probekit.analysis.lens import Lens
    from probekit.readers.lenses import write_lens

    told = {"language": "de", "lemmas": frozenset({"Bär"}), "core_scale": 0.8, "training": {"usages": 9}}
    write_lens(Lens(noise(0, 6), noise(1, 6, 2), [1, 2], "tiny", "hash", **told), path)


def lens_as_read(path):
    from probekit.readers.lenses import read_lens

    lens = read_lens(path)
    told = {
        name: getattr(lens, name) for name in ("encoder", "weights", "language", "core_scale", "training")
    }
    mapped = lens(np.arange(18).reshape(1, 3, 6), range(3))
    return told | {"lemmas": sorted(lens.lemmas), "mapped": mapped.round(4).tolist()}


def with_plugin(group):
    return [*entry_points(group=group), EntryPoint("released", "released_plugin", group)]


def write(folder):
    def save(name, content):
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    os.environ |= {"PROBEKIT_CACHE": str(folder / "cache"), "PROBEKIT_DATA": str(folder / "none")}
    save("names", {f"{module}:{name}": it for module, own in modules().items() for name, it in own.items()})
    save("components", components())
    save("commands", commands())
    if hasattr(probekit, "train_lens"):
        write_a_lens(folder / "stored.lens")
        save("lens", lens_as_read(folder / "stored.lens"))
    if not (folder / "recipe.toml").exists():
        return
    save("tables", {name: checksums(run_shipped(name).tables) for name in (*SHIPPED, "rank", "senses")})
    sys.path.insert(0, str(folder))
    registry.entry_points = with_plugin
    probekit.run(folder / "recipe.toml", out=folder / "results")


if __name__ == "__main__":
    write(Path(sys.argv[1]).resolve())
