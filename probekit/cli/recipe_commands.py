"""A command for each recipe that has a [command] table, and `rerun`, which takes the same flags."""

from collections.abc import Callable, Collection, Mapping
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from probekit.cli import flags, terminal
from probekit.engine.recipe.commands import FLAG_TYPES, Command
from probekit.errors import ProbekitError

#: Each flag's annotation and default.
Flags = Mapping[str, tuple[Any, Any]]
_OF_AN_INPUT: Flags = {
    "inputs": (flags.Inputs, Parameter.empty),
    "word": (flags.Word, None),
    "words": (flags.WordList, None),
    "language": (flags.Language, "en"),
}
_OF_NAMED_CORPORA: Flags = {"corpora": (flags.Corpora, None), "language": (flags.Language, None)}
#: These set the corpus's option of the same name, unless the command has such a flag of its own.
_OF_READING: Flags = {
    "analyser": (flags.Analyser, None),
    "where": (flags.Where, None),
    "metadata": (flags.Metadata, None),
    "name_pattern": (flags.NamePattern, None),
    "format": (flags.Format, None),
    "text_column": (flags.TextColumn, None),
}
_OF_A_RUN: Flags = {
    "encoder": (flags.Encoders, None),
    "seed": (flags.Seed, None),
    "set": (flags.Settings, None),
    "out": (flags.Out, None),
    "dry_run": (flags.DryRun, False),
    "encoding": (flags.Encoding, "utf-8"),
    "device": (flags.Device, None),
    "precision": (flags.Precision, None),
    "scheduler": (flags.Scheduler, None),
}


def add_all(app: Typer, typed: Collection[str] | None) -> None:
    """Only a command that was `typed` gets its own flags, since finding them imports its experiment."""
    taken = {command.name for command in app.registered_commands} | {g.name for g in app.registered_groups}
    for entry in terminal.registry().entries("recipe"):
        name = entry.item.stem
        try:
            if command := Command.of(entry.item):
                if name in taken:
                    raise ValueError("there is already a command of that name")
                app.command(name, help=entry.summary)(_function(command, typed is None or name in typed))
        except (TypeError, ValueError) as error:
            terminal.registry().problems.append(f"{entry.name} in {entry.package} failed to load: {error}")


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
        if saved.command.takes_input:
            changes |= {"words": _words_in(changes), "word": None}
        changes = {key: value for key, value in changes.items() if value not in ([], {})}
        where = device, precision or saved.precision, scheduler
        launch(saved.recipe(changes), out or saved.folder, dry_run, False, where, keep=files_in(changes))

    # A flag that is not given keeps the run's value, and not the command's default.
    accepted = {
        name: (annotation, False if name == "dry_run" else None)
        for name, (annotation, _) in _flags_of(saved.command).items()
        if name != "inputs"
    }
    accepted.setdefault("controls", (flags.Controls, None))
    app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(_taking(accepted, run))
    app(context.args, prog_name=f"probekit rerun {folder}")


def _flags_of(command: Command, with_its_own: bool = True) -> Flags:
    keywords = {name.replace("-", "_") for name in command.flags}
    first = _OF_AN_INPUT if command.takes_input else _OF_NAMED_CORPORA
    reading = {key: flag for key, flag in _OF_READING.items() if command.takes_input and key not in keywords}
    if not command.takes_input and "language" in keywords:
        first = {"corpora": first["corpora"]}
    if clashes := keywords & {*first, *_OF_A_RUN}:
        raise ValueError(f"every command has the flag '{min(clashes)}' already")
    own = _command_flags(command) if with_its_own else {}
    return {**first, **own, **reading, **_OF_A_RUN}


def _taking(flags: Flags, function: Callable[..., None]) -> Callable[..., None]:
    """The function, with the flags as its signature, which is where Typer reads them."""
    parameters = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        for key, (annotation, default) in flags.items()
    ]
    vars(function)["__signature__"] = Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _words_in(given: Mapping[str, Any]) -> list[Any]:
    """Those of --word, and the file of --words."""
    return [*(given.get("word") or ()), *filter(None, [given.get("words")])]


def _function(command: Command, is_typed: bool) -> Callable[..., None]:
    def run(**given: Any) -> None:
        from probekit.cli.launch import launch, load
        from probekit.engine.recipe.filling import filled_in
        from probekit.engine.recipe.sources import Source

        own = {name: given.pop(name.replace("-", "_")) for name in command.flags}
        inputs, encoding = given.get("inputs") or given.get("corpora"), given["encoding"]
        reading = {key: given.get(key) for key in _OF_READING}
        source = Source(inputs, _words_in(given), given.get("language"), encoding, reading)
        draft = filled_in(command, source, given["encoder"], given["seed"], own, terminal.registry())
        where = given["device"], given["precision"], given["scheduler"]
        launch(load(draft, given["set"], encoding), given["out"], given["dry_run"], False, where)

    return _taking(_flags_of(command, is_typed), run)


def _command_flags(command: Command) -> Flags:
    found = {}
    for name, flag in command.described_flags(terminal.registry()).items():
        kind: Any = FLAG_TYPES[flag.type]
        annotation = Annotated[kind | None, Option(f"--{name}", help=flag.help)]
        found[name.replace("-", "_")] = annotation, Parameter.empty if flag.required else None
    return found
