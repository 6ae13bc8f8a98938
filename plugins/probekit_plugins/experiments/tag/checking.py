"""What the reader can check and edit: a random sample, doubtful tags, gaps and the inventory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from probekit import Usage
from probekit.analysis.sampling import lot
from probekit.analysis.senses import leaves
from probekit.meaning import Tags
from probekit.meaning.tagging import Place, answers, place_of, with_word
from probekit.meaning.tags import UNCHECKED, WordTags
from probekit.present.wording import count_of
from probekit.readers.examples import CHECKED, drawn_from, random_mark
from probekit.results import Cluster, Proposal
from probekit.study import MAX_USAGES_PER_WORD

#: The page's budget of doubtful usages is divided among its words, with a minimum for each.
_DOUBTFUL_ON_A_PAGE, _LEAST_DOUBTFUL = 500, 5
#: A gap that is made a sense takes this many of its most typical usages as examples.
_EXAMPLES_OF_A_GAP = 8
Queue = dict[Place, tuple[Usage, Proposal]]


def clusters_by_word(tags: Tags, sample: int, seed: int) -> dict[str, list[Cluster]]:
    """By the word that the editor shows."""
    examples = tags.tagger.examples
    rows: dict[str, list[Usage]] = defaultdict(list)
    for word, usages in examples.words.items():
        rows[shown_under(tags, word)] += [_filed(tags, word, usage) for usage in usages]
    most = max(_DOUBTFUL_ON_A_PAGE // max(len(tags.words), 1), _LEAST_DOUBTFUL)
    queues: dict[str, Queue] = defaultdict(dict)
    gaps: dict[str, list[Cluster]] = defaultdict(list)
    for name, word_tags in tags.words.items():
        word = shown_under(tags, tags.entries[name][0])
        senses = [sense if word == name else with_word(name, sense) for sense in word_tags.names]
        queues[word] |= _doubtful(word_tags, senses, tags.doubt, most) | _random(word_tags, sample, seed)
        gaps[word] += _gaps(word_tags, queues[word], rows[word])
    vectors: dict[Place, np.ndarray] = {}
    for fitted in filter(None, (tags.tagger.of((word,)) for word in examples.targets)):
        vectors |= dict(zip(map(place_of, fitted.usages), fitted.vectors, strict=True))
    return {
        word: [*gaps[word], *_senses(its_rows, queues[word], vectors), *_pending(queues[word], its_rows)]
        for word, its_rows in rows.items()
    }


def shown_under(tags: Tags, word: str) -> str:
    """`bank` for `bank.n`, if usages with no part of speech may have the senses of `bank.v` too."""
    lemma = tags.tagger.examples.lemma_of(word)
    return lemma if word in tags.entries.get(lemma, ()) and tags.entries[lemma][1:] else word


def _filed(tags: Tags, word: str, row: Usage) -> Usage:
    if (shown := shown_under(tags, word)) == word:
        return row
    return replace(row, word=shown, pos=None, sense=row.sense and with_word(word, row.sense))


def _random(tags: WordTags, count: int, seed: int) -> Queue:
    """The next unchecked usages in order of a random key, so that any prefix is a random sample too."""
    checked = set(map(place_of, compress(tags.usages, tags.tagged.is_random)))
    keys = {usage: lot(seed, "check", usage.id, usage.text, usage.start) for usage in tags.usages}
    queue: Queue = {}
    for usage in sorted(keys, key=keys.__getitem__):
        if len(queue) < count and place_of(usage) not in checked:
            # No sense is proposed, as that would bias the reader.
            proposal = Proposal("", len(queue), random_mark(len(tags.usages)))
            queue.setdefault(place_of(usage), (usage, proposal))
    return queue


def _doubtful(tags: WordTags, senses: Sequence[str], doubt: float, most: int) -> Queue:
    """A gap is judged as a whole, so its usages are not among these."""
    tagged, count = tags.tagged, len(tags.names)
    chances = tagged.up_to(count).chances
    confidences, nearest = chances[:, :-1].max(axis=1), answers(chances)[2]
    is_in_no_sense = tagged.tags == count + len(tags.gaps)
    is_doubtful = is_in_no_sense | ((tagged.tags < count) & (confidences < doubt))
    queue: Queue = {}
    to_check = np.flatnonzero(is_doubtful & (tagged.labels == UNCHECKED)).tolist()
    for at in sorted(to_check, key=confidences.item):
        sense, confidence = senses[nearest[at]], float(confidences[at])
        remark = f"Tagged “{sense}”, with confidence {confidence:.2f}."
        if is_in_no_sense[at]:
            remark = f"Tagged none of these, with confidence {chances[at, -1]:.2f}. The nearest is “{sense}”."
        if len(queue) < most:
            queue.setdefault(place_of(tags.usages[at]), (tags.usages[at], Proposal(remark, confidence)))
    return queue


def _gaps(tags: WordTags, queue: Queue, rows: list[Usage]) -> Iterator[Cluster]:
    """A usage appears only once on the page, so a gap's usages are removed from the queue and the `rows`."""
    for number, name in enumerate(tags.gaps, len(tags.names)):
        members = {place_of(tags.usages[at]): at for at in tags.members(number)}
        unchecked = [tags.usages[at] for at in members.values() if tags.tagged.labels[at] == UNCHECKED]
        typical = [_as_row(usage, rows[0]) for usage in unchecked[:_EXAMPLES_OF_A_GAP]]
        # These were checked as having no sense, which stops being true if the gap is made one.
        checked = [row for row in rows if drawn_from(row) is not None and place_of(row) in members]
        rows[:] = [row for row in rows if row not in checked]
        if usages := [*typical, *checked]:
            title = f"Gap “{name}”: the most typical of {count_of(len(tags.members(number)), 'usage')}"
            yield Cluster(title, usages, proposals=_taken(queue, usages), gap=name)


def _taken(queue: Queue, usages: Sequence[Usage]) -> list[Proposal | None]:
    proposals = [queue.pop(place_of(usage), (usage, None))[1] for usage in usages]
    return proposals if any(proposals) else []


def _senses(rows: Sequence[Usage], queue: Queue, vectors: Mapping[Place, np.ndarray]) -> Iterator[Cluster]:
    """An example that is to be checked stays with its sense until then."""
    by_sense: dict[str, list[Usage]] = defaultdict(list)
    for row in rows:
        by_sense[row.sense or ""].append(row)
    for sense in sorted(by_sense, key=lambda name: not name):
        # Definitions, and usages with no vector, have no leaf of their own.
        usages = sorted(by_sense[sense], key=lambda usage: place_of(usage) not in vectors)
        known = [vectors[place] for place in map(place_of, usages) if place in vectors]
        tree = leaves(np.array(known[:MAX_USAGES_PER_WORD]))
        title = f"{sense or 'No sense'}: {count_of(len(usages), 'row')} in the inventory"
        yield Cluster(title, usages, sense=sense, tree=tree, proposals=_taken(queue, usages) if sense else ())


def _pending(queue: Queue, rows: Sequence[Usage]) -> list[Cluster]:
    usages = [_as_row(usage, rows[0]) for usage, _ in queue.values()]
    proposals = [proposal for _, proposal in queue.values()]
    return [Cluster("To check", usages, proposals=proposals)] if queue else []


def _as_row(usage: Usage, model: Usage) -> Usage:
    """Under the inventory's spelling of the word. The corpus's labels must not show, or count as checks."""
    meta = {f"meta_{key}" if key == CHECKED else key: cell for key, cell in usage.meta.items()}
    return replace(usage, word=model.word, pos=model.pos, sense=None, meta=meta)
