"""The commands for the user's own text. Each builds a recipe, and runs it as any other."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probekit.cli import flags, terminal

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Text files or folders, usages files, or a corpus's name.")
]
Word = Annotated[
    list[str] | None, Option("--word", metavar="WORD", help="A word to study. It can be repeated.")
]
WordList = Annotated[
    Path | None, Option("--words", metavar="FILE", help="A list of words. Default: frequent content words.")
]
Language = Annotated[
    str, Option(metavar="CODE", help="The text's language. It chooses lemmas and the encoder.")
]
Seed = Annotated[int, Option(min=0, help="Seeds the samples.")]


def rank(
    inputs: Inputs,
    word_list: WordList = None,
    word: Word = None,
    language: Language = "en",
    encoders: flags.Encoders = None,
    usages: Annotated[int | None, Option(metavar="N", help="Usages of every word. Default: 20.")] = None,
    reference: Annotated[
        str | None, Option(metavar="NAME", help="Sense counts to agree with: wordnet, omw, or a file.")
    ] = None,
    fit: Annotated[bool, Option("--fit", help="Also fit a predictor on the reference counts.")] = False,
    seed: Seed = 0,
    settings: flags.Settings = None,
    out: flags.Out = None,
    dry_run: flags.DryRun = False,
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = "float32",
    scheduler: flags.Scheduler = None,
) -> None:
    """Rank words by polysemy."""
    from probekit.cli.launch import launch, load
    from probekit.engine.shortcuts import build_recipe, reference_spec

    registry, words = terminal.registry(), [*(word or ()), *filter(None, [word_list])]
    experiment = {
        "name": "rank",
        "usages": usages,
        "reference": reference_spec(reference, registry),
        "fit": fit,
    }
    recipe = build_recipe(registry, experiment, inputs, words, language, encoders, encoding, seed)
    launch(load(recipe, settings, encoding), out, dry_run, False, device, precision, scheduler)


def senses(
    inputs: Inputs,
    word: Word = None,
    word_list: WordList = None,
    language: Language = "en",
    encoders: flags.Encoders = None,
    usages: Annotated[
        int | None, Option(metavar="N", help="The most usages of a word. Default: 100 from text.")
    ] = None,
    split: Annotated[
        float | None,
        Option(metavar="X", help="Higher finds more senses, lower more often one. Default: 0.35."),
    ] = None,
    seed: Seed = 0,
    settings: flags.Settings = None,
    out: flags.Out = None,
    dry_run: flags.DryRun = False,
    encoding: flags.Encoding = "utf-8",
    device: flags.Device = None,
    precision: flags.Precision = "float32",
    scheduler: flags.Scheduler = None,
) -> None:
    """Group each word's usages into senses."""
    from probekit.cli.launch import launch, load
    from probekit.engine.shortcuts import build_recipe, split_spec

    words = [*(word or ()), *filter(None, [word_list])]
    experiment = {"name": "senses", "usages": usages, "clusterer": split_spec(split)}
    recipe = build_recipe(terminal.registry(), experiment, inputs, words, language, encoders, encoding, seed)
    launch(load(recipe, settings, encoding), out, dry_run, False, device, precision, scheduler)
