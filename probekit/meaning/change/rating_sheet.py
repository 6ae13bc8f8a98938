"""Pairs of usages for people to rate, in the format of DURel (Schlechtweg et al., 2018).

The sheet shows no date, group or score, and its pairs come in random order, so that the rating is blind.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product

from probekit.analysis.sampling import generator, lot
from probekit.readers.guards import defused, needs_guard
from probekit.system.run_files import JUDGMENTS, USES
from probekit.usage import Usage

RATING_SHEET = "durel-judgments-sheet.csv"
#: Within the first side, within the second, and across the two.
_PAIRS_OF_A_KIND = 10
#: The DURel tool wants these columns first and in this order. It ignores the two contexts.
_USES = "lemma pos date grouping identifier description context indexes_target_token indexes_target_sentence"
_JUDGMENTS = "identifier1 identifier2 annotator judgment comment lemma context1 context2"
#: The format's missing value.
_BLANK = " "
Sides = Sequence[Sequence[Usage]]


def rating_files(words: Mapping[str, Sides], seed: int) -> dict[str, str]:
    """The content of each file, by name. The files of uses give the groups, so raters must not see them."""
    uses: dict[str, dict[str, list[str]]] = {}
    judgments = []
    for word, sides in words.items():
        pairs = list(_pairs(word, sides, seed))
        names = {u: f"u{lot(seed, word, u.id, u.text, u.start):016x}" for pair in pairs for u in pair}
        for first, second in pairs:
            row = (names[first], names[second], "", "", "", word, _marked(first), _marked(second))
            judgments.append(list(map(_inert, row)))
        for grouping, side in enumerate(sides, 1):
            for usage in filter(names.__contains__, side):
                uses.setdefault(word, {})[names[usage]] = _use(word, usage, grouping, names[usage])
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows([_JUDGMENTS.split(), *judgments])
    written = {
        USES: _tabbed(_USES, chain.from_iterable(rows.values() for rows in uses.values())),
        JUDGMENTS: _tabbed(_JUDGMENTS, judgments),
        # Excel needs the byte order mark to read the sheet as UTF-8.
        RATING_SHEET: "\ufeff" + sheet.getvalue(),
    }
    # The DURel tool refuses a file of uses that has several lemmas.
    if len(uses) > 1:
        for number, (word, rows) in enumerate(uses.items(), 1):
            name = re.sub(r"\W", "_", word[:40])
            written[f"durel-uses-{number}-{name}.csv"] = _tabbed(_USES, rows.values())
    return written if judgments else {}


def _tabbed(header: str, rows: Iterable[Sequence[str]]) -> str:
    """The format has no quoting, and no byte order mark."""
    return "".join("\t".join(row) + "\n" for row in (header.split(), *rows))


def _pairs(word: str, sides: Sides, seed: int) -> Iterator[Sequence[Usage]]:
    random, pairs = generator(seed, "pairs to rate", word), []
    first, second = (
        [side[at] for at in random.permutation(len(side))[: 2 * _PAIRS_OF_A_KIND]] for side in sides
    )
    for kind in (list(combinations(first, 2)), list(combinations(second, 2)), list(product(first, second))):
        pairs += [kind[at] for at in random.permutation(len(kind))[:_PAIRS_OF_A_KIND]]
    for at in random.permutation(len(pairs)):
        direction = random.choice([1, -1])
        yield pairs[at][::direction]


def _use(word: str, usage: Usage, grouping: int, name: str) -> list[str]:
    context = _inert(usage.text)
    start, end = (offset + len(context) - len(usage.text) for offset in (usage.start, usage.end))
    date = usage.meta.get("date") or usage.meta.get("year", "")
    about = [_inert(word), _BLANK, _inert(date) or _BLANK, str(grouping), name, _BLANK]
    return [*about, context, f"{start}:{end}", f"0:{len(context)}"]


def _marked(usage: Usage) -> str:
    return f"{usage.text[: usage.start]}«{usage.form}»{usage.text[usage.end :]}"


def _inert(cell: str) -> str:
    """On one line, and with nothing that a spreadsheet would run. Only an apostrophe adds to the length."""
    cell = defused(cell.translate({ord(space): " " for space in "\t\r\n"}))
    # A spreadsheet splits any .csv at its commas, so a comma before a formula becomes a look-alike.
    cell = re.sub(r',(?="?(?:=|[+@-][^\W\d]))', "\u201a", cell)
    return f"'{cell}" if needs_guard(cell) else cell
