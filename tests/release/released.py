"""Describing what a release promises. With that release installed, this writes its folder:

cd tests/release && PYTHONPATH=.. python released.py 0.2

Results and a cache are written only if the folder has a recipe and its plugin.
"""

import json
import os
import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import numpy as np
import typer

import probekit
from probekit.cli import make_app
from probekit.components import KINDS, plain
from probekit.engine import registry
from probekit.engine.recipe.options import REQUIRED, options_of
from support import noise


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


def write_a_lens(path):
    from probekit.meaning.space.lens import Lens
    from probekit.meaning.space.lens_files import write_lens

    told = {"language": "de", "lemmas": frozenset({"Bär"}), "core_scale": 0.8, "training": {"usages": 9}}
    write_lens(Lens(noise(0, 6), noise(1, 6, 2), [1, 2], "tiny", "hash", **told), path)


def lens_as_read(path):
    from probekit.meaning.space.lens_files import read_lens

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
    save("components", components())
    save("commands", commands())
    write_a_lens(folder / "stored.lens")
    save("lens", lens_as_read(folder / "stored.lens"))
    if not (folder / "recipe.toml").exists():
        return
    sys.path.insert(0, str(folder))
    registry.entry_points = with_plugin
    probekit.run(folder / "recipe.toml", out=folder / "results")


if __name__ == "__main__":
    write(Path(sys.argv[1]).resolve())
