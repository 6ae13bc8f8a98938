"""The findings that the report on change opens with."""

from collections import defaultdict
from collections.abc import Iterator

from probekit.meaning.change import (
    ALPHA,
    CONSTANTS,
    LEAST_CONTROLS,
    Changes,
    Selection,
    Use,
    WordChange,
    example_of,
    phrases_of,
    telling_uses,
)
from probekit.present.wording import count_of, listed, quoted

_WORDS_NAMED, _REASONS_GIVEN = 12, 6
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
    "The input does not say which text each sentence is from, so each counts as separate evidence. If many "
    "share a text, a change is less certain than it seems: name the column of texts with --document."
)
_COUNTS = (
    "The counts are of a random sample of each word's usages, and a word's dates are that sample's. “Uses "
    "like” counts an automatic cluster, which can mix senses or misplace a few usages. So a small "
    "count does not attest a use."
)


def findings(changes: Changes) -> Iterator[str]:
    documents = changes.selection.documents
    yield _verdicts(changes)
    changed = [word for word in changes.words if word.verdict == "changed"]
    if stories := list(filter(None, (story_of(word, changes) for word in changed))):
        yield from (*stories, _COUNTS)
    if changes.tagged:
        yield _DRAFT.format(listed(changes.tagged))
    if why := _why_unclear(changes):
        yield why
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


def _why_unclear(changes: Changes) -> str:
    words: dict[str, list[str]] = defaultdict(list)
    for word in changes.words:
        if word.verdict == "unclear":
            words[word.why_unclear].append(word.word)
    sentences = [f"For {listed(own)}, {why}." for why, own in words.items()]
    return " ".join(["Why unclear?", *sentences[:_REASONS_GIVEN]]) if words else ""


def _trends(selection: Selection) -> Iterator[str]:
    trends, groups = selection.trends, selection.groups
    first, second = trends["first"][0], trends["second"][0]
    titles = {trend.capitalize(): [trend] for trend in ("new", "rising", "falling", "vanished")}
    if not groups.has_direction:
        titles = {
            f"Commoner in {second!r}": ["new", "rising"],
            f"Commoner in {first!r}": ["falling", "vanished"],
        }
    yield f"These words differ in frequency, given per million words in {first!r} and then in {second!r}."
    for title, kinds in titles.items():
        rows = trends.loc[trends.trend.isin(kinds), ["word", "first_per_million", "second_per_million"]]
        if words := [f"{word} ({_rate(a)}, then {_rate(b)})" for word, a, b in rows.to_numpy()]:
            yield f"{title}: {listed(words, 6)}."


def _rate(per_million: float) -> str:
    return f"{per_million:,.0f}" if per_million >= 10 else f"{per_million:.2g}"


def _verdicts(changes: Changes) -> str:
    """Words that were compared in different groups are each named with their own."""
    spans = {word.word: _span(word, changes) for word in changes.words if word.groups}
    is_shared = len(set(spans.values())) == 1
    where = f" {next(iter(spans.values()))}" if is_shared else ""
    words: dict[str, list[str]] = defaultdict(list)
    for word in changes.words:
        makes_a_claim = word.verdict in ("changed", "stable")
        own_span = f" ({spans[word.word]})" if makes_a_claim and not is_shared else ""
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
    groups, names = changes.selection.groups, word.groups
    if groups.cuts.days:
        # The periods that it was compared in. Its story and the column span give its own dates.
        names = changes.stories[word.word].word.group_names
    if groups.are_ordered and len(names) > 2:
        return f"within {groups.cuts.joined(names)!r}"
    return f"between {listed(map(repr, names))}"


def _drift(changes: Changes) -> str:
    drift = changes.candidates.drift
    rule = "All words drift with style and topic, and one counts as changed only if it moved further"
    if drift.is_measured:
        count = count_of(min(drift.neighbours, len(drift.excesses)), "word")
        more = ", or more where its verdict was close" if changes.selection.pilot else ""
        return f"{rule}. Each word's drift was measured on {count} of the input{more}."
    return (
        f"{rule}. Measuring that drift takes {LEAST_CONTROLS} words, so a default was used: an excess of "
        f"{CONSTANTS.default_drift}, which few stable words in the DWUG sets reach."
    )


def story_of(word: WordChange, changes: Changes) -> str:
    """One sentence on the uses that fell and rose, or else nothing. Its counts are no test."""
    if not word.differs or word.verdict == "stable":
        return ""
    story, language = changes.stories[word.word], changes.selection.corpus.traits.language
    clauses = [
        _clause(use, side, word, changes)
        for side in (0, 1)
        for use in telling_uses(story, side, language, changes.mixed(word))
        if use.kind != "split" or word.verdict == "changed"
    ]
    where = f"in its usages from {_side(0, word, changes)} and {_side(1, word, changes)}"
    if word.turn and len(word.groups) > 2:
        where += f" (it turns between {word.turn[0]!r} and {word.turn[1]!r})"
    return f"{word.word}, {where}: {'; '.join(clauses)}." if clauses else ""


def _side(side: int, word: WordChange, changes: Changes) -> str:
    """Its name, and its dates if it is not named by them."""
    name, dates = word.sides[side], changes.dating.span(changes.stories[word.word].sides[side])
    if changes.selection.groups.cuts or not dates[0] or dates[0] in name:
        return repr(name)
    return f"{name!r} ({' to '.join(map(str, dict.fromkeys(dates)))})"


def _clause(use: Use, side: int, word: WordChange, changes: Changes) -> str:
    story, language = changes.stories[word.word], changes.selection.corpus.traits.language
    counts = [f"{use.members[own].sum()} of {own.sum()}" for own in (~story.is_later, story.is_later)]
    if story.has_direction:
        moved = f"{'rose' if side else 'fell'} from {counts[0]} usages to {counts[1]}"
    else:
        moved = (
            f"occurred more in {word.sides[side]!r}, with {counts[side]} usages against {counts[1 - side]}"
        )
    example = example_of(use, story, side, language)
    quotation = quoted(example) + (f" ({date[1]})" if (date := changes.dating.of(example)) else "")
    if use.kind == "phrase":
        return f"the phrase “{use.name}” {moved}, as in {quotation}"
    if use.kind == "sense" and word.word in changes.tagged:
        return f"the sense “{use.name}” (a draft) {moved}, as in {quotation}"
    if phrases := [f"“{phrase}”" for phrase in phrases_of(use, story, side, language)[:2]]:
        return f"uses like {listed(phrases)} {moved}, as in {quotation}"
    return f"uses like {quotation} {moved}"
