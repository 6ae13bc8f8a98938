"""Writing a new plugin's package from the templates beside this file."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from probekit.engine.registry import Registry
from probekit.errors import ProbekitError


def write_plugin(kind: str, name: str, folder: Path | None, registry: Registry) -> Path:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise ProbekitError(
            f"'{name}' cannot be a name. Use small letters, digits and hyphens, as in my-{kind}."
        )
    if name in ("core", "plugins", "recipes") or name in (entry.name for entry in registry.entries(kind)):
        raise ProbekitError(f"The name '{name}' is taken. Choose another.")
    folder = folder or Path(f"probekit-{name}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ProbekitError(f"{folder} is already there. Choose a new folder with --out.")
    module = f"probekit_{name.replace('-', '_')}"
    class_name = "".join(part.capitalize() for part in re.split("[-_]", name))
    # The suffix keeps the class from hiding a name that its module imports.
    values = {"kind": kind, "name": name, "module": module, "cls": f"{class_name}{kind.capitalize()}"}
    values["cls"] = class_name if class_name.endswith(kind.capitalize()) and name != kind else values["cls"]
    templates = Environment(
        loader=PackageLoader(__name__, "."), undefined=StrictUndefined, keep_trailing_newline=True
    )
    files = {
        "pyproject.toml": "pyproject.toml.jinja",
        "README.md": "README.md.jinja",
        f"{module}.py": f"{kind}.py.jinja",
        f"tests/test_{module}.py": "test.py.jinja",
    }
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    for path, template in files.items():
        (folder / path).write_text(templates.get_template(template).render(values), encoding="utf-8")
    return folder
