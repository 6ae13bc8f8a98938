"""Counts of the usages that an encoder encoded, declined or remarked on, for `run.json`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from probekit.traits import Traits
from probekit.usage import Usage

_FORMS_NOTED = 50
_ONE_SPAN = "the target has several parts, and this encoder knows only the first"


@dataclass
class Tally:
    usages: int = 0
    encoded: int = 0
    seconds: float = 0.0
    #: How many vectors of a run in bfloat16 were already cached in float32.
    in_float32: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    #: For each reason in `dropped`, the first usage that it held for.
    reasons: dict[str, Usage] = field(default_factory=dict)
    _forms: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, usage: Usage, declined: str | None, notes: Sequence[str], encoder: Traits) -> None:
        self.usages += 1
        if declined:
            self.dropped[declined] += 1
            self.reasons.setdefault(declined, usage)
        one_span = _ONE_SPAN if usage.rest and not encoder.reads_rest else None
        for note in filter(None, [*notes, one_span, encoder.caveat(usage)]):
            self._forms[note][usage.shown_form] += 1

    def as_record(self) -> dict[str, Any]:
        return {
            "usages": self.usages,
            "encoded": self.encoded,
            "cached": self.usages - self.encoded,
            **({"cached_in_float32": self.in_float32} if self.in_float32 else {}),
            "seconds": round(self.seconds, 2),
            "dropped": dict(self.dropped),
            "notes": self.notes,
            "noted": self.noted,
        }

    @property
    def notes(self) -> dict[str, int]:
        return {note: forms.total() for note, forms in self._forms.items()}

    @property
    def noted(self) -> dict[str, list[str]]:
        """The commonest forms that each note is about, unless it is about every one of many."""
        return {
            note: []
            if forms.total() == self.usages and len(forms) > 8
            else [form for form, _ in forms.most_common(_FORMS_NOTED)]
            for note, forms in self._forms.items()
        }
