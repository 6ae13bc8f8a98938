"""Inputs for a decoder, in which a template lets the whole text reach the vector."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import Formatter
from typing import TYPE_CHECKING

from probekit import ProbekitError, Usage
from probekit.tokens import cuts_a_word
from probekit_plugins.encoders.huggingface import inputs
from probekit_plugins.encoders.huggingface.align import Pieces
from probekit_plugins.encoders.huggingface.forks import Forked, shared_length
from probekit_plugins.encoders.huggingface.inputs import Input, Prepared, Preparer, Reading

if TYPE_CHECKING:
    from probekit_plugins.encoders.huggingface.decoders import Echo, Prompt

AMBIGUOUS = "the target stands more than once in its text, and the template does not say which is meant"
TOO_LONG = "the template and the target alone are longer than the model's limit"
#: The limit in characters bounds a phrase in text that has no spaces.
_PHRASE_WORDS, _LONGEST_WORD = 2, 20


def fill(template: str, values: Mapping[str, str]) -> tuple[str, int]:
    """The filled template, and where its last {text} starts."""
    filled, start = "", 0
    for literal, name, _, _ in Formatter().parse(template):
        filled += literal
        start = len(filled) if name == "text" else start
        filled += values[name] if name else ""
    return filled, start


class _Templated:
    """Fills the template with as much of a text as the model can take."""

    def __init__(self, settings: "Echo | Prompt", reading: Reading) -> None:
        self._template, self._limit = settings.template, reading.limit
        self._aligner = reading.aligner
        self._copies = settings.slots.count("text")
        [bare] = self._aligner.split([fill(self._template, defaultdict(str))[0]])
        if bare.length + self._copies > self._limit:
            raise ProbekitError(f"The template alone fills the model's limit of {self._limit} pieces.")

    def _values(self, usage: Usage) -> dict[str, str]:
        return {"text": usage.text}

    def _fitted(
        self, usages: Sequence[Usage], groups: Sequence[Sequence[int]], ready: Prepared
    ) -> Iterator[tuple[int, Usage, Pieces]]:
        """Each usage's position, the usage within its window, and the pieces of its filled template."""
        indices = [index for group in groups for index in group]
        filled = [fill(self._template, self._values(usages[index]))[0] for index in indices]
        distinct = list(dict.fromkeys(filled))
        split = dict(zip(distinct, self._aligner.each(distinct), strict=True))
        for index, text in zip(indices, filled, strict=True):
            usage, pieces = usages[index], split[text]
            while (excess := pieces.length - self._limit) > 0:
                # Cutting the text may shorten a phrase too, so a large excess goes half at a time.
                cut = -(-excess // self._copies)
                if not (shorter := self._shortened(usage, cut) or self._shortened(usage, -(-cut // 2))):
                    ready.declined[index] = TOO_LONG
                    break
                usage, ready.notes[index] = shorter, [inputs.WINDOWED]
                [pieces] = self._aligner.split([fill(self._template, self._values(usage))[0]])
            else:
                yield index, usage, pieces

    def _shortened(self, usage: Usage, by_pieces: int) -> Usage | None:
        """With the target as near the middle as it can be. None if nothing more can go."""
        [pieces] = self._aligner.split([usage.text])
        target, room = self._aligner.target(pieces, usage.text, usage.spans), len(pieces.ids) - by_pieces
        if not target or (spare := room - (target[-1] + 1 - target[0])) < 0:
            return None
        first = max(0, min(target[0] - spare // 2, by_pieces))
        start = min(pieces.spans[first][0], usage.spans[0][0])
        end = max(pieces.spans[first + room - 1][1], usage.spans[-1][1])
        return _moved(usage, usage.text[start:end], -start) if end - start < len(usage.text) else None


class Echoing(_Templated):
    """A text's targets are all read from its last copy, in one pass."""

    def __init__(self, settings: "Echo", reading: Reading) -> None:
        super().__init__(settings, reading)
        self._prepare = Preparer(settings, reading)

    def __call__(self, usages: Sequence[Usage], groups: Sequence[Sequence[int]]) -> Prepared:
        cuts, echoed = Prepared(), list(usages)
        by_text: dict[str, list[int]] = defaultdict(list)
        for index, usage, _ in self._fitted(usages, groups, cuts):
            echoed[index] = _moved(usage, *fill(self._template, self._values(usage)))
            by_text[echoed[index].text].append(index)
        ready = self._prepare(echoed, list(by_text.values())) if by_text else Prepared()
        ready.declined |= cuts.declined
        for index in {*ready.notes, *cuts.notes}:
            notes = dict.fromkeys([*cuts.notes.get(index, ()), *ready.notes.pop(index, ())])
            if kept := [note for note in notes if note != inputs.LEFT_ONLY]:
                ready.notes[index] = kept
        return ready


class Prompting(_Templated):
    """The vector is the last piece's. Questions about one text share its pieces, if the model can fork."""

    def __init__(self, settings: "Prompt", reading: Reading) -> None:
        super().__init__(settings, reading)
        self._longest_fork = min(reading.longest_fork(), reading.limit) if settings.fast else 0
        self._has_phrase = "phrase" in settings.slots

    def _values(self, usage: Usage) -> dict[str, str]:
        word = " ".join(usage.text[start:end] for start, end in usage.spans)
        return {"text": usage.text, "word": word, "phrase": _phrase(usage)}

    def __call__(self, usages: Sequence[Usage], groups: Sequence[Sequence[int]]) -> Prepared:
        ready = Prepared()
        by_text: dict[str, dict[tuple[int, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, usage, pieces in self._fitted(usages, groups, ready):
            by_text[usage.text][pieces.opening + pieces.ids].append(index)
            if not self._has_phrase and _repeats(usage.form, usage.text):
                ready.notes.setdefault(index, []).append(AMBIGUOUS)
        for questions in by_text.values():
            ready.inputs += [_joined(part, questions) for part in self._parts(list(questions))]
        return ready

    def _parts(self, questions: Sequence[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
        """Groups as many endings as one input holds."""
        size = shared = shared_length(questions)
        part: list[tuple[int, ...]] = []
        for question in questions:
            if part and size + len(question) - shared > self._longest_fork:
                yield part
                part, size = [], shared
            part.append(question)
            size += len(question) - shared
        yield part


def _joined(part: Sequence[tuple[int, ...]], served: Mapping[tuple[int, ...], Sequence[int]]) -> Input:
    ids = Forked.of(part) if part[1:] else part[0]
    ends = ids.ends if isinstance(ids, Forked) else [len(ids) - 1]
    return ids, [
        (index, [end]) for question, end in zip(part, ends, strict=True) for index in served[question]
    ]


def _phrase(usage: Usage) -> str:
    """The target with as much round it as it takes to tell it from the text's other places."""
    start, end = usage.spans[0][0], usage.spans[-1][1]
    before, target, after = usage.text[:start], usage.text[start:end], usage.text[end:]
    words = _PHRASE_WORDS
    while True:
        # What touches the target, such as a comma, is the first item on either side.
        left = " ".join(before.split(" ")[-words - 1 :])[-words * _LONGEST_WORD :]
        right = " ".join(after.split(" ")[: words + 1])[: words * _LONGEST_WORD]
        phrase = left + target + right
        if usage.text.find(phrase) == usage.text.rfind(phrase):
            return f"{left}[{target}]{right}" if _repeats(target, phrase) else phrase
        words *= 2


def _repeats(target: str, text: str) -> bool:
    places = [match.span() for match in re.finditer(re.escape(target), text)]
    return sum(not any(cuts_a_word(text, edge) for edge in place) for place in places) > 1


def _moved(usage: Usage, text: str, shift: int) -> Usage:
    rest = tuple((start + shift, end + shift) for start, end in usage.rest)
    return replace(usage, text=text, start=usage.start + shift, end=usage.end + shift, rest=rest)
