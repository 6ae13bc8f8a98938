"""Which files in a folder an earlier run wrote."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from probekit.system.files import UNFINISHED_SAVE, file_digest

RECORD = "run.json"
#: The folder in which `rerun` keeps copies of the files that it was given.
KEPT_INPUTS = "inputs"
#: A rating sheet, and its key, which a later run must not replace once it has ratings.
JUDGMENTS, USES = "durel-judgments.csv", "durel-uses.csv"
PLAIN_NAME = re.compile(r"((tables|figures)/)?\w[\w.-]*")


def earlier_record(folder: Path) -> Mapping[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if "probekit-core" in record["versions"] and isinstance(record["files"], dict):
            return dict(record)
    return {}


def written_by_a_run(folder: Path) -> Mapping[str, Collection[str]]:
    """What the last run wrote here, and what an interrupted one may have, with the hashes each may have."""
    hashes: dict[str, list[str]] = defaultdict(list)
    with suppress(OSError, ValueError, TypeError):
        hashes.update(json.loads((folder / UNFINISHED_SAVE).read_bytes()))
    if record := earlier_record(folder):
        for name, sha in {**record["files"], RECORD: file_digest(folder / RECORD)}.items():
            hashes[name].append(sha)
    return {name: stored_hash for name, stored_hash in hashes.items() if PLAIN_NAME.fullmatch(name)}
