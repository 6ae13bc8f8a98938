"""Frequencies from the wordfreq package (Speer, 2022)."""

from importlib.metadata import version

from probekit import Provenance, Unavailable


class WordFreq:
    _version: str | None = None

    def provenance(self) -> Provenance:
        return Provenance(version=self._version)

    def source(self, language: str | None) -> str:
        import wordfreq

        if (language or "en") not in wordfreq.available_languages():
            raise Unavailable(f"wordfreq has no '{language}'. Give your own frequencies as counts:FILE.")
        self._version = f"wordfreq {version('wordfreq')}"
        return f"{self._version} ({language or 'en'})"

    def frequency(self, word: str, language: str | None) -> float | None:
        import wordfreq

        return wordfreq.word_frequency(word.replace("_", " "), language or "en") or None
