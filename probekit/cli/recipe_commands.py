"""A command for each recipe that has a [command] table."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option, Typer

from probekit.cli import flags, terminal
from probekit.engine.commands import FLAG_TYPES, Command

#: Flags that set the corpus's option of the same name, unless the command has such a flag of its own.
_READING = {
    "analyser": flags.Analyser,
    "where": flags.Where,
    "metadata": flags.Metadata,
    "name_pattern": flags.NamePattern,
    "format": flags.Format,
    "text_column": flags.TextColumn,
}


def add_all(app: Typer) -> None:
    taken = {command.name for command in app.registered_commands} | {g.name for g in app.registered_groups}
    for entry in terminal.registry().entries("recipe"):
        try:
            if command := Command.of(entry.item):
                if entry.item.stem in taken:
                    raise ValueError("there is already a command of that name")
                app.command(entry.item.stem, help=entry.summary)(_function(entry.item.stem, command))
        except (TypeError, ValueError) as error:
            terminal.registry().problems.append(f"{entry.name} in {entry.package} failed to load: {error}")


def _function(name: str, command: Command) -> Callable[..., None]:
    taken = {key.replace("-", "_") for key in command.flags}
    reading = {key: hint for key, hint in _READING.items() if key not in taken}

    def run(
        inputs: flags.Inputs,
        *,
        word: flags.Word = None,
        words: flags.WordList = None,
        language: flags.Language = "en",
        encoder: flags.Encoders = None,
        seed: Annotated[int | None, Option(min=0, help="Seeds the samples.")] = None,
        set: flags.Settings = None,
        out: flags.Out = None,
        dry_run: flags.DryRun = False,
        encoding: flags.Encoding = "utf-8",
        device: flags.Device = None,
        precision: flags.Precision = "float32",
        scheduler: flags.Scheduler = None,
        **own: Any,
    ) -> None:
        from probekit.cli.launch import launch, load
        from probekit.engine.inputs import Request, filled_in

        given = {key: own[key.replace("-", "_")] for key in command.flags}
        listed = [*(word or ()), *filter(None, [words])]
        request = Request(
            inputs, listed, language, encoder, seed, given, encoding, {key: own[key] for key in reading}
        )
        draft = filled_in(name, request, terminal.registry())
        launch(load(draft, set, encoding), out, dry_run, False, device, precision, scheduler)

    # Typer reads flags from a signature, which also refuses one that takes a shared flag's name.
    *shared, _ = signature(run).parameters.values()
    parameters = shared[:5]
    hints: dict[str, Any] = {}
    required = {key.replace("-", "_") for key, flag in command.flags.items() if flag.required}
    for key, flag in command.flags.items():
        kind: Any = FLAG_TYPES[flag.type]
        hints[key.replace("-", "_")] = Annotated[kind | None, Option(f"--{key}", help=flag.help)]
    for key, hint in (hints | reading).items():
        default = Parameter.empty if key in required else None
        parameters.append(Parameter(key, Parameter.KEYWORD_ONLY, default=default, annotation=hint))
        run.__annotations__[key] = hint
    vars(run)["__signature__"] = signature(run).replace(parameters=parameters + shared[5:])
    return run
