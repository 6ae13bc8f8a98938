"""Pairs of usages for people to rate, in the format of DURel (Schlechtweg et al., 2018).

The sheet shows no date, group or score, and its pairs come in random order, so that the rating is blind.
"""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from probekit.analysis.sampling import generator, lot
from probekit.readers.guards import defused, needs_guard
from probekit.usage import Usage

USES, JUDGMENTS = "durel-uses.csv", "durel-judgments.csv"
#: Within the first side, within the second, and across the two.
_PAIRS_OF_A_KIND = 10
_USES = ("lemma", "pos", "date", "grouping", "identifier", "description", "context", "indexes_target_token")
_JUDGMENTS = (
    "lemma",
    "context1",
    "context2",
    "judgment",
    "annotator",
    "comment",
    "identifier1",
    "identifier2",
)
Sides = Sequence[Sequence[Usage]]


def files(words: Mapping[str, Sides], seed: int) -> dict[str, str]:
    """By name: the sheet, and the usages with their groups, which raters should not see."""
    uses: dict[tuple[str, str], list[str]] = {}
    judgments = []
    for word, sides in words.items():
        pairs = list(_pairs(word, sides, seed))
        names = {
            usage: f"u{lot(seed, usage.id, usage.text, usage.start):016x}" for pair in pairs for usage in pair
        }
        for first, second in pairs:
            judgments.append((word, _marked(first), _marked(second), "", "", "", names[first], names[second]))
        for grouping, side in enumerate(sides, 1):
            uses |= {(word, names[u]): _use(word, u, grouping, names[u]) for u in side if u in names}
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows([_JUDGMENTS, *(map(_inert, row) for row in judgments)])
    # The format has no quoting. Excel needs the mark to read the sheet as UTF-8.
    table = "".join("\t".join(row) + "\n" for row in (_USES, *uses.values()))
    return {USES: table, JUDGMENTS: f"\ufeff{sheet.getvalue()}"} if judgments else {}


def _pairs(word: str, sides: Sides, seed: int) -> Iterator[Sequence[Usage]]:
    random, pairs = generator(seed, "pairs to rate", word), []
    first, second = (
        [side[at] for at in random.permutation(len(side))[: 2 * _PAIRS_OF_A_KIND]] for side in sides
    )
    for kind in (list(combinations(first, 2)), list(combinations(second, 2)), list(product(first, second))):
        pairs += [kind[at] for at in random.permutation(len(kind))[:_PAIRS_OF_A_KIND]]
    return (pairs[at][:: random.choice([1, -1])] for at in random.permutation(len(pairs)))


def _use(word: str, usage: Usage, grouping: int, name: str) -> list[str]:
    context = _inert(usage.text)
    start, end = (offset + len(context) - len(usage.text) for offset in (usage.start, usage.end))
    date = usage.meta.get("date") or usage.meta.get("year", "")
    return [_inert(word), "", _inert(date), str(grouping), name, "", context, f"{start}:{end}"]


def _marked(usage: Usage) -> str:
    return f"{usage.text[: usage.start]}«{usage.form}»{usage.text[usage.end :]}"


def _inert(cell: str) -> str:
    """On one line, and with nothing that a spreadsheet would run. Only an apostrophe adds to the length."""
    cell = defused(cell.translate({ord(space): " " for space in "\t\r\n"}))
    return f"'{cell}" if needs_guard(cell) else cell
