"""`probekit train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

train = Typer(help="Train a model on your own text.", no_args_is_help=True, rich_markup_mode=None)


@train.command()
def context2vec(
    text: Annotated[list[Path], Argument(help="Text files or folders, gzipped or not.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the model.")] = Path("context2vec"),
    units: Annotated[int, Option(min=1, help="Embedding size; vectors have twice as many.")] = 64,
    epochs: Annotated[int, Option(min=1, help="Passes over the text.")] = 3,
    min_count: Annotated[int, Option(min=1, help="Rarer words become <UNK>.")] = 3,
    seed: Annotated[int, Option(min=0, help="Seeds the weights and the order.")] = 0,
    encoding: Annotated[str, Option(metavar="NAME", help="The text's encoding.")] = "utf-8",
    device: Annotated[str | None, Option(metavar="NAME", help="Default: CUDA, then MPS, then CPU.")] = None,
) -> None:
    """Train a small context2vec model, and save it in the published format."""
    from probekit.system.devices import resolve_devices
    from probekit_plugins.encoders.context2vec import training

    settings = training.Settings(units, epochs, min_count, seed, resolve_devices(device)[0])
    scores = training.train(text, out, settings, encoding)
    echo(f"Filling {scores.gaps:,} gaps in held-out sentences:")
    echo(f"  right at first guess  {scores.model[0]:.1%} (the commonest word: {scores.unigram[0]:.1%})")
    echo(f"  right within ten      {scores.model[1]:.1%} (the ten commonest: {scores.unigram[1]:.1%})")
    echo(f"Use it with --encoder context2vec:{out}")
