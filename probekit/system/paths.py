"""Paths as they go into results, which must not give away where the user keeps things, or who they are."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path

from probekit.system.folders import DATA_VARIABLE, data_folder


def as_text(name: str) -> str:
    """A file's name, with any bytes that are no UTF-8 spelled out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def short_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each input's name, after as many of its folders as it takes to tell them all apart."""
    distinct = list(dict.fromkeys(paths))
    if len(distinct) == 1:
        return {distinct[0]: as_text(distinct[0].name)}
    tails = ({path: Path(*path.parts[-depth:]).as_posix() for path in distinct} for depth in count(1))
    names = next(tail for tail in tails if len(set(tail.values())) == len(distinct))
    return {path: as_text(name) for path, name in names.items()}


def names_within(inputs: Sequence[Path], files: Iterable[Path]) -> dict[Path, str]:
    """Each file's path from the input that it is in, which is the innermost if one lies in another."""
    short, names = short_names(inputs), {}
    for file in files:
        if file in short:
            names[file] = short[file]
        else:
            folder = next(parent for parent in file.parents if parent in short)
            names[file] = as_text(Path(short[folder], file.relative_to(folder)).as_posix())
    return names


def path_shortener() -> Callable[[str], str]:
    """Rewrites the absolute paths in a text, so that they lead to the same files from the working folder."""
    here = Path.cwd().resolve()
    folders = {Path.home().resolve(): "~"}
    folders |= {above: os.path.relpath(above, here) for above in (here, *here.parents)}
    folders[data_folder()] = f"${DATA_VARIABLE}" if data_folder() != here else "."
    # The root is above everything, so a path from it would name every folder all the same.
    short = {str(folder): name for folder, name in folders.items() if folder != folder.parent}
    longest_first = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./\\~-])({longest_first})(?![\w-]|\.\w)([/\\]?)")
    return lambda text: pattern.sub(lambda found: _joined(short[found[1]], found[2]), text)


def _joined(folder: str, separator: str) -> str:
    return "" if folder == "." and separator else folder + separator
