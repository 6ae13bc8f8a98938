"""The command line. Heavy imports wait inside the commands, so that `--help` and `list` are instant."""

import io
import sys
from collections.abc import Collection
from typing import Annotated

import typer

import probekit
from probekit.cli import browse, finding, recipe_commands, running, storage, terminal
from probekit.errors import ProbekitError


def _show_version(asked: bool) -> None:
    if asked:
        terminal.say(f"probekit {probekit.__version__}")
        raise typer.Exit


_Version = Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")]


def _root(version: _Version = False) -> None:
    """Probe contextual encoders for word meaning. Start with: probekit recipe clusterability.toml"""


def make_app(typed: Collection[str] | None = None) -> typer.Typer:
    """`typed` are the command line's words, if they are known."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_root,
    )
    app.command("recipe")(running.recipe)
    # Its flags are parsed only once the folder has said which command they belong to.
    passes_flags_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command("rerun", context_settings=passes_flags_on)(recipe_commands.rerun)
    app.command("compare")(running.compare)
    app.command("find")(finding.find)
    app.command("embed")(running.embed)
    app.command("list")(browse.list_components)
    app.command("info")(browse.info)
    app.command("new")(browse.new)
    app.add_typer(storage.data, name="data")
    app.add_typer(storage.cache, name="cache")
    recipe_commands.add_all(app, typed)
    terminal.registry().add_commands(app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app = make_app(sys.argv[1:2])
    for problem in terminal.registry().problems:
        terminal.warn(problem)
    try:
        with terminal.progress_bars(), terminal.plain_warnings():
            app(prog_name="probekit")
    except (ProbekitError, OSError) as error:
        terminal.warn(str(error), "Error")
        sys.exit(2)
    except SystemExit as stop:
        if stop.code == 130:
            terminal.warn("Anything that was encoded is cached, and the next run resumes.", "Interrupted")
        raise
