"""ELAN's annotations. A tier that depends on another divides, glosses or translates it, and is not read."""

from collections.abc import Iterator
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.present.wording import listed
from probekit.readers.repeats import repeated
from probekit.text.formats import markup
from probekit.text.formats.passages import Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line

suffixes = (".eaf", ".xml", ".tei")

_CURE = "Export the tier of speech as tab-delimited text."


def fits(start: Start) -> bool:
    return start.root == "ANNOTATION_DOCUMENT"


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    tiers = {tier.get("TIER_ID", ""): tier for tier in markup.tree(path, reading).iter("TIER")}
    parents = {tier.get("PARENT_REF") for tier in tiers.values()}
    speech = {
        name: [value.text for value in tier.iter("ANNOTATION_VALUE") if value.text]
        for name, tier in tiers.items()
        if not tier.get("PARENT_REF")
    }
    if twins := repeated(speech):
        raise ProbekitError(f"{path} has one text in the tiers {listed(twins)}. {_CURE}")
    reading.remark(path, "dependent tiers are left out. Of the others, --where tier=NAME reads one")
    for name, values in speech.items():
        if len(tiers[name]) and name in parents and all(any(map(str.isdigit, value)) for value in values):
            raise ProbekitError(f"{path}: the tier '{name}' holds only ids for its dependent tiers. {_CURE}")
        meta = {"tier": name, "speaker": tiers[name].get("PARTICIPANT", "")}
        for number, value in enumerate(values, 1):
            text = one_line(value, reading.language)
            yield Passage([text], meta, f"annotation {number}", section=name)
