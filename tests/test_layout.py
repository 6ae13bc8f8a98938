"""Rules of the layout that import-linter cannot hold."""

import ast
import re

from probekit.components import KINDS
from probekit.engine.registry import Registry
from probekit.traits import Traits
from support import ROOT

CORE = sorted((ROOT / "probekit").rglob("*.py"))
#: Components whose names are also ordinary words, which the core uses as the names of columns or kinds.
ORDINARY = {"change", "counts", "file", "lens", "rank", "senses", "text"}
#: Names of other libraries, or of their options.
OF_LIBRARIES = {
    ("record.py", "hdbscan"),
    ("record.py", "wordfreq"),
    ("tuning.py", "hdbscan"),
    ("tuning.py", "random"),
    ("senses.py", "ward"),
}
#: The field's terms, which the glossary defines wherever a report uses them.
DEFINED = {
    ("glossary.py", term) for term in ("agglomerative", "anisotropy", "clusterability", "paircos", "selfsim")
}


def test_the_core_names_no_component():
    names = {entry.name for kind in KINDS for entry in Registry().entries(kind)} - ORDINARY
    # The built-in formats are the core's own.
    names -= {entry.name for entry in Registry().entries("format")}
    found = {
        (path.name, node.value.partition(":")[0])
        for path in CORE
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    naming = {(file, text) for file, text in found if text in names and file != "defaults.py"}
    # The conformance checks need some corpus to run an experiment on.
    assert naming - OF_LIBRARIES - DEFINED == {("others.py", "semcor-sample")}


def test_traits_are_read_in_one_place():
    traits = "|".join(name for name in vars(Traits) if not name.startswith("_"))
    sources = [*CORE, *(ROOT / "plugins" / "probekit_plugins").rglob("*.py")]
    probe = re.compile(rf'(get|has)attr\([^,]+, "({traits})"')
    assert "span_only" in traits and not [path for path in sources if probe.search(path.read_text("utf-8"))]
