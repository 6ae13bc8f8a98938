"""The commands that encode."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from probekit.cli import flags, terminal
from probekit.errors import ProbekitError


def recipe(
    recipe: Annotated[str, Argument(help="A path, or the file name of a shipped recipe.")],
    corpora: flags.Corpora = None,
    encoders: flags.Encoders = None,
    read: flags.Read = None,
    against: flags.Against = None,
    settings: flags.Settings = None,
    out: flags.Out = None,
    dry_run: flags.DryRun = False,
    strict: Annotated[
        bool, Option("--strict", help="Fail if an optional corpus or encoder is missing.")
    ] = False,
    controls: flags.Controls = False,
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = None,
    scheduler: flags.Scheduler = None,
) -> None:
    """Run a recipe and write its report."""
    from probekit.cli.launch import launch, load

    settings = [*(settings or ()), *(["controls=true"] if controls else [])]
    loaded = load(recipe, settings, encoding, corpora=corpora, encoders=encoders, read=read, against=against)
    launch(loaded, out, dry_run, strict, (device, precision, scheduler))


def compare(
    runs: Annotated[list[Path], Argument(metavar="DIR...", help="The folders of two or more saved runs.")],
    against: flags.Against = None,
    out: flags.Out = None,
) -> None:
    """Compare the encoders of saved runs, without encoding again."""
    from probekit import api
    from probekit.cli.launch import new_folder, show

    show(api.compare(runs, out or new_folder("compare"), against))


def embed(
    usages: Annotated[Path, Argument(help="A usages file, or text to search for --word.")],
    out: Annotated[Path, Option(metavar="FILE.npz", help="Gets the arrays vectors, layers and ids.")],
    encoder: Annotated[str | None, Option(metavar="NAME", help="Default: the language's.")] = None,
    read: flags.Read = None,
    word: flags.Word = None,
    layers: Annotated[
        list[int] | None,
        Option("--layer", metavar="N", help="Keep this layer. It can be repeated. Default: all."),
    ] = None,
    transforms: Annotated[
        list[str] | None, Option("--transform", metavar="NAME", help="Such as lens. It can be repeated.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Set an option of the encoder.")
    ] = None,
    language: flags.Language = "en",
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = None,
    scheduler: flags.Scheduler = None,
) -> None:
    """Save a vector for each usage and layer. Several reads get a file each, such as FILE.mlp.npz."""
    from probekit import api, defaults
    from probekit.engine.recipe.loading import parse_setting
    from probekit.present.wording import count_of, usages_of

    if out.suffix != ".npz" or out.is_dir():
        raise ProbekitError(f"--out {out}: give a file name that ends in .npz.")
    spec = {"name": encoder or defaults.encoder_for(language), **dict(map(parse_setting, settings or ()))}
    where: dict[str, Any] = {"device": device, "scheduler": scheduler, "language": language}
    where |= {"transforms": transforms or (), "word": word, "read": read, "precision": precision or "float32"}
    found = api.embed(usages, spec, layers=layers, encoding=encoding, **where)
    by_read = found if read else {"": found}
    embedding = next(iter(by_read.values()))
    for note in embedding.input_notes:
        terminal.warn(note, "Note")
    for note, count in embedding.notes.items():
        terminal.warn(f"For {usages_of(count, embedding.noted[note])}, {note}.", "Note")
    for name, embedding in by_read.items():
        file = out.with_suffix(f".{name.replace(':', '')}.npz") if len(by_read) > 1 else out
        embedding.save(file)
        count, depth, width = embedding.vectors.shape
        terminal.say(
            f"Wrote {count_of(count, 'usage')} by {count_of(depth, 'layer')} by {width} dimensions to {file}"
        )
