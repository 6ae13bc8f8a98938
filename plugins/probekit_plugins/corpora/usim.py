"""Usim (Erk, McCarthy and Gaylord, 2013): the official files of both rounds, or round 2's mean ratings."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from probekit import Judgment, Judgments, ProbekitError, Unavailable, Usage, option
from probekit.gold import Published
from probekit.readers.tables import read_table
from probekit.system import data_folder
from probekit.tokens import token_span
from probekit_plugins.citations import cited
from probekit_plugins.corpora import lexsub
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

_SCALE = (1, 5)
_COLUMNS = ("lexsub_id1", "lexsub_id2", "judgment", "user_id", "lemma")
_Sentences = dict[str, tuple[str, int, int]]


@dataclass
class Usim(StoredCorpus):
    folder: Path | None = option(None, "A folder with Usim's files at any depth. Default: the data folder.")
    ratings: Literal["best", "single", "means"] = option("best", "best: single judgments if they are here.")

    language = "en"

    citations = cited("erk2013", "mccarthy2007")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._by_id: dict[tuple[str, str], Usage] = {}
        self._judgments: dict[str, list[Judgment]] = defaultdict(list)

    def judgments(self) -> Judgments:
        self.usages()
        return Judgments(_SCALE, self._judgments)

    def published(self) -> list[Published]:
        system = "MirrorWiC, with no labels"
        return [Published("similarity", "spearman", system, 0.628, "trained for senses", "Liu et al., 2021")]

    def _find(self, name: str) -> Path | None:
        roots = [self.folder] if self.folder else [data_folder() / "usim", DATASETS["usim-means"].root]
        return next((path for root in roots for path in sorted(root.rglob(name))), None)

    def _read_usages(self) -> Iterable[Usage]:
        second, first = self._find("usim2ratings.csv"), self._find("usim.ratings")
        if self.ratings != "means" and (first or second):
            # Four lemmas are in both rounds. Round 2 has more annotators, so it is read first and wins.
            if second:
                self._read_round(second, self._round_2_sentences())
            if first:
                self._read_round(first, self._round_1_sentences())
            rounds = "rounds 1 and 2" if first and second else "round 1" if first else "round 2"
            self.version = f"Single judgments of Usim's {rounds}"
        elif self.ratings != "single" and (means := self._find("usim_en.txt")):
            self._read_means(means)
            self.version = "Mean ratings of Usim's round 2"
        else:
            raise Unavailable(
                f"Usim is not in {self.folder or data_folder()}. Get it with `probekit data get usim` "
                "(single judgments) or `probekit data get usim-means` (mean ratings, from a steadier host)."
            )
        self.credit = (
            f"{self.version} (Erk, McCarthy and Gaylord, 2013), with {len(self._judgments)} of the "
            "56 lemmas that Garí Soler and Apidianaki use."
        )
        paths = [DATASETS["lexsub"].root / name for name in ("gold.trial", "gold")]
        if not all(path.exists() for path in paths):
            return self._by_id.values()
        gold = dict(entry for path in paths for entry in lexsub.read_substitutes(self._recorded(path)))
        return [replace(usage, substitutes=gold.get(usage.id)) for usage in self._by_id.values()]

    def _round_2_sentences(self) -> _Sentences:
        if not (path := self._find("lexsub_wcdata.xml")):
            raise Unavailable("Usim's round 2 lacks lexsub_wcdata.xml. Get it with `probekit data get usim`.")
        return dict(lexsub.read_sentences(self._recorded(path), "iso-8859-1"))

    def _round_1_sentences(self) -> _Sentences:
        paths = [
            self._find(n) or DATASETS["lexsub"].require(n) for n in ("lexsub_trial.xml", "lexsub_test.xml")
        ]
        return dict(entry for path in paths for entry in lexsub.read_sentences(self._recorded(path), "utf-8"))

    def _add_usage(self, key: str, identifier: str, text: str, start: int, end: int) -> None:
        word, _, tags = key.partition(".")
        self._by_id.setdefault((key, identifier), Usage(word, text, start, end, identifier, tags or None))

    def _read_round(self, path: Path, sentences: _Sentences) -> None:
        earlier = set(self._judgments)
        for row in read_table(self._recorded(path), _COLUMNS):
            key, annotator, rating = row.text("lemma"), row.text("user_id"), row.text("judgment")
            if annotator.lower() == "avg" or key in earlier:
                continue
            pair = row.text("lexsub_id1"), row.text("lexsub_id2")
            for identifier in pair:
                if identifier not in sentences:
                    raise ProbekitError(f"{row.where}: LexSub has no instance '{identifier}'.")
                self._add_usage(key, identifier, *sentences[identifier])
            if not any(character in "123456789" for character in rating) or rating.startswith("-"):
                self._dropped["undecided judgments"] += 1
            else:
                self._judgments[key].append(Judgment(*pair, _rating(rating, row.where), annotator))

    def _read_means(self, path: Path) -> None:
        """A pair is two lines in a row, with the same lemma and rating."""
        halves = []
        for where, (text, position, rating, name) in self._lines(path, 4):
            span = token_span(text, int(position)) if position.isdecimal() else None
            if span is None or len(name.split()) != 2:
                raise ProbekitError(
                    f"{where} should hold a text, a token index, a rating and `lemma.pos id`."
                )
            key, identifier = name.split()
            self._add_usage(key, identifier, text, *span)
            halves.append((key, _rating(rating, where), identifier, where))
        for at in range(0, len(halves), 2):
            key, mean, identifier, where = halves[at]
            if at + 1 == len(halves) or halves[at + 1][:2] != (key, mean):
                raise ProbekitError(f"{where} has no next line with the same lemma and rating to pair with.")
            self._judgments[key].append(Judgment(identifier, halves[at + 1][2], mean))


def _rating(text: str, where: str) -> float:
    with suppress(ValueError):
        if _SCALE[0] <= float(text) <= _SCALE[1]:
            return float(text)
    raise ProbekitError(f"{where}: the rating {text!r} is not a number from {_SCALE[0]} to {_SCALE[1]}.")
