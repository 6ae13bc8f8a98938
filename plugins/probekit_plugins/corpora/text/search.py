"""One search of a stream: its counts, and its usages as a sample or one by one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np

from probekit import Named, ProbekitError, Usage
from probekit.analysis.copies import essence, without_near_copies
from probekit.analysis.sampling import BACKGROUND_TEXTS, lots
from probekit.language.matching import COUNTED, Matcher
from probekit.language.targets import Target
from probekit.protocols import Analyser, Array, Found
from probekit.readers.search import GroupOf
from probekit.tokens import UNSPACED
from probekit_plugins.corpora.text.finder import Finder
from probekit_plugins.corpora.text.hits import Hits, Match
from probekit_plugins.corpora.text.sample import Samples, objects
from probekit_plugins.corpora.text.stream import Batch, Origin

_LEAST_WORDS_IN_A_BACKGROUND_TEXT = 3


class Search:
    def __init__(
        self, targets: Sequence[Target], analyser: Named[Analyser], language: str | None, by_lemma: bool
    ) -> None:
        self.targets = targets
        self.finder = Finder(Matcher(targets, language, by_lemma), analyser, language, by_lemma)
        self.background: list[str] = []
        #: What was found and is no usage, by the reason.
        self.dropped: Counter[str] = Counter()
        self._counts = np.zeros(0, np.int64)
        #: For each match, its target, or -1 for a near miss.
        self._target_of = np.zeros(0, np.int64)

    def counts(self) -> dict[Match, int]:
        pairs = zip(self.finder.matches, self._counts.tolist(), strict=False)
        return {match: count for match, count in pairs if count}

    def unfound(self) -> list[str]:
        found = {match.target for match in self.counts() if match.doubt in COUNTED}
        return [target.name for at, target in enumerate(self.targets) if at not in found]

    def every_usage(self, batches: Iterable[Batch]) -> Iterator[Usage]:
        for batch, hits in self._counted(batches):
            columns = _columns(batch, hits, np.arange(len(hits.starts)))
            yield from map(self._usage, *(column.tolist() for column in columns))

    def sample(self, batches: Iterable[Batch], limit: int, seed: int) -> dict[str, Found]:
        _, usages = self._sample(batches, limit, seed, lambda batch, hits: np.zeros(len(hits.starts), int))
        return self._found(usages, self.counts())

    def sample_by(
        self, batches: Iterable[Batch], limit: int, seed: int, group_of: GroupOf
    ) -> dict[str, dict[Hashable, Found]]:
        numbers: dict[Hashable, int] = {}
        counts: dict[int, Counter[Match]] = defaultdict(Counter)

        def groups_of(batch: Batch, hits: Hits) -> Array:
            # A group with no usage is listed too. A fault in its metadata changes no result.
            for origin in batch.origins:
                with suppress(ProbekitError):
                    group_of(origin.meta, origin.source)
            passages, of_hit = np.unique(_passages(batch, hits.sentences), return_inverse=True)
            keys = (group_of(batch.origins[at].meta, batch.origins[at].source) for at in passages.tolist())
            groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)[of_hit]
            pairs, sizes = np.unique(hits.matches * len(numbers) + groups, return_counts=True)
            for pair, size in zip(pairs.tolist(), sizes.tolist(), strict=True):
                counts[pair % len(numbers)][self.finder.matches[pair // len(numbers)]] += size
            return groups

        sampled: dict[int, list[Usage]] = defaultdict(list)
        for group, usage in zip(*self._sample(batches, limit, seed, groups_of), strict=True):
            sampled[group].append(usage)
        found: dict[str, dict[Hashable, Found]] = {target.name: {} for target in self.targets}
        for key, group in numbers.items():
            for name, own in self._found(sampled[group], counts[group]).items():
                if own.usages:
                    found[name][key] = own
        return found

    def _sample(
        self, batches: Iterable[Batch], limit: int, seed: int, groups_of: Callable[[Batch, Hits], Array]
    ) -> tuple[Sequence[int], Iterable[Usage]]:
        """A sample of each target in each group: the usages' groups, and the usages."""
        samples, background = Samples(limit), Samples(BACKGROUND_TEXTS)
        for batch, hits in self._counted(batches):
            # Copies of a sentence draw the same lot, which is how they are recognised.
            drawn = lots(seed, map(essence, batch.texts))
            cells = groups_of(batch, hits) * len(self.targets) + self._target_of[hits.matches]
            own = samples.may_enter(cells, tickets := drawn[hits.sentences])
            samples.offer(cells[own], tickets[own], *_columns(batch, hits, own))
            cells = np.zeros(len(drawn), int)
            # These stand in if the text has only very short sentences.
            self.background = self.background or batch.texts[:BACKGROUND_TEXTS]
            ordinary = [
                at for at in background.may_enter(cells, ~drawn).tolist() if _is_prose(batch.texts[at])
            ]
            background.offer(cells[ordinary], ~drawn[ordinary], objects([batch.texts[at] for at in ordinary]))
        self.background = [text for texts in background.columns()[1:] for text in texts] or self.background
        if not (columns := [column.tolist() for column in samples.columns()]):
            return (), ()
        return [cell // len(self.targets) for cell in columns[0]], map(self._usage, *columns[1:])

    def _found(self, sampled: Iterable[Usage], counts: Mapping[Match, int]) -> dict[str, Found]:
        usages: dict[str, list[Usage]] = {target.name: [] for target in self.targets}
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for usage in sampled:
            usages[usage.key].append(usage)
        for match, count in counts.items():
            if match.doubt in COUNTED:
                forms[self.targets[match.target].name][match.form] += count
        return {
            name: Found(without_near_copies(own), dict(forms[name].most_common()))
            for name, own in usages.items()
        }

    def _counted(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Hits]]:
        """Each batch with its usages. All its hits, near misses too, are added to the counts."""
        for batch, found in self.finder.hits(batches):
            hits = self._at_nodes(batch, found) if batch.nodes else found
            new = [
                m.target if m.doubt in COUNTED else -1 for m in self.finder.matches[len(self._target_of) :]
            ]
            self._target_of = np.append(self._target_of, np.array(new, np.int64))
            self._counts = np.pad(self._counts, (0, len(new)))
            self._counts += np.bincount(hits.matches, minlength=len(self._counts))
            yield batch, hits.only(self._target_of[hits.matches] >= 0)

    def _at_nodes(self, batch: Batch, hits: Hits) -> Hits:
        """A word in the context of a concordance's row has a row of its own, or was not drawn."""
        kept = np.ones(len(hits.starts), bool)
        for at, (sentence, start) in enumerate(
            zip(hits.sentences.tolist(), hits.starts.tolist(), strict=True)
        ):
            if node := batch.nodes.get(sentence):
                match = self.finder.matches[hits.matches[at]]
                kept[at] = any(
                    start + first < node[1] and node[0] < start + last for first, last in match.spans
                )
                if not kept[at] and match.doubt in COUNTED:
                    self.dropped["matches in a concordance's contexts, which are not its node"] += 1
        return hits.only(kept)

    def _usage(self, text: str, origin: Origin, number: int, start: int, index: int) -> Usage:
        match = self.finder.matches[index]
        target = self.targets[match.target]
        return Usage(
            target.word,
            text,
            start,
            start + match.spans[0][1],
            f"{origin.name}{number}:{start}",
            target.pos,
            source=origin.source if origin.is_placed else f"{origin.source}{number}",
            meta=origin.meta,
            rest=tuple((start + a, start + b) for a, b in match.spans[1:]) if match.spans[1:] else (),
        )


def _columns(batch: Batch, hits: Hits, chosen: Array) -> list[Array]:
    """What `_usage` needs, for some of the hits."""
    sentences = hits.sentences[chosen]
    passages = _passages(batch, sentences)
    numbers = sentences + (np.array(batch.numbers) - batch.starts)[passages]
    origins = objects(batch.origins)[passages]
    return [objects(batch.texts)[sentences], origins, numbers, hits.starts[chosen], hits.matches[chosen]]


def _passages(batch: Batch, sentences: Array) -> Array:
    return np.searchsorted(batch.starts, sentences, side="right") - 1


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _LEAST_WORDS_IN_A_BACKGROUND_TEXT - 1 or bool(UNSPACED.search(text, 5))
