"""What the report on change opens with."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from probekit.meaning.change import ALPHA, LEAST_CONTROLS, STAND_IN
from probekit.present.wording import count_of, listed
from probekit.readers.usages import NO_SENSE
from probekit_plugins.experiments.change.outcome import Outcome

_WORDS_NAMED, _STORIES_TOLD = 12, 3
_TRENDS = {"new": "New", "rising": "Rising", "falling": "Falling", "vanished": "Vanished"}
_UNTESTED = (
    "Words were tested against ordinary drift, and by shuffling sentences. There are too few documents to "
    "test whether other texts of these groups would differ too. So no p is given, no word is listed as new "
    "or rising, and the intervals are too narrow. Give each document as a file or a row of its own."
)
_NO_DOCUMENTS = (
    "The input names no documents, so sentences were permuted. If several come from one text, p is too "
    "small: name that column with --document."
)


def findings(outcome: Outcome) -> Iterator[str]:
    ranking = outcome.ranking
    yield _verdicts(outcome)
    changed = ranking[ranking.verdict == "changed"]
    told = [
        f"{row['word']} {story}." for row in changed.to_dict("records") if (story := in_short(row, outcome))
    ]
    yield from told[:_STORIES_TOLD]
    carried = ranking.query("differs and excess > drift and least <= drift")
    for row in carried.head(_STORIES_TOLD).itertuples():
        yield f"{row.word} differs, but that rests on {row.carrier}."
    lists = [
        f"{title}: {listed(words, 6)}."
        for trend, title in _TRENDS.items()
        if len(words := outcome.trends.word[outcome.trends.trend == trend])
    ]
    if lists:
        yield " ".join(lists)
    yield _drift(outcome)
    if not outcome.documents.are_enough:
        yield _UNTESTED
    elif outcome.documents.are_sentences:
        yield _NO_DOCUMENTS
    elif outcome.documents.least_p * (tested := len(outcome.screened) or len(outcome.words)) >= ALPHA:
        yield (
            f"With so few documents, a change in one word cannot be told from luck among {tested:,}. Give "
            "more documents, or ask for a few words that you chose beforehand."
        )


def _verdicts(outcome: Outcome) -> str:
    """Words that were compared in different groups are each named with their own."""
    spans = {word: _span(scored.groups, outcome) for word, scored in outcome.words.items() if scored.groups}
    common = next(iter(spans.values())) if len(set(spans.values())) == 1 else ""
    words: dict[str, list[str]] = defaultdict(list)
    for word, verdict in zip(outcome.ranking.word, outcome.ranking.verdict, strict=True):
        words[verdict].append(f"{word} ({spans[word]})" if word in spans and not common else word)
    where = f" {common}" if common else ""
    only_here = "" if outcome.documents.are_enough else ", in these texts alone"
    sentences = [
        f"Changed{where}{only_here}: {listed(words['changed'], _WORDS_NAMED)}."
        if words["changed"]
        else f"No word clearly changed{where}."
    ]
    if len(outcome.screened):
        sentences.append(f"Of {len(outcome.screened):,} words screened, {len(outcome.words):,} were tested.")
    for verdict, title in (("unclear", "Unclear"), ("stable", "Stable"), ("too few", "Too few usages")):
        sentences += [f"{title}: {listed(words[verdict])}."] if words[verdict] else []
    return " ".join(sentences)


def _span(groups: Sequence[str], outcome: Outcome) -> str:
    if outcome.groups.are_ordered and len(groups) > 2:
        return f"from {groups[0]!r} to {groups[-1]!r}"
    return f"between {listed(map(repr, groups))}"


def _drift(outcome: Outcome) -> str:
    drift = outcome.drift
    if not drift.is_measured:
        return (
            f"The input's ordinary drift in style and topic is not known, as that takes {LEAST_CONTROLS} "
            f"other words. An excess of {STAND_IN} stands in, which few stable words in the DWUG sets reach."
        )
    low, high = (f"{level:.2f}" for level in (outcome.ranking.drift.min(), outcome.ranking.drift.max()))
    level = f"an excess of {low if low == high else f'{low} to {high}'}"
    words = count_of(len(drift.excesses), "word")
    if drift.is_of_a_text:
        return f"Ordinary drift in style and topic reaches {level}. It is measured on {words} of the text."
    return (
        f"There is no running text to measure ordinary drift on. {words} of the input stand in, and give "
        f"{level}."
    )


def in_short(row: Mapping[Any, Any], outcome: Outcome) -> str:
    """What happened to a word's senses, as the end of a sentence about it."""
    fates = [fate for fate in outcome.fates(row["word"]) if fate["fate"] and fate["sense"] != NO_SENSE]
    parts = [
        f"{verb} “{fate['sense']}”" + (f" ({when} sampled in {fate[date]})" if fate[date] else "")
        for verb, when, date in (("gained", "first", "first_date"), ("lost", "last", "last_date"))
        for fate in fates
        if fate["fate"] == verb
    ]
    parts = parts or [f"has more of “{fate['sense']}”" for fate in fates if fate["fate"] == "grew"][:1]
    if len(outcome.groups.in_order) > 2 and row["differs"]:
        parts.insert(
            0, f"turns at {row['turn']}" if outcome.groups.are_ordered else f"stands apart in {row['second']}"
        )
    return listed(parts)
