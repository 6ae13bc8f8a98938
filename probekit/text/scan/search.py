"""One search of a stream: its counts, and its usages as a sample or one by one."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import chain, compress, islice
from sys import intern

import numpy as np

from probekit.analysis.copies import essence, without_near_copies
from probekit.analysis.sampling import BACKGROUND_TEXTS, Reservoir, lots
from probekit.errors import ProbekitError
from probekit.language.census import Census
from probekit.language.matching import COUNTED
from probekit.protocols import Array, GroupOf
from probekit.readers.search import FoundByGroup, UsageSampler
from probekit.system.helpers import Helpers
from probekit.text.scan.blocks import Batch, Block, PassageInfo, Text
from probekit.text.scan.finder import Finder, Found
from probekit.text.scan.grammar import Grammar
from probekit.text.scan.hits import Hits, Match
from probekit.text.scan.stream import Stream
from probekit.tokens import UNSPACED, Token
from probekit.usage import Usage

_LEAST_WORDS_IN_A_BACKGROUND_TEXT = 3
#: Less would be searched before a helper had started. One process reads the files, and cannot feed more.
_BYTES_FOR_A_HELPER, _MOST_HELPERS = 10_000_000, 8
#: What a usage is made from: its sentence, where that is from, its numbers there, the start, the match,
#: the sentence's tokens if it was parsed, and the sentences round it.
_Place = tuple[str, PassageInfo, tuple[int, int], int, Match, Sequence[Token] | None, tuple[str, str]]
_Sampler = UsageSampler[_Place]


class Search:
    def __init__(self, stream: Stream, finder: Finder, grammar: Grammar, census: Census | None) -> None:
        self.stream, self.grammar, self.targets = stream, grammar, finder.matcher.targets
        self._finder, self._census = finder, census
        #: Empty unless every paragraph was split.
        self.background: list[str] = []
        #: How often each match was met, near misses too.
        self.counts: Counter[Match] = Counter()
        #: How many matches were left out, by the reason.
        self.dropped: Counter[str] = Counter()
        self.met_raw_text = False

    def unfound(self) -> list[str]:
        found = {match.target for match in self.counts if match.doubt in COUNTED}
        return [target.name for at, target in enumerate(self.targets) if at not in found]

    def every_usage(self) -> Iterator[Usage]:
        for batch, hits in self._counted():
            yield from map(self._usage, _places(batch, hits))

    def sample(self, limit: int, seed: int, group_of: GroupOf | None) -> FoundByGroup:
        """For each word, a sample from each group that has it."""
        sampler, background, is_whole = _Sampler(limit), Reservoir[str](BACKGROUND_TEXTS), True
        numbers: dict[Hashable, int] = {} if group_of else {None: 0}
        for batch, hits in self._counted():
            groups = _groups(batch, hits, group_of, numbers) if group_of else np.zeros(len(hits.starts), int)
            self._offer(sampler, batch, hits, groups, list(numbers), seed)
            if is_whole := is_whole and batch.sentences.is_whole:
                _offer_background(background, batch.sentences.texts, seed)
            # The fallback, if the text has only very short sentences.
            self.background = self.background or batch.sentences.texts[:BACKGROUND_TEXTS]
        self.background = (background.in_order() or self.background) if is_whole else []
        found = sampler.found(lambda places: without_near_copies(list(map(self._usage, places))))
        # Words are in the order asked for, and groups in the order of the text.
        return {
            target.name: dict(sorted(found.get(target.name, {}).items(), key=lambda item: numbers[item[0]]))
            for target in self.targets
        }

    def _offer(
        self, sampler: _Sampler, batch: Batch, hits: Hits, groups: Array, names: Sequence[Hashable], seed: int
    ) -> None:
        """`groups` has each hit's position among the groups' `names`."""
        pairs, pair_of_hit = np.unique(hits.matches * len(names) + groups, return_inverse=True)
        reservoirs = []
        for pair, count in zip(pairs.tolist(), np.bincount(pair_of_hit).tolist(), strict=True):
            match, group = hits.distinct[pair // len(names)], names[pair % len(names)]
            cell = self.targets[match.target].name, group
            sampler.forms[cell][match.form] += count
            reservoirs.append(sampler.samples[cell])
        # Copies of a sentence get the same random key, which is how they are recognised.
        sentences, sentence_of_hit = np.unique(hits.sentences, return_inverse=True)
        texts = map(batch.sentences.texts.__getitem__, sentences.tolist())
        keys = lots(seed, map(essence, texts))[sentence_of_hit]
        may_enter = keys >= np.array([reservoir.floor for reservoir in reservoirs], np.uint64)[pair_of_hit]
        places = _places(batch, hits.only(may_enter))
        for pair, key, place in zip(
            pair_of_hit[may_enter].tolist(), keys[may_enter].tolist(), places, strict=True
        ):
            reservoirs[pair].offer_once(key, place)

    def _counted(self) -> Iterator[tuple[Batch, Hits]]:
        """Each batch with its usages. All its hits, near misses too, are added to the counts."""
        for block, (sentences, hits, counts) in self._found():
            batch = Batch(block, sentences, self._finder.splitter)
            if self._census and counts:
                self._census.add(counts, [(info.meta, info.origin) for info in block.passages])
                self._census.is_whole &= not sentences.nodes
            self.met_raw_text |= len(sentences.texts) > len(sentences.annotations) or not sentences.is_whole
            hits = self.grammar.settled(batch, hits)
            hits = self._at_nodes(batch, hits) if sentences.nodes else hits
            times = np.bincount(hits.matches, minlength=len(hits.distinct)).tolist()
            self.counts.update(dict(compress(zip(hits.distinct, times, strict=True), times)))
            yield batch, hits.with_doubts(COUNTED)

    def _found(self) -> Iterator[tuple[Block, Found]]:
        """This process reads the blocks, and shares the search of them with its helpers."""
        waiting = deque[Block]()

        def read() -> Iterator[Text]:
            for block in self.stream.blocks():
                waiting.append(block)
                yield block.text

        first = list(islice(texts := read(), 1))
        with closing(Helpers(self._finder, self._helpers_wanted(first), first)) as helpers:
            for found in helpers.map(chain(first, texts), _is_quick_to_send):
                yield waiting.popleft(), found

    def _helpers_wanted(self, first: Sequence[Text]) -> int:
        analyser = self._finder.analyser
        # One that reads the context may hold a model, which each helper would load again.
        if analyser.traits.reads_context or not analyser.factory or not all(map(_is_quick_to_send, first)):
            return 0
        return min(sum(self.stream.sizes) // _BYTES_FOR_A_HELPER, _MOST_HELPERS)

    def _at_nodes(self, batch: Batch, hits: Hits) -> Hits:
        """A word in the context of a concordance's row has a row of its own, or was not drawn."""
        kept = np.ones(len(hits.starts), bool)
        for at, sentence in enumerate(hits.sentences.tolist()):
            if node := batch.sentences.nodes.get(sentence):
                match, start = hits.distinct[hits.matches[at]], hits.starts[at]
                kept[at] = any(start + a < node[1] and node[0] < start + b for a, b in match.spans)
                if not kept[at] and match.doubt in COUNTED:
                    self.dropped["matches in a concordance's contexts, which are not its node"] += 1
        return hits.only(kept)

    def _usage(self, place: _Place) -> Usage:
        text, info, (number, within), start, match, tokens, around = place
        target = self.targets[match.target]
        source = str(info.origin) if info.origin.place else f"{info.origin.file}, {info.unit} {number}"
        return Usage(
            target.word,
            text,
            start,
            start + match.spans[0][1],
            f"{info.id_prefix}{number}{f'-{within}' if within > 1 else ''}:{start}",
            target.pos,
            source=intern(source),
            origin=info.origin,
            meta=info.meta,
            row=info.row,
            rest=tuple((start + a, start + b) for a, b in match.spans[1:]),
            links=tuple(_links(text, tokens, start)) if tokens else None,
            around=around,
        )


