"""What a search could not tell, said for just the words that it concerns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from probekit import Usage
from probekit.language import particles
from probekit.language.dictionary import CAPITALISES_NOUNS
from probekit.language.matching import COUNTED
from probekit.language.targets import Target
from probekit.present.wording import listed
from probekit.tokens import fold
from probekit_plugins.corpora.text.finder import Match

_MOST_NAMED = 30


def advice(language: str | None, is_raw: bool) -> str:
    """Names the analyser that can tell."""
    model = f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm" if language else "MODEL"
    return f"The analyser spacy:{model} can (--analyser){'' if is_raw else ', on the raw text'}."


def of_matches(
    targets: Sequence[Target], counts: Mapping[Match, int], language: str | None, who: str, cure: str
) -> Iterator[str]:
    """`who` names what gave the tokens, such as "The analyser simple"."""
    by_doubt: dict[str, dict[int, Counter[tuple[str, str]]]] = defaultdict(lambda: defaultdict(Counter))
    for match, count in counts.items():
        form = match.form if language in CAPITALISES_NOUNS else match.form.lower()
        by_doubt[match.doubt][match.target][form, match.other] += count
    found = {target for doubt in COUNTED for target in by_doubt[doubt]}

    def each(doubt: str, wording: str, only_if_unfound: bool = False) -> str:
        told = (
            wording.format(word=targets[target].name, form=form, other=other, count=f"{count:,}")
            for target, own in sorted(by_doubt[doubt].items())
            for (form, other), count in own.most_common(2)
            if not (only_if_unfound and target in found)
        )
        return listed(told, _MOST_NAMED)

    if untagged := [targets[target].name for target in sorted(by_doubt["untagged"])]:
        yield (
            f"{who} tells no part of speech, so the pos is not used for {listed(untagged, _MOST_NAMED)}: "
            f"every part of speech is counted. {cure}"
        )
    if told := each("rival", "'{form}' for {word} ({count}, or {other})"):
        by_capital = any(form[0].isupper() for own in by_doubt["rival"].values() for form, _ in own)
        why = " A capital at the start of a sentence does not tell a noun from a verb."
        yield (
            f"{who} cannot tell which word some forms belong to, and they are counted: {told}."
            f"{why if language in CAPITALISES_NOUNS and by_capital else ''} {cure}"
        )
    if told := each("guessed", "'{form}' for {word} ({count}, or {other})"):
        yield (
            f"A capital at the start of a sentence does not tell a noun from a verb. {who} has guessed, "
            f"and these are counted: {told}."
        )
    if told := each("unlikely", "'{form}' for {word} ({count}, taken for {other})"):
        more = "" if "spacy" in who else f" {cure}"
        yield f"{who} cannot be sure of some forms, which are not counted: {told}.{more}"
    if told := each("gap", "'{form}' ({count})"):
        yield f"These are split or turned round, and not counted: {told}. To count them, type ... in the gap."
    if told := each("other lemma", "{word} ({count} as a form of {other})", only_if_unfound=True):
        yield f"These occur only under another lemma: {told}. Ask for that, or list their forms."
    if told := each("other tag", "{word} ({count} as {other})", only_if_unfound=True):
        yield f"These occur only with another part of speech: {told}."


def of_particles(
    targets: Sequence[Target], usages: Iterable[Usage], language: str | None, who: str, cure: str
) -> Iterator[str]:
    """For a text whose particles are not linked to their verbs."""
    parted = [
        target.name
        for target in targets
        if target.word.islower() and not target.forms and particles.base_verb(fold(target.word), language)
    ]
    if parted:
        yield (
            f"{who} cannot link a particle to its verb across a gap, so usages of "
            f"{listed(parted, _MOST_NAMED)} are missed where the two stand apart. {cure}"
        )
    others: dict[str, dict[str, None]] = defaultdict(dict)
    for usage in usages if particles.joins_particles(language) else ():
        if verb := usage.word.islower() and particles.stranded(usage.word, usage.text[usage.end :], language):
            others[usage.word][verb] = None
    if others:
        told = listed((f"{word} ({listed(verbs, 2)})" for word, verbs in others.items()), _MOST_NAMED)
        yield f"{who} cannot link a particle to its verb, so other verbs may be counted for {told}. {cure}"
