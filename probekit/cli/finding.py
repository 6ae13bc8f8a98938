"""The command that finds usages."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from probekit.cli import flags, terminal

if TYPE_CHECKING:
    from probekit import Usage

_WORDS_SHOWN = 30
_FORMS_SHOWN = 12
_CONTEXT_CHARACTERS = 35


def find(
    inputs: flags.Inputs,
    out: Annotated[Path, Option(metavar="FILE", help="The usages file: .csv, .tsv, .jsonl or .parquet.")],
    word: flags.Word = None,
    words: flags.WordList = None,
    language: flags.Language = "en",
    usages: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Keep a sample of N sentences a word. Default: every usage."),
    ] = None,
    analyser: flags.Analyser = None,
    where: flags.Where = None,
    metadata: flags.Metadata = None,
    name_pattern: flags.NamePattern = None,
    format: flags.Format = None,
    text_column: flags.TextColumn = None,
    seed: Annotated[int, Option(min=0, help="Seeds the samples.")] = 0,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Set an option of the corpus, such as layout."),
    ] = None,
    encoding: flags.Encoding = "utf-8",
) -> None:
    """Find words in your text, and save their usages. No model is loaded."""
    from probekit.engine.finding import Finding
    from probekit.engine.recipe.loading import parse_setting
    from probekit.engine.recipe.sources import Source
    from probekit.present.wording import count_of, listed
    from probekit.report.usages_file import check_destination, keep_receipt, write_usages

    reading = {"analyser": analyser, "where": where, "metadata": metadata, "name_pattern": name_pattern}
    reading |= {"format": format, "text_column": text_column}
    reading |= dict(map(parse_setting, settings or ()))
    asked = [*(word or ()), *filter(None, [words])]
    found = Finding(Source(inputs, asked, language, encoding, reading), usages, seed, terminal.registry())
    check_destination(out, found.paths)
    write_usages(found.frames(), found.names, out)
    keep_receipt(out)
    shown = [name for name, _ in found.kept.most_common(_WORDS_SHOWN)]
    for name in shown:
        forms, kept = found.forms[name], found.kept[name]
        sampled = f", of which {kept:,} are kept" if kept < forms.total() else ""
        terminal.say(f"{name}: {count_of(forms.total(), 'usage')}{sampled}", "bold")
        terminal.say(f"  {listed((f'{form} ({n:,})' for form, n in forms.most_common()), _FORMS_SHOWN)}")
        for usage in found.examples[name]:
            terminal.say(_concordance(usage), "dim")
        terminal.say()
    if len(found.kept) > len(shown):
        terminal.say(f"… and {count_of(len(found.kept) - len(shown), 'rarer word')}.\n", "dim")
    for name, files in found.formats.items():
        terminal.say(f"Read as {name}: {listed(files)}")
    for note in found.notes:
        terminal.say(f"Note: {note}")
    terminal.say(f"Wrote {count_of(found.kept.total(), 'usage')} to {out}", "bold")


def _concordance(usage: "Usage") -> str:
    from rich.cells import cell_len

    line, end = "", usage.start
    for start, stop in usage.spans:
        line, end = f"{line}{usage.text[end:start]}[{usage.text[start:stop]}]", stop
    before = usage.text[: usage.start][-_CONTEXT_CHARACTERS:]
    while cell_len(before) > _CONTEXT_CHARACTERS:
        before = before[1:]
    line = " " * (2 + _CONTEXT_CHARACTERS - cell_len(before)) + before + line
    return (line + usage.text[end:][:_CONTEXT_CHARACTERS]).replace("\n", " ")
