"""The record of a run, which is saved as `run.json`."""

import os
import platform
import time
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from probekit.components import Named
from probekit.engine.encoding.session import Session
from probekit.engine.schedule import Schedule
from probekit.system.files import digest, file_digest

FORMAT = 1
_LIBRARIES = (
    "probekit-core", "torch", "transformers", "tokenizers", "numpy", "scipy", "scikit-learn", "pandas",
    "hdbscan", "nltk", "optuna", "simplemma", "wordfreq", "sentencex", "icu4py", "lemminflect", "fugashi",
)  # fmt: skip
_MAX_LISTED_FILES = 20


def run_record(schedule: Schedule, session: Session, notes: Sequence[str], started: float) -> dict[str, Any]:
    recipe = schedule.recipe
    encoders = {encoder.named.label: encoder.named for job in schedule.jobs for encoder in job.encoders}
    listed = [corpus.named for corpus in recipe.corpora]
    others = [
        (named.label, _about(named))
        for kind, named in recipe.components
        if kind in ("lexicon", "corpus", "experiment") and named not in listed
    ]
    has_encoded = any(each["encoded"] for each in session.encodings)
    return {
        "format": FORMAT,
        "name": recipe.name,
        "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
        "seconds": round(time.time() - started, 1),
        "recipe": recipe.resolved(),
        "seed": recipe.seed,
        "device": ",".join(session.machines.devices) if has_encoded else "cpu",
        "precision": session.precisions_read(),
        "precision_asked": session.asked,
        "versions": _versions(),
        "corpora": {job.corpus.label: _about(job.corpus, job.plan.notes) for job in schedule.jobs},
        "encoders": {
            label: _about(named) | {"fingerprint": named.traits.fingerprint()}
            for label, named in encoders.items()
        },
        "other_data": {label: about for label, about in others if any(about.values())},
        "encodings": session.encodings,
        "notes": list(notes),
        "skipped": [asdict(skipped) for skipped in schedule.skipped],
    }


def _about(named: Named[Any], more_notes: Sequence[str] = ()) -> dict[str, Any]:
    provenance = named.traits.provenance()
    return {
        "version": provenance.version,
        "notes": [*provenance.notes, *more_notes],
        "dropped": dict(provenance.dropped),
        "sha256": _hashes(provenance.files),
    }


def _hashes(files: Sequence[Path]) -> dict[str, str]:
    if len(files) <= _MAX_LISTED_FILES:
        return {str(file): file_digest(file) for file in files}
    folder = Path(os.path.commonpath(files))
    listing = {file.relative_to(folder).as_posix(): file_digest(file) for file in files}
    return {f"{folder} ({len(files)} files)": digest(listing)}


def _versions() -> dict[str, str]:
    plugins = {point.dist.name for point in metadata.entry_points(group="probekit") if point.dist}
    versions = {"python": platform.python_version()}
    for package in dict.fromkeys([*_LIBRARIES, *sorted(plugins)]):
        for distribution in metadata.distributions(name=package):
            versions.setdefault(package, distribution.version)
    return versions
