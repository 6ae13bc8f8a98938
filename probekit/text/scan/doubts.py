"""What a search left out or could not tell, said for just the words that it concerns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from probekit.errors import ProbekitError
from probekit.language.dictionary import CAPITALISES_NOUNS
from probekit.language.matching import COUNTED
from probekit.language.targets import Target
from probekit.present.wording import listed
from probekit.text.scan.hits import Match

_MOST_NAMED = 30
#: Taggers leave a few words with odd tags. More than this share shows a tag set that is not known.
_MOST_UNKNOWN = 0.05


def check_tags(targets: Sequence[Target], counts: Mapping[Match, int]) -> None:
    """Leaving out the usages with an unknown tag could leave out a whole sense."""
    totals = Counter[int]()
    unknown: dict[int, Counter[str]] = defaultdict(Counter)
    for match, count in counts.items():
        totals[match.target] += count
        if match.doubt == "unknown tag":
            unknown[match.target][match.other] += count
    for at, tags in unknown.items():
        if tags.total() > _MOST_UNKNOWN * totals[at]:
            raise ProbekitError(
                f"{targets[at].name}: it is not known what part of speech these tags are: "
                f"{listed((f'{tag} ({count:,})' for tag, count in tags.most_common()), 10)}. Ask for "
                f"'{targets[at].word}' alone, or put the tags that you want in a word list's column 'pos'."
            )


def of_matches(
    targets: Sequence[Target], counts: Mapping[Match, int], language: str | None, who: str
) -> Iterator[str]:
    """`who` names what gave the tokens, such as "The analyser simple"."""
    by_doubt: dict[str, dict[int, Counter[tuple[str, str]]]] = defaultdict(lambda: defaultdict(Counter))
    for match, count in counts.items():
        form = match.form if language in CAPITALISES_NOUNS or match.doubt == "name" else match.form.lower()
        form = "" if match.doubt.endswith("tag") else form
        by_doubt[match.doubt][match.target][form, match.other] += count
    found = {target for doubt in COUNTED for target in by_doubt[doubt]}

    def each(doubt: str, wording: str, only_if_unfound: bool = False) -> str:
        phrases = (
            wording.format(word=targets[target].name, form=form, other=other, count=f"{count:,}")
            for target, forms in sorted(by_doubt[doubt].items())
            for (form, other), count in forms.most_common(None if doubt.endswith(("tag", "name")) else 4)
            if not (only_if_unfound and target in found)
        )
        return listed(phrases, _MOST_NAMED)

    cure = "To have the grammar decide, add a part of speech, as in saw.n."
    if examples := each("name", "'{form}' ({count})"):
        yield f"Left out as names: {examples}. To count them, list the word's forms."
    if examples := each("other word", "'{form}' for {word} ({count}, taken for {other})"):
        yield f"Left out as other words: {examples}. To count them, list the word's forms."
    if examples := each("rival", "'{form}' for {word} ({count}, or {other})"):
        by_capital = any(form[0].isupper() for forms in by_doubt["rival"].values() for form, _ in forms)
        why = " A capital at the start of a sentence does not tell the noun from the verb."
        yield (
            f"{who} cannot tell which word some forms belong to, and they are counted: {examples}."
            f"{why if language in CAPITALISES_NOUNS and by_capital else ''} {cure}"
        )
    if examples := each("guessed", "'{form}' for {word} ({count}, or {other})"):
        yield (
            f"A capital at the start of a sentence does not tell the noun from the verb. {who} has guessed, "
            f"and these are counted: {examples}."
        )
    if examples := each("unlikely", "'{form}' for {word} ({count}, taken for {other})"):
        yield f"{who} cannot be sure of some forms, which are not counted: {examples}. {cure}"
    if examples := each("gap", "'{form}' ({count})"):
        yield (
            f"These are split or reordered, and not counted: {examples}. To count them, type ... in the gap."
        )
    if examples := each("other lemma", "{word} ({count} as a form of {other})", only_if_unfound=True):
        yield f"These occur only under another lemma: {examples}. Ask for that, or list their forms."
    for doubt, why in (("other tag", "another part of speech"), ("unknown tag", "a tag that is not known")):
        if examples := each(doubt, "{word} ({count} as {other})"):
            yield f"Left out for {why}: {examples}."
