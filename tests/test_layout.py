"""Rules of the layout that import-linter cannot hold."""

import ast
import re

from probekit.components import KINDS
from probekit.engine.registry import Registry
from probekit.traits import Traits
from support import ROOT

CORE = sorted((ROOT / "probekit").rglob("*.py"))


def component_names_in(source):
    """The strings that stand where a component is built, is an option's default, or is told by its name."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(args=[ast.Constant(kind), ast.Constant(str(name)), *_]) if kind in KINDS:
                if name not in KINDS:
                    yield name
            case ast.AnnAssign(annotation=hint, value=ast.Call(args=[ast.Constant(str(name)), *_])):
                if "Named[" in ast.unparse(hint):
                    yield name
            case ast.Compare(left=ast.Attribute(attr="name"), comparators=[ast.Constant(str(name))]):
                yield name
            case ast.Dict(keys=[ast.Constant("name"), *_], values=[ast.Constant(str(name)), *_]):
                yield name


def test_the_core_names_components_only_in_its_defaults():
    registered = {entry.name for kind in KINDS for entry in Registry().entries(kind)}
    naming = {
        path.name
        for path in CORE
        for name in component_names_in(path.read_text("utf-8"))
        if name.partition(":")[0] in registered
    }
    assert naming == {"defaults.py"}


def test_each_way_to_name_a_component_is_seen():
    source = 'build("metric", "a"); x: Named[Metric] = option("b"); x.name == "c"; {"name": "d"}'
    assert sorted(component_names_in(source)) == ["a", "b", "c", "d"]


def test_traits_are_read_in_one_place():
    traits = "|".join(name for name in vars(Traits) if not name.startswith("_"))
    sources = [*CORE, *(ROOT / "plugins" / "probekit_plugins").rglob("*.py")]
    probe = re.compile(rf'(get|has)attr\([^,]+, "({traits})"')
    assert "span_only" in traits and not [path for path in sources if probe.search(path.read_text("utf-8"))]
