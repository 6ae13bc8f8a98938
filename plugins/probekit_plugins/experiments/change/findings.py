"""The findings that the report on change opens with."""

from collections import defaultdict
from collections.abc import Iterator
from math import nan

from probekit.meaning.change import ALPHA, CONSTANTS, LEAST_CONTROLS, Changes, Reason, Selection, WordChange
from probekit.present.wording import count_of, listed
from probekit.readers.usages import NO_SENSE

_WORDS_NAMED, _STORIES_TOLD = 12, 3
_UNTESTED = (
    "Words were tested against ordinary drift, and by shuffling sentences. There are too few documents to "
    "test whether other texts of these groups would differ too. So no p-value is given, no word is listed as "
    "new or rising, and the intervals are too narrow. Give each document as a file or a row of its own."
)
_FEW_AUTHORS = (
    "There are too few authors to tell a difference between the groups from the authors' own habits. So no "
    "p-value is given, and no word is called changed, new or rising. For a claim about these authors alone, "
    "give --author none."
)
_DRAFT = "The senses' shares, gains and losses are a draft for {}: they count tags that nobody checked."
_NO_DOCUMENTS = (
    "The input names no documents, so sentences were permuted. If several come from one text, the p-values "
    "are too small: name the column of documents with --document."
)


def findings(changes: Changes) -> Iterator[str]:
    documents = changes.selection.documents
    yield _verdicts(changes)
    changed = [word for word in changes.words if word.verdict == "changed"]
    stories = [f"{word.word} {story}." for word in changed if (story := in_short(word, changes))]
    yield from stories[:_STORIES_TOLD]
    if changes.tagged:
        yield _DRAFT.format(listed(changes.tagged))
    carried = [word for word in changes.words if word.reason is Reason.ONE_CARRIER]
    for word in carried[:_STORIES_TOLD]:
        yield f"The difference in {word.word} rests on {word.effect.carrier}."
    if untested := [word.word for word in changes.words if word.reason is Reason.FEW_AUTHORS]:
        yield f"Used differently by these few authors: {listed(untested, _WORDS_NAMED)}."
    if len(changes.selection.trends):
        yield " ".join(_trends(changes.selection))
    yield _drift(changes)
    tested = len(changes.candidates.screened or changes.candidates.samples)
    if documents.have_few_authors:
        yield _FEW_AUTHORS
    elif not documents.are_enough:
        yield _UNTESTED
    elif documents.are_sentences and not documents.authors:
        yield _NO_DOCUMENTS
    elif max(documents.least_p, documents.least_author_p) * tested >= ALPHA:
        units = "authors" if documents.least_author_p > documents.least_p else "documents"
        yield (
            f"With so few {units}, a change in one word cannot be significant after correcting for "
            f"{tested:,} tests. Give more {units}, or ask for a few words that you chose beforehand."
        )


def _trends(selection: Selection) -> Iterator[str]:
    trends, groups = selection.trends, selection.groups
    first, second = trends["first"][0], trends["second"][0]
    titles = {trend.capitalize(): [trend] for trend in ("new", "rising", "falling", "vanished")}
    if not groups.has_direction:
        titles = {
            f"Commoner in {second!r}": ["new", "rising"],
            f"Commoner in {first!r}": ["falling", "vanished"],
        }
    if len(groups.in_order) > 2:
        yield f"Counts compare {second!r} with {first!r}."
    for title, kinds in titles.items():
        if len(words := trends.word[trends.trend.isin(kinds)]):
            yield f"{title}: {listed(words, 6)}."


def _verdicts(changes: Changes) -> str:
    """Words that were compared in different groups are each named with their own."""
    spans = {word.word: _span(word, changes) for word in changes.words if word.groups}
    is_shared = len(set(spans.values())) == 1
    where = f" {next(iter(spans.values()))}" if is_shared else ""
    words: dict[str, list[str]] = defaultdict(list)
    for word in changes.words:
        own_span = f" ({spans[word.word]})" if word.groups and not is_shared else ""
        words[word.verdict].append(word.word + own_span)
    only_here = "" if changes.selection.documents.are_enough else ", in these texts alone"
    sentences = [
        f"Changed{where}{only_here}: {listed(words['changed'], _WORDS_NAMED)}."
        if words["changed"]
        else f"No word clearly changed{where}."
    ]
    if screened := changes.candidates.screened:
        sentences.append(f"Of {len(screened):,} words screened, {len(changes.words):,} were tested.")
    for verdict, title in (("unclear", "Unclear"), ("stable", "Stable"), ("too few", "Too few usages")):
        if words[verdict]:
            sentences.append(f"{title}: {listed(words[verdict])}.")
    return " ".join(sentences)


def _span(word: WordChange, changes: Changes) -> str:
    if changes.selection.groups.are_ordered and len(word.groups) > 2:
        return f"within the periods {word.groups[0]!r} to {word.groups[-1]!r}"
    return f"between {listed(map(repr, word.groups))}"


def _drift(changes: Changes) -> str:
    drift = changes.candidates.drift
    if not drift.is_measured:
        return (
            f"Ordinary drift in style and topic was not measured, as that takes {LEAST_CONTROLS} control "
            f"words. The threshold is the default excess of {CONSTANTS.default_drift}, which few stable "
            "words in the DWUG sets reach."
        )
    levels = [word.drift for word in changes.words if word.has_excess]
    low, high = f"{min(levels, default=nan):.2f}", f"{max(levels, default=nan):.2f}"
    level = low if low == high else f"{low} to {high}"
    source = "of the text" if drift.is_of_a_text else "of the input, as there is no running text"
    return (
        f"Ordinary drift in style and topic reaches an excess of {level}. It is measured on "
        f"{count_of(len(drift.excesses), 'word')} {source}."
    )


def in_short(word: WordChange, changes: Changes) -> str:
    """What happened to a word's senses, as the predicate of a sentence about the word."""
    senses = [sense for sense in changes.fates_of(word) if sense.sense != NO_SENSE]
    has_many_groups = len(word.groups) > 2
    gained, lost, shifted = [], [], []
    for sense in senses:
        first, last = changes.dates_of(word.word, sense.sense)
        if sense.fate == "gained":
            gained.append(f"gained “{sense.sense}”" + (f" (first sampled in {first})" if first else ""))
        elif sense.fate == "lost":
            lost.append(f"lost “{sense.sense}”" + (f" (last sampled in {last})" if last else ""))
        elif sense.fate == "grew":
            shifted.append(f"has more of “{sense.sense}”")
        elif sense.fate == "commoner":
            shifted.append(
                f"has more of “{sense.sense}” in {'the former' if has_many_groups else repr(word.sides[1])}"
            )
    parts = gained + lost or shifted[:1]
    if parts and word.word in changes.tagged:
        parts[-1] += " (draft)"
    if has_many_groups and word.differs and word.turn:
        parts.insert(0, f"turns between {word.turn[0]!r} and {word.turn[1]!r}")
    elif has_many_groups and word.differs:
        parts.insert(0, f"differs in {word.sides[1]!r} from {word.sides[0]!r}")
    return listed(parts)
