"""The commands that show what is installed, and start a new plugin."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from typer import Argument, Option, echo

from probekit.cli import terminal
from probekit.components import KINDS, Named, plain
from probekit.engine.registry import Entry
from probekit.errors import ProbekitError, suggest

_LISTED = (*KINDS, "recipe")


def list_components(
    kind: Annotated[str | None, Argument(help=f"One of: {', '.join(_LISTED)}.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print kind, name, summary and package.")] = False,
) -> None:
    """List every component and recipe."""
    kinds = _LISTED if kind is None else [_singular(kind)]
    entries = [entry for each in kinds for entry in terminal.registry().entries(each)]
    columns = ("kind", "name", "summary", "package")
    if as_json:
        echo(json.dumps([{column: vars(entry)[column] for column in columns} for entry in entries], indent=2))
    else:
        terminal.table(columns, [(e.kind, _typed_as(e), e.summary, e.package) for e in entries])


def info(name: Annotated[str, Argument(help="A component or a shipped recipe.")]) -> None:
    """Show a component's options, their defaults, and what it needs."""
    entries = [entry for kind in _LISTED for entry in terminal.registry().entries(kind)]
    bare = name.partition(":")[0]
    matches = [entry for entry in entries if entry.name in (bare, f"{bare}.toml")]
    if not matches:
        raise ProbekitError(
            f"There is no component or recipe '{bare}'. {suggest(bare, (e.name for e in entries))}"
        )
    for entry in matches:
        if entry.kind != "recipe":
            _show_component(entry)
        elif len(matches) == 1:
            # Nothing but the file, so that it can be redirected into a recipe of one's own.
            echo(entry.item.read_text(encoding="utf-8"), nl=False)
        else:
            terminal.say(f"There is also a recipe: probekit info {entry.name}")


def new(
    kind: Annotated[str, Argument(help=f"One of: {', '.join(KINDS)}.")],
    name: Annotated[str, Argument(help="The name that recipes will use, such as my-encoder.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder. Default: probekit-NAME.")] = None,
) -> None:
    """Write an installable plugin, with a working component and its test."""
    from probekit.scaffold import write_plugin

    folder = write_plugin(_singular(kind, KINDS), name, out, terminal.registry())
    terminal.say(f"Wrote {folder}. Install and test it with:")
    terminal.say(f"  pip install -e {shlex.quote(f'{folder.absolute()}[test]')}")
    terminal.say(f"  pytest {shlex.quote(str(folder))}")


def _show_component(entry: Entry) -> None:
    from probekit.engine.recipe.builder import load_factory
    from probekit.engine.recipe.options import REQUIRED, options_of

    terminal.say(f"{_typed_as(entry)} ({entry.kind}, from {entry.package})", "bold")
    terminal.say(entry.summary)
    terminal.say(f"Needs: {entry.item.needs or 'nothing more'}\n")
    rows = []
    for key, option in options_of(load_factory(entry)).items():
        default = entry.item.defaults.get(key, option.default)
        written = "" if default is None else json.dumps(plain(default), default=str)
        written = "required" if default is REQUIRED else written
        rows.append((key, _type_name(option.hint), written, option.doc))
    if rows:
        terminal.table(["option", "type", "default", "meaning"], rows)
    terminal.say("" if rows else "It has no options.\n")


def _type_name(hint: Any) -> str:
    from probekit.engine.recipe.builder import kind_in
    from probekit.engine.recipe.options import is_sequence, without_none

    hint = without_none(hint)
    if get_origin(hint) is Literal:
        return " | ".join(map(str, get_args(hint)))
    if get_origin(hint) is Named:
        return kind_in(hint)
    if is_sequence(hint):
        return f"list of {_type_name(get_args(hint)[0])}"
    words = {"str": "text", "int": "integer", "float": "number", "bool": "true | false", "Mapping": "table"}
    name = getattr(hint, "__name__", str(hint))
    return words.get(name, name.lower())


def _typed_as(entry: Entry) -> str:
    return entry.name if entry.kind == "recipe" else str(entry.item.typed_as)


def _singular(kind: str, known: tuple[str, ...] = _LISTED) -> str:
    word = "corpus" if kind.lower() in ("corpora", "corpus") else kind.lower().removesuffix("s")
    if word not in known:
        raise ProbekitError(f"'{kind}' is no kind of component. {suggest(kind, known)}")
    return word
