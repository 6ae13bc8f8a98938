"""The OSCAR counts that Mono-Poly's authors released for their French, Spanish and Greek words."""

from pathlib import Path

from probekit import Provenance, Unavailable
from probekit_plugins.citations import cited
from probekit_plugins.datasets import DATASETS
from probekit_plugins.plain_pickle import load_plain


class Oscar:
    citations = cited("ortizsuarez2019")

    def __init__(self) -> None:
        self._counts: dict[Path, dict[str, int]] = {}

    def source(self, language: str | None) -> str:
        self._read(language)
        return "Garí Soler and Apidianaki's OSCAR counts"

    def frequency(self, word: str, language: str | None) -> float | None:
        return self._read(language).get(word)

    def provenance(self) -> Provenance:
        return Provenance(files=list(self._counts))

    def _read(self, language: str | None) -> dict[str, int]:
        if language not in ("fr", "es", "el"):
            raise Unavailable("The OSCAR counts cover fr, es and el only. Use wordfreq or counts:FILE.")
        path = DATASETS["monopoly"].root / f"freq_counts_{language}.pkl"
        if path not in self._counts:
            self._counts[path] = dict(load_plain(DATASETS["monopoly"].require(path.name)))
        return self._counts[path]
