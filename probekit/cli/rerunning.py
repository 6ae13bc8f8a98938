"""The command that repeats a saved run. Its flags are those of the command that made the run."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Typer

from probekit.cli import recipe_commands, terminal
from probekit.cli.flags import Controls
from probekit.errors import ProbekitError

#: The flags are parsed only once the folder has said which command they belong to.
PASSES_FLAGS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def rerun(context: Context, folder: Annotated[Path, Argument(help="A saved run.")]) -> None:
    """Repeat a saved run in its folder. Flags of its command, given after the folder, change it."""
    from probekit.api.rerunning import SavedRun, files_in
    from probekit.cli.launch import launch
    from probekit.engine.recipe.loading import parse_setting

    if str(folder).startswith("-"):
        raise ProbekitError("Name the run's folder first, as in `probekit rerun tags --senses new.csv`.")
    saved = SavedRun.open(folder, terminal.registry())

    def run(
        out: Path | None, dry_run: bool, device: Any, precision: Any, scheduler: Any, **changes: Any
    ) -> None:
        changes["set"] = dict(map(parse_setting, changes["set"] or ()))
        changes["words"] = recipe_commands.words_in(changes)
        changes = {key: value for key, value in changes.items() if value not in ([], {}) and key != "word"}
        where = device, precision or saved.record["precision"], scheduler
        launch(saved.recipe(changes), out or saved.folder, dry_run, False, *where, keep=files_in(changes))

    # A flag that is not given keeps the run's value, and not the command's default.
    flags = {
        name: (annotation, False if name == "dry_run" else None)
        for name, (annotation, _) in recipe_commands.flags_of(saved.command).items()
        if name != "inputs"
    }
    flags.setdefault("controls", (Controls, None))
    app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(recipe_commands.taking(flags, run))
    app(context.args, prog_name=f"probekit rerun {folder}")