def _is_quick_to_send(text: Text) -> bool:
    """Tokens would take longer to send to a helper than to search."""
    return not text.marked


def _links(text: str, tokens: Sequence[Token], start: int) -> Iterator[tuple[str, str]]:
    """For the word that starts there: its dependents, such as "amod", and its head, such as "obj of"."""

    def lemma(token: Token) -> str:
        return token.lemmas[0] if token.lemmas else text[token.start : token.end]

    for at in [at for at, token in enumerate(tokens) if token.start <= start < token.end][:1]:
        yield from ((token.relation, lemma(token)) for token in tokens if token.head == at)
        if (head := tokens[at].head) is not None:
            yield f"{tokens[at].relation} of", lemma(tokens[head])


def _places(batch: Batch, hits: Hits) -> Iterator[_Place]:
    sentences, numbers = hits.sentences.tolist(), batch.numbers(hits.sentences)
    texts = map(batch.sentences.texts.__getitem__, sentences)
    infos = map(batch.block.passages.__getitem__, batch.passages_of(hits.sentences).tolist())
    matches = map(hits.distinct.__getitem__, hits.matches.tolist())
    parses, around = map(batch.sentences.parsed.get, sentences), map(cache(batch.around), sentences)
    return zip(texts, infos, numbers, hits.starts.tolist(), matches, parses, around, strict=True)


def _groups(batch: Batch, hits: Hits, group_of: GroupOf, keys: dict[Hashable, int]) -> Array:
    """The number of each hit's group among the `keys`, to which new groups are added."""
    # A group with no usage is listed too. A fault in its metadata changes no result.
    for info in batch.block.passages:
        with suppress(ProbekitError):
            group_of(info.meta, info.origin)
    passages, passage_of_hit = np.unique(batch.passages_of(hits.sentences), return_inverse=True)
    infos = map(batch.block.passages.__getitem__, passages.tolist())
    numbers = [keys.setdefault(group_of(info.meta, info.origin), len(keys)) for info in infos]
    return np.array(numbers, int)[passage_of_hit]


def _offer_background(background: Reservoir[str], texts: Sequence[str], seed: int) -> None:
    # The lowest random keys, so that these are not the sentences of the samples.
    keys = ~lots(seed, texts)
    for at in np.flatnonzero(keys >= background.floor).tolist():
        if _is_prose(texts[at]):
            background.offer_once(int(keys[at]), texts[at])


def _is_prose(text: str) -> bool:
    return text.count(" ") >= _LEAST_WORDS_IN_A_BACKGROUND_TEXT - 1 or bool(UNSPACED.search(text, 5))
