"""The commands that encode."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from probekit.cli import flags, terminal
from probekit.errors import ProbekitError


def recipe(
    recipe: Annotated[str, Argument(help="A path, or the file name of a shipped recipe.")],
    corpora: Annotated[
        list[str] | None, Option("--corpus", metavar="NAME", help="Use this corpus. It can be repeated.")
    ] = None,
    encoders: flags.Encoders = None,
    settings: flags.Settings = None,
    out: flags.Out = None,
    dry_run: flags.DryRun = False,
    strict: Annotated[
        bool, Option("--strict", help="Fail if an optional corpus or encoder is missing.")
    ] = False,
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = "float32",
    scheduler: flags.Scheduler = None,
) -> None:
    """Run a recipe and write its report."""
    from probekit.cli.launch import launch, load

    loaded = load(recipe, settings, encoding, corpora=corpora, encoders=encoders)
    launch(loaded, out, dry_run, strict, device, precision, scheduler)


def benchmark(
    encoders: flags.Encoders = None,
    corpora: Annotated[
        list[str] | None,
        Option(
            "--corpus",
            metavar="NAME",
            help="A set to score on. It can be repeated. Default: all that are here.",
        ),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Take 1,000 pairs, or 40 usages a word, of each set.")
    ] = False,
    spaces: Annotated[
        list[str] | None,
        Option(
            "--space", metavar="NAME", help="raw, standardised or lens. It can be repeated. Default: all."
        ),
    ] = None,
    seed: Annotated[int, Option(min=0, help="Seeds the samples and folds.")] = 0,
    settings: flags.Settings = None,
    out: flags.Out = None,
    dry_run: flags.DryRun = False,
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = "float32",
    scheduler: flags.Scheduler = None,
) -> None:
    """Score how well encoders know word senses, at every layer."""
    from probekit.cli.launch import launch, load
    from probekit.engine.drafts import benchmark_draft

    draft = benchmark_draft(encoders or None, corpora or None, quick, seed, terminal.registry())
    draft.set("experiment.only_spaces", spaces or [], "--space")
    launch(load(draft, settings, encoding), out, dry_run, False, device, precision, scheduler)


def embed(
    usages: Annotated[Path, Argument(help="A CSV, TSV, JSON Lines, Parquet or xlsx file of usages.")],
    out: Annotated[Path, Option(metavar="FILE.npz", help="Gets the arrays vectors, layers and ids.")],
    encoder: Annotated[str, Option(metavar="NAME", help="An encoder from `probekit list`.")] = "bert",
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
    precision: flags.Precision = "float32",
    scheduler: flags.Scheduler = None,
) -> None:
    """Save a vector for each usage and layer."""
    from probekit import api
    from probekit.engine.recipe import parse_setting
    from probekit.present.wording import count_of, usages_of

    if out.suffix != ".npz" or out.is_dir():
        raise ProbekitError(f"--out {out}: give a file name that ends in .npz.")
    spec = {"name": encoder, **dict(map(parse_setting, settings or ()))}
    where: dict[str, Any] = {"device": device, "scheduler": scheduler, "language": language}
    where |= {"transforms": transforms or ()}
    embedding = api.embed(usages, spec, layers=layers, encoding=encoding, precision=precision, **where)
    embedding.save(out)
    for note in embedding.input_notes:
        terminal.warn(note, "Note")
    for note, count in embedding.notes.items():
        terminal.warn(f"For {usages_of(count, embedding.noted[note])}, {note}.", "Note")
    count, depth, width = embedding.vectors.shape
    terminal.say(
        f"Wrote {count_of(count, 'usage')} by {count_of(depth, 'layer')} by {width} dimensions to {out}"
    )
