"""Usim (Erk, McCarthy and Gaylord, 2013): the official files of both rounds, or round 2's mean ratings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from probekit import Judgment, Judgments, ProbekitError, Provenance, Unavailable, Usage, option
from probekit.gold import Published
from probekit.readers.tables import read_table
from probekit.system.files import open_text
from probekit.system.folders import data_folder
from probekit.tokens import token_span
from probekit_plugins import datasets
from probekit_plugins.citations import cited
from probekit_plugins.corpora import lexsub

_SCALE = (1, 5)
_COLUMNS = ("lexsub_id1", "lexsub_id2", "judgment", "user_id", "lemma")
_Sentences = dict[str, tuple[str, int, int]]


@dataclass
class _Content:
    usages: dict[tuple[str, str], Usage] = field(default_factory=dict)
    judgments: dict[str, list[Judgment]] = field(default_factory=lambda: defaultdict(list))
    files: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    version: str = ""

    def add_usage(self, key: str, identifier: str, text: str, start: int, end: int) -> None:
        word, _, tags = key.partition(".")
        self.usages.setdefault((key, identifier), Usage(word, text, start, end, identifier, tags or None))


@dataclass
class Usim:
    folder: Path | None = option(None, "A folder with Usim's files at any depth. Default: the data folder.")
    ratings: Literal["best", "single", "means"] = option("best", "best: single judgments if they are here.")

    language = "en"

    citations = cited("erk2013", "mccarthy2007")

    def usages(self) -> list[Usage]:
        return list(self._content.usages.values())

    def judgments(self) -> Judgments:
        return Judgments(_SCALE, self._content.judgments)

    def published(self) -> list[Published]:
        source = "Liu et al., 2021"
        return [
            Published(
                "similarity", "spearman", "MirrorWiC, with no labels", 0.628, "trained for senses", source
            )
        ]

    def provenance(self) -> Provenance:
        content = self._content
        note = (
            f"{content.version} (Erk, McCarthy and Gaylord, 2013), with {len(content.judgments)} of the "
            "56 lemmas that Garí Soler and Apidianaki use."
        )
        return Provenance([note], content.files, content.dropped, content.version)

    def _find(self, name: str) -> Path | None:
        roots = [self.folder] if self.folder else [data_folder() / "usim", datasets.USIM_MEANS.root]
        return next((path for root in roots for path in sorted(root.rglob(name))), None)

    @cached_property
    def _content(self) -> _Content:
        content = _Content()
        second, first = self._find("usim2ratings.csv"), self._find("usim.ratings")
        if self.ratings != "means" and (first or second):
            # Four lemmas are in both rounds. Round 2 has more annotators, so it is read first and wins.
            if second:
                _read_round(content, second, self._round_2_sentences(content))
            if first:
                _read_round(content, first, self._round_1_sentences(content))
            rounds = "rounds 1 and 2" if first and second else "round 1" if first else "round 2"
            content.version = f"Single judgments of Usim's {rounds}"
        elif self.ratings != "single" and (means := self._find("usim_en.txt")):
            _read_means(content, means)
            content.version = "Mean ratings of Usim's round 2"
        else:
            raise Unavailable(
                f"Usim is not in {self.folder or data_folder()}. Get it with `probekit data get usim` "
                "(single judgments) or `probekit data get usim-means` (mean ratings, from a steadier host)."
            )
        _add_substitutes(content)
        return content

    def _round_2_sentences(self, content: _Content) -> _Sentences:
        if not (path := self._find("lexsub_wcdata.xml")):
            raise Unavailable("Usim's round 2 lacks lexsub_wcdata.xml. Get it with `probekit data get usim`.")
        content.files.append(path)
        return dict(lexsub.read_sentences(path, "iso-8859-1"))

    def _round_1_sentences(self, content: _Content) -> _Sentences:
        paths = [self._find(n) or datasets.LEXSUB.require(n) for n in ("lexsub_trial.xml", "lexsub_test.xml")]
        content.files += paths
        return dict(entry for path in paths for entry in lexsub.read_sentences(path, "utf-8"))


def _read_round(content: _Content, path: Path, sentences: _Sentences) -> None:
    content.files.append(path)
    earlier = set(content.judgments)
    for row in read_table(path, _COLUMNS):
        key, annotator, rating = row.text("lemma"), row.text("user_id"), row.text("judgment")
        if annotator.lower() == "avg" or key in earlier:
            continue
        pair = row.text("lexsub_id1"), row.text("lexsub_id2")
        for identifier in pair:
            if identifier not in sentences:
                raise ProbekitError(f"{row.where}: LexSub has no instance '{identifier}'.")
            content.add_usage(key, identifier, *sentences[identifier])
        if not any(character in "123456789" for character in rating) or rating.startswith("-"):
            content.dropped["undecided judgments"] += 1
        else:
            content.judgments[key].append(Judgment(*pair, _rating(rating, row.where), annotator))


def _read_means(content: _Content, path: Path) -> None:
    content.files.append(path)
    with open_text(path) as stream:
        lines = [
            (f"{path}, line {n}", line.rstrip("\n").split("\t"))
            for n, line in enumerate(stream, 1)
            if line.strip()
        ]
    halves = []
    for where, cells in lines:
        span = token_span(cells[0], int(cells[1])) if len(cells) == 4 and cells[1].isdecimal() else None
        if span is None or len(cells[3].split()) != 2:
            raise ProbekitError(
                f"{where} should hold a sentence, a token index, a rating and `lemma.pos id`."
            )
        key, identifier = cells[3].split()
        content.add_usage(key, identifier, cells[0], *span)
        halves.append((key, _rating(cells[2], where), identifier))
    for index in range(0, len(halves), 2):
        if index + 1 == len(halves) or halves[index][:2] != halves[index + 1][:2]:
            raise ProbekitError(
                f"{lines[index][0]} has no next line with the same lemma and rating to pair with."
            )
        key, rating, identifier = halves[index]
        content.judgments[key].append(Judgment(identifier, halves[index + 1][2], rating))


def _rating(text: str, where: str) -> float:
    try:
        if _SCALE[0] <= float(text) <= _SCALE[1]:
            return float(text)
    except ValueError:
        pass
    raise ProbekitError(f"{where}: the rating {text!r} is not a number from {_SCALE[0]} to {_SCALE[1]}.")


def _add_substitutes(content: _Content) -> None:
    paths = [datasets.LEXSUB.root / name for name in ("gold.trial", "gold")]
    if all(path.exists() for path in paths):
        content.files += paths
        gold = dict(entry for path in paths for entry in lexsub.read_substitutes(path))
        content.usages = {key: replace(u, substitutes=gold.get(u.id)) for key, u in content.usages.items()}
