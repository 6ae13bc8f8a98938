"""The tagger and parser that is loaded when a word needs a part of speech or a particle."""

from collections import defaultdict
from collections.abc import Callable

from probekit.components import Named
from probekit.errors import Unavailable
from probekit.language.matching import NEED_GRAMMAR, Matcher
from probekit.present.wording import listed
from probekit.protocols import Analyser
from probekit.text.scan.blocks import Batch
from probekit.text.scan.hits import Hits, Match


class Grammar:
    """It is loaded only when a sentence needs it, so that other searches lose no time."""

    def __init__(self, matcher: Matcher, analyser_for: Callable[[str], Named[Analyser]]) -> None:
        self._matcher, self._language, self._analyser_for = matcher, matcher.language, analyser_for
        self.analyser: Named[Analyser] | None = None
        #: The words that it was needed for.
        self.words: dict[str, None] = {}

    def settled(self, batch: Batch, hits: Hits) -> Hits:
        """Where a word needs a tagger or parser, its hits in that sentence are found again with one."""
        matcher, asked = self._matcher, defaultdict[int, set[int]](set)
        for sentence, _, match in hits.with_doubts(NEED_GRAMMAR).rows():
            asked[sentence].add(match.target)
        if not asked:
            return hits
        targets = (target for own in asked.values() for target in sorted(own))
        self.words |= dict.fromkeys(matcher.targets[target].name for target in targets)
        file = batch.block.passage_at(batch.sentences.paragraphs[min(asked)]).origin.file
        self.analyser = self.analyser or self._loaded(file)
        rows = [row for row in hits.rows() if row[2].target not in asked.get(row[0], ())]
        texts = [batch.sentences.texts[at] for at in asked]
        analysed = self.analyser.component.tokens(texts, self._language)
        for at, text, tokens in zip(asked, texts, analysed, strict=True):
            parsed = matcher.hits(text, tokens, matcher.by_lemma, linked=True)
            rows += [(at, *Match.of(text, hit)) for hit in parsed if hit.target in asked[at]]
        return Hits.of_rows(sorted(rows))

    def _loaded(self, file: str) -> Named[Analyser]:
        need = f"Only a tagger or parser can identify the usages of {listed(self.words)} in {file}."
        if not self._language:
            raise Unavailable(f"{need} Give the text's language.")
        analyser = self._analyser_for(self._language)
        try:
            analyser.traits.prepare(True)
        except Unavailable as error:
            cure = "If other files are tagged, their --format reads those alone."
            raise Unavailable(f"{need} {error}\n{cure}") from None
        return analyser
